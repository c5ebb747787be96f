import { Charts } from './charts';
import { diagram } from './diagram';
import { Child, element, muted, section } from '../../../../pages/browser/dom';
import { findingList } from './findings';
import { drillLink, inUsualOrder, mark } from './verdicts';
import { formatDuration } from '../../../../common/duration';
import { DrillData, QueueFact, PageData, QueueData } from '../data';

const QUESTIONS: Readonly<Record<string, string>> = {
  delivery: 'Does a message get from each producer to its consumer?',
  poison: 'What becomes of a message that always fails?',
  outage: 'What if the consumer stops, or fails every time?',
  slow: 'Is work done twice when the consumer nears its timeout?',
  burst: 'What does a flood of messages do?',
  flaky: 'What do crashes and passing errors do?',
};

/** The chosen drill comes first, and then the most harmful. */
export function queueView(data: PageData, queue: QueueData, chosen: string | undefined, charts: Charts): Child {
  const rank = ({ name }: DrillData): number => (name === chosen ? 0 : 1);
  const cards = queue.drills.toSorted((a, b) => rank(a) - rank(b)).map((drill) => drillCard(data, drill, charts));
  const links = inUsualOrder(queue, data.drillNames).map((drill) =>
    drillLink(queue, drill, drill.name, drill.name === chosen),
  );
  const findings = queue.findings.map((index) => data.findings[index]);
  return [
    element('div', 'title', element('h2', { tabindex: '-1' }, queue.label), element('p', 'pills', links)),
    facts('settings', queue.settings),
    diagram([queue]),
    cards.length > 0 && section('Drills', cards),
    section('Findings', findingList(findings)),
    element('p', 'muted', `Declared in ${queue.place}`),
  ];
}

function drillCard(data: PageData, drill: DrillData, charts: Charts): HTMLElement {
  const verdict = element('span', `pill ${drill.verdict}`, mark(drill.verdict), drill.headline);
  const header = element('header', {}, element('h4', {}, drill.name), muted(QUESTIONS[drill.name]), verdict);
  const figures = drill.figures.length > 0 && facts('figures', drill.figures);
  const grade = drill.grade !== undefined && element('b', {}, `${drill.grade}: `);
  const cures = drill.cures.map(([name, fix]) => element('p', 'cure', element('b', {}, `Cure ${name}: `), fix));
  const outcome = element('div', {}, element('p', {}, grade, keepUnits(drill.summary)), cures, figures);
  const chart = drill.chart && charts.whenShown(drill.chart, data.curves[drill.chart.curves]);
  return element(
    'article',
    { class: `card drill ${drill.verdict}`, 'data-drill': drill.name, tabindex: '-1' },
    header,
    element('div', 'columns', outcome, chart),
    drill.story.length > 0 && story(drill),
    drill.assumptions.length > 0 && assumptions(data, drill),
  );
}

function assumptions(data: PageData, drill: DrillData): HTMLElement {
  const title = element('summary', {}, 'What this drill assumes');
  const items = drill.assumptions.map((index) => element('li', {}, data.assumptions[index]));
  return element('details', {}, title, element('ul', 'assumptions', items));
}

function story(drill: DrillData): HTMLElement {
  const seed = element('code', {}, `--seed ${drill.seed}`);
  const title = element('summary', {}, 'The story of one message, replayed by ', seed);
  const steps = drill.story.map(([at, text]) =>
    element('li', {}, muted(formatDuration(at)), element('span', {}, text)),
  );
  return element('details', { open: 'open' }, title, element('ol', 'story', steps));
}

/** No line breaks between a number and its unit of time. */
function keepUnits(text: string): string {
  return text.replace(/(?<=\d) (?=(s|min|h|d)\b)/g, '\u00a0');
}

function facts(className: string, items: readonly QueueFact[]): HTMLElement {
  return element(
    'dl',
    className,
    items.map(([label, value]) => element('div', {}, element('dt', {}, label), element('dd', {}, value))),
  );
}
