import { lastMinuteWhen } from './bisection';
import { HORIZON_MINUTES, MetricSource, MINUTE_MS } from './metric-source';
import { SlidingPeriod } from './sliding-period';
import { Series } from '../../aws/cloudwatch/metric-math';
import { EXTREMES, SortedStatistic, sortedStatisticOf, Statistic, statisticOf } from '../../aws/cloudwatch/statistics';
import { MetricQuery } from '../../topology';
import { Clock } from '../clock';

/** One of the metrics that an alarm reads. */
export interface AlarmInput {
  readonly query: MetricQuery;
  readonly source: MetricSource;
  /** The values at which the metric starts to count differently. Undefined if every change of it may count. */
  readonly bounds: readonly number[] | undefined;
}

type KindOf = (value: number | undefined) => string;

/** These grow with the number of samples. Any other statistic lies between the least sample and the greatest. */
const TOTALS = ['Sum', 'SampleCount'];

/** One metric as an alarm sees it: a statistic for each of the last periods. */
export class SeriesReader {
  public readonly id: string;
  /** The values of finished periods, by their last minute. They cannot change, and each is read several times. */
  private readonly past = new Map<number, number | undefined>();
  /** The last series of finished periods. One period later, all but one of its points are read again. */
  private latest?: { readonly minute: number; readonly series: Series };
  private readonly statistic: Statistic;
  private readonly sortedStatistic: SortedStatistic;
  /** The newest period that was read, if periods are several whole minutes long. */
  private readonly newest: SlidingPeriod | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly input: AlarmInput,
    private readonly minutesPerPeriod: number,
    private readonly points: number,
  ) {
    const { query, source } = input;
    this.id = query.id;
    this.statistic = statisticOf(query.statistic)!;
    this.sortedStatistic = sortedStatisticOf(query.statistic);
    const slides = Number.isInteger(minutesPerPeriod) && minutesPerPeriod > 1 && minutesPerPeriod <= HORIZON_MINUTES;
    this.newest = slides ? new SlidingPeriod(source, query, minutesPerPeriod) : undefined;
  }

  /** Oldest first. The minute may lie ahead, and is then read as if nothing more happened. */
  public seriesAt(minute: number): Series {
    const { latest, minutesPerPeriod } = this;
    const series = latest?.minute === minute - minutesPerPeriod ? latest.series.slice(1) : [];
    for (let back = this.points - 1 - series.length; back >= 0; back--) {
      series.push(this.pointAt(minute - back * minutesPerPeriod));
    }
    if (minute * MINUTE_MS <= this.clock.now) this.latest = { minute, series };
    return series;
  }

  /** The value of the period that ends at this minute. Periods are quickest to read in order, once they are over. */
  public read(end: number): number | undefined {
    const { newest } = this;
    const canSlide = newest && Number.isInteger(end) && end >= newest.end && end * MINUTE_MS <= this.clock.now;
    if (!canSlide) return this.readEveryMinute(end);
    newest.moveTo(end);
    return newest.isComplete ? newest.summarize(this.sortedStatistic) : this.readEveryMinute(end);
  }

  /**
   * A minute up to which the coming periods are like the one that has just been read, if nothing happens until then.
   * The source must have settled before that period's last minute.
   *
   * @param kindOf Values of one kind are alike, and so is any between them. Without it, only equal values are.
   */
  public alikeUntil(minute: number, kindOf?: KindOf): number {
    const sortsByKind = kindOf !== undefined && !TOTALS.includes(this.input.query.statistic);
    const classOf = sortsByKind ? kindOf : (value: number | undefined): unknown => value;
    const deciding = sortsByKind ? this.decidingValues(minute) : this.settledValues(minute);
    const [present, next] = [classOf(deciding?.[0]), this.publishedIn(minute + 1)];
    if (!deciding?.every((value) => classOf(value) === present)) return minute;

    const coming = classOf(next);
    let limit = Infinity;
    if (coming !== present) limit = sortsByKind ? this.outweighsUntil(deciding[0], next, kindOf) : 0;
    if (limit <= minute) return minute;
    const horizon = minute + HORIZON_MINUTES;
    const comingUntil = lastMinuteWhen((later) => classOf(this.publishedIn(later)) === coming, minute + 1, horizon);
    return Math.min(limit, comingUntil < horizon ? comingUntil : Infinity);
  }

  /** Whether the metric rises by itself, in a way that the alarm may notice at any minute. */
  public get risesFreely(): boolean {
    const { source, query, bounds } = this.input;
    return bounds === undefined && source.rises(query.metricName);
  }

  /**
   * Whether a rising metric crosses no bound between the oldest point read at `from` and the newest read at `to`.
   * A total dwindles when its metric stops, so that counts as crossing one.
   */
  public staysWithinBounds(from: number, to: number): boolean {
    const { source, query, bounds = [] } = this.input;
    if (TOTALS.includes(query.statistic) && this.publishedIn(to) === undefined) {
      if (this.publishedIn(from - this.points * this.minutesPerPeriod + 1) !== undefined) return false;
    }
    if (bounds.length === 0 || !source.rises(query.metricName)) return true;
    const oldest = this.pointAt(from - (this.points - 1) * this.minutesPerPeriod) ?? 0;
    const newest = this.pointAt(to) ?? 0;
    return bounds.every((bound) => bound < oldest || bound > newest);
  }

  /** While the coming minutes are of one kind with these values of the period, its statistic keeps that kind. */
  private decidingValues(end: number): (number | undefined)[] | undefined {
    const { newest } = this;
    if (this.minutesPerPeriod === 1 || EXTREMES.includes(this.input.query.statistic)) return [this.read(end)];
    return newest?.isComplete ? EXTREMES.map((name) => newest.summarize(sortedStatisticOf(name))) : undefined;
  }

  /**
   * A minute up to which the period keeps the kind of its deciding value, although the coming ones are of another.
   * It does while it holds one such value, if the others are missing or are not the extreme that the alarm reads.
   */
  private outweighsUntil(deciding: number | undefined, coming: number | undefined, kindOf: KindOf): number {
    const { newest, minutesPerPeriod } = this;
    if (deciding === undefined || !newest?.isComplete) return 0;
    const isExtreme = EXTREMES.includes(this.input.query.statistic);
    if (coming !== undefined && !(isExtreme && this.statistic([deciding, coming]) === deciding)) return 0;
    return newest.lateMinuteWith((value) => kindOf(value) === kindOf(deciding)) + minutesPerPeriod - 1;
  }

  /** The period's first value, if the source had settled by then. Any equal one later has only its like between. */
  private settledValues(end: number): (number | undefined)[] | undefined {
    const first = end - this.minutesPerPeriod + 1;
    return first > this.input.source.settledAt ? [this.publishedIn(first)] : undefined;
  }

  /** Once a source has settled, it publishes at most one value a minute. */
  private publishedIn(minute: number): number | undefined {
    const values: number[] = [];
    this.input.source.collect(this.input.query.metricName, minute, values);
    return values[0];
  }

  private pointAt(end: number): number | undefined {
    const now = this.clock.now / MINUTE_MS;
    if (this.minutesPerPeriod <= 1 || end > now) return this.read(end);
    if (!this.past.has(end)) {
      this.forgetOld(now);
      this.past.set(end, this.read(end));
    }
    return this.past.get(end);
  }

  private readEveryMinute(end: number): number | undefined {
    const { query, source } = this.input;
    const samples: number[] = [];
    for (let at = Math.max(1, Math.floor(end - this.minutesPerPeriod) + 1); at <= end; at++) {
      source.collect(query.metricName, at, samples);
    }
    return samples.length > 0 ? this.statistic(samples) : undefined;
  }

  private forgetOld(now: number): void {
    const span = this.points * this.minutesPerPeriod;
    if (this.past.size <= 2 * span) return;
    for (const end of this.past.keys()) {
      if (end < now - span) this.past.delete(end);
    }
  }
}
