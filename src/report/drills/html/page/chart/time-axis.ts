import { DAY, HOUR, MINUTE } from '../../../../../common/duration';

/** Spans of time that read well on an axis, in seconds. */
const ROUND_TIMES = [
  0.01,
  0.02,
  0.05,
  0.1,
  0.2,
  0.5,
  1,
  2,
  5,
  10,
  15,
  30,
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 4, 7, 14, 28].map((count) => count * DAY),
];

const LANDMARKS = [10, MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, DAY, 4 * DAY, 14 * DAY];
/** A logarithmic axis is close to linear below this many seconds. */
const KNEE = 10;

/** Places the seconds of a run on the x axis. */
export interface TimeAxis {
  toX(seconds: number): number;
  toSeconds(x: number): number;
  /** At most `count` times worth a label. */
  ticks(end: number, count: number): number[];
}

export const LINEAR: TimeAxis = {
  toX: (seconds) => seconds,
  toSeconds: (x) => x,
  ticks(end, count) {
    const step = ROUND_TIMES.find((time) => end / time < count) ?? end;
    return Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step);
  },
};

/** For a run that is busy for minutes and then lasts for days. */
export const LOGARITHMIC: TimeAxis = {
  toX: (seconds) => Math.log1p(seconds / KNEE),
  toSeconds: (x) => Math.expm1(x) * KNEE,
  ticks(end, count) {
    const room = LOGARITHMIC.toX(end) / count;
    const ticks = [0];
    for (const time of LANDMARKS) {
      if (time <= end && LOGARITHMIC.toX(time) - LOGARITHMIC.toX(ticks[ticks.length - 1]) >= room) {
        ticks.push(time);
      }
    }
    return ticks;
  },
};

/** Logarithmic for a long run of which a linear axis would squeeze most moments into its first few pixels. */
export function axisFor(times: readonly number[], end: number): TimeAxis {
  const squeezed = times.filter((at) => at > 0 && at < end * 0.03).length;
  return end > 2 * HOUR && squeezed >= Math.max(2, times.length / 4) ? LOGARITHMIC : LINEAR;
}
