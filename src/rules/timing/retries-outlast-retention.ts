import { SQS } from '../../aws/limits';
import { timeToDeadLetter } from '../../aws/sqs/retries';
import { formatDuration } from '../../common/duration';
import { manualStep, setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const retriesOutlastRetention = defineRule({
  id: 'retries-outlast-retention',
  severity: 'error',
  impact: 'lost',
  drill: 'poison',
  summary: 'A failing message expires before it is dead-lettered',
  explanation:
    'SQS moves a message only after maxReceiveCount visibility timeouts. If retention ends first, it deletes the ' +
    'message.',
  yieldsTo: ['delay-reaches-retention'],
  restsOn: ['queue.visibilityTimeout', 'queue.retention', 'queue.delay', 'queue.redrive'],
  on: ['queue'],
  *judge(queue, topology) {
    const redrive = known(queue.redrive);
    if (!redrive) return;
    const count = known(redrive.maxReceiveCount);
    const visibility = known(queue.visibilityTimeout);
    const retryTime = timeToDeadLetter({ delay: known(queue.delay), visibility, maxReceiveCount: count });
    const retention = known(queue.retention);
    if (retryTime < retention) return;
    const fitsLongestRetention = retryTime < SQS.retention.max;
    yield {
      part: queue,
      setting: fitsLongestRetention ? 'queue.retention' : 'queue.maxReceiveCount',
      related: [topology.deadLetterQueueOf(queue)],
      reason: (dialect) =>
        `The retention of ${queue.label} is ${formatDuration(retention)}, ` +
        `but a ${dialect.nameOf('queue.maxReceiveCount')} of ${count} × ${visibility} s of visibility ` +
        `takes ${formatDuration(retryTime)}. A failing message expires before it reaches the dead-letter queue.`,
      fix: fitsLongestRetention
        ? setTo('queue.retention', SQS.retention.max, 'outlast-retries')
        : manualStep('lower-receive-count'),
    };
  },
});
