import { lastMinuteWhen } from './bisection';
import { HORIZON_MINUTES, MetricSource, MINUTE_MS } from './metric-source';
import { PeriodHistory } from './period-history';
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

type KindOf = (value: number | undefined) => unknown;

const itself: KindOf = (value) => value;

/** These grow with the number of samples. Any other statistic lies between the least sample and the greatest. */
const TOTALS = ['Sum', 'SampleCount'];

/** One metric as an alarm sees it: a statistic for each of the last periods. */
export class SeriesReader {
  public readonly id: string;
  /** The last series of finished periods. One period later, all but one of its points are read again. */
  private latest?: { readonly minute: number; readonly series: Series };
  private readonly statistic: Statistic;
  private readonly sortedStatistic: SortedStatistic;
  /** The newest period that was read, if periods are several whole minutes long. */
  private readonly newest: SlidingPeriod | undefined;
  /** Kept only for an alarm that reads all of such periods at each evaluation. */
  private history?: PeriodHistory;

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

  /** Remembers the periods up to this minute, which has just ended, for an alarm that will read them many times. */
  public rememberUpTo(minute: number): void {
    if (!this.newest) return;
    this.history ??= new PeriodHistory(this.points * this.minutesPerPeriod, (end) => this.read(end));
    this.history.moveTo(minute);
  }

  /** As `alikeUntil`, for the whole series that was last remembered. */
  public sameSeriesUntil(minute: number): number {
    const { history, points, minutesPerPeriod } = this;
    if (history?.end !== minute) return minute;
    history.alikeUntil = this.alikeUntil(minute);
    let minutes = Infinity;
    for (let back = 0; back < points && minutes > 0; back++) {
      minutes = Math.min(minutes, history.minutesAlikeAfter(minute - back * minutesPerPeriod));
    }
    return minute + minutes;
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
   * @param kindOf Values of one kind are alike, and so is any between them. By default, only equal values are.
   */
  public alikeUntil(minute: number, kindOf: KindOf = itself): number {
    const isTotal = TOTALS.includes(this.input.query.statistic);
    const next = this.publishedIn(minute + 1);
    const limit = isTotal ? this.totalKeepsKindUntil(minute, next, kindOf) : this.keepsKindUntil(minute, next, kindOf);
    if (limit <= minute) return minute;

    const classOf = isTotal ? itself : kindOf;
    const [coming, horizon] = [classOf(next), minute + HORIZON_MINUTES];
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

  /** A minute up to which the periods keep their kind, while the coming minutes are of one kind with the next. */
  private keepsKindUntil(end: number, next: number | undefined, kindOf: KindOf): number {
    const deciding = this.decidingValues(end);
    const present = kindOf(deciding?.[0]);
    if (!deciding?.every((value) => kindOf(value) === present)) return end;
    return kindOf(next) === present ? Infinity : this.outweighsUntil(deciding[0], next, kindOf);
  }

  /** The same for a total, while the coming minutes all equal the next. */
  private totalKeepsKindUntil(end: number, next: number | undefined, kindOf: KindOf): number {
    const { newest, minutesPerPeriod, input } = this;
    // A settled source has only their like between two equal values.
    const first = end - minutesPerPeriod + 1;
    if (first > input.source.settledAt && this.publishedIn(first) === next) return Infinity;

    // A sum to which nothing is added dwindles, and keeps its kind while the period holds enough of its last minutes.
    if (input.query.statistic !== 'Sum' || (next ?? 0) !== 0 || !newest?.isComplete) return end;
    if (newest.summarize(sortedStatisticOf('Minimum'))! < 0) return end;
    const present = kindOf(this.read(end));
    return newest.lateMinuteWithTotal((total) => kindOf(total) === present) + minutesPerPeriod - 1;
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

  /** Once a source has settled, it publishes at most one value a minute. */
  private publishedIn(minute: number): number | undefined {
    const values: number[] = [];
    this.input.source.collect(this.input.query.metricName, minute, values);
    return values[0];
  }

  private pointAt(end: number): number | undefined {
    const { history } = this;
    return history && end <= history.end ? history.valueAt(end) : this.read(end);
  }

  private readEveryMinute(end: number): number | undefined {
    const { query, source } = this.input;
    const samples: number[] = [];
    for (let at = Math.max(1, Math.floor(end - this.minutesPerPeriod) + 1); at <= end; at++) {
      source.collect(query.metricName, at, samples);
    }
    return samples.length > 0 ? this.statistic(samples) : undefined;
  }
}
