import type { Reference, Time } from './inputs';
import type { QueuedMessage } from './messages';

/** A polling worker's job, described rather than written. */
export interface JobModel {
  /** @default 0.1 seconds */
  readonly takes?: Time;
  /** Which messages it cannot process. @default none */
  readonly fails?: (message: QueuedMessage) => boolean;
}

/** A real job, which fails by throwing, or a model of one. */
export type WorkerJob = ((message: QueuedMessage) => unknown) | JobModel;

export interface WorkerOptions {
  /** How many copies of the worker poll side by side. @default 1 */
  readonly concurrency?: number;
  /** How many messages it takes at once, to handle them in turn. @default what the queue declares, or 1 */
  readonly messagesPerReceive?: number;
  /**
   * Whether it extends the visibility of the messages that it holds, each time that half of the timeout has passed.
   * @default what the queue declares, or false
   */
  readonly heartbeat?: boolean;
}

export interface WorkerHandle {
  /** It finishes the messages that it holds and takes no more. */
  stop(): void;
  start(): void;
}

/** A function's handler, described rather than written. `takes` is for a whole batch. */
export interface HandlerModel extends JobModel {
  /**
   * Whether it reports the messages that fail, where the mapping reads such a report, or throws.
   * @default 'report'
   */
  readonly onFailure?: 'report' | 'throw';
}

export type FunctionHandler<Event, Context> = (
  event: Event,
  context: Context,
  callback: (error?: unknown, response?: unknown) => void,
) => unknown;

/** For a module that reads its environment as it is imported. */
export interface LoadedHandler {
  /**
   * Runs in the function's environment. Gives the handler, or a module that exports `handler`.
   *
   * It is called once for each execution environment. To give each its own module state, as on Lambda, import afresh:
   * `() => new Promise((resolve) => jest.isolateModules(() => resolve(require('./ship'))))`.
   */
  readonly load: () => unknown;
}

export interface HandlerOptions {
  /** Variables over and above the template's. */
  readonly environment?: Readonly<Record<string, string>>;
}

export interface ProgramOptions {
  /** The role that its calls are made as. @default the account's administrator */
  readonly role?: Reference;
  /** Variables over and above the test's own. */
  readonly environment?: Readonly<Record<string, string>>;
}

/** What an inline handler's event is typed as. A handler with types of its own keeps them. */
export interface SqsEvent {
  readonly Records: {
    readonly messageId: string;
    readonly receiptHandle: string;
    readonly body: string;
    readonly attributes: Record<string, string>;
    readonly messageAttributes: Record<
      string,
      { readonly dataType: string; readonly stringValue?: string; readonly binaryValue?: string }
    >;
    readonly eventSourceARN: string;
  }[];
}
