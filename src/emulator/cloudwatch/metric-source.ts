import { countWhile } from './bisection';
import { DAY, MINUTE } from '../../common/duration';
import { Clock, millis } from '../clock';

/** Metrics are published, and alarms evaluated, at whole minutes of the clock. Minute n is the one that ends at n. */
export const MINUTE_MS = millis(MINUTE);
/** Longer than any alarm looks back, and than any message lives. */
export const HORIZON_MINUTES = (22 * DAY) / MINUTE;

/** What was counted in one minute, by metric. */
export interface MetricSample {
  readonly minute: number;
  readonly counts: Readonly<Record<string, number>>;
  /** The same was counted in each minute after it, until the next sample. */
  readonly repeats?: boolean;
}

/** Whether the sample's counts are those of this minute, which is no earlier than its own. */
export function hasCountsOf(sample: MetricSample, minute: number): boolean {
  return sample.minute === minute || sample.repeats === true;
}

/**
 * The metrics of one resource. A sample is taken only at the end of a minute in which something happened; the minutes
 * between are worked out when asked for, so that idle time costs nothing.
 */
export class MetricSource<S extends MetricSample = MetricSample> {
  /** Called after each sample. */
  public readonly watchers: (() => void)[] = [];
  protected samples: S[] = [];
  private pending?: Record<string, number>;
  /** No sample is taken up to this minute. */
  private repeatsUntil = 0;

  constructor(protected readonly clock: Clock) {}

  /** From this minute on, until the next sample, each metric is constant, rises steadily, or stops once. */
  public get settledAt(): number {
    return this.samples.at(-1)?.minute ?? -Infinity;
  }

  /** Whether the metric keeps rising with nothing happening. */
  public rises(_metric: string): boolean {
    return false;
  }

  /** Adds what was published for the minute, if anything, to `values`. */
  public collect(metric: string, minute: number, values: number[]): void {
    const sample = this.sampleAt(minute);
    if (sample && hasCountsOf(sample, minute)) values.push(sample.counts[metric] ?? 0);
  }

  /** A minute up to which every metric goes on in a straight line from this one, or stays absent. */
  public straightUntil(minute: number): number {
    const next = this.samplesUpTo(minute);
    if (this.samples[next - 1]?.minute === minute) return minute;
    return (this.samples[next]?.minute ?? Infinity) - 1;
  }

  public count(metric: string, amount: number = 1): void {
    const counts = this.touch();
    counts[metric] = (counts[metric] ?? 0) + amount;
  }

  /** Makes sure that this minute ends with a sample, and returns its counts so far. */
  public touch(): Record<string, number> {
    if (this.pending) return this.pending;
    const minute = Math.floor(this.clock.now / MINUTE_MS) + 1;
    const counts = (this.pending = {});
    // What happens on the stroke of a minute belongs to the next one, whenever its timer was set.
    this.clock.firstAt(minute * MINUTE_MS, () => {
      this.pending = undefined;
      if (minute <= this.repeatsUntil) return;
      if (this.samples.length > 2 * HORIZON_MINUTES) this.samples = this.samples.slice(-HORIZON_MINUTES);
      this.samples.push(this.sample({ minute, counts }));
      for (const watcher of this.watchers) watcher();
    });
    return counts;
  }

  /**
   * If the minute that has just ended had a sample, publishes every minute up to `until` as if that one had happened
   * again, and disregards what does happen. Something must happen in the minute after that.
   */
  public repeatLastMinute(until: number): void {
    const last = this.samples.at(-1);
    if (last?.minute !== this.clock.now / MINUTE_MS) return;
    this.samples[this.samples.length - 1] = this.repeating(last);
    this.repeatsUntil = until;
  }

  /** Starts with what was recorded for the resource that this one replaces. */
  public takeOver(previous: this): void {
    this.samples = [...previous.samples];
    if (previous.pending) Object.assign(this.touch(), previous.pending);
  }

  /** Completes the sample at the end of its minute. A queue adds its depths here. */
  protected sample(counted: MetricSample): S {
    return counted as S;
  }

  protected repeating(last: S): S {
    return { ...last, repeats: true };
  }

  /** The last sample at or before the minute. */
  protected sampleAt(minute: number): S | undefined {
    const count = this.samplesUpTo(minute);
    return count > 0 ? this.samples[count - 1] : undefined;
  }

  /** How many samples were taken at or before the minute. */
  private samplesUpTo(minute: number): number {
    const { samples } = this;
    if (samples.length === 0 || samples[samples.length - 1].minute <= minute) return samples.length;
    return countWhile(samples, (sample) => sample.minute <= minute);
  }
}
