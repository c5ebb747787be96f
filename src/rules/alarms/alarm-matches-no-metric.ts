import { queueMisnamedBy } from './misnamed-queue';
import { AGE_METRIC, DEPTH_METRIC, METRIC_UNITS } from '../../aws/sqs/metric-names';
import { hasPlaceholder, isKnown } from '../../aws/unknown';
import { manualStep, removeSetting, setTo } from '../../fixes';
import { Index, MetricAlarm, MetricQuery, Queue, scopedName, Topology } from '../../topology';
import { oncePerTopology } from '../../topology/derived';
import { defineRule, RuleFault } from '../rule';

type Mistake = Pick<RuleFault, 'setting' | 'fix'> & { readonly reason: string };

/** By each thing that a dimension may hold to mean the queue: its name or, wrongly, its ARN or URL. */
const queuesBySpelling = oncePerTopology(
  (topology) =>
    new Index(topology.all('queue'), ({ name, arn, url }) => [name, arn, url].map((each) => scopedName(arn, each))),
);

export const alarmMatchesNoMetric = defineRule({
  id: 'alarm-matches-no-metric',
  severity: 'error',
  impact: 'unseen',
  drill: 'poison',
  summary: 'An alarm names a metric that SQS does not publish',
  explanation:
    'It gets no data and never fires. The namespace must be AWS/SQS, and the QueueName dimension must hold the ' +
    'name, not the ARN or URL.',
  on: ['alarm'],
  judge: faultsOf,
});

function* faultsOf(alarm: MetricAlarm, topology: Topology): Generator<RuleFault> {
  for (const metric of isKnown(alarm.signal) ? alarm.signal.metrics : []) {
    const isMeantForSqs = /^(aws\/)?sqs$/i.test(metric.namespace);
    if (!isMeantForSqs) continue;
    const misnamed = queueMisnamedBy(alarm, metric.dimensions.QueueName ?? '', topology);
    const queue =
      misnamed ??
      Object.values(metric.dimensions)
        .map((value) => queuesBySpelling(topology).get(scopedName(alarm.arn, value)).at(-1))
        .find(Boolean);
    const mistake = mistakeInMetric(metric) ?? mistakeInDimensions(metric, queue);
    if (!mistake) continue;
    yield {
      ...mistake,
      part: alarm,
      related: [queue],
      reason: `${mistake.reason}, so ${alarm.label} matches no metric and never fires.`,
    };
  }
}

const queuesOfPlainMistakes = oncePerTopology((topology) => {
  const plain = topology.all('alarm').filter(({ signal }) => isKnown(signal) && signal.expressions.length === 0);
  return new Set(plain.flatMap((alarm) => [...faultsOf(alarm, topology)].flatMap(({ related = [] }) => related)));
});

/** Whether an alarm on one metric is meant for the queue, and will watch it once its mistake is corrected. */
export function hasMistakenAlarm(queue: Queue, topology: Topology): boolean {
  return queuesOfPlainMistakes(topology).has(queue);
}

function mistakeInMetric({ namespace, metricName, unit }: MetricQuery): Mistake | undefined {
  if (namespace !== 'AWS/SQS') {
    const setting = 'alarm.namespace';
    return { setting, reason: `The namespace is ${namespace}`, fix: setTo(setting, 'AWS/SQS') };
  }
  if (hasPlaceholder(metricName)) return undefined;
  const publishedUnit = METRIC_UNITS.get(metricName.replace(/InQuietGroups$/, ''));
  if (!publishedUnit) {
    return {
      setting: 'alarm.metricName',
      reason: `SQS has no metric named ${metricName}`,
      fix: manualStep({ step: 'use-sqs-metric', examples: [DEPTH_METRIC, AGE_METRIC] }),
    };
  }
  if (unit === undefined || unit === publishedUnit) return undefined;
  return {
    setting: 'alarm.unit',
    reason: `The unit is ${unit}, but SQS publishes ${metricName} in ${publishedUnit}`,
    fix: removeSetting('alarm.unit'),
  };
}

function mistakeInDimensions({ dimensions }: MetricQuery, queue: Queue | undefined): Mistake | undefined {
  const mistake = (reason: string): Mistake => ({
    setting: 'alarm.dimensions',
    reason,
    fix: manualStep({ step: 'name-queue-in-dimension', queue }),
  });
  const names = Object.keys(dimensions).join(', ');
  if (names !== 'QueueName') {
    return mistake(`The dimensions are ${names ? `"${names}"` : 'missing'}, not QueueName alone`);
  }
  const holds = (form: string): Mistake =>
    mistake(`The QueueName dimension holds the ${form} of ${queue?.label ?? 'a queue'}, not its name`);
  if (dimensions.QueueName.startsWith('arn:')) return holds('ARN');
  if (/^https?:/.test(dimensions.QueueName)) return holds('URL');
  if (!queue || queue.name === dimensions.QueueName) return undefined;
  const name = queue.named ? `is called "${queue.name}"` : 'gets a generated name';
  return mistake(`The QueueName dimension holds "${dimensions.QueueName}", but ${queue.label} ${name}`);
}
