import { element, muted } from '../../../../pages/browser/dom';
import { formatDuration } from '../../../../common/duration';
import { ChartData, Moment } from '../data';

/** How far across the chart a time falls, from 0 to 1. */
export type Position = (seconds: number) => number;

const NO_DATA = 'INSUFFICIENT_DATA';

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(3)}%`;
}

export function alarmStateAt(changes: readonly Moment[], seconds: number): string {
  return changes.findLast(([at]) => at <= seconds)?.[1] ?? NO_DATA;
}

/** A bar that shows an alarm's state over the run. */
export function alarmStrip(changes: readonly Moment[], end: number, position: Position): HTMLElement {
  const spans = changes.map(([at, state], index) => {
    const span = element('span', { 'data-state': state, title: `${state} from ${formatDuration(at)}` });
    span.style.left = percent(position(at));
    span.style.width = percent(position(changes[index + 1]?.[0] ?? end) - position(at));
    return span;
  });
  const history = changes.map(([at, state]) => `${state} from ${formatDuration(at)}`).join(', ');
  return element('div', { class: 'strip', role: 'img', 'aria-label': history || NO_DATA }, spans);
}

/** A numbered line through the plots for each mark. Numbers that would overlap stand one under the other. */
export function markLines({ marks }: ChartData, position: Position): HTMLElement[] {
  const CROWDED = 0.04;
  return marks.map(([at], index) => {
    const line = element('span', 'line', element('span', 'number', String(index + 1)));
    const neighbours = marks.slice(0, index).filter(([other]) => Math.abs(position(other) - position(at)) < CROWDED);
    line.style.left = percent(position(at));
    line.style.setProperty('--row', String(neighbours.length));
    return line;
  });
}

/** The list that says what each numbered line marks. */
export function markKey({ marks }: ChartData): HTMLElement {
  const items = marks.map(([at, text], index) => {
    const number = element('span', 'number', String(index + 1));
    return element('li', {}, number, text, ' ', muted(formatDuration(at)));
  });
  return element('ol', 'key', items);
}
