/** A role whose name its stack hands out may get a missing grant from another template. That makes it a warning. */
import { CONSUMER_ACTIONS, DenialFault, denialOf } from './denials';
import { isKnown, Value } from '../../aws/unknown';
import { Queue } from '../messaging';
import { Topology } from '../topology';

export const GRANT_MAY_BE_ELSEWHERE =
  "Its stack hands out the role's name, so another template may grant that. Give that one too.";

export function mayBeGrantedElsewhere(denial: Value<DenialFault | undefined>, topology: Topology): boolean {
  if (!denial || !isKnown(denial) || denial.explicit || topology.facts.isComplete) return false;
  const { part } = denial;
  return 'kind' in part && part.kind === 'role' && 'nameIsExported' in part && part.nameIsExported === true;
}

/** Whether some consumer of the queue is denied, and each that is may be granted elsewhere what it lacks. */
export function mayConsumersBeGrantedElsewhere(queue: Queue, topology: Topology): boolean {
  const denials = topology.consumersOf(queue).flatMap((consumer) => {
    const roleArn = topology.roleArnOf(consumer);
    if (!roleArn) return [];
    const attempt = { caller: topology.caller({ roleArn }), user: consumer, resource: queue };
    return CONSUMER_ACTIONS.map((action) => denialOf(topology, { ...attempt, action })).find(Boolean) ?? [];
  });
  return denials.length > 0 && denials.every((denial) => mayBeGrantedElsewhere(denial, topology));
}
