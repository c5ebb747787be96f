import type { ProgramOptions } from './consumers';
import type {
  AlarmHandle,
  BucketHandle,
  BusHandle,
  FunctionHandle,
  QueueHandle,
  TargetHandle,
  TopicHandle,
} from './handles';
import type { Reference, SourceOptions, Time } from './inputs';
import type { MessageCounts } from './messages';
import type { Assumptions } from '../../aws/assumptions';
import type { Datum } from '../../aws/cloudwatch/datum';
import type { Faults } from '../../aws/sqs/faults';

export interface EmulateOptions extends SourceOptions {
  /** `auto` runs every function's own code, each in child processes. @default a function has none until `handle` */
  readonly handlers?: 'auto';
  /** The same seed gives the same run, ids included. @default 1 */
  readonly seed?: number;
  /** What SQS may do to a standard queue, each as a probability; `chaos` is some of each. @default none */
  readonly faults?: Partial<Faults> | 'chaos';
  /** Behaviour that AWS's documentation leaves open. @default the less forgiving reading */
  readonly assumptions?: Partial<Assumptions>;
  /** What the virtual clock shows at first. @default 2030-01-01T00:00:00Z, or now with `handlers: 'auto'` */
  readonly start?: Date;
  /**
   * Real time for which the clock stands still while a handler waits on real I/O.
   * @default 4 seconds; a minute for a loader; the function's timeout for code in a child process
   */
  readonly ioLimit?: Time;
  /**
   * Runs a stack that AWS would refuse, and lets matchers pass although they rest on something in `notChecked`.
   * @default false
   */
  readonly allowNotChecked?: boolean;
  /** The URL of a local emulator, such as moto, for S3 and the other services that we do not emulate. @default none */
  readonly forward?: string;
  /** Sends DynamoDB's calls there too. @default false */
  readonly forwardDynamoDb?: boolean;
}

/** Something that the run assumed or left out. */
export interface NotChecked {
  readonly resource: string;
  readonly reason: string;
}

/** A value that a handler published, with `PutMetricData` or in a log line of the embedded metric format. */
export interface RecordedMetric extends Datum {
  /** Seconds on the virtual clock since the start. */
  readonly at: number;
}

/** Any AWS SDK v3 client. */
export interface SdkClient {
  readonly config: object;
  readonly middlewareStack: { remove(name: string): boolean };
  destroy(): void;
}

/** A stack that runs in memory, on a virtual clock. */
export interface Emulation {
  /** Seconds on the virtual clock since the start. */
  readonly elapsed: number;
  /** Where every message went, over all queues. */
  readonly ledger: MessageCounts;
  /** What the run so far has assumed or left out. */
  readonly notChecked: NotChecked[];
  /**
   * The application's own metrics, oldest first; at least the latest 100,000 are kept. An alarm on such a metric is
   * in `notChecked` until a handler first publishes a metric of that name.
   */
  readonly metrics: RecordedMetric[];

  queue(queue: Reference): QueueHandle;
  topic(topic: Reference): TopicHandle;
  function(fn: Reference): FunctionHandle;
  /** It takes `undefined`, and throws for it, so that a construct's optional alarm needs no type assertion. */
  alarm(alarm: Reference | undefined): AlarmHandle;
  /** With no argument, the default bus. */
  bus(bus?: Reference): BusHandle;
  bucket(bucket: Reference): BucketHandle;
  /** Something that is sent events and is not emulated, such as a rule's state machine. */
  target(target: Reference): TargetHandle;

  /** Lets virtual time pass. Consumers, timeouts and alarms act only while it does. */
  advance(time: Time): Promise<void>;
  /**
   * Advances until the condition holds, and gives the seconds that it took.
   * Rejects if it does not hold within the limit, which is an hour by default.
   */
  advanceUntil(condition: () => boolean, limit?: Time): Promise<number>;

  /**
   * Points an AWS SDK v3 client at the emulator, with no socket, and returns it. The client keeps its serialisers and
   * error classes, and neither signs nor retries. In the test it acts as the account's administrator, and awaiting its
   * long poll moves the clock.
   */
  attach<Client extends SdkClient>(client: Client): Client;
  /**
   * Runs a program of your own, such as a polling loop, on the virtual clock. `stop` kills it wherever it is.
   *
   * SDK calls take no virtual time. Only repeating one that changed nothing does, 0.1 s on SQS and 5 ms elsewhere, so
   * that a tight polling loop cannot stop the clock.
   */
  run(program: () => unknown, options?: ProgramOptions): { stop(): void };
  /** What has happened so far, in a few lines that hold no id or generated name. */
  timeline(): string;
  /** Ends the processes of its functions. It is never needed: they also end with the next test's, or with the run. */
  close(): Promise<void>;
}
