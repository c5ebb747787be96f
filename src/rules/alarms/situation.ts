import { COMPARISONS } from '../../aws/cloudwatch/alarm-evaluation';
import { compileMetricMath, Series } from '../../aws/cloudwatch/metric-math';
import { AGE_METRIC, DELETED_METRIC, DEPTH_METRIC, RECEIVED_METRIC, SENT_METRIC } from '../../aws/sqs/metric-names';
import { Unknown, Value } from '../../aws/unknown';
import { MINUTE } from '../../common/duration';
import { MetricAlarm, MetricQuery, Queue } from '../../topology';
import { judgements, known } from '../../topology/fault';

/** What is played through an alarm: some messages arrive at once in a queue that was empty. */
export interface Situation {
  readonly messages: number;
  /** They come by a send. Dead-lettering is not counted as one. */
  readonly sent: boolean;
  /** A consumer takes them before the depth is sampled. Otherwise they stay until they expire. */
  readonly drained: boolean;
  /** The time in which the alarm must fire, in seconds. By default the retention. */
  readonly within?: number;
  /** The queue had been idle for so long that it published nothing before. */
  readonly asleep?: boolean;
  /** They come in the middle of a period, whose first samples still show an empty queue. */
  readonly midPeriod?: boolean;
}

export const IDLE: Situation = { messages: 0, sent: false, drained: false };
/** More messages, or seconds, than any threshold asks for. */
export const MANY = 1e9;

/** More periods than this tell nothing new, since the situation is steady. */
const MOST_PERIODS = 20;

/** Whether the alarm's condition is met in time, while every other queue stays empty. */
export function fires(alarm: MetricAlarm, queue: Queue, situation: Situation): Value<boolean> {
  return judgements(evaluate(alarm, queue, situation))[0];
}

/** Whether the alarm reads this metric of this queue. */
export function reads(alarm: MetricAlarm, queue: Queue, metricName: string): boolean {
  return known(alarm.signal).metrics.some((metric) => isMetricOf(queue, metric) && metric.metricName === metricName);
}

function* evaluate(alarm: MetricAlarm, queue: Queue, situation: Situation): Iterable<Value<boolean>> {
  const { metrics, expressions, watched } = known(alarm.signal);
  const compare = COMPARISONS.get(known(alarm.comparison));
  if (!compare) return yield new Unknown({ kind: 'anomaly-band', alarm: alarm.label });
  const threshold = known(alarm.threshold);
  const datapoints = known(alarm.datapointsToAlarm);
  const { period } = metrics[0];
  const breachesNeeded = Math.min(datapoints, MOST_PERIODS);
  // The first breach must come early enough for the last to come before the message expires.
  const age = Math.max(0, (situation.within ?? known(queue.retention)) - datapoints * period);

  const series = metrics.map((metric) => {
    const played = isMetricOf(queue, metric) ? situation : IDLE;
    return [metric.id, seriesOf(metric, played, age, breachesNeeded)];
  });
  const ids = metrics.map(({ id }) => id);
  const math = known(compileMetricMath(watched, ids, expressions));
  const sinceArrival = math({ metrics: Object.fromEntries(series), period }).slice(1);
  const breaches = sinceArrival.filter((value) => value !== undefined && compare(value, threshold));
  yield breaches.length >= breachesNeeded || foreignMetricOf(alarm, metrics) || false;
}

/** A metric of another service is played as zero, so an alarm that stays quiet with one might still fire. */
function foreignMetricOf({ label }: MetricAlarm, metrics: readonly MetricQuery[]): Unknown | undefined {
  const foreign = metrics.find(({ namespace }) => namespace !== 'AWS/SQS');
  if (!foreign) return undefined;
  const { namespace, metricName } = foreign;
  return new Unknown({ kind: 'foreign-metric', alarm: label, namespace, metricName });
}

/** A metric's values in the period before the messages arrive, and then in this many more. */
function seriesOf(
  { metricName, statistic, period }: MetricQuery,
  { messages, sent, drained, asleep, midPeriod }: Situation,
  age: number,
  periods: number,
): Series {
  const samples = Math.max(1, period / MINUTE);
  const waiting = drained ? 0 : messages;
  const gauge = { [DEPTH_METRIC]: waiting, [AGE_METRIC]: waiting > 0 ? age : 0 }[metricName];
  const countsThem = { [SENT_METRIC]: sent, [RECEIVED_METRIC]: drained, [DELETED_METRIC]: drained }[metricName];
  const valueAt = (index: number): number | undefined => {
    if (asleep && index === 0) return undefined;
    if (gauge === undefined) return countsThem && index === 1 ? messages : 0;
    if (statistic === 'SampleCount') return samples;
    if (index === 0) return 0;
    if (index === 1 && midPeriod && samples > 1 && statistic === 'Minimum') return 0;
    return statistic === 'Sum' ? gauge * samples : gauge;
  };
  const series = [valueAt(0)];
  for (let index = 1; index <= periods; index++) series.push(valueAt(index));
  return series;
}

function isMetricOf(queue: Queue, { namespace, dimensions }: MetricQuery): boolean {
  return namespace === 'AWS/SQS' && dimensions.QueueName === queue.name;
}
