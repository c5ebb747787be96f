import { DeliveryPath } from './path';
import { Route, Topology } from '../../topology';
import { deadLetterSender } from '../../topology/access/senders';
import { Simulation } from '../simulation';

/** The path for a route in the templates. What is unknown takes a default, with a caveat. */
export function pathOf(route: Route, topology: Topology, simulation: Simulation): DeliveryPath {
  const { id, via, producerArn, targetArn } = route;
  const deadLetterArn = simulation.assume(id, 'the dead-letter queue', route.deadLetterArn, undefined);
  const emulatedTarget = topology.queueOrTopic(targetArn) ?? topology.find('function', targetArn);
  return {
    id,
    via,
    producerArn,
    producerLabel: topology.find('topic', producerArn)?.label ?? route.label,
    targetArn,
    targetLabel: topology.labelOf(targetArn),
    url: route.url,
    caller: topology.caller(route.sender, producerArn),
    functionGuard: route.functionGuard,
    deadLetterArn,
    deadLetterCaller: topology.caller(deadLetterSender(route), producerArn),
    messageGroupId: simulation.assume(id, 'the message group', route.messageGroupId, 'unknown'),
    outside: !emulatedTarget,
    deadLetterOutside: deadLetterArn !== undefined && !topology.find('queue', deadLetterArn),
  };
}
