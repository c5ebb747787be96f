import { aws_cloudwatch as cloudwatch } from 'aws-cdk-lib';
import { DRAINED_DEPTH_ALARM } from '../../../aws/sqs/dead-letter-alarms';

/**
 * Has a dead-letter queue's depth alarm count receives too, for a queue that a function empties before its depth is
 * sampled. The alarm is changed in place, since it was handed out before the function was known.
 */
export function countReceivesToo(depthAlarm: cloudwatch.Alarm): void {
  const alarm = depthAlarm.node.defaultChild as cloudwatch.CfnAlarm;
  const { id, expression, label, metrics } = DRAINED_DEPTH_ALARM;
  const { namespace, dimensions, period = DRAINED_DEPTH_ALARM.period } = alarm;
  const queries = Object.entries(metrics).map(([metricId, { metricName, statistic }]) => ({
    id: metricId,
    metricStat: { metric: { namespace, metricName, dimensions }, period, stat: statistic },
    returnData: false,
  }));
  alarm.metrics = [{ id, expression, label, returnData: true }, ...queries];
  alarm.namespace = alarm.metricName = alarm.dimensions = alarm.statistic = alarm.period = undefined;
}
