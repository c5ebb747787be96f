import { Content, Delivery, Lease, Message, NO_DETAILS, OwningQueue } from './message';
import { ReceiptReference } from './receipts';
import { Fits, isHeld } from './receive-order';
import { DEFAULT_QUEUE_SETTINGS, EmulatedQueueSettings } from './settings';
import { MessageStore } from './store';
import { Waiters } from './waiters';
import { nameInArn, parseArn } from '../../aws/arn';
import { Guarded } from '../../aws/iam/access';
import { SQS } from '../../aws/limits';
import { sha256 } from '../../aws/sqs/digest';
import { invalidValue, validateSqsAdmission } from '../../aws/sqs/message';
import { Queue } from '../../topology';
import { Clock, millis } from '../clock';
import { DeduplicationWindow } from '../deduplication';
import { Ids } from '../ids';
import { Simulation } from '../simulation';

/** A simulation in which queues find each other by ARN. A new queue adds itself. */
export interface QueueWorld extends Simulation {
  readonly queues: Map<string, EmulatedQueue>;
}

export interface QueueDefinition {
  readonly arn: string;
  /** The template's queue, unless this one was made through the API. */
  readonly declared?: Queue;
  /** @default the name */
  readonly label?: string;
  readonly fifo?: boolean;
  readonly settings?: Partial<EmulatedQueueSettings>;
  /** @default no policy and no key */
  readonly guard?: Guarded;
}

/** Times are in seconds, and default to the queue's. */
export interface ReceiveRequest {
  /** @default 1 */
  readonly max?: number;
  readonly visibilityTimeout?: number;
  readonly waitTime?: number;
}

/** One SQS queue. It does not check access itself: its callers check theirs against `guard`. */
export class EmulatedQueue implements OwningQueue {
  public readonly arn: string;
  public readonly name: string;
  public readonly account: string;
  public readonly region: string;
  public readonly label: string;
  public readonly fifo: boolean;
  public readonly declared: Queue | undefined;
  public readonly clock: Clock;
  public readonly ids: Ids;
  public readonly createdAt: number;
  /** Replace it to change the policy or the key. */
  public guard: Guarded;
  public readonly store: MessageStore;
  public readonly waiters: Waiters;
  private isWithholding = false;
  private current: EmulatedQueueSettings;
  private readonly deduplication: DeduplicationWindow;

  constructor(
    readonly world: QueueWorld,
    { arn, declared, label, fifo = false, settings, guard }: QueueDefinition,
  ) {
    this.arn = arn;
    this.name = nameInArn(arn);
    ({ account: this.account, region: this.region } = parseArn(arn) ?? { account: '', region: '' });
    this.label = label ?? this.name;
    this.fifo = fifo;
    this.declared = declared;
    this.clock = world.clock;
    this.ids = world.ids;
    this.createdAt = world.clock.now;
    this.guard = guard ?? { arn };
    this.current = { ...DEFAULT_QUEUE_SETTINGS, ...settings };
    this.store = new MessageStore(world, fifo, this.current.retention, () => this.waiters.wakeSoon());
    this.waiters = new Waiters(world.clock, () => this.hasReceivable);
    this.deduplication = new DeduplicationWindow(world.clock);
    world.queues.set(arn, this);
  }

  public get settings(): EmulatedQueueSettings {
    return this.current;
  }

  /** Every message that it holds: visible, in flight and delayed. */
  public get size(): number {
    return this.store.visible + this.store.inFlight + this.store.delayed;
  }

  /** False only when a receive would get nothing. */
  public get hasReceivable(): boolean {
    return this.store.order.hasNext && this.store.inFlight < SQS.inFlight;
  }

  /** Undefined without a redrive policy, or when its target is not emulated. */
  public get deadLetterQueue(): EmulatedQueue | undefined {
    return this.current.redrive && this.world.queues.get(this.current.redrive.targetArn);
  }

  /** Every `ReceiveMessage` comes back empty, as if the process that makes the calls had stopped. */
  public get withholdsFromPolls(): boolean {
    return this.isWithholding;
  }

  public withholdFromPolls(isWithholding: boolean): void {
    this.isWithholding = isWithholding;
    this.waiters.wakeSoon();
  }

  public receiptHandleOf(delivery: Delivery): string {
    return this.store.receipts.write(delivery);
  }

  public expiresAt(message: Message): number {
    return this.store.expiresAt(message);
  }

  public configure(changes: Partial<EmulatedQueueSettings>): void {
    this.current = { ...this.current, ...changes };
    this.store.setRetention(this.current.retention);
    if (this.fifo && changes.delay !== undefined) this.store.setDelay(changes.delay);
    // A change of policy may let in a consumer that was denied.
    this.waiters.wakeSoon();
  }

  /** Returns the message's serial, from which its id and sequence number follow; for a duplicate, the original's. */
  public send(content: Content): number {
    const { world, current: settings } = this;
    validateSqsAdmission(content, this.fifo, settings);
    const serial = world.ids.nextSerial();
    if (!this.fifo) {
      const delay = content.delay ?? settings.delay;
      this.accept('sent', serial, content, undefined, delay);
      if (world.random.chance(world.faults.duplicates)) this.accept('duplicated', serial, content, undefined, delay);
      return serial;
    }
    const id = content.deduplicationId ?? sha256(content.body);
    const groupId = settings.deduplicationScope === 'messageGroup' ? content.groupId : undefined;
    const first = this.deduplication.firstUse(id, groupId, serial);
    if (first === serial) this.accept('sent', serial, content, id, settings.delay);
    else world.emit({ type: 'deduplicated', at: world.clock.now, queue: this, content });
    return first;
  }

  /**
   * Receives what is visible now. Like a long poll, it never misses a message.
   * It stops before the first message that `fits` turns down.
   */
  public receive(
    { max = 1, visibilityTimeout = this.current.visibilityTimeout }: ReceiveRequest = {},
    fits?: Fits,
  ): Delivery[] {
    const { world, store } = this;
    const deliveries: Delivery[] = [];
    const target = this.deadLetterQueue;
    const canDeadLetter = target && target !== this && target.fifo === this.fifo;
    const maxReceiveCount = canDeadLetter ? this.current.redrive!.maxReceiveCount : Infinity;
    store.expireDue();
    store.order.offer(
      Math.min(max, SQS.inFlight - store.inFlight),
      (message) => {
        if (message.receives >= maxReceiveCount) {
          this.deadLetter(message, target!);
          return false;
        }
        const delivery = store.hide(message, visibilityTimeout);
        deliveries.push(delivery);
        world.emit({ type: 'received', at: world.clock.now, message, receiveCount: delivery.receiveCount });
        return true;
      },
      fits,
    );
    if (visibilityTimeout === 0) store.revealDue();
    return deliveries;
  }

  /**
   * `ReceiveMessage`. It calls `answer` once, either now or within the wait time.
   * Returns a function that cancels the poll, which then takes no message.
   */
  public poll(options: ReceiveRequest, answer: (deliveries: Delivery[]) => void): () => void {
    const { clock, random, faults } = this.world;
    const waitTime = options.waitTime ?? this.current.receiveWaitTime;
    const finish = (deliveries: Delivery[]): void => {
      if (deliveries.length === 0) this.world.emit({ type: 'empty-receive', at: clock.now, queue: this });
      answer(deliveries);
    };
    const missesEverything = waitTime === 0 && !this.fifo && random.chance(faults.emptyShortPolls);
    const waiting = missesEverything || this.isWithholding ? [] : this.receive(options);
    if (waiting.length > 0 || waitTime === 0) {
      finish(waiting);
      return () => {};
    }
    const cancel = (): void => {
      stopWaiting();
      timeout.cancel();
    };
    const attempt = (last: boolean): void => {
      const deliveries = this.isWithholding ? [] : this.receive(options);
      if (deliveries.length === 0 && !last) return;
      cancel();
      finish(deliveries);
    };
    const stopWaiting = this.waiters.add(() => attempt(false));
    const timeout = clock.after(waitTime, () => attempt(true));
    return cancel;
  }

  /** Takes a delivery or its receipt handle. As on SQS, deleting a message that is already gone is no error. */
  public delete(given: Delivery | string): void {
    const { clock, random, faults } = this.world;
    const receipt = this.receiptOf(given);
    const message = heldBy(receipt);
    if (!message || this.hasExpiredHandle(message, receipt)) {
      this.world.emit({ type: 'late-delete', at: clock.now, queue: this, receipt });
      if (message) throw expiredHandle(given);
      return;
    }
    const lost = !this.fifo && random.chance(faults.lostDeletes);
    if (!lost) this.store.remove(message);
    this.world.emit({ type: lost ? 'delete-lost' : 'deleted', at: clock.now, message });
  }

  /** Hides the message for this many seconds from now. Does nothing to one that is visible again. */
  public changeVisibility(given: Delivery | string, seconds: number): void {
    const receipt = this.receiptOf(given);
    const message = heldBy(receipt);
    if (!message) {
      throw invalidHandle(given, 'Message does not exist or is not available for visibility timeout change.');
    }
    if (this.hasExpiredHandle(message, receipt)) throw expiredHandle(given);
    if (message.state !== 'in-flight') return;
    const { now } = this.world.clock;
    const latestEnd = message.lease!.receivedAt + millis(SQS.visibilityTimeout.max);
    if (now + millis(seconds) > latestEnd) {
      throw invalidValue(
        'VisibilityTimeout',
        seconds,
        `Total VisibilityTimeout for the message is beyond the limit [${SQS.visibilityTimeout.max} seconds]`,
      );
    }
    this.store.extend(message, seconds);
    this.world.emit({ type: 'visibility-changed', at: now, message, seconds });
    if (seconds === 0) this.store.revealDue();
  }

  public purge(): void {
    for (const message of this.store.list()) {
      this.store.remove(message);
      this.world.emit({ type: 'purged', at: this.world.clock.now, message });
    }
    this.deduplication.clear();
  }

  /**
   * Takes over the messages of the queue that this one replaces. Their ids and receipt handles stay valid.
   *
   * @param undoReceives Whoever holds the messages in flight is gone, so they are as if they had not been received.
   */
  public takeOver(previous: EmulatedQueue, undoReceives: boolean): void {
    const { now } = this.clock;
    this.deduplication.takeOver(previous.deduplication);
    this.store.receipts.takeOver(previous.store.receipts);
    for (const message of previous.store.list().sort((a, b) => a.order - b.order)) {
      const copy = message.copyIn(this);
      if (undoReceives && copy.state === 'in-flight') {
        const { key, receives, firstReceivedAt } = copy.lease!;
        copy.state = 'visible';
        copy.lease = new Lease(copy, key, receives - 1, receives > 1 ? firstReceivedAt : undefined, now, now);
      }
      this.store.restore(copy);
    }
  }

  /** `DeleteQueue`. */
  public destroy(): void {
    this.purge();
    this.store.close();
    this.world.queues.delete(this.arn);
  }

  private accept(
    type: 'sent' | 'duplicated',
    serial: number,
    content: Content,
    deduplicationId: string | undefined,
    delay: number,
  ): void {
    const { clock, ids } = this.world;
    const { attributes, traceHeader, senderId, origin, hops } = content;
    const isPlain = (attributes ?? traceHeader ?? senderId ?? origin ?? hops) === undefined;
    const details = isPlain ? NO_DETAILS : { attributes, traceHeader, senderId, origin, hops };
    const order = type === 'sent' ? serial : ids.nextSerial();
    const message = new Message(
      this,
      serial,
      order,
      clock.now,
      content.body,
      content.groupId,
      deduplicationId,
      details,
      content.digest,
    );
    this.store.add(message, delay);
    this.world.emit({ type, at: clock.now, message });
  }

  private deadLetter(message: Message, target: EmulatedQueue): void {
    const { clock, ids } = this.world;
    const { serial, sentAt, body, groupId, receiveCount, firstReceivedAt } = message;
    const details = {
      ...message.details,
      deadLetter: { sourceArn: this.arn, at: clock.now, receiveCount, firstReceivedAt },
    };
    const deduplicationId = this.fifo ? message.id : undefined;
    const copy = new Message(
      target,
      serial,
      ids.nextSerial(),
      sentAt,
      body,
      groupId,
      deduplicationId,
      details,
      undefined,
    );
    this.store.remove(message);
    target.store.add(copy, 0);
    this.world.emit({ type: 'dead-lettered', at: clock.now, message, copy });
  }

  private receiptOf(given: Delivery | string): ReceiptReference {
    return typeof given === 'string' ? this.store.receipts.read(given) : given;
  }

  /** A standard queue takes any handle that it issued. A FIFO queue takes only that of the receive in flight. */
  private hasExpiredHandle(message: Message, { receives }: ReceiptReference): boolean {
    return this.fifo && (message.state !== 'in-flight' || message.receives !== receives);
  }
}

function heldBy({ message }: ReceiptReference): Message | undefined {
  return message && isHeld(message) ? message : undefined;
}

function expiredHandle(given: Delivery | string): Error {
  return invalidHandle(given, 'The receipt handle has expired.');
}

function invalidHandle(given: Delivery | string, reason: string): Error {
  return invalidValue('ReceiptHandle', typeof given === 'string' ? given : given.receiptHandle, reason);
}
