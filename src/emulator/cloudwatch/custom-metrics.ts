import { MetricSource, MINUTE_MS } from './metric-source';
import { Datum } from '../../aws/cloudwatch/datum';
import { embeddedMetricsIn } from '../../aws/cloudwatch/embedded-metrics';
import { addTo } from '../../common/group-by';
import { MetricQuery } from '../../topology';
import { Simulation } from '../simulation';

/** Of a long run, only so many of the latest data are kept. */
const MAX_RECORDED = 100_000;
/** A value that was seen more often than this counts so often in an alarm, and the alarm gets a caveat. */
const MAX_COUNT = 100_000;

/** `at` is the clock's time, in milliseconds. */
export type TimedDatum = Datum & { readonly at: number };

class CustomSource extends MetricSource {
  private readonly dataByMinute = new Map<number, Datum[]>();

  public add(datum: Datum): void {
    this.touch();
    addTo(this.dataByMinute, Math.floor(this.clock.now / MINUTE_MS) + 1, datum);
  }

  public collect(_metric: string, minute: number, values: number[]): void {
    for (const { value, count } of this.dataByMinute.get(minute) ?? []) {
      for (let seen = Math.min(count, MAX_COUNT); seen > 0; seen--) values.push(value);
    }
  }
}

/** What handlers publish with `PutMetricData` or in their logs. A datum counts in the minute in which it arrives. */
export class CustomMetrics {
  public readonly recorded: TimedDatum[] = [];
  /** Only the metrics that an alarm reads have a source. */
  private readonly sources = new Map<string, CustomSource>();
  /** By namespace and name. */
  private readonly waiting = new Map<string, (() => void)[]>();
  private readsLogs = false;

  constructor(private readonly simulation: Simulation) {}

  public record(datum: Datum): void {
    const { namespace, name, dimensions, count } = datum;
    const { simulation, recorded, waiting } = this;
    const key = keyOf(namespace, name);
    for (const notify of waiting.get(key) ?? []) notify();
    waiting.delete(key);

    const source = this.sources.get(keyOf(namespace, name, dimensions));
    source?.add(datum);
    if (source && count > MAX_COUNT) simulation.addCaveat(name, { kind: 'count-capped', limit: MAX_COUNT });
    if (recorded.length >= 2 * MAX_RECORDED) recorded.splice(0, MAX_RECORDED);
    recorded.push({ ...datum, at: simulation.clock.now });
  }

  /** From now on, log lines in the embedded metric format are recorded too. */
  public readLogs(): void {
    if (this.readsLogs) return;
    this.readsLogs = true;
    this.simulation.listen((event) => {
      if (event.type !== 'logged') return;
      for (const metric of embeddedMetricsIn(event.text)) this.record({ ...metric, count: 1 });
    });
  }

  /** Calls back before the first datum of this name is recorded, whatever its dimensions. */
  public whenPublished({ namespace, metricName }: MetricQuery, notify: () => void): void {
    this.readLogs();
    addTo(this.waiting, keyOf(namespace, metricName), notify);
  }

  /** As on AWS, a datum with other dimensions, or with more, belongs to another metric. */
  public sourceOf({ namespace, metricName, dimensions }: MetricQuery): MetricSource {
    const key = keyOf(namespace, metricName, dimensions);
    if (!this.sources.has(key)) this.sources.set(key, new CustomSource(this.simulation.clock));
    return this.sources.get(key)!;
  }
}

function keyOf(namespace: string, name: string, dimensions: Datum['dimensions'] = {}): string {
  return JSON.stringify([namespace, name, Object.entries(dimensions).sort()]);
}
