import { linkTo } from './address';
import { diagram } from './diagram';
import { abridged, Child, element, section } from '../../../../pages/browser/dom';
import { findingList, notCheckedList } from './findings';
import { drillLink, hasFailed } from './verdicts';
import { plural } from '../../../../common/text';
import { PageData, QueueData } from '../data';

const TABLE_ROWS = 12;
const DIAGRAM_LANES = 6;

/** `queues` are those that pass the search. */
export function overview(data: PageData, queues: readonly QueueData[]): Child {
  const filtered = queues.length < data.queues.length;
  const nothingMatches = filtered && queues.length === 0;
  const theirFindings = new Set(queues.flatMap((queue) => queue.findings));
  const findings = data.findings.filter((_, index) => !filtered || theirFindings.has(index));
  const drilled = queues.filter((queue) => queue.drills.length > 0);
  const drawTable = (shown: readonly QueueData[]): Child => table(data.drillNames, shown);
  return [
    element('h2', { tabindex: '-1' }, conclusion(data)),
    totals(data),
    filtered && element('p', 'muted', `Showing ${queues.length} of ${plural(data.queues.length, 'queue')}.`),
    drilled.length > 0 && section('Drills', abridged(drilled, TABLE_ROWS, 'queues', drawTable)),
    queues.length > 0 && section('Topology', abridged(queues, DIAGRAM_LANES, 'queues in the diagram', diagram)),
    !nothingMatches && section('Findings', findingList(findings)),
    !filtered && data.notChecked.length > 0 && section('Not checked', notCheckedList(data.notChecked)),
    data.takenOnTrust.length > 0 && section('Taken on trust', sentenceList(data.takenOnTrust)),
  ];
}

function sentenceList(sentences: readonly string[]): HTMLElement {
  const items = sentences.map((sentence) => element('li', {}, sentence));
  return element('ul', 'card rows', items);
}

function conclusion({ queues }: PageData): string {
  const drilled = queues.filter((queue) => queue.drills.length > 0);
  const failing = drilled.filter((queue) => queue.drills.some(hasFailed)).length;
  if (failing > 0) {
    return `${failing} of ${plural(drilled.length, 'queue')} ${failing === 1 ? 'fails' : 'fail'} a drill`;
  }
  if (drilled.length === 0) return 'There is no work queue to drill';
  const skipped = drilled.flatMap((queue) => queue.drills).filter(({ verdict }) => verdict === 'skipped').length;
  return skipped > 0
    ? `No drill fails, but ${plural(skipped, 'was', 'were')} skipped`
    : 'Every queue passes its drills';
}

function totals({ queues, findings }: PageData): HTMLElement {
  const verdicts = queues.flatMap((queue) => queue.drills.map((drill) => (hasFailed(drill) ? 'fail' : drill.verdict)));
  const all: string[] = [...verdicts, ...findings.map((finding) => finding.severity)];
  const labels = {
    fail: 'Drills failed',
    pass: 'Drills passed',
    skipped: 'Drills skipped',
    error: 'Errors',
    warning: 'Warnings',
  };
  const cards = Object.entries(labels).map(([kind, label]) => {
    const count = all.filter((each) => each === kind).length;
    const className = `card ${count > 0 ? kind : ''}`;
    return element('div', className, element('dt', {}, label), element('dd', {}, count.toLocaleString('en-US')));
  });
  return element('dl', 'totals', cards);
}

function table(drillNames: readonly string[], queues: readonly QueueData[]): HTMLElement {
  const headings = ['queue', ...drillNames].map((name) => element('th', { scope: 'col' }, name));
  const rows = queues.map((queue) => row(drillNames, queue));
  const head = element('thead', {}, element('tr', {}, headings));
  return element('div', 'card scrolls', element('table', {}, head, element('tbody', {}, rows)));
}

function row(drillNames: readonly string[], queue: QueueData): HTMLElement {
  const link = element('a', { href: linkTo({ queue: queue.id }), title: queue.label }, queue.label);
  const cells = drillNames.map((name) => {
    const drill = queue.drills.find((each) => each.name === name);
    return element('td', {}, drill && drillLink(queue, drill, drill.headline));
  });
  return element('tr', {}, element('th', { scope: 'row' }, link), cells);
}
