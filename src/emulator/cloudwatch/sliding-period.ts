import { MetricSource } from './metric-source';
import { SortedStatistic } from '../../aws/cloudwatch/statistics';

/** The total of a week of such values is still exact. */
const LARGEST_VALUE = 2 ** 32;

/** What was published in a minute: nothing, one whole number, or something else. */
type Published = undefined | number | 'irregular';

/**
 * One period of a metric, which moves forward a minute at a time. A move takes in one minute and lets go of one, so it
 * costs about the same for a day as for five minutes.
 *
 * It keeps only whole numbers, one a minute, which is what AWS's gauges and counters publish. A running total of those
 * is exact.
 */
export class SlidingPeriod {
  /** The period's last minute. */
  public end = 0;
  /** By minute, modulo the period's length. */
  private readonly minutes: Published[];
  private readonly ascending: number[] = [];
  private total = 0;
  private irregularMinutes = 0;

  constructor(
    private readonly source: MetricSource,
    private readonly metric: string,
    length: number,
  ) {
    this.minutes = new Array<Published>(length).fill(undefined);
  }

  /** Whether it has kept all that was published in the period. */
  public get isComplete(): boolean {
    return this.irregularMinutes === 0;
  }

  public summarize(statistic: SortedStatistic): number | undefined {
    return this.ascending.length > 0 ? statistic(this.ascending, this.total) : undefined;
  }

  /** The minute must be over, and no earlier than `end`. */
  public moveTo(end: number): void {
    const { minutes } = this;
    for (let minute = Math.max(this.end, end - minutes.length) + 1; minute <= end; minute++) {
      const slot = minute % minutes.length;
      const published = this.publishedIn(minute);
      if (published === minutes[slot]) continue;
      this.remove(minutes[slot]);
      this.add(published);
      minutes[slot] = published;
    }
    this.end = end;
  }

  private publishedIn(minute: number): Published {
    const values: number[] = [];
    this.source.collect(this.metric, minute, values);
    if (values.length === 0) return undefined;
    return values.length === 1 && Number.isInteger(values[0]) && Math.abs(values[0]) <= LARGEST_VALUE
      ? values[0]
      : 'irregular';
  }

  private add(published: Published): void {
    if (published === 'irregular') this.irregularMinutes++;
    if (typeof published !== 'number') return;
    this.ascending.splice(this.countUpTo(published), 0, published);
    this.total += published;
  }

  private remove(published: Published): void {
    if (published === 'irregular') this.irregularMinutes--;
    if (typeof published !== 'number') return;
    this.ascending.splice(this.countUpTo(published) - 1, 1);
    this.total -= published;
  }

  /** How many of the values are at most this one. */
  private countUpTo(value: number): number {
    const { ascending } = this;
    let low = 0;
    let high = ascending.length;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (ascending[middle] <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
