import { AlarmCriteria, COMPARISONS, lookBack, PointCounts } from '../../aws/cloudwatch/alarm-evaluation';

/**
 * Counts an alarm's points as they come, so that an evaluation reads one new point and not all of them.
 *
 * A period ends at every minute, and an evaluation reads those that are a whole number of periods apart. So the total
 * at a minute is the total one period earlier plus that minute's point, and any count is a difference of two totals.
 */
export class PointTally implements PointCounts {
  /** The last minute of the newest point. */
  private end = 0;
  /** The minutes that one evaluation reads. */
  private readonly span: number;
  private readonly present: RunningTotals;
  private readonly breaching: RunningTotals;
  private readonly breaches: (value: number | undefined) => boolean;

  /** @param pointAt The value of the period that ends at a minute. It is the same for minute 0 and all before it. */
  constructor(
    { comparison, threshold, evaluationPeriods }: AlarmCriteria,
    private readonly minutesPerPeriod: number,
    private readonly pointAt: (end: number) => number | undefined,
  ) {
    const compare = COMPARISONS.get(comparison)!;
    this.breaches = (value) => value !== undefined && compare(value, threshold);
    this.span = lookBack(evaluationPeriods) * minutesPerPeriod;
    const beforeStart = pointAt(0);
    this.present = new RunningTotals(minutesPerPeriod, this.span, beforeStart !== undefined);
    this.breaching = new RunningTotals(minutesPerPeriod, this.span, this.breaches(beforeStart));
  }

  /** Reads the points up to this minute, which must be over. Those that no evaluation will read are passed over. */
  public moveTo(end: number): void {
    for (let minute = Math.max(this.end, end - this.span) + 1; minute <= end; minute++) {
      const value = this.pointAt(minute);
      this.present.add(minute, value !== undefined);
      this.breaching.add(minute, this.breaches(value));
    }
    this.end = end;
  }

  public presentAmong(newest: number): number {
    return this.present.between(this.end - newest * this.minutesPerPeriod, this.end);
  }

  public breachingAmong(newest: number): number {
    return this.breaching.between(this.end - newest * this.minutesPerPeriod, this.end);
  }
}

/**
 * The totals of the latest minutes, in a ring. After minutes were passed over, a total starts from a stale one, which
 * does no harm because only differences are read.
 */
class RunningTotals {
  private readonly totals: number[];

  constructor(
    private readonly minutesPerPeriod: number,
    span: number,
    private readonly countsBeforeStart: boolean,
  ) {
    this.totals = new Array<number>(span + 1).fill(0);
  }

  public add(minute: number, counts: boolean): void {
    this.totals[minute % this.totals.length] = this.totalAt(minute - this.minutesPerPeriod) + Number(counts);
  }

  /** The count after one minute and up to another, a whole number of periods later. */
  public between(after: number, upTo: number): number {
    return this.totalAt(upTo) - this.totalAt(after);
  }

  private totalAt(minute: number): number {
    if (minute > 0) return this.totals[minute % this.totals.length];
    return this.countsBeforeStart ? Math.ceil(minute / this.minutesPerPeriod) : 0;
  }
}
