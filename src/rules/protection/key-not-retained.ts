import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const keyNotRetained = defineRule({
  id: 'key-not-retained',
  severity: 'warning',
  impact: 'lost',
  summary: 'A queue is retained, but its key is not',
  explanation: 'Once the stack is deleted, the retained messages cannot be decrypted.',
  on: ['queue'],
  *judge(queue, topology) {
    const key = topology.keyOf(queue);
    if (!key || key.retainedOnDelete || !known(queue.retainedOnDelete)) return;
    yield {
      part: key,
      related: [queue],
      reason:
        `${queue.label} outlives its stack but the key ${key.label} does not, ` +
        'so the messages that were kept become unreadable.',
      fix: setTo('key.retainedOnDelete', true, 'outlive-queue'),
    };
  },
});
