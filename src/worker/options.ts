export type Priority = 'high' | 'low';

/** A message as the SDK's `ReceiveMessage` returns it, with all its attributes. */
export interface WorkerMessage {
  readonly MessageId?: string;
  readonly ReceiptHandle?: string;
  readonly Body?: string;
  readonly Attributes?: Readonly<Record<string, string | undefined>>;
  readonly MessageAttributes?: Readonly<Record<string, WorkerMessageAttribute>>;
}

interface WorkerMessageAttribute {
  readonly DataType?: string;
  readonly StringValue?: string;
  readonly BinaryValue?: Uint8Array;
}

interface ReceiptInput {
  QueueUrl: string;
  ReceiptHandle: string | undefined;
}

interface ReceiveInput {
  QueueUrl: string;
  MaxNumberOfMessages: number;
  WaitTimeSeconds: number;
  MessageAttributeNames: string[];
  MessageSystemAttributeNames: 'All'[];
}

interface AttributesInput {
  QueueUrl: string;
  AttributeNames: 'VisibilityTimeout'[];
}

/** What the worker uses of `new SQS()` from `@aws-sdk/client-sqs`. */
export interface WorkerClient {
  receiveMessage(input: ReceiveInput, options: { abortSignal: AbortSignal }): Promise<{ Messages?: WorkerMessage[] }>;
  getQueueAttributes(input: AttributesInput): Promise<{ Attributes?: { VisibilityTimeout?: string } }>;
  deleteMessage(input: ReceiptInput): Promise<unknown>;
  changeMessageVisibility(input: ReceiptInput & { VisibilityTimeout: number }): Promise<unknown>;
}

export interface PriorityWorkerOptions {
  readonly sqs: WorkerClient;
  readonly highQueueUrl: string;
  readonly lowQueueUrl: string;
  /** The message is deleted when this returns. If it throws, the message comes again after its visibility timeout. */
  readonly handle: (message: WorkerMessage, priority: Priority) => unknown;
  /** How many messages are handled at once. @default 1 */
  readonly concurrency?: number;
  /** How many high messages go before each low one, while both queues have some. @default 4 */
  readonly highWeight?: number;
  /** Stops polling, hands back messages that have not begun, and lets running jobs end. @default it runs for ever */
  readonly signal?: AbortSignal;
  /** Is told of each failed job or SQS call; the worker carries on. @default logs to stderr */
  readonly onError?: (error: unknown, priority: Priority, message?: WorkerMessage) => void;
}
