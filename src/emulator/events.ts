import { Invocation, InvocationOutcome } from './lambda/invocation';
import { DeliveryPath } from './routes/path';
import { FilterMiss } from './sns/filter-miss';
import { Content, Message, OwningQueue } from './sqs/message';
import { ReceiptReference } from './sqs/receipts';
import { Cause } from '../aws/cause';
import { AlarmState } from '../aws/cloudwatch/alarm-evaluation';
import { Secret } from '../common/secret';
import { Alarm } from '../topology';
import { ConsumerFailure, DeadLetterFailure, DeliveryFailure, HttpFailure } from './failures';
import { Denial } from '../aws/iam/access';

/** Something that happened to a message in a queue, which is `message.queue`. */
export type MessageEvent = { readonly message: Message } & (
  | { readonly type: 'sent' | 'duplicated' | 'deleted' | 'delete-lost' | 'expired' | 'purged' }
  /** Its delay or its visibility timeout ended. */
  | { readonly type: 'visible' }
  | { readonly type: 'received'; readonly receiveCount: number }
  | { readonly type: 'visibility-changed'; readonly seconds: number }
  /** `copy` is the message as the dead-letter queue holds it. */
  | { readonly type: 'dead-lettered'; readonly copy: Message }
  /** It missed a mapping's filter, and is deleted next. */
  | { readonly type: 'filtered'; readonly consumer: string }
  /** A consumer finished with it, and deletes it next. */
  | { readonly type: 'processed'; readonly consumer: string }
  | { readonly type: 'failed'; readonly consumer: string; readonly cause: ConsumerFailure }
);

export type QueueEvent = { readonly queue: OwningQueue } & (
  | { readonly type: 'empty-receive' }
  /** The message was already gone or, on a FIFO queue, its receipt handle had expired. */
  | { readonly type: 'late-delete'; readonly receipt: ReceiptReference }
  /** A FIFO queue took a send as a duplicate: the call succeeded, and nothing was stored. */
  | { readonly type: 'deduplicated'; readonly content: Content }
  | { readonly type: 'denied'; readonly consumer: string; readonly cause: Denial }
);

export type TopicEvent = {
  readonly type: 'published' | 'publish-deduplicated';
  readonly topicArn: string;
  readonly label: string;
  readonly content: Content;
};

/** What became of a message on its way from a producer to a target. */
export type RouteEvent = { readonly path: DeliveryPath; readonly content: Content } & (
  | {
      readonly type: 'delivered';
      /** The target is not emulated, as an e-mail address is not, so the delivery is only recorded. */
      readonly outside: boolean;
    }
  | { readonly type: 'filtered-out'; readonly cause: FilterMiss }
  /** It is on its way to an HTTP subscriber. A later event says how that ended. */
  | { readonly type: 'posted' }
  | { readonly type: 'retrying'; readonly cause: HttpFailure; readonly seconds: number }
  /** An HTTP subscriber does not get it, since it has not confirmed its subscription. */
  | { readonly type: 'unconfirmed' }
  /** It could not be delivered and went to the route's dead-letter queue. */
  | { readonly type: 'diverted'; readonly cause: DeliveryFailure }
  /** It could not be delivered and is lost. */
  | { readonly type: 'dropped'; readonly cause: DeliveryFailure; readonly deadLetterCause: DeadLetterFailure }
);

/** The handshake with an HTTP subscriber. `label` is the topic's, and `subscriber` a scheme and a host. */
export type ConfirmationEvent = { readonly label: string; readonly subscriber: string } & (
  { readonly type: 'confirmed' } | { readonly type: 'confirmation-failed'; readonly cause: HttpFailure }
);

export type FunctionEvent =
  | { readonly type: 'invoked'; readonly invocation: Invocation }
  | { readonly type: 'completed'; readonly invocation: Invocation; readonly outcome: InvocationOutcome }
  /** An asynchronous event that Lambda gave up on, with nowhere to put it. */
  | { readonly type: 'discarded'; readonly label: string; readonly content: Content; readonly cause: ConsumerFailure }
  | {
      readonly type: 'throttled';
      readonly functionArn: string;
      readonly label: string;
      readonly messages: readonly Message[];
    };

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

/** One call of a logger by a user's code, or one line of its output. */
export interface LogEvent {
  readonly type: 'logged';
  /** The function or the worker. */
  readonly label: string;
  /** Undefined for a worker, and for what a function writes between invocations. */
  readonly invocation?: Invocation;
  /** Undefined for plain output. */
  readonly level?: LogLevel;
  readonly text: string;
}

/** An SDK call of a handler or a worker was answered with an error. */
export interface FailedCallEvent {
  readonly type: 'call-failed';
  readonly label: string;
  readonly invocation?: Invocation;
  /** The service and the operation, such as `dynamodb:PutItem`. */
  readonly action: string;
  readonly code: string;
  readonly problem: string;
}

/** An SDK call went through on an assumption. Only the first call that makes it has an event. */
export interface UncheckedCallEvent {
  readonly type: 'call-not-checked';
  readonly label: string;
  readonly invocation?: Invocation;
  readonly cause: Cause;
}

export type AlarmEvent = { readonly alarm: Alarm; readonly state: AlarmState } & (
  | { readonly type: 'alarm-changed'; readonly previous: AlarmState }
  /** `audience` is the topic's subscribers, or undefined when the action leads outside the topology. */
  | {
      readonly type: 'notified';
      readonly actionArn: string;
      readonly audience: readonly string[] | undefined;
      /** The whole URLs of the HTTP and HTTPS subscribers in the audience. */
      readonly urls?: readonly Secret[];
    }
  | { readonly type: 'notification-failed'; readonly actionArn: string; readonly cause: DeliveryFailure }
);

/** `at` is the clock's time, in milliseconds since the start. */
export type EmulatorEvent = { readonly at: number } & (
  | MessageEvent
  | QueueEvent
  | TopicEvent
  | RouteEvent
  | ConfirmationEvent
  | FunctionEvent
  | FailedCallEvent
  | UncheckedCallEvent
  | LogEvent
  | AlarmEvent
);

export type Listener = (event: EmulatorEvent) => void;
