import { dropsDeadLettersOvernight } from './overnight';
import { SQS } from '../../aws/limits';
import { formatDuration } from '../../common/duration';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const dlqRetentionShort = defineRule({
  id: 'dlq-retention-short',
  severity: 'error',
  impact: 'lost',
  drill: 'poison',
  summary: 'A standard dead-letter queue keeps messages no longer than its source',
  explanation:
    'A message keeps its age when it is moved, so it can expire on arrival. Shorter retention is an error, and ' +
    'equal retention usually a warning. The maximum of 14 days always passes.',
  yieldsTo: ['redrive-cycle', 'dlq-incompatible'],
  restsOn: ['queue.retention'],
  on: ['queue'],
  *judge(queue, topology) {
    const dlq = topology.deadLetterQueueOf(queue);
    // A FIFO dead-letter queue restarts the message's clock.
    if (!dlq || known(dlq.fifo) || known(dlq.retention) >= SQS.retention.max) return;
    const [kept, source] = [known(dlq.retention), known(queue.retention)];
    if (kept > source) return;
    const expiry = kept < source ? 'on arrival' : 'soon after it arrives';
    yield {
      part: dlq,
      setting: 'queue.retention',
      related: [queue],
      severity: kept < source || dropsDeadLettersOvernight(dlq, topology) ? 'error' : 'warning',
      impact: kept < source ? 'lost' : 'margin',
      reason:
        `The retention of ${dlq.label} is ${formatDuration(kept)}, ` +
        `and that of its source ${queue.label} is ${formatDuration(source)}. ` +
        `A message keeps its enqueue time, so one that fails late expires ${expiry}.`,
      fix: {
        kind: 'set',
        goal: 'outlast-source',
        assignments: [{ part: dlq, setting: 'queue.retention', value: SQS.retention.max }],
      },
    };
  },
});
