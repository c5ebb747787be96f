import { SQS } from '../../aws/limits';
import { SHORTEST_SAFE_RETENTION } from '../../aws/sqs/retries';
import { formatDuration } from '../../common/duration';
import { Assignment } from '../../fixes';
import { known } from '../../topology/fault';
import { dropsDeadLettersOvernight } from '../dead-letters/overnight';
import { defineRule } from '../rule';

export const retentionShort = defineRule({
  id: 'retention-short',
  severity: 'error',
  impact: 'margin',
  drill: 'outage',
  summary: 'Retention is under a day',
  explanation:
    'SQS deletes messages that wait longer, which leaves little time to fix an outage. This is a warning, unless a ' +
    'dead-letter queue keeps messages for 12 hours or less.',
  yieldsTo: ['delay-reaches-retention', 'retries-outlast-retention', 'dlq-retention-short'],
  restsOn: ['queue.retention'],
  on: ['queue'],
  *judge(queue, topology) {
    const retention = known(queue.retention);
    if (retention >= SHORTEST_SAFE_RETENTION) return;
    // A message keeps its age in a dead-letter queue, so that queue must keep it for as long.
    const deadLetterQueue = topology.deadLetterQueueOf(queue);
    const longest: Assignment = { setting: 'queue.retention', value: SQS.retention.max };
    const isShorter = deadLetterQueue && deadLetterQueue.retention !== SQS.retention.max;
    const assignments = isShorter ? [longest, { ...longest, part: deadLetterQueue }] : [longest];
    yield {
      part: queue,
      ...(dropsDeadLettersOvernight(queue, topology) ? { impact: 'lost' } : { severity: 'warning' }),
      setting: 'queue.retention',
      reason:
        `The retention of ${queue.label} is ${formatDuration(retention)}. ` +
        'A message that waits longer is deleted, not dead-lettered.',
      fix: { kind: 'set', assignments, goal: 'keep-longest' },
    };
  },
});
