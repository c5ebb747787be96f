import type {
  FunctionHandler,
  HandlerModel,
  HandlerOptions,
  LoadedHandler,
  ProgramOptions,
  SqsEvent,
  WorkerHandle,
  WorkerJob,
  WorkerOptions,
} from './consumers';
import type { Time } from './inputs';
import type { MessageCounts, MessageOptions, QueuedMessage, ReceivedMessage, SentMessage } from './messages';
import type { LambdaContext } from '../../aws/lambda/context';

export interface SendOptions extends MessageOptions {
  /** @default the queue's delay */
  readonly delay?: Time;
}

export interface ReceiveOptions {
  /** Up to 10. @default 1 */
  readonly max?: number;
  /** @default the queue's */
  readonly visibilityTimeout?: Time;
}

export interface QueueHandle {
  /** Its name in timelines and failures: its path in the stack, or its logical ID. */
  readonly label: string;
  readonly arn: string;
  readonly url: string;
  /** Everything that it holds, oldest first, hidden or not. Looking is not a receive. */
  readonly messages: QueuedMessage[];
  /** How many messages it holds. */
  readonly depth: number;
  /** Where its messages went. */
  readonly ledger: MessageCounts;
  /** Throws if the templates give it none. */
  readonly deadLetterQueue: QueueHandle;

  /** Sends a string as it is, and anything else as JSON. Throws what SQS would answer. */
  send(body: unknown, options?: SendOptions): SentMessage;
  /** Sends the messages of a file from `dlq export`: all of them, or none if one is unfit. */
  sendExport(path: string): SentMessage[];
  /** Takes what is visible now, without waiting. */
  receive(options?: ReceiveOptions): ReceivedMessage[];
  /** Starts a polling worker, which deletes each message that its job finishes. */
  consume(job?: WorkerJob, options?: WorkerOptions): WorkerHandle;
  /** Starts moving the dead letters back to where they came from, as the console's redrive does. */
  redrive(): void;
}

export interface PublishOptions extends MessageOptions {
  readonly subject?: string;
}

export interface TopicHandle {
  readonly label: string;
  readonly arn: string;
  /** The bodies that it has accepted, from anyone. */
  readonly published: string[];

  /** Publishes a string as it is, and anything else as JSON. Throws what SNS would answer. */
  publish(body: unknown, options?: PublishOptions): SentMessage;
}

export interface FunctionHandle {
  readonly label: string;
  readonly arn: string;
  /** The variables that the template gives it, with references resolved. */
  readonly environment: Readonly<Record<string, string>>;
  /** How often it has been invoked. */
  readonly invocations: number;
  /** What its code has logged: an entry for each call of `console`, or each line of output. */
  readonly logs: string[];

  /**
   * Gives the function its code, in place of any earlier: the real handler, `{ load }` for a module that reads its
   * environment as it is imported, `'auto'` for the code that the template names, or a model.
   * With no argument, it succeeds at everything.
   *
   * A real handler or a loader runs in the test's process:
   * - Each invocation has its own copy of the environment: the test's, then Lambda's, the template's and the option's.
   * - `Date`, `performance.now`, timers and `AbortSignal.timeout` follow the virtual clock. Computing takes no time.
   * - `process.exit`, an uncaught error or a floating rejection fails the invocation.
   * - Once it has returned or timed out, its timers and SDK calls never complete.
   */
  handle<Event = SqsEvent, Context = LambdaContext>(
    code?: FunctionHandler<Event, Context> | LoadedHandler | HandlerModel | 'auto',
    options?: HandlerOptions,
  ): void;
  /**
   * Invokes it and waits, as an API's call would, and lets time pass until it ends. Gives its response. Rejects with
   * its error, or if it times out or is throttled.
   */
  invoke<Response = unknown>(event?: unknown): Promise<Response>;
  /** Causes an outage: its mappings stop polling until `handle` is called again. */
  stop(): void;
}

/** The target of a rule, subscription, pipe or destination that is no queue, topic or function of the templates. */
export interface TargetHandle {
  readonly label: string;
  readonly arn: string;
  /** What it has been sent, in order: JSON as its value, and anything else as text. */
  readonly received: unknown[];

  /**
   * Stands in for it. The code runs for each event as a program does under `run`. With no argument, the test vouches
   * that the target does nothing that matters to it.
   */
  handle<Event = unknown>(code?: (event: Event) => unknown, options?: ProgramOptions): void;
}

export interface AlarmHandle {
  readonly label: string;
  readonly arn: string;
  readonly state: 'OK' | 'ALARM' | 'INSUFFICIENT_DATA';
  /** Seconds from the start until it first went to ALARM; undefined if it never has. */
  readonly firedAt: number | undefined;
}

export interface BusEvent {
  /** May be an AWS service, such as `aws.s3`. */
  readonly source: string;
  readonly detailType: string;
  /** @default {} */
  readonly detail?: object;
  readonly resources?: readonly string[];
}

export interface BusHandle {
  readonly name: string;

  /** Hands the event to every rule on the bus. */
  put(event: BusEvent): void;
}

export interface PutObjectOptions {
  /** In bytes. @default 0 */
  readonly size?: number;
}

/** A bucket as a producer of notifications. It stores nothing. */
export interface BucketHandle {
  readonly name: string;
  readonly arn: string;

  /** Sends an `ObjectCreated:Put` notification to each target whose event types and key filter match. */
  put(key: string, options?: PutObjectOptions): SentMessage;
}
