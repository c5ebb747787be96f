import { OVERNIGHT } from '../../aws/sqs/retries';
import { knownOr } from '../../aws/unknown';
import { Queue, Topology } from '../../topology';
import { pollersOf, shouldFlow } from '../../topology/queue-use';

/** Whether it is a dead-letter queue that nothing drains, and whose messages can be gone by the morning. */
export function dropsDeadLettersOvernight(queue: Queue, topology: Topology): boolean {
  const keepsThem = !shouldFlow(queue, topology) && pollersOf(queue, topology).length === 0;
  return keepsThem && knownOr(queue.retention, Infinity) <= OVERNIGHT;
}
