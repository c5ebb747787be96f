/** The two alarms on a dead-letter queue. Each fires when one period is above zero. Periods are in seconds. */
import { DEPTH_METRIC, RECEIVED_METRIC } from './metric-names';
import { MINUTE } from '../../common/duration';

const DLQ_COMMAND = 'npx cdk-safe-queues dlq';

/** Fires for the first dead letter, and returns to OK when the queue has been emptied. */
export const DEPTH_ALARM = { metricName: DEPTH_METRIC, statistic: 'Maximum', period: MINUTE } as const;

/** Takes the place of `DEPTH_ALARM` on a queue that a function empties before its depth is sampled. */
export const DRAINED_DEPTH_ALARM = {
  id: 'failed',
  expression: 'FILL(visible, 0) + FILL(received, 0)',
  label: 'Dead letters',
  metrics: {
    visible: { metricName: DEPTH_METRIC, statistic: 'Maximum' },
    received: { metricName: RECEIVED_METRIC, statistic: 'Sum' },
  },
  period: DEPTH_ALARM.period,
} as const;

/**
 * Fires when a queue that already held dead letters gains more.
 *
 * CloudWatch notifies only on a change of state, so `DEPTH_ALARM` has nothing more to say while old ones remain.
 * The depth is the only sign, since SQS does not count a dead letter as sent.
 */
export const GROWTH_ALARM = {
  expression: 'IF(visible - DIFF(visible) > 0, DIFF(visible), 0)',
  label: 'New dead letters',
  metrics: { visible: { metricName: DEPTH_METRIC, statistic: 'Maximum' } },
  // The maximum over five minutes passes over the dip while someone looks at the messages.
  period: 5 * MINUTE,
} as const;

/** @param fallback Where to replay the messages that do not record where they came from, such as those from SNS. */
export function describeDepthAlarm(name: string, arn: string, fallback?: string): string {
  const replay = `${DLQ_COMMAND} replay ${arn}${fallback ? ` --fallback-to ${fallback}` : ''}`;
  return (
    `Messages failed and are parked in ${name} until they expire. ` +
    `See why: ${DLQ_COMMAND} peek ${arn} - then fix the cause and send them back: ${replay}`
  );
}

export function describeGrowthAlarm(name: string, arn: string): string {
  return `More messages have failed and joined those already in ${name}. See why: ${DLQ_COMMAND} peek ${arn}`;
}
