import { denialOf } from '../../topology/access/denials';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const heartbeatDenied = defineRule({
  id: 'heartbeat-denied',
  severity: 'error',
  impact: 'lost',
  drill: 'slow',
  summary: 'A worker may not extend the visibility timeout of its messages',
  explanation:
    'Without sqs:ChangeMessageVisibility, a slow message goes to a second worker. This is a warning unless the work ' +
    'is known to outlast the timeout.',
  yieldsTo: ['consumer-denied'],
  on: ['worker'],
  *judge(worker, topology) {
    const queue = topology.find('queue', worker.queueArn)!;
    const { heartbeat, processingTimeSeconds = 0, messagesPerReceive = 1 } = queue.metadata;
    if (!heartbeat) return;
    const attempt = { caller: topology.caller(worker), action: 'sqs:ChangeMessageVisibility', user: worker };
    const denial = known(denialOf(topology, { ...attempt, resource: queue }));
    if (!denial) return;
    const outlastsTimeout = processingTimeSeconds * messagesPerReceive > known(queue.visibilityTimeout);
    yield {
      ...denial,
      severity: outlastsTimeout ? 'error' : 'warning',
      reason: `${denial.reason}, so its heartbeat fails, and a slow message is handed to another worker.`,
    };
  },
});
