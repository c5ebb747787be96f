import { aws_cloudwatch as cloudwatch, aws_sns as sns, aws_sqs as sqs, Duration } from 'aws-cdk-lib';
import { AlarmRole, queueAlarm, shortPathOf } from './queue-alarm';
import {
  DEPTH_ALARM,
  describeDepthAlarm,
  describeGrowthAlarm,
  GROWTH_ALARM,
} from '../../../aws/sqs/dead-letter-alarms';

const HOLDS_DEAD_LETTERS: AlarmRole = { kind: 'deadLetters', tellsOfRecovery: true };
const MESSAGES_FAILED: AlarmRole = { kind: 'deadLetters', tellsOfRecovery: false };

export function deadLetterAlarm(queue: sqs.IQueue): cloudwatch.Alarm {
  const { metricName, statistic, period } = DEPTH_ALARM;
  return queueAlarm(queue, 'DepthAlarm', HOLDS_DEAD_LETTERS, {
    metric: queue.metric(metricName, { statistic, period: Duration.seconds(period) }),
    threshold: 0,
    evaluationPeriods: 1,
    alarmDescription: deadLetterDescription(queue),
  });
}

/** @param fallback Where to replay the messages that do not record where they came from, such as those from SNS. */
export function deadLetterDescription(queue: sqs.IQueue, fallback?: string): string {
  return describeDepthAlarm(shortPathOf(queue), queue.queueArn, fallback);
}

export function newDeadLettersAlarm(queue: sqs.IQueue): cloudwatch.Alarm {
  const { expression, label } = GROWTH_ALARM;
  const { metricName, statistic } = GROWTH_ALARM.metrics.visible;
  const period = Duration.seconds(GROWTH_ALARM.period);
  const visible = queue.metric(metricName, { statistic, period });
  return queueAlarm(queue, 'GrowthAlarm', MESSAGES_FAILED, {
    metric: new cloudwatch.MathExpression({ expression, usingMetrics: { visible }, label, period }),
    threshold: 0,
    evaluationPeriods: 1,
    alarmDescription: describeGrowthAlarm(shortPathOf(queue), queue.queueArn),
  });
}

/** Fires when SNS could reach neither a queue nor the dead-letter queue of its subscription. */
export function lostDeliveriesAlarm(topic: sns.ITopic): cloudwatch.Alarm {
  const perMinute = { statistic: 'Sum', period: Duration.minutes(1) };
  return queueAlarm(topic, 'LostDeliveriesAlarm', MESSAGES_FAILED, {
    metric: topic.metric('NumberOfNotificationsFailedToRedriveToDlq', perMinute),
    threshold: 0,
    evaluationPeriods: 1,
    alarmDescription:
      `${shortPathOf(topic)} could deliver a message neither to a queue nor to its dead-letter queue, ` +
      'so that copy is lost. Check that the queues exist and that their policies and keys let SNS in, ' +
      'then publish the messages again.',
  });
}
