import { SQS } from '../../aws/limits';
import { receivesFor } from '../../aws/sqs/retries';
import { knownOr } from '../../aws/unknown';
import { AddFix } from '../../fixes';
import { Queue, Topology } from '../../topology';
import { ResolvedObjectives } from '../../topology/objectives';
import { deadLetterCondition } from '../alarms/conditions';
import { advisedVisibility } from '../timing/consumer-times';

/** What any new dead-letter queue needs, so that adding one draws no further finding. */
export const NEW_DEAD_LETTER_QUEUE = { retention: SQS.retention.max, alarm: deadLetterCondition({ drained: false }) };

/**
 * The `maxReceiveCount` with which a message rides out a failing dependency, as far as SQS allows.
 * It counts on the visibility timeout that other rules advise, so that all advice can be followed together.
 */
export function receivesToRideOut(queue: Queue, topology: Topology, { rideOut }: ResolvedObjectives): number {
  const visibility = advisedVisibility(queue, topology);
  return Math.min(receivesFor(rideOut.seconds, visibility), SQS.maxReceiveCount.max);
}

export function addDeadLetterQueue(
  queue: Queue,
  topology: Topology,
  objectives: ResolvedObjectives,
): Extract<AddFix, { kind: 'add-dead-letter-queue' }> {
  const fifo = knownOr(queue.fifo, undefined);
  const maxReceiveCount = receivesToRideOut(queue, topology, objectives);
  return { kind: 'add-dead-letter-queue', queue, fifo, maxReceiveCount, ...NEW_DEAD_LETTER_QUEUE };
}
