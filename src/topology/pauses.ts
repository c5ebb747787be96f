/** Tells a consumer that was left switched off by mistake from one that waits for someone to switch it on. */
import { recipientArnOf } from './consumers';
import { Queue } from './messaging';
import { sendingRolesOf } from './producers';
import { isOn } from './queue-use';
import { Topology } from './topology';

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

/** Whether the queue's consumers are off on purpose, or only by the default of a parameter. Either is a warning. */
export function isPauseExcused(queue: Queue, topology: Topology): boolean {
  const consumers = topology.consumersOf(queue);
  const isOffByDefault = consumers.some((each) => each.kind === 'mapping' && each.switchedOff?.byDefault);
  return (isOffByDefault && !consumers.some(isOn)) || isPausedOnPurpose(queue, topology);
}
