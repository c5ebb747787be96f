import { dropsDeadLettersOvernight } from './overnight';
import { SQS } from '../../aws/limits';
import { DAY, formatDuration } from '../../common/duration';
import { Queue, Topology } from '../../topology';
import { known } from '../../topology/fault';
import { troubleOn, watchersOf } from '../alarms/coverage';
import { fires } from '../alarms/situation';
import { defineRule } from '../rule';

/** Long enough to outlast a weekend. */
const TIME_TO_ACT = 3 * DAY;

export const dlqRetentionShort = defineRule({
  id: 'dlq-retention-short',
  severity: 'error',
  impact: 'lost',
  drill: 'poison',
  summary: 'A standard dead-letter queue keeps messages no longer than its source',
  explanation:
    'A standard message keeps its first enqueue time when it is dead-lettered, ' +
    'so the time spent in the source counts against it. ' +
    'Shorter retention is an error, and equal retention between 12 hours and 14 days a warning. ' +
    'So is a shorter retention of three days or more, if an alarm on the source fires in the first half of it. ' +
    'FIFO restarts the clock.',
  yieldsTo: ['redrive-cycle', 'dlq-incompatible'],
  restsOn: ['queue.retention'],
  on: ['queue'],
  *judge(queue, topology) {
    const dlq = topology.deadLetterQueueOf(queue);
    if (!dlq || known(dlq.fifo) || known(dlq.retention) >= SQS.retention.max) return;
    const [kept, source] = [known(dlq.retention), known(queue.retention)];
    if (kept > source) return;
    const expiry = kept < source ? 'on arrival' : 'soon after it arrives';
    const losesUnseen = kept < source && !isToldInTime(queue, kept, topology);
    yield {
      part: dlq,
      setting: 'queue.retention',
      related: [queue],
      severity: losesUnseen || dropsDeadLettersOvernight(dlq, topology) ? 'error' : 'warning',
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

/** Whether an alarm reports a waiting message long before it is too old for the dead-letter queue. */
function isToldInTime(queue: Queue, kept: number, topology: Topology): boolean {
  const situation = { ...troubleOn(queue, topology), within: kept / 2 };
  return kept >= TIME_TO_ACT && watchersOf(queue, topology).some((alarm) => fires(alarm, queue, situation) === true);
}
