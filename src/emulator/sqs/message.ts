import { MessageAttributes } from '../../aws/message';
import { md5 } from '../../aws/sqs/digest';
import { Clock } from '../clock';
import { Ids, sequenceNumber } from '../ids';

/** What the holder of a message can know and ask of the queue that it is in. */
export interface OwningQueue {
  readonly arn: string;
  readonly account: string;
  readonly region: string;
  readonly label: string;
  readonly fifo: boolean;
  readonly clock: Clock;
  readonly ids: Ids;
  receiptHandleOf(delivery: Delivery): string;
  /** When the message's retention period ends. */
  expiresAt(message: Message): number;
  delete(delivery: Delivery): void;
  changeVisibility(delivery: Delivery, seconds: number): void;
}

/** The fields that most messages lack. They are kept in an object of their own, so that a plain message stays small. */
export interface Details {
  readonly attributes?: MessageAttributes;
  readonly traceHeader?: string;
  readonly senderId?: string;
  /** The serial of the send, publish or event that the message stems from. Its story follows this across services. */
  readonly origin?: number;
  /** How many Lambda invocations led to it. */
  readonly hops?: number;
}

/** A message as its producer sends it. */
export interface Content extends Details {
  readonly body: string;
  readonly groupId?: string;
  readonly deduplicationId?: string;
  /** In seconds; overrides a standard queue's delay. */
  readonly delay?: number;
  /** The MD5 of the body, when the caller has it already. */
  readonly digest?: string;
}

/** What a dead letter keeps from its source queue. */
export interface DeadLetterHistory {
  readonly sourceArn: string;
  readonly at: number;
  readonly receiveCount: number;
  readonly firstReceivedAt: number | undefined;
}

export interface StoredDetails extends Details {
  readonly deadLetter?: DeadLetterHistory;
}

/**
 * A period for which a message is hidden: its delay, or the visibility timeout of one receive.
 * A lease never changes. To move its end, the queue gives the message a new one.
 */
export class Lease {
  constructor(
    readonly message: Message,
    /** The number that stands for the message in its receipt handles. It is 0 during a delay. */
    readonly key: number,
    /** How often the message has been received from this queue. */
    readonly receives: number,
    readonly firstReceivedAt: number | undefined,
    readonly receivedAt: number,
    readonly until: number,
  ) {}

  /** The `ApproximateReceiveCount`, which in a dead-letter queue includes the receives from the source queue. */
  public get receiveCount(): number {
    return this.receives + (this.message.details.deadLetter?.receiveCount ?? 0);
  }

  /** The text is made only when it is asked for, since the emulator's own consumers delete by the lease itself. */
  public get receiptHandle(): string {
    return this.message.queue.receiptHandleOf(this);
  }

  public heldBy(message: Message): Lease {
    return new Lease(message, this.key, this.receives, this.firstReceivedAt, this.receivedAt, this.until);
  }

  public endingAt(until: number): Lease {
    return new Lease(this.message, this.key, this.receives, this.firstReceivedAt, this.receivedAt, until);
  }
}

/** One receive of a message. */
export type Delivery = Lease;

export const NO_DETAILS: StoredDetails = {};

/** A message in one queue. Dead-lettering makes a copy with the same id. Times are in milliseconds. */
export class Message {
  public state: 'delayed' | 'visible' | 'in-flight' | 'gone' = 'visible';
  public lease: Lease | undefined = undefined;
  /** The next message of its FIFO group. */
  public next: Message | undefined = undefined;

  constructor(
    readonly queue: OwningQueue,
    /** Its id is made from this. */
    readonly serial: number,
    /** Of two visible messages, the one with the lower number is received first. */
    public order: number,
    readonly sentAt: number,
    readonly body: string,
    readonly groupId: string | undefined,
    readonly deduplicationId: string | undefined,
    readonly details: StoredDetails,
    private digest: string | undefined,
  ) {}

  public get id(): string {
    return this.queue.ids.uuid(this.serial);
  }

  public get origin(): number {
    return this.details.origin ?? this.serial;
  }

  public get md5OfBody(): string {
    return (this.digest ??= md5(this.body));
  }

  /** When it entered this queue. */
  public get arrivedAt(): number {
    return this.details.deadLetter?.at ?? this.sentAt;
  }

  /** How often it has been received from this queue, which is what `maxReceiveCount` limits. */
  public get receives(): number {
    return this.lease?.receives ?? 0;
  }

  /** Like `receives`, but for a dead letter it includes the receives from the source queue. */
  public get receiveCount(): number {
    return this.lease?.receiveCount ?? this.details.deadLetter?.receiveCount ?? 0;
  }

  public get firstReceivedAt(): number | undefined {
    return this.details.deadLetter?.firstReceivedAt ?? this.lease?.firstReceivedAt;
  }

  /** The same message, in the same state, in a queue that replaces its own. */
  public copyIn(queue: OwningQueue): Message {
    const { serial, order, sentAt, body, groupId, deduplicationId, details, digest, lease } = this;
    const copy = new Message(queue, serial, order, sentAt, body, groupId, deduplicationId, details, digest);
    copy.state = this.state;
    copy.lease = lease?.heldBy(copy);
    return copy;
  }

  /** The same message as a producer would send it. */
  public get content(): Content {
    const { deadLetter: _, ...details } = this.details;
    return {
      ...details,
      body: this.body,
      groupId: this.groupId,
      deduplicationId: this.deduplicationId,
      origin: this.origin,
    };
  }
}

/** The system attributes of a delivery, as `ReceiveMessage` and Lambda events spell them. */
export function systemAttributes({ message, receiveCount }: Delivery): Record<string, string> {
  const { queue, details } = message;
  const { epoch } = queue.clock;
  const attributes: Record<string, string> = {
    ApproximateReceiveCount: String(receiveCount),
    SentTimestamp: String(epoch + message.sentAt),
    SenderId: details.senderId ?? queue.account,
    ApproximateFirstReceiveTimestamp: String(epoch + message.firstReceivedAt!),
  };
  if (message.groupId !== undefined) attributes.MessageGroupId = message.groupId;
  if (message.deduplicationId !== undefined) attributes.MessageDeduplicationId = message.deduplicationId;
  if (queue.fifo) attributes.SequenceNumber = sequenceNumber(message.order);
  if (details.traceHeader !== undefined) attributes.AWSTraceHeader = details.traceHeader;
  if (details.deadLetter) attributes.DeadLetterQueueSourceArn = details.deadLetter.sourceArn;
  return attributes;
}
