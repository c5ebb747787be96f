import { EmulatedAlarm } from './alarm';
import { CompiledSignal } from './compiled-signal';
import { HORIZON_MINUTES, MINUTE_MS } from './metric-source';
import { PointTally } from './point-tally';
import { AlarmInput, SeriesReader } from './series-reader';
import {
  AlarmCriteria,
  AlarmState,
  evaluateAlarm,
  evaluateCounts,
  lookBack,
} from '../../aws/cloudwatch/alarm-evaluation';
import { Series } from '../../aws/cloudwatch/metric-math';
import { Clock, Reminder } from '../clock';

/**
 * Evaluates a metric alarm at every minute at which its state can change. While its inputs move, that is every minute.
 * Once they have settled, the next change is found by bisection, so a quiet fortnight takes a few evaluations.
 */
export class MetricWatch {
  private readonly reminder: Reminder;
  /** In seconds. */
  private readonly period: number;
  /** How many periods one evaluation reads. */
  private readonly points: number;
  private readonly readers: readonly SeriesReader[];
  /** Absent where a point depends on its neighbours, as with `DIFF`, or where periods are not whole minutes. */
  private readonly tally: PointTally | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly alarm: EmulatedAlarm,
    private readonly condition: AlarmCriteria,
    private readonly inputs: readonly AlarmInput[],
    private readonly signal: CompiledSignal,
  ) {
    this.period = Math.max(...inputs.map(({ query }) => query.period));
    this.points = lookBack(condition.evaluationPeriods);
    this.readers = inputs.map((input) => new SeriesReader(clock, input, this.period / 60, this.points));
    const isWhole = [this.period / 60, this.points].every(Number.isInteger) && condition.evaluationPeriods > 0;
    if (isWhole && signal.isPointwise) {
      this.tally = new PointTally(condition, this.period / 60, (end) => this.pointAt(end));
    }
    this.reminder = new Reminder(clock, () => this.evaluate());
    for (const { source } of inputs) source.watchers.push(() => this.reminder.noLaterThan(clock.now));
    this.reminder.noLaterThan((Math.floor(clock.now / MINUTE_MS) + 1) * MINUTE_MS);
  }

  private evaluate(): void {
    // A sample of this minute is still to be taken, so the evaluation goes after it.
    if (this.inputs.some(({ source }) => source.sampleDue)) return this.reminder.noLaterThan(this.clock.now);
    const minute = this.clock.now / MINUTE_MS;
    this.alarm.set(this.stateNow(minute));
    this.reminder.noLaterThan(this.nextChange(minute) * MINUTE_MS);
  }

  /** The next minute at which the state may differ, if nothing happens until then. Infinity if it never will. */
  private nextChange(minute: number): number {
    const minutesRead = (this.points * this.period) / 60;
    const unsettled = this.inputs.some(({ source }) => minute - source.settledAt <= minutesRead);
    if (unsettled || this.readers.some((reader) => reader.risesFreely)) return minute + 1;

    const isUnchangedAt = (later: number): boolean =>
      this.readers.every((reader) => reader.staysWithinBounds(minute, later)) &&
      this.stateAt(later) === this.alarm.state;
    let same = minute;
    let different = minute + HORIZON_MINUTES;
    if (!this.readers.every((reader) => reader.staysWithinBounds(minute, minute))) return minute + 1;
    if (isUnchangedAt(different)) return Infinity;
    while (different - same > 1) {
      const middle = Math.floor((same + different) / 2);
      if (isUnchangedAt(middle)) same = middle;
      else different = middle;
    }
    return different;
  }

  private stateNow(minute: number): AlarmState {
    const { tally } = this;
    if (!tally || !Number.isInteger(minute)) return this.stateAt(minute);
    tally.moveTo(minute);
    return evaluateCounts(this.condition, tally, this.points) ?? this.alarm.state;
  }

  private pointAt(end: number): number | undefined {
    const metrics: Record<string, Series> = {};
    for (const reader of this.readers) metrics[reader.id] = [reader.read(end)];
    return this.signal.math({ metrics, period: this.period })[0];
  }

  /** Reads every point, so the minute may lie ahead. */
  private stateAt(minute: number): AlarmState {
    const metrics: Record<string, Series> = {};
    for (const reader of this.readers) metrics[reader.id] = reader.seriesAt(minute);
    return evaluateAlarm(this.condition, this.signal.math({ metrics, period: this.period })) ?? this.alarm.state;
  }
}
