import { SQS } from '../../aws/limits';
import { formatDuration } from '../../common/duration';
import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const delayReachesRetention = defineRule({
  id: 'delay-reaches-retention',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'Messages expire before their delay ends',
  explanation: 'Retention counts from the send, so no message is ever received.',
  restsOn: ['queue.retention', 'queue.delay'],
  on: ['queue'],
  *judge(queue) {
    const [delay, retention] = [known(queue.delay), known(queue.retention)];
    if (delay < retention) return;
    yield {
      part: queue,
      setting: 'queue.retention',
      reason:
        `${queue.label} delays messages for ${formatDuration(delay)} ` +
        `and its retention is ${formatDuration(retention)}, so every message expires before it can be received.`,
      fix: setTo('queue.retention', SQS.retention.max, 'keep-longest'),
    };
  },
});
