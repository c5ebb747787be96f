import { formatDuration } from '../../../../../common/duration';
import { element } from '../../../../../pages/browser/dom';
import { Moment } from '../../data';
import { prose } from '../text';

/** How far across the chart a time falls, from 0 to 1. */
export type Position = (seconds: number) => number;

const STATES: Readonly<Record<string, string>> = { OK: 'OK', ALARM: 'in alarm', INSUFFICIENT_DATA: 'no data' };
/** On the narrowest chart, the share of its width that a mark's number takes. */
const NUMBER_WIDTH = 0.06;
/** Past this share of the width, the label of a tick would stick out of the chart. */
const LAST_TICK = 0.9;

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(3)}%`;
}

/** An alarm's state at a time, or else what it did over the whole run. */
export function describeAlarm(changes: readonly Moment[], seconds: number | undefined): string {
  if (seconds !== undefined) return STATES[changes.findLast(([at]) => at <= seconds)?.[1] ?? 'INSUFFICIENT_DATA'];
  const firstAlarm = changes.find(([, state]) => state === 'ALARM');
  if (!firstAlarm) return 'quiet in this run';
  return firstAlarm[0] === 0 ? 'in alarm from the start' : `fires at ${formatDuration(firstAlarm[0])}`;
}

/** A bar that shows an alarm's state over the run. */
export function alarmStrip(changes: readonly Moment[], position: Position): HTMLElement {
  const spans = changes.map(([at, state], index) => {
    const span = element('span', { 'data-state': state });
    const next = changes[index + 1];
    span.style.left = percent(position(at));
    span.style.width = percent((next ? position(next[0]) : 1) - position(at));
    return span;
  });
  return element('div', 'strip', spans);
}

/** A number above the chart for each mark. Numbers that would overlap stand one under the other. */
export function markNumbers(marks: readonly Moment[], position: Position): HTMLElement {
  const lastInRow: number[] = [];
  const numbers = marks.map(([at], index) => {
    const free = lastInRow.findIndex((last) => position(at) - last >= NUMBER_WIDTH);
    const row = free < 0 ? lastInRow.length : free;
    lastInRow[row] = position(at);
    const number = placed(element('span', 'number', String(index + 1)), position(at));
    number.style.setProperty('--row', String(row));
    return number;
  });
  const holder = element('div', { class: 'numbers', 'aria-hidden': 'true' }, numbers);
  holder.style.setProperty('--rows', String(lastInRow.length));
  return holder;
}

export function markLines(marks: readonly Moment[], position: Position): HTMLElement[] {
  return marks.map(([at]) => placed(element('span', 'mark-line'), position(at)));
}

/** The list that says what each number marks. */
export function markKey(marks: readonly Moment[]): HTMLElement {
  const items = marks.map(([at, text], index) => {
    const words = element('span', {}, prose(text), ' ', element('b', {}, prose(formatDuration(at))));
    return element('li', {}, element('span', 'number', String(index + 1)), words);
  });
  return element('ol', 'marks', items);
}

export function tickLabels(ticks: readonly number[], position: Position): HTMLElement {
  const labels = ticks
    .filter((at) => position(at) <= LAST_TICK)
    .map((at) => placed(element('span', {}, formatDuration(at)), position(at)));
  return element('div', { class: 'ticks', 'aria-hidden': 'true' }, labels);
}

function placed(node: HTMLElement, fraction: number): HTMLElement {
  node.style.left = percent(fraction);
  return node;
}
