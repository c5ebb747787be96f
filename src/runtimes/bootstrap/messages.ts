/** What we and our Node.js and Python bootstraps say to each other: a line of JSON each time, on file descriptor 3. */

/** The headers of a call that was aimed elsewhere and is sent to us: where it was going, and the process's key. */
export const AIMED_AT_HEADER = 'x-cdk-safe-queues-aimed-at';
export const CALLER_HEADER = 'x-cdk-safe-queues-caller';

/** An error as Lambda's runtimes report one. */
export interface ReportedError {
  readonly errorType?: string;
  readonly errorMessage?: string;
  /** Lines, or frames in some runtime's own shape. */
  readonly stackTrace?: readonly unknown[];
}

export interface InvokeMessage {
  readonly requestId: string;
  readonly functionArn: string;
  /** Unix time, in milliseconds. */
  readonly deadline: number;
  readonly traceId: string;
  readonly event: unknown;
}

export type RuntimeMessage = Readonly<
  | { type: 'ready' }
  | { type: 'log'; level: 'debug' | 'info' | 'warn' | 'error'; text: string }
  /** `json` is the text of the response. */
  | { type: 'response'; json: string }
  /** After a fatal error the process is of no more use. */
  | { type: 'error'; error: ReportedError; fatal?: boolean }
>;

/** The one argument of the Node.js bootstrap, as JSON. */
export interface NodeStart {
  /** A file or, when the code has no file of the handler's name, what to seek in the layers. */
  readonly module: string;
  readonly exportPath: readonly string[];
  readonly isModule: boolean;
  /** Given when an ES module cannot find these by itself, since only CommonJS reads `NODE_PATH`. */
  readonly importPaths?: readonly string[];
  readonly layersFolder?: string;
  /** Given when these folders hold all the packages that the code will have on Lambda, but for the AWS SDK. */
  readonly deployed?: readonly string[];
  /** Up to Node.js 22, Lambda waits for a synchronous handler to call back. Later, it takes what that returns. */
  readonly hasCallbacks: boolean;
}
