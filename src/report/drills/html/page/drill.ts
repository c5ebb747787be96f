import { RunChart } from './chart/run-chart';
import { cureList } from './findings';
import { MEANINGS, QUESTIONS, wordsOf } from './key';
import { report } from './report';
import { factList, prose } from './text';
import { hasFailed, mark, pill, VERDICT_NAMES } from './verdicts';
import { formatDuration } from '../../../../common/duration';
import { Child, element } from '../../../../pages/browser/dom';
import { DrillData, Moment, PageVerdict, RunData } from '../data';

const WORST_FIRST: readonly PageVerdict[] = ['fail', 'warning', 'skipped', 'pass'];
const NO_CURE = 'No rule finds a cause in the templates. If your own handler ran, look at its code.';

/** One drill: what went wrong and what to change, and then each run as the evidence. */
export function drillCard(drill: DrillData, isForPrint: boolean): HTMLElement {
  const grade = drill.impact && element('span', 'grade', `${drill.impact} (${VERDICT_NAMES[drill.verdict]})`);
  const header = element('header', {}, element('h3', {}, QUESTIONS[drill.name]), grade, pill(drill));
  const rankOf = ({ verdict }: RunData): number => WORST_FIRST.indexOf(verdict);
  const runs = drill.runs.toSorted((a, b) => rankOf(a) - rankOf(b)).map((run) => runRow(run, drill.seed));
  return element(
    'article',
    { class: `card drill ${drill.verdict}`, 'data-drill': drill.name },
    header,
    drill.summary !== undefined && diagnosis(drill),
    runs,
    drill.assumptions.length > 0 && assumptions(drill, isForPrint),
  );
}

/** Why a drill did not pass, beside the changes that cure it. */
export function diagnosis(drill: DrillData): HTMLElement {
  const meanings = [...wordsOf([drill])].filter((word) => word in MEANINGS);
  const why = element(
    'div',
    'why',
    element('p', 'label', hasFailed(drill) ? 'What happened' : 'Why there is no verdict'),
    element('p', 'summary', prose(drill.summary!)),
    meanings.length > 0 &&
      factList(
        'meanings',
        meanings.map((word) => [word, MEANINGS[word]]),
      ),
  );
  const cures = drill.cures.map((index) => report.findings[index]);
  const change = element(
    'div',
    'change',
    element('p', 'label', 'What to change'),
    cures.length > 0 ? cureList(cures) : element('p', {}, NO_CURE),
  );
  return element('div', 'diagnosis', why, hasFailed(drill) && change);
}

function runRow({ title, verdict, words, remarks, figures, story, chart }: RunData, seed: number): HTMLElement {
  const heading = element(
    'h4',
    {},
    words.length === 0 && mark(verdict),
    element('span', {}, prose(title)),
    words.length > 0 && pill({ verdict, words }),
  );
  const account = element(
    'div',
    'account',
    heading,
    remarks && element('p', 'remarks', prose(remarks)),
    figures.length > 0 &&
      factList(
        'figures',
        figures.map((index) => report.figures[index]),
      ),
    story && storyOf(story, seed),
  );
  return element('div', 'run', account, chart && new RunChart(chart).root);
}

function storyOf(story: readonly Moment[], seed: number): Child {
  const steps = story.map(([at, text]) =>
    element('li', {}, element('span', 'muted', formatDuration(at)), element('span', {}, prose(text))),
  );
  return [element('p', 'label', `One message, with --seed ${seed}`), element('ol', 'story', steps)];
}

function assumptions(drill: DrillData, isOpen: boolean): HTMLElement {
  const items = drill.assumptions.map((index) => element('li', {}, prose(report.assumptions[index])));
  const summary = element('summary', {}, 'What this drill assumes');
  return element(
    'details',
    { class: 'assumptions', open: isOpen ? 'open' : undefined },
    summary,
    element('ul', {}, items),
  );
}
