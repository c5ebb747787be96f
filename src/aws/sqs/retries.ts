import { DAY, MINUTE } from '../../common/duration';
import { SQS } from '../limits';

/** The fewest deliveries that AWS advises for a queue that a function consumes. */
export const FEWEST_RECEIVES = 5;

/** How long a failing message is retried unless its owner says otherwise, in seconds. */
export const DEFAULT_RETRY_TIME = 30 * MINUTE;

/** A message that is parked on a Friday evening must still be there when someone looks. In seconds. */
export const SHORTEST_SAFE_STAY = 2 * DAY;

/** The settings that decide when a failing message is dead-lettered. Times are in seconds, and undefined if unknown. */
export interface RetryTiming {
  readonly visibility?: number;
  readonly retention?: number;
  readonly delay?: number;
  readonly maxReceiveCount?: number;
}

/** How long a message that always fails takes to reach the dead-letter queue. */
export function timeToDeadLetter({ delay = 0, visibility = 0, maxReceiveCount = 0 }: RetryTiming): number {
  return delay + maxReceiveCount * visibility;
}

/** Enough deliveries that the last one starts no sooner than `retryTime` after the first. */
export function receivesFor(retryTime: number, visibility: number): number {
  return Math.max(FEWEST_RECEIVES, Math.ceil(retryTime / visibility) + 1);
}

/**
 * The `maxReceiveCount` that retries for `DEFAULT_RETRY_TIME`, as far as SQS's limit and the retention period allow.
 *
 * A visibility timeout that is unknown, or zero because the consumer sets its own, is taken to be SQS's default where
 * more retries help, and SQS's longest where they could outlast the retention period.
 */
export function defaultReceives({ visibility, retention = SQS.retention.default, delay = 0 }: RetryTiming): number {
  const wanted = receivesFor(DEFAULT_RETRY_TIME, visibility || SQS.visibilityTimeout.default);
  const receivesBeforeExpiry = Math.ceil((retention - delay) / (visibility || SQS.visibilityTimeout.max)) - 1;
  // A message that waited in a backlog has less than the whole retention period left, so retries get half of it.
  // Without a known timeout, the count already assumes the longest.
  const affordable = visibility ? Math.floor(receivesBeforeExpiry / 2) : receivesBeforeExpiry;
  return Math.max(FEWEST_RECEIVES, Math.min(wanted, affordable, SQS.maxReceiveCount.max));
}

/** A consumer that stops in the evening must not cost a message before the next working day. In seconds. */
export const SHORTEST_SAFE_RETENTION = DAY;

/** A dead letter that stays no longer than this can be gone by the morning, on any day of the week. In seconds. */
export const OVERNIGHT = DAY / 2;
