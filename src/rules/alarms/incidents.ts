/** Works out from a queue's settings how soon an alarm fires in an incident, with one message arriving each minute. */
import { COMPARISONS, evaluateAlarm, lookBack } from '../../aws/cloudwatch/alarm-evaluation';
import { compileMetricMath, Series } from '../../aws/cloudwatch/metric-math';
import { statisticOf } from '../../aws/cloudwatch/statistics';
import {
  AGE_METRIC,
  DELETED_METRIC,
  DEPTH_METRIC,
  IN_FLIGHT_METRIC,
  RECEIVED_METRIC,
  SENT_METRIC,
} from '../../aws/sqs/metric-names';
import { Unknown, Value } from '../../aws/unknown';
import { HOUR, MINUTE } from '../../common/duration';
import { MetricAlarm, MetricQuery, Queue } from '../../topology';
import { judgements, known } from '../../topology/fault';

/** On a standard queue the age metric passes over a message from its third receive, two timeouts after its first. */
const TIMEOUTS_THAT_AGE = 2;

/** A minute's metrics by name. One that is left out is 0. */
type Readings = Readonly<Record<string, number>>;

/** What a queue publishes around an incident. */
export interface Incident {
  readonly before: Readings;
  /** The first minute is number 0. */
  during(minute: number): Readings;
}

const HEALTHY: Readings = { [SENT_METRIC]: 1, [RECEIVED_METRIC]: 1, [DELETED_METRIC]: 1 };

export const STOPPED_CONSUMER: Incident = {
  before: HEALTHY,
  during: (minute) => ({ [SENT_METRIC]: 1, [DEPTH_METRIC]: minute + 1, [AGE_METRIC]: minute * MINUTE }),
};

/** `Errors` is the metric of the consumer's function. */
export function failingConsumerIncident(fifo: boolean, visibility: number, receives: number): Incident {
  const oldest = (fifo ? receives : Math.min(receives, TIMEOUTS_THAT_AGE)) * visibility - MINUTE;
  return {
    before: HEALTHY,
    during: (minute) => ({
      [SENT_METRIC]: 1,
      [RECEIVED_METRIC]: Math.min(receives, 1 + Math.floor((minute * MINUTE) / visibility)),
      [IN_FLIGHT_METRIC]: Math.min(minute + 1, Math.ceil((receives * visibility) / MINUTE)),
      [AGE_METRIC]: Math.max(0, Math.min(minute * MINUTE, oldest)),
      Errors: 1,
    }),
  };
}

/** One message reaches an empty dead-letter queue. */
export function firstDeadLetter(isDrained: boolean): Incident {
  const taken: Readings = { [RECEIVED_METRIC]: 1, [DELETED_METRIC]: 1 };
  if (isDrained) return { before: {}, during: (minute) => (minute === 0 ? taken : {}) };
  return { before: {}, during: (minute) => ({ [DEPTH_METRIC]: 1, [AGE_METRIC]: minute * MINUTE }) };
}

/** One message joins another that has been in the dead-letter queue for some hours. */
export const SECOND_DEAD_LETTER: Incident = {
  before: { [DEPTH_METRIC]: 1, [AGE_METRIC]: 12 * HOUR },
  during: () => ({ [DEPTH_METRIC]: 2, [AGE_METRIC]: 12 * HOUR }),
};

/** Whether any of the alarms goes from quiet to firing within this many seconds, or cannot be evaluated. */
export function mayFireWithin(
  seconds: number,
  alarms: readonly MetricAlarm[],
  queue: Queue,
  incident: Incident,
): boolean {
  return alarms.some((alarm) => judgements(play(alarm, queue, incident, Math.floor(seconds / MINUTE)))[0] !== false);
}

function* play(alarm: MetricAlarm, queue: Queue, incident: Incident, minutes: number): Iterable<Value<boolean>> {
  const { metrics, expressions, watched } = known(alarm.signal);
  const criteria = {
    comparison: known(alarm.comparison),
    threshold: known(alarm.threshold),
    evaluationPeriods: known(alarm.evaluationPeriods),
    datapointsToAlarm: known(alarm.datapointsToAlarm),
    treatMissingData: 'notBreaching',
  };
  if (!COMPARISONS.has(criteria.comparison)) return yield new Unknown({ kind: 'anomaly-band', alarm: alarm.label });
  // Another rule reports a statistic that does not exist.
  if (metrics.some(({ statistic }) => !statisticOf(statistic))) return yield true;
  const ids = metrics.map(({ id }) => id);
  const math = known(compileMetricMath(watched, ids, expressions));
  const { period } = metrics[0];
  const periodMinutes = Math.max(1, Math.round(period / MINUTE));
  const points = lookBack(criteria.evaluationPeriods);

  const seriesAfter = (elapsed: number, metric: MetricQuery): Series => {
    const valueFrom = (start: number): number | undefined => valueOver(metric, queue, incident, start, periodMinutes);
    // The periods that ended before the incident are all alike.
    const series = new Array<number | undefined>(Math.max(0, Math.floor(points))).fill(valueFrom(-periodMinutes));
    for (let index = series.length - 1; index >= 0; index--) {
      const start = elapsed - (points - index) * periodMinutes;
      if (start <= -periodMinutes) break;
      series[index] = valueFrom(start);
    }
    return series;
  };
  const isFiringAfter = (elapsed: number): boolean => {
    const series = metrics.map((metric) => [metric.id, seriesAfter(elapsed, metric)]);
    return evaluateAlarm(criteria, math({ metrics: Object.fromEntries(series), period })) === 'ALARM';
  };
  // A level has risen furthest by the end. A rise or a count shows only while its periods hold the incident's start.
  const firstChance = (criteria.datapointsToAlarm - 1) * periodMinutes + 1;
  yield !isFiringAfter(0) && (isFiringAfter(minutes) || (firstChance < minutes && isFiringAfter(firstChance)));
}

function valueOver(
  metric: MetricQuery,
  queue: Queue,
  incident: Incident,
  start: number,
  minutes: number,
): number | undefined {
  const { QueueName: queueName = queue.name } = metric.dimensions;
  if (queueName !== queue.name) return 0;
  const samples = new Array<number>(minutes).fill(incident.before[metric.metricName] ?? 0);
  for (let minute = Math.max(0, start); minute < start + minutes; minute++) {
    samples[minute - start] = incident.during(minute)[metric.metricName] ?? 0;
  }
  return statisticOf(metric.statistic)?.(samples);
}
