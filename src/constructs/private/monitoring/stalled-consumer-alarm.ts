import { aws_cloudwatch as cloudwatch, aws_sqs as sqs, Duration, Lazy, Token, Tokenization } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { AlarmRole, cfnAlarmOf, queueAlarm, shortPathOf } from './queue-alarm';
import { longestJob } from '../../../aws/sqs/longest-job';
import {
  ageLimitOf,
  describeStallAlarm,
  planStallAlarm,
  STALL_METRICS,
  STALL_RESULT,
  StallAlarmPlan,
  WatchedQueue,
} from '../../../aws/sqs/stall-alarm';
import { MINUTE } from '../../../common/duration';
import { ResourceIndex } from '../synthesis/resource-index';
import { cfnQueueOf, propertyOverridesOf } from '../synthesis/resources';
import { knownNumber } from '../synthesis/tokens';
import { queueBackoffOf } from '../timing/backoff-schedule';
import { QueueTiming } from '../timing/queue-timing';

const ROLE: AlarmRole = { kind: 'stalledConsumer', tellsOfRecovery: true };
/** The alarm counts messages in a backoff only if their first wait is this short, or a brief outage would page. */
const SHORT_BACKOFF = 5 * MINUTE;

/**
 * Makes the one alarm on a queue's consumer, for every construct that has a work queue.
 *
 * `aws/sqs/stall-alarm.ts` says when it fires. That depends on the consumers, which are known only at synthesis.
 */
export function stalledConsumerAlarm(scope: IConstruct, id: string, timing: QueueTiming): cloudwatch.Alarm {
  const { queue } = timing;
  // CDK's `Alarm` takes no metric math that is decided later, so it is given the age and its limit. That is also what
  // a dashboard should draw for this alarm.
  const alarm = queueAlarm(scope, id, ROLE, {
    metric: queue.metricApproximateAgeOfOldestMessage({ statistic: 'Maximum', period: Duration.minutes(1) }),
    threshold:
      timing.maxMessageAge ?? Lazy.uncachedNumber({ produce: () => Number(ageLimitOf(watchedQueueOf(timing))) }),
    evaluationPeriods: 1,
    alarmDescription: describeStallAlarm(shortPathOf(queue), queue.fifo),
  });

  // The template gets the metric math in place of that single metric.
  const plan = (): StallAlarmPlan => ResourceIndex.of(queue).memo(alarm, () => planStallAlarm(watchedQueueOf(timing)));
  Object.assign(cfnAlarmOf(alarm), {
    namespace: undefined,
    metricName: undefined,
    dimensions: undefined,
    statistic: undefined,
    period: undefined,
    metrics: Lazy.uncachedAny({ produce: () => queriesOf(plan(), queue) }),
    threshold: 0,
    evaluationPeriods: Lazy.uncachedNumber({ produce: () => plan().evaluationPeriods }),
  } satisfies Partial<cloudwatch.CfnAlarmProps>);
  alarm.node.addValidation({ validate: () => overrideProblems(cfnAlarmOf(alarm)) });
  return alarm;
}

/** The alarm's name suggests a threshold in seconds, but one of 1 or more would silence it for good. */
function overrideProblems(alarm: cloudwatch.CfnAlarm): string[] {
  const overrides = propertyOverridesOf(alarm);
  const threshold = knownNumber(alarm, overrides.Threshold ?? alarm.threshold) ?? Infinity;
  const operator = overrides.ComparisonOperator ?? alarm.comparisonOperator;
  const canFire = operator === 'GreaterThanThreshold' ? threshold < 1 : threshold <= 1;
  const hasOwnMetrics = 'Metrics' in overrides || !Token.isUnresolved(alarm.metrics);
  if (canFire || hasOwnMetrics) return [];
  return [
    'The threshold of this alarm is overridden, but the alarm reads 1 for a stalled consumer and 0 otherwise, ' +
      'not an age, so it would never fire. Remove the override, and set maxMessageAge on the queue.',
  ];
}

function watchedQueueOf({ queue, current, maxMessageAge }: QueueTiming): WatchedQueue {
  const backoff = queueBackoffOf(cfnQueueOf(queue));
  return {
    ...current,
    longestJob: longestJob(current),
    maxMessageAge: Token.isUnresolved(maxMessageAge) ? Tokenization.stringifyNumber(maxMessageAge!) : maxMessageAge,
    watchesFailures: backoff?.alarmOnFailingConsumer ?? true,
    countsWaiting: backoff !== undefined && backoff.schedule.initialDelaySeconds <= SHORT_BACKOFF,
  };
}

function queriesOf(plan: StallAlarmPlan, queue: sqs.Queue): cloudwatch.CfnAlarm.MetricDataQueryProperty[] {
  const metrics = plan.metrics.map((id) => {
    const { metricName, statistic } = STALL_METRICS[id];
    const { queueName } = id === 'waiting' ? queueBackoffOf(cfnQueueOf(queue))!.waitingQueue : queue;
    const metric = { namespace: 'AWS/SQS', metricName, dimensions: [{ name: 'QueueName', value: queueName }] };
    return { id, metricStat: { metric, period: plan.period, stat: statistic }, returnData: false };
  });
  return [{ ...STALL_RESULT, expression: plan.expression, returnData: true }, ...metrics];
}
