import { lastMinuteWhen } from './bisection';
import {
  AlarmCriteria,
  AlarmState,
  COMPARISONS,
  evaluateCounts,
  lookBack,
  PointCounts,
} from '../../aws/cloudwatch/alarm-evaluation';

/** All that matters of a point to its alarm. */
export type PointKind = 'missing' | 'healthy' | 'breaching';

/** A forecast goes this many times as far ahead as the points have been alike, so a flapping metric wastes little. */
const FORECAST_REACH = 8;

/**
 * Counts an alarm's points as they come, so that an evaluation reads one new point and not all of them.
 *
 * A period ends at every minute, and an evaluation reads those that are a whole number of periods apart. So the total
 * at a minute is the total one period earlier plus that minute's point, and any count is a difference of two totals.
 * The totals reach only to the last change of kind. The points since then are all alike, and need no counting.
 */
export class PointTally {
  /** Up to this minute, the coming points are known to be of the same kind as the newest, and need not be read. */
  public alikeUntil = 0;
  /** The last minute of the newest point. */
  private end = 0;
  private newestKind: PointKind;
  /** The first minute since which every point has been of that kind. */
  private alikeSince = 0;
  /** The last minute that the totals hold. */
  private countedUntil = 0;
  /** By minute modulo the period: the last such minute whose point was of another kind than the one before it. */
  private readonly turns: number[];
  /** Up to this minute, the state is known to hold if the points stay alike. */
  private calmUntil = 0;
  /** How many points, and how many minutes, one evaluation reads. */
  private readonly points: number;
  private readonly span: number;
  private readonly present: RunningTotals;
  private readonly breaching: RunningTotals;
  private readonly breaches: (value: number, threshold: number) => boolean;

  /** @param pointAt The value of the period that ends at a minute. It is the same for minute 0 and all before it. */
  constructor(
    private readonly criteria: AlarmCriteria,
    private readonly minutesPerPeriod: number,
    private readonly pointAt: (end: number) => number | undefined,
  ) {
    this.breaches = COMPARISONS.get(criteria.comparison)!;
    this.points = lookBack(criteria.evaluationPeriods);
    this.span = this.points * minutesPerPeriod;
    this.turns = new Array<number>(minutesPerPeriod).fill(-this.span);
    this.newestKind = this.kindOf(pointAt(0));
    this.present = new RunningTotals(minutesPerPeriod, this.span, this.newestKind !== 'missing');
    this.breaching = new RunningTotals(minutesPerPeriod, this.span, this.newestKind === 'breaching');
  }

  public kindOf(value: number | undefined): PointKind {
    if (value === undefined) return 'missing';
    return this.breaches(value, this.criteria.threshold) ? 'breaching' : 'healthy';
  }

  /** Takes in the points up to this minute, which must be over. Those that no evaluation will read are passed over. */
  public moveTo(end: number): void {
    // Whatever brought this evaluation forward happened in its own minute, so that one is always read.
    const alikeUntil = Math.min(this.alikeUntil, end - 1);
    for (let minute = Math.max(this.end, alikeUntil, end - this.span) + 1; minute <= end; minute++) {
      this.readPoint(minute);
    }
    this.end = this.alikeUntil = end;
  }

  /**
   * The state that the points give, or undefined if the alarm keeps the one that it has.
   * For a minute that lies ahead, the points until then are taken to be of the same kind as the newest.
   */
  public stateAt(minute: number): AlarmState | undefined {
    const { minutesPerPeriod, newestKind } = this;
    const alike = Math.ceil((minute - this.countedUntil) / minutesPerPeriod);
    const lastCounted = minute - alike * minutesPerPeriod;
    const count = (totals: RunningTotals, alikeCount: boolean, newest: number): number =>
      (alikeCount ? Math.min(alike, newest) : 0) +
      (newest > alike ? totals.between(minute - newest * minutesPerPeriod, lastCounted) : 0);
    const counts: PointCounts = {
      presentAmong: (newest) => count(this.present, newestKind !== 'missing', newest),
      breachingAmong: (newest) => count(this.breaching, newestKind === 'breaching', newest),
    };
    return evaluateCounts(this.criteria, counts, this.points);
  }

  /** A minute up to which the alarm certainly stays in this, its present state, if the points stay alike. */
  public keepsUntil(state: AlarmState): number {
    const { end, alikeSince, span, minutesPerPeriod, turns } = this;
    const lastWithTurn = alikeSince + span;
    if (this.changesAtMostOnce) {
      const lastKept = lastMinuteWhen((minute) => (this.stateAt(minute) ?? state) === state, end, end + span);
      return lastKept < end + span ? lastKept : Infinity;
    }
    const reach = Math.min(end + FORECAST_REACH * (1 + end - alikeSince), lastWithTurn);
    for (this.calmUntil = Math.max(this.calmUntil, end); this.calmUntil < reach; this.calmUntil++) {
      // An evaluation differs from that of a minute earlier only if one of its points is a turn.
      const next = this.calmUntil + 1;
      const readsTurn = turns[next % minutesPerPeriod] > next - span;
      if (readsTurn && (this.stateAt(next) ?? state) !== state) return this.calmUntil;
    }
    return this.calmUntil >= lastWithTurn ? Infinity : this.calmUntil;
  }

  /**
   * With periods of a minute, each alike point moves the counts the same way. Where missing points are neither healthy
   * nor breaching, the state also depends on where they lie, unless a healthy point decides it.
   */
  private get changesAtMostOnce(): boolean {
    const fillsGaps = ['breaching', 'notBreaching'].includes(this.criteria.treatMissingData);
    return this.minutesPerPeriod === 1 && (fillsGaps || this.newestKind === 'healthy');
  }

  private readPoint(minute: number): void {
    const kind = this.kindOf(this.pointAt(minute));
    if (kind === this.newestKind) return;
    for (let past = Math.max(this.countedUntil + 1, minute - this.span); past < minute; past++) {
      this.present.add(past, this.newestKind !== 'missing');
      this.breaching.add(past, this.newestKind === 'breaching');
    }
    this.countedUntil = minute - 1;
    this.newestKind = kind;
    this.alikeSince = this.calmUntil = this.turns[minute % this.minutesPerPeriod] = minute;
  }
}

/**
 * The totals of the latest minutes, in a ring. After minutes were passed over, a total starts from a stale one, which
 * does no harm because only differences are read.
 */
class RunningTotals {
  private readonly totals: Int32Array;

  constructor(
    private readonly minutesPerPeriod: number,
    span: number,
    private readonly countsBeforeStart: boolean,
  ) {
    this.totals = new Int32Array(span + 1);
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
