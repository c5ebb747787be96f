import { aws_cloudwatch as cloudwatch, aws_sqs as sqs, Duration } from 'aws-cdk-lib';

const period = Duration.minutes(1);
const LEVEL = { period, statistic: 'Maximum' };
const FLOW = { period, statistic: 'Sum' };

export const WIDGETS_PER_QUEUE = 4;

/** One row of a dashboard, as wide as the page. */
export function queueWidgets(
  queue: sqs.Queue,
  deadLetterQueues: readonly sqs.IQueue[],
  maxMessageAge?: number,
): cloudwatch.IWidget[] {
  const graph = (title: string, props: cloudwatch.GraphWidgetProps): cloudwatch.IWidget =>
    new cloudwatch.GraphWidget({
      title: `${title}: ${queue.node.path}`,
      width: cloudwatch.GRID_WIDTH / WIDGETS_PER_QUEUE,
      leftYAxis: { min: 0 },
      ...props,
    });
  const visible = queue.metricApproximateNumberOfMessagesVisible({ ...LEVEL, label: 'Waiting' });
  const sent = queue.metricNumberOfMessagesSent({ ...FLOW, label: 'Sent' });
  const deleted = queue.metricNumberOfMessagesDeleted({ ...FLOW, label: 'Deleted' });
  // Without a third argument, IF leaves a gap while the backlog is not shrinking.
  const expression = 'IF(deleted > sent, visible / (deleted - sent))';
  return [
    graph('Age in seconds', {
      left: [queue.metricApproximateAgeOfOldestMessage({ ...LEVEL, label: 'Oldest message' })],
      leftAnnotations: maxMessageAge === undefined ? undefined : [{ value: maxMessageAge, label: 'Alarm' }],
    }),
    graph('Depth', {
      left: [visible, queue.metricApproximateNumberOfMessagesNotVisible({ ...LEVEL, label: 'In flight' })],
      right: deadLetterQueues.map((each) =>
        each.metricApproximateNumberOfMessagesVisible({ ...LEVEL, label: each.node.id, color: cloudwatch.Color.RED }),
      ),
      rightYAxis: { min: 0 },
    }),
    graph('Flow per minute', {
      left: [sent, queue.metricNumberOfMessagesReceived({ ...FLOW, label: 'Received' }), deleted],
    }),
    graph('Minutes to drain', {
      left: [
        new cloudwatch.MathExpression({
          expression,
          usingMetrics: { visible, sent, deleted },
          label: 'At the current rate',
          period,
        }),
      ],
    }),
  ];
}
