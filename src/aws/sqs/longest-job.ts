import { QueueMetadata } from './metadata';
import { MINUTE } from '../../common/duration';
import { LAMBDA } from '../limits';

/** The visibility timeout of a queue with no known consumer. A worker with a heartbeat gets no more than this. */
export const FALLBACK_VISIBILITY = 5 * MINUTE;

/** Times are in seconds, and undefined when they are not known until deployment. */
export interface ConsumedQueue {
  readonly lambdas: readonly { readonly timeout?: number }[];
  readonly declared: QueueMetadata;
  readonly visibility?: number;
}

/** The longest that a polling worker spends on the messages of one receive. */
export function workPerReceive({ processingTimeSeconds = 0, messagesPerReceive = 1 }: QueueMetadata): number {
  return processingTimeSeconds * messagesPerReceive;
}

/** The longest that a healthy consumer holds a message before it deletes one. */
export function longestJob({ lambdas, declared, visibility }: ConsumedQueue): number {
  const unseenTimeout =
    declared.consumerTimeoutSeconds ?? Math.min(LAMBDA.managedInstancesTimeout, visibility ?? Infinity);
  const timeouts = lambdas.map(({ timeout }) => timeout ?? unseenTimeout);
  const longest = Math.max(...timeouts, declared.consumerTimeoutSeconds ?? 0, workPerReceive(declared));
  if (longest > 0) return longest;
  // With no known consumer, a job may last as long as its message is hidden. The alarm's shortest wait covers the
  // fallback, so only a longer timeout counts.
  return visibility !== undefined && visibility > FALLBACK_VISIBILITY ? visibility : 0;
}
