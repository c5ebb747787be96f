import { SQS } from '../../aws/limits';
import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const shortPolling = defineRule({
  id: 'short-polling',
  severity: 'warning',
  impact: 'margin',
  summary: 'A queue that workers poll does not default to long polling',
  explanation:
    'Workers pay for empty receives and may miss waiting messages. If the templates show no consumer, this is only ' +
    'information.',
  on: ['queue'],
  *judge(queue, topology) {
    const consumers = topology.consumersOf(queue);
    const workers = consumers.filter(({ kind }) => kind === 'worker');
    const polled = workers.length > 0 || queue.metadata.processingTimeSeconds !== undefined;
    const onlyAwsPolls = !polled && consumers.length > 0;
    if (onlyAwsPolls || holdsFailures(queue, topology) || known(queue.receiveWaitTime) > 0) return;
    yield {
      part: queue,
      setting: 'queue.receiveWaitTime',
      related: workers,
      severity: polled ? 'warning' : 'info',
      reason:
        `${queue.label} uses short polling, so a worker that sets no wait time pays for ` +
        'a stream of empty receives.',
      fix: setTo('queue.receiveWaitTime', SQS.receiveWaitTime.max),
    };
  },
});
