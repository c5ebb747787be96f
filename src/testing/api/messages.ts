import type { Time } from './inputs';

export type MessageAttributeValue = string | number | Uint8Array | readonly (string | number | boolean)[];

export interface MessageOptions {
  readonly attributes?: Readonly<Record<string, MessageAttributeValue>>;
  readonly groupId?: string;
  readonly deduplicationId?: string;
}

/** What `send`, `publish` and a bucket's `put` give back. */
export interface SentMessage {
  readonly id: string;
  /** What has happened to it so far, on every hop. */
  story(): string;
}

/** A message as it is in a queue. */
export interface QueuedMessage {
  readonly id: string;
  readonly body: string;
  /** Binary values are buffers, and all others text. */
  readonly attributes: Record<string, string | Buffer>;
  readonly groupId: string | undefined;
  /** In a dead-letter queue it includes the receives from the source queue. */
  readonly receiveCount: number;
}

/** A message that the test has received. It is hidden until it is deleted or its visibility timeout ends. */
export interface ReceivedMessage extends QueuedMessage {
  delete(): void;
  changeVisibility(timeout: Time): void;
}

/** Where messages went. It always holds that accepted = deleted + expired + purged + deadLettered + held. */
export interface MessageCounts {
  readonly accepted: number;
  readonly deleted: number;
  readonly expired: number;
  readonly purged: number;
  /** Moved on to a dead-letter queue, which accepts it anew. The total over all queues is the sum of their counts. */
  readonly deadLettered: number;
  readonly held: number;
}
