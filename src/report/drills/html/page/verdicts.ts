import { linkTo } from './address';
import { element } from '../../../../pages/browser/dom';
import { DrillData, QueueData, PageVerdict } from '../data';

export function worstVerdict({ drills }: QueueData): PageVerdict {
  const worstFirst: PageVerdict[] = ['fail', 'warning', 'skipped', 'pass'];
  return worstFirst.find((verdict) => drills.some((drill) => drill.verdict === verdict)) ?? 'skipped';
}

export function hasFailed({ verdict }: DrillData): boolean {
  return verdict === 'fail' || verdict === 'warning';
}

/** A tick, a cross, a triangle or a dash, so that colour is never the only sign. */
export function mark(verdict: PageVerdict, label: string = verdict): HTMLElement {
  return element('span', { class: `mark ${verdict}`, role: 'img', 'aria-label': label, title: label });
}

export function drillLink(queue: QueueData, { name, verdict }: DrillData, text: string, current = false): HTMLElement {
  const href = linkTo({ queue: queue.id, drill: name });
  return element(
    'a',
    { href, class: `pill ${verdict}`, 'aria-current': current ? 'true' : undefined },
    mark(verdict),
    text,
  );
}

/** The queue's drills in the order of the table's columns. */
export function inUsualOrder({ drills }: QueueData, drillNames: readonly string[]): DrillData[] {
  return drillNames.flatMap((name) => drills.filter((drill) => drill.name === name));
}
