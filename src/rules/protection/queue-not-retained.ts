import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const queueNotRetained = defineRule({
  id: 'queue-not-retained',
  severity: 'warning',
  impact: 'lost',
  summary: 'CloudFormation deletes a queue together with its messages',
  explanation: 'This happens when you remove the resource, or change its logical ID, name or type.',
  on: ['queue'],
  *judge(queue) {
    const dangers = [
      { event: 'removing', setting: 'queue.retainedOnDelete', isRetained: known(queue.retainedOnDelete) },
      { event: 'replacing', setting: 'queue.retainedOnReplace', isRetained: known(queue.retainedOnReplace) },
    ] as const;
    const unguarded = dangers.filter(({ isRetained }) => !isRetained);
    if (unguarded.length === 0) return;
    const events = unguarded.map(({ event }) => event).join(' or ');
    const assignments = unguarded.map(({ setting }) => ({ setting, value: true }));
    yield {
      part: queue,
      reason: `${queue.label} is not retained, so ${events} it destroys the messages that are waiting.`,
      fix: { kind: 'set', goal: 'retain-queue', assignments },
    };
  },
});
