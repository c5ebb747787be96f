import { EmulatedAlarm } from './alarm';
import { lastMinuteWhen } from './bisection';
import { CompiledSignal } from './compiled-signal';
import { HORIZON_MINUTES, MINUTE_MS } from './metric-source';
import { PointTally } from './point-tally';
import { AlarmInput, SeriesReader } from './series-reader';
import { AlarmCriteria, AlarmState, evaluateAlarm, lookBack } from '../../aws/cloudwatch/alarm-evaluation';
import { Series } from '../../aws/cloudwatch/metric-math';
import { Clock, Reminder } from '../clock';

/** An alarm that reads no more minutes than this settles so soon that a forecast would save nothing. */
const SHORT_WINDOW = 15;

/**
 * Evaluates a metric alarm at every minute at which its state can change. While its inputs move, that is every minute.
 * Once they have settled, the next change is found by bisection, so a quiet fortnight takes a few evaluations.
 * A long window is slow to settle, so there the tally forecasts the state for as long as the new points are alike.
 * Without a tally, the state holds for as long as an evaluation would read the same points.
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
  /** What the math last made of the metrics' values, which are mostly the same a minute later. */
  private latest?: { readonly values: Series; readonly point: number | undefined };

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
    const minute = this.clock.now / MINUTE_MS;
    this.alarm.set(this.stateNow(minute));
    this.reminder.noLaterThan(this.nextChange(minute) * MINUTE_MS);
  }

  /** The next minute at which the state may differ, if nothing happens until then. Infinity if it never will. */
  private nextChange(minute: number): number {
    const minutesRead = (this.points * this.period) / 60;
    const forecast = minutesRead > SHORT_WINDOW ? this.forecast(minute) : undefined;
    if (forecast !== undefined) return forecast;

    const unsettled = this.inputs.some(({ source }) => minute - source.settledAt <= minutesRead);
    if (unsettled || this.readers.some((reader) => reader.risesFreely)) return minute + 1;

    const isUnchangedAt = (later: number): boolean =>
      this.readers.every((reader) => reader.staysWithinBounds(minute, later)) &&
      this.stateAt(later) === this.alarm.state;
    if (!this.readers.every((reader) => reader.staysWithinBounds(minute, minute))) return minute + 1;
    return afterOrNever(lastMinuteWhen(isUnchangedAt, minute, minute + HORIZON_MINUTES), minute);
  }

  /** As `nextChange`, or undefined if the next point may be of another kind than the newest. */
  private forecast(minute: number): number | undefined {
    const { tally, signal } = this;
    if (this.inputs.some(({ source }) => source.settledAt >= minute)) return undefined;
    if (!tally) {
      const sameUntil = Math.min(...this.readers.map((reader) => reader.sameSeriesUntil(minute)));
      return sameUntil > minute ? afterOrNever(sameUntil, minute) : undefined;
    }
    const kindOf = signal.isPlain ? (value: number | undefined): string => tally.kindOf(value) : undefined;
    const alikeUntil = Math.min(...this.readers.map((reader) => reader.alikeUntil(minute, kindOf)));
    if (alikeUntil === minute) return undefined;
    tally.alikeUntil = alikeUntil;
    return afterOrNever(Math.min(alikeUntil, tally.keepsUntil(this.alarm.state)), minute);
  }

  private stateNow(minute: number): AlarmState {
    const { tally } = this;
    if (!Number.isInteger(minute)) return this.stateAt(minute);
    if (!tally) {
      for (const reader of this.readers) reader.rememberUpTo(minute);
      return this.stateAt(minute);
    }
    tally.moveTo(minute);
    return tally.stateAt(minute) ?? this.alarm.state;
  }

  private pointAt(end: number): number | undefined {
    if (this.signal.isPlain) return this.readers[0].read(end);
    const values = this.readers.map((reader) => reader.read(end));
    if (!this.latest?.values.every((value, index) => value === values[index])) {
      const metrics: Record<string, Series> = {};
      this.readers.forEach(({ id }, index) => (metrics[id] = [values[index]]));
      this.latest = { values, point: this.signal.math({ metrics, period: this.period })[0] };
    }
    return this.latest!.point;
  }

  /** Reads every point, so the minute may lie ahead. */
  private stateAt(minute: number): AlarmState {
    const metrics: Record<string, Series> = {};
    for (const reader of this.readers) metrics[reader.id] = reader.seriesAt(minute);
    return evaluateAlarm(this.condition, this.signal.math({ metrics, period: this.period })) ?? this.alarm.state;
  }
}

/** The minute after the last one without a change. What has not changed by the horizon never will. */
function afterOrNever(lastUnchanged: number, now: number): number {
  return lastUnchanged >= now + HORIZON_MINUTES ? Infinity : lastUnchanged + 1;
}
