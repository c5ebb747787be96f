/** Finds the queues that are wired up, but from which nothing can be taking messages yet. */
import { denialOf } from './access/denials';
import { oncePerTopology } from './derived';
import { Handover } from './handover';
import { Queue } from './messaging';
import { sendingRolesOf } from './producers';
import { Topology } from './topology';
import { statementsAllowing } from '../aws/iam/policy-grants';
import { hasPlaceholder, isKnown } from '../aws/unknown';

const RECEIVE = 'sqs:ReceiveMessage';

const stacksWithOpenPollers = oncePerTopology((topology) => {
  const pollers = [...topology.all('mapping'), ...topology.all('pipe')];
  const isOpen = ({ queueArn }: { queueArn: string }): boolean => hasPlaceholder(queueArn) && !/^arn:/.test(queueArn);
  return new Set(pollers.filter(isOpen).map(({ source }) => source.stack));
});

/** Whether something feeds or watches the queue, while nothing here reads it and no other template can name it. */
export function isUnread(queue: Queue, topology: Topology): boolean {
  if (queue.shared || topology.consumersOf(queue).length > 0) return false;
  if (stacksWithOpenPollers(topology).has(queue.source.stack)) return false;
  const admitsReader = topology.policiesOf(queue).some(({ policy }) => statementsAllowing(policy, RECEIVE).length > 0);
  if (admitsReader || topology.handoversOf(queue).some((each) => mayReceive(each, queue, topology))) return false;
  const wiring = [topology.routesTo(queue.arn), sendingRolesOf(queue, topology), topology.alarmsOn(queue)];
  return wiring.some((parts) => parts.length > 0);
}

function mayReceive(handover: Handover, resource: Queue, topology: Topology): boolean {
  if (handover.to !== 'program' || handover.roleArn === undefined) return true;
  const caller = topology.caller({ roleArn: handover.roleArn });
  const denial = denialOf(topology, { caller, action: RECEIVE, resource, user: handover.part });
  return denial === undefined || !isKnown(denial);
}

/** Whether the queue lacks a dead-letter queue, but has no reader yet that could fail on a message. */
export function needsNoDlqYet(queue: Queue, topology: Topology): boolean {
  return queue.redrive === undefined && isUnread(queue, topology);
}
