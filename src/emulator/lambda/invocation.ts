import { Caller } from '../../aws/iam/access';
import { Clock } from '../clock';
import { Ids } from '../ids';
import { Delivery } from '../sqs/message';

export interface FunctionDefinition {
  readonly arn: string;
  readonly label: string;
  /** In seconds. */
  readonly timeout: number;
  readonly reservedConcurrency?: number;
  /** Its execution role. */
  readonly caller: Caller;
  readonly allowsRecursion?: boolean;
  /** How often a failed asynchronous invocation is tried again. @default 2 */
  readonly asyncRetries?: number;
  /** Seconds for which an asynchronous event is kept. @default six hours */
  readonly maximumEventAge?: number;
}

export interface InvokeRequest {
  /** Builds what the handler is passed. A modelled handler never needs it. */
  readonly event: () => unknown;
  readonly deliveries?: readonly Delivery[];
  readonly readsResponse?: boolean;
  /** How many invocations led here. */
  readonly hops?: number;
  /** The message that an event without a batch was made from. */
  readonly origin?: number;
  /** The serial of its request id, which an asynchronous event keeps through its retries. @default a new one */
  readonly serial?: number;
}

/** What a handler can know of the function that it runs in. */
export interface InvokedFunction extends Pick<FunctionDefinition, 'arn' | 'label' | 'timeout' | 'caller'> {
  readonly clock: Clock;
  readonly ids: Ids;
}

export type InvocationOutcome =
  | { readonly kind: 'returned'; readonly response?: unknown }
  | { readonly kind: 'threw'; readonly error: unknown }
  | { readonly kind: 'timed-out' };

/** One run of a function. It ends when its handler calls `complete`, now or later, or else at the deadline. */
export interface Invocation {
  readonly fn: InvokedFunction;
  /** The request id is this serial's UUID. */
  readonly serial: number;
  /** The batch, when a mapping made the call. */
  readonly deliveries: readonly Delivery[];
  /** The caller honours a partial batch response. */
  readonly readsResponse: boolean;
  /** Builds what the handler is passed. */
  readonly event: () => unknown;
  /** How many invocations led to this one, itself included. What the handler sends should carry it on as `hops`. */
  readonly hops: number;
  /** The message that an event without a batch was made from. */
  readonly origin?: number;
  readonly startedAt: number;
  readonly deadline: number;
  /** Undefined while it runs. */
  readonly outcome: InvocationOutcome | undefined;
  /** Does nothing once the invocation has ended. */
  complete(outcome: InvocationOutcome): void;
  /** For a handler whose work starts later, or that keeps the time itself. With Infinity it never times out. */
  setDeadline(time: number): void;
}

export interface Handler {
  /** Starts the work of an invocation. It must not throw. */
  (invocation: Invocation): void;
  /**
   * Whether an invocation could start its work now. If not, `retry` is called once one may. A mapping leaves its
   * messages in the queue meanwhile, so that this machine's limits use up none of their visibility timeout.
   */
  admits?(retry: () => void): boolean;
}

/** The message of whatever a handler threw, which need not be an `Error`. */
export function errorText(error: unknown): string {
  try {
    return String((error as Error | undefined)?.message ?? error);
  } catch {
    return 'a value that cannot be shown as text';
  }
}
