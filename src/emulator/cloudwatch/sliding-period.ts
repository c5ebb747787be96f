import { countWhile } from './bisection';
import { MetricSource } from './metric-source';
import { isPercentile, SortedStatistic } from '../../aws/cloudwatch/statistics';
import { MetricQuery } from '../../topology';

/** The total of a week of such values is still exact. */
const LARGEST_VALUE = 2 ** 32;

/** What was published in a minute: nothing, one whole number, or something else. */
type Published = undefined | number | 'irregular';

/** Minutes over which a metric goes in a straight line from its first value to its last. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly first: Published;
  readonly last: Published;
}

/**
 * One period of a metric, which moves forward. A move takes in the new stretches and lets go of the old, so it costs
 * about the same for a day as for five minutes, and for a quiet hour as for one minute.
 *
 * It keeps only whole numbers, one a minute, which is what AWS's gauges and counters publish. A running total of those
 * is exact.
 */
export class SlidingPeriod {
  /** The period's last minute. */
  public end = 0;
  /** Oldest first. */
  private readonly stretches: Stretch[] = [];
  /** The values at the ends of the stretches. */
  private readonly ascending: number[] = [];
  private total = 0;
  private count = 0;
  private irregularStretches = 0;
  private readonly needsEveryMinute: boolean;

  constructor(
    private readonly source: MetricSource,
    private readonly query: MetricQuery,
    private readonly minutes: number,
  ) {
    this.needsEveryMinute = isPercentile(query.statistic);
  }

  /** Whether it has kept all that was published in the period. */
  public get isComplete(): boolean {
    return this.irregularStretches === 0;
  }

  public summarize(statistic: SortedStatistic): number | undefined {
    return this.count > 0 ? statistic(this.ascending, this.total, this.count) : undefined;
  }

  /** The last minute at either end of a stretch whose value passes the test. It is -Infinity if there is none. */
  public lateMinuteWith(test: (value: number) => boolean): number {
    for (let index = this.stretches.length - 1; index >= 0; index--) {
      const { from, to, first, last } = this.stretches[index];
      if (typeof last === 'number' && test(last)) return to;
      if (typeof first === 'number' && test(first)) return from;
    }
    return -Infinity;
  }

  /** As `lateMinuteWith`, for a test of the total from that minute to the period's end. */
  public lateMinuteWithTotal(test: (total: number) => boolean): number {
    let total = 0;
    for (let index = this.stretches.length - 1; index >= 0; index--) {
      const { from, to, first, last } = this.stretches[index];
      if (typeof first !== 'number' || typeof last !== 'number') continue;
      if (test(total + last)) return to;
      total += ((to - from + 1) * (first + last)) / 2;
      if (test(total)) return from;
    }
    return -Infinity;
  }

  /** The minute must be over, and no earlier than `end`. */
  public moveTo(end: number): void {
    const { stretches } = this;
    const start = end - this.minutes + 1;
    while (stretches.length > 0 && stretches[0].from < start) {
      const oldest = stretches.shift()!;
      this.tally(oldest, -1);
      if (oldest.to >= start) stretches.unshift(this.takeIn(start, oldest.to));
    }
    for (let from = Math.max(this.end + 1, start); from <= end;) {
      const to = this.needsEveryMinute ? from : Math.min(end, this.source.straightUntil(from));
      stretches.push(this.takeIn(from, to));
      from = to + 1;
    }
    this.end = end;
  }

  private takeIn(from: number, to: number): Stretch {
    const first = this.publishedIn(from);
    const stretch = { from, to, first, last: to === from ? first : this.publishedIn(to) };
    this.tally(stretch, 1);
    return stretch;
  }

  private publishedIn(minute: number): Published {
    const values: number[] = [];
    this.source.collect(this.query.metricName, minute, values);
    if (values.length === 0) return undefined;
    return values.length === 1 && Number.isInteger(values[0]) && Math.abs(values[0]) <= LARGEST_VALUE
      ? values[0]
      : 'irregular';
  }

  /** Adds the stretch to the period's figures, or takes it out of them. */
  private tally({ from, to, first, last }: Stretch, sign: 1 | -1): void {
    if (first === 'irregular' || last === 'irregular') this.irregularStretches += sign;
    if (typeof first !== 'number' || typeof last !== 'number') return;
    const minutes = to - from + 1;
    this.count += sign * minutes;
    this.total += (sign * minutes * (first + last)) / 2;
    for (const value of first === last ? [first] : [first, last]) {
      const place = countWhile(this.ascending, (other) => other <= value);
      if (sign > 0) this.ascending.splice(place, 0, value);
      else this.ascending.splice(place - 1, 1);
    }
  }
}
