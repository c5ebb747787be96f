/** Tells a consumer that was left switched off by mistake from one that waits for someone to switch it on. */
import { recipientArnOf } from './consumers';
import { Queue } from './messaging';
import { Role } from './permissions';
import { sendingRolesOf } from './producers';
import { isOn } from './queue-use';
import { Topology } from './topology';
import { resourcesGrantedByName } from '../aws/iam/policy-grants';

/** What teams call a queue or a consumer that runs only on demand. */
const ON_DEMAND = /replay|redrive|reprocess|backfill|standby/i;

/**
 * Whether every consumer is off, and that looks intended: the queue or a consumer is named for work on demand, or
 * nothing in the templates expects messages to flow, since nothing sends to the queue and no alarm watches it.
 */
export function isPausedOnPurpose(queue: Queue, topology: Topology): boolean {
  const consumers = topology.consumersOf(queue);
  if (consumers.length === 0 || consumers.some(isOn)) return false;

  const pollers = consumers.filter((consumer) => consumer.kind !== 'worker');
  const functions = pollers.flatMap((poller) => topology.find('function', recipientArnOf(poller)) ?? []);
  if ([queue, ...pollers, ...functions].some(({ logicalId }) => ON_DEMAND.test(logicalId))) return true;

  const signsOfFlow = [topology.routesTo(queue.arn), sendingRolesOf(queue, topology), topology.alarmsOn(queue)];
  return signsOfFlow.every((signs) => signs.length === 0);
}

/**
 * Whether the queue's consumers are off on purpose, only by the default of a parameter, or until a program switches
 * them on. Each is a warning.
 */
export function isPauseExcused(queue: Queue, topology: Topology): boolean {
  const consumers = topology.consumersOf(queue);
  const isOffByDefault = consumers.some((each) => each.kind === 'mapping' && each.switchedOff?.byDefault);
  const isSwitchedByCode = (): boolean =>
    consumers.some(({ kind }) => kind === 'mapping') &&
    topology.all('role').some((role) => switchesMappings(role) && role.source.stack === queue.source.stack);
  return (!consumers.some(isOn) && (isOffByDefault || isSwitchedByCode())) || isPausedOnPurpose(queue, topology);
}

function switchesMappings({ policy }: Role): boolean {
  return resourcesGrantedByName(policy, 'lambda:UpdateEventSourceMapping').length > 0;
}
