import { SQS } from '../../aws/limits';
import { receivesFor } from '../../aws/sqs/retries';
import { knownOr } from '../../aws/unknown';
import { AddFix } from '../../fixes';
import { Queue, Topology } from '../../topology';
import { ResolvedObjectives } from '../../topology/objectives';
import { deadLetterCondition } from '../alarms/conditions';
import { advisedVisibility, consumerTimes, slowest } from '../timing/consumer-times';

/** What any new dead-letter queue needs, so that adding one draws no further finding. */
export const NEW_DEAD_LETTER_QUEUE = { retention: SQS.retention.max, alarm: deadLetterCondition({ drained: false }) };

/** The `maxReceiveCount` with which a message rides out a failing dependency, as far as SQS allows. */
export function receivesToRideOut(queue: Queue, topology: Topology, objectives: ResolvedObjectives): number {
  const visibility = visibilityBetweenTries(queue, topology, objectives);
  return Math.min(receivesFor(objectives.rideOut.seconds, visibility), SQS.maxReceiveCount.max);
}

/**
 * Advice counts on the visibility timeout that other rules advise, so that all of it can be followed together. But an
 * objective that the user has set must be met even if a mere warning about the timeout is left.
 */
export function visibilityBetweenTries(queue: Queue, topology: Topology, { rideOut }: ResolvedObjectives): number {
  const visibility = knownOr(queue.visibilityTimeout, 0);
  const work = slowest(consumerTimes(queue, topology), (time) => time.work)?.work ?? 0;
  const mayStay = visibility >= Math.max(work, 1);
  return mayStay && !rideOut.isDefault ? visibility : advisedVisibility(queue, topology);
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
