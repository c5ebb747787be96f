import { addDeadLetterQueue } from './advice';
import { isKnown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { isUnread } from '../../topology/unread-queues';
import { defineRule } from '../rule';

export const noDlq = defineRule({
  id: 'no-dlq',
  severity: 'error',
  impact: 'lost',
  drill: 'poison',
  summary: 'A queue has no dead-letter queue',
  explanation:
    'A message that always fails is retried until it expires, and is then lost. This is a warning if nothing reads ' +
    'the queue yet.',
  yieldsTo: ['function-dlq-unused'],
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    if (known(queue.redrive) || holdsFailures(queue, topology)) return;
    const duration = isKnown(queue.retention) ? `for ${formatDuration(queue.retention)}` : 'until retention ends';
    const blocking = queue.fifo === true ? ', blocking its group,' : '';
    const hasNoReader = isUnread(queue, topology);
    const note = hasNoReader ? ' Nothing reads it yet.' : '';
    yield {
      part: queue,
      severity: hasNoReader ? 'warning' : 'error',
      reason:
        `${queue.label} has no dead-letter queue. ` +
        `A failing message is retried ${duration}${blocking} and then deleted.${note}`,
      fix: addDeadLetterQueue(queue, topology, objectivesOf(queue)),
    };
  },
});
