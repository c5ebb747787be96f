import { TimeAxis } from './time-axis';
import { Curves } from '../../data';

/** How many straight pieces make a slope look smooth on a logarithmic axis, across the whole chart. */
const SLOPE_PIECES = 120;

export type CurveName = 'depth' | 'deadLetters' | 'age';
const COLUMNS = { depth: 1, deadLetters: 2, age: 3 } as const;

export function peakOf(curves: Curves, name: CurveName): number {
  return Math.max(0, ...curves[COLUMNS[name]]);
}

/** Between two points the counts stay as they were, and the age runs straight. */
export function valueAt(curves: Curves, name: CurveName, seconds: number): number {
  const [times, values] = [curves[0], curves[COLUMNS[name]]];
  const index = times.findLastIndex((at) => at <= seconds);
  if (index < 0) return 0;
  if (name !== 'age' || index === times.length - 1) return values[index];
  const fraction = (seconds - times[index]) / (times[index + 1] - times[index]);
  return values[index] + fraction * (values[index + 1] - values[index]);
}

/** The curve as an SVG path in a box of 100 by 100, whose top is the curve's peak. */
export function curvePath(curves: Curves, name: CurveName, axis: TimeAxis, end: number): string {
  const [times, values] = [curves[0], curves[COLUMNS[name]]];
  const [width, peak] = [axis.toX(end), peakOf(curves, name) || 1];
  const x = (seconds: number): string => ((100 * axis.toX(seconds)) / width).toFixed(2);
  const y = (value: number): string => (100 - (100 * value) / peak).toFixed(2);
  if (name !== 'age') return `M0,100 ${times.map((at, index) => `H${x(at)} V${y(values[index])}`).join(' ')} H100`;

  const between = Array.from({ length: SLOPE_PIECES }, (_, piece) => axis.toSeconds((width * piece) / SLOPE_PIECES));
  const points = [
    ...times.map((at, index) => [at, values[index]]),
    ...between.map((at) => [at, valueAt(curves, name, at)]),
  ].sort(([a], [b]) => a - b);
  return `M0,100 ${points.map(([at, age]) => `L${x(at)},${y(age)}`).join(' ')} H100`;
}
