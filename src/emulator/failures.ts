/** Why work on a message, or its delivery, failed. Events carry these as data; `failure-wording.ts` words them. */
import { AwsError } from '../aws/errors';
import { Denial } from '../aws/iam/access';

/** Why a consumer did not finish a message. */
export type ConsumerFailure = Readonly<
  | { kind: 'threw'; error: unknown }
  | { kind: 'timed-out' }
  | { kind: 'throttled' }
  /** A function listed the message in its partial batch response. */
  | { kind: 'reported' }
  | { kind: 'invalid-response'; problem: string }
  /** A modelled worker met a message that it is meant to fail on. */
  | { kind: 'unprocessable' }
  /** A drill made a worker fail before its work. */
  | { kind: 'injected-error' }
  /** A drill made a worker die after its work. */
  | { kind: 'injected-crash' }
>;

/** Why an HTTP subscriber did not take a post. `code` is the system's, such as `ECONNREFUSED`. */
export type HttpFailure = Readonly<{ kind: 'http-status'; status: number } | { kind: 'no-answer'; code?: string }>;

/** Why a target did not take a message. `target` is the label of a queue or topic. */
export type DeliveryFailure = Readonly<
  | HttpFailure
  | { kind: 'no-target' }
  | { kind: 'denied'; target: string; denial: Denial }
  | { kind: 'rejected'; target: string; error: AwsError }
>;

/** Why a message that could not be delivered was not kept either. */
export type DeadLetterFailure =
  DeliveryFailure | { readonly kind: 'no-dead-letter-queue' } | { readonly kind: 'dead-letter-queue-missing' };
