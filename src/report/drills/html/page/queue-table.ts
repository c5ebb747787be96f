import { QUESTIONS } from './key';
import { address, report } from './report';
import { mark, pill } from './verdicts';
import { groupBy } from '../../../../common/group-by';
import { plural } from '../../../../common/text';
import { Child, element, wrappingName } from '../../../../pages/browser/dom';
import { DrillData, QueueData } from '../data';

/** A row for each of the `shown` queues, under the worst that befell it. The headings count `all` of them. */
export function queueTable(shown: readonly QueueData[], all: readonly QueueData[]): HTMLElement {
  const { drillNames } = report;
  const headings = drillNames.map((name) => element('th', { scope: 'col', title: QUESTIONS[name] }, name));
  const head = element('thead', {}, element('tr', {}, element('th', { scope: 'col' }, 'Queue'), headings));
  const sizes = groupBy(all, standingOf);
  const groups = [...groupBy(shown, standingOf)].map(([standing, queues]) => {
    const count = element('span', 'muted', plural(sizes.get(standing)!.length, 'queue'));
    const heading = element('th', { scope: 'rowgroup', colspan: String(drillNames.length + 1) }, standing, ' ', count);
    return element('tbody', {}, element('tr', 'standing', heading), queues.map(row));
  });
  return element('div', 'card', element('table', 'queues', head, groups));
}

function standingOf({ drills: [worst] }: QueueData): string {
  return worst.impact ?? (worst.verdict === 'pass' ? 'Passing' : 'Not settled');
}

function row(queue: QueueData): HTMLElement {
  const href = address.link({ queue: queue.id, drill: undefined });
  const link = element('a', { href, 'data-place': queue.id }, wrappingName(queue.label));
  const cells = report.drillNames.map((name) => {
    const drill = queue.drills.find((each) => each.name === name);
    return element('td', { 'data-drill': name }, drill && cell(queue, drill));
  });
  return element('tr', 'queue-row', element('th', { scope: 'row' }, link), cells);
}

/** A pass is only a tick, so that failures stand out. A phone has no column headings, so each cell names its drill. */
function cell(queue: QueueData, drill: DrillData): Child {
  const attributes = {
    href: address.link({ queue: queue.id, drill: drill.name }),
    class: drill.verdict,
    'data-place': `${queue.id} ${drill.name}`,
  };
  const verdict = drill.verdict === 'pass' ? element('span', 'tick', mark('pass')) : pill(drill);
  return element('a', attributes, element('span', 'drill-name', drill.name), verdict);
}
