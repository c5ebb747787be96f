import { isKnown } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { Queue, Topology } from '../../topology';
import { denialOf } from '../../topology/access/denials';
import { Backoff, backoffAt } from '../../topology/backoff';
import { Fault, known } from '../../topology/fault';
import { pollersOf } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const backoffBroken = defineRule({
  id: 'backoff-broken',
  severity: 'error',
  impact: 'broken',
  summary: 'A backoff queue cannot return failed messages to their source',
  explanation:
    'It needs one standard source queue, its own dead-letter queue, and a consuming function that may send to all ' +
    'three.',
  on: ['queue'],
  *judge(queue, topology) {
    if (!queue.metadata.backoff) return;
    if (!isKnown(queue.redrive)) return yield queue.redrive;
    const backoff = backoffAt(queue, topology);
    const fault = backoff ? faultOf(backoff, topology) : misplaced(queue);
    if (fault) yield fault;
  },
});

function misplaced(part: Queue): Fault {
  return {
    part,
    reason:
      `${part.label} declares a backoff, but these templates do not show the one queue that its messages return to ` +
      'and the one where they finally rest.',
    fix: manualStep('rewire-backoff'),
  };
}

function faultOf({ work, waiting, deadLetters }: Backoff, topology: Topology): Fault | undefined {
  if (known(work.fifo)) {
    return {
      part: waiting,
      related: [work],
      reason: `${work.label} is FIFO, and a message that returns to it later is out of order.`,
      fix: manualStep('remove-backoff'),
    };
  }
  const mapping = pollersOf(waiting, topology).find((poller) => poller.kind === 'mapping');
  if (!mapping) {
    return {
      part: waiting,
      related: [work],
      reason: `No function consumes ${waiting.label}, so failed messages never return to ${work.label}.`,
      fix: manualStep('consume-waiting-queue'),
    };
  }
  const fn = topology.find('function', mapping.functionArn);
  if (!fn) return undefined;
  const caller = topology.caller({ roleArn: fn.roleArn });
  return [work, waiting, deadLetters]
    .map((resource) => known(denialOf(topology, { caller, action: 'sqs:SendMessage', resource, user: mapping })))
    .find(Boolean);
}
