import { oncePerTopology } from './derived';
import { Part } from './part';
import { Topology } from './topology';

/**
 * False for a part of a stack that was read only as background, since its faults are another team's. A queue there
 * does count if the stacks asked about poll it, or if their messages fail into it.
 */
export function isAskedAbout(part: Part, topology: Topology): boolean {
  return !isInBackground(part, topology) || borrowedQueues(topology).has(part.id);
}

function isInBackground({ source }: Part, { facts }: Topology): boolean {
  return facts.backgroundStacks?.has(source.stack) ?? false;
}

const borrowedQueues = oncePerTopology((topology) => {
  const isOwn = (part: Part): boolean => !isInBackground(part, topology);
  const used = topology
    .all('queue')
    .filter((queue) => [queue, ...topology.consumersOf(queue), ...topology.failuresInto(queue)].some(isOwn));
  const queues = new Set(used);
  for (const queue of queues) queues.add(topology.deadLetterQueueOf(queue) ?? queue);
  return new Set([...queues].map(({ id }) => id));
});
