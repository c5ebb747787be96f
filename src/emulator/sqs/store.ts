import { FifoOrder } from './fifo-order';
import { Lease, Message } from './message';
import { ReceiptHandles } from './receipts';
import { isHeld, ReceiveOrder, POISON_RECEIVES } from './receive-order';
import { StandardOrder } from './standard-order';
import { Agenda } from '../agenda';
import { millis, Reminder } from '../clock';
import { Simulation } from '../simulation';

/** Holds a queue's messages, and moves each between the states delayed, visible, in flight and gone. */
export class MessageStore {
  public visible = 0;
  public inFlight = 0;
  public delayed = 0;
  public readonly order: ReceiveOrder;
  public readonly receipts: ReceiptHandles;
  private readonly byExpiry: Agenda<Message>;
  /** The messages that count for the age metric. The list is kept only once that metric has been asked for. */
  private byAge?: Agenda<Message>;
  private readonly leases = new Agenda<Lease>((a, b) => a.until - b.until || a.key - b.key, isCurrent);
  private readonly leaseEnd: Reminder;
  private readonly expiry: Reminder;

  /** `onReceivable` is called whenever a receive may get a message that it could not get before. */
  constructor(
    private readonly simulation: Simulation,
    private readonly fifo: boolean,
    private retention: number,
    private readonly onReceivable: () => void,
  ) {
    this.order = fifo ? new FifoOrder() : new StandardOrder(simulation);
    this.byExpiry = new Agenda((a, b) => this.retentionStart(a) - this.retentionStart(b), isHeld);
    this.receipts = new ReceiptHandles(simulation.ids.uuid());
    this.leaseEnd = new Reminder(simulation.clock, () => this.revealDue());
    this.expiry = new Reminder(simulation.clock, () => this.expireDue());
  }

  /** The arrival of the message that the age metric reports. */
  public get oldestArrival(): number | undefined {
    const oldestFirst = this.fifo ? this.byExpiry : (this.byAge ??= this.listByAge());
    return oldestFirst.peek()?.arrivedAt;
  }

  /** Every message, oldest first. */
  public list(): Message[] {
    return this.byExpiry.toArray();
  }

  public oldest(count: number): Message[] {
    return this.byExpiry.first(count);
  }

  public add(message: Message, delay: number): void {
    if (delay > 0) {
      const { now } = this.simulation.clock;
      message.state = 'delayed';
      message.lease = new Lease(message, 0, 0, undefined, now, now + millis(delay));
    }
    this.enter(message);
  }

  /** Adds a message that already has a state and a past, which came from the queue that this one replaces. */
  public restore(message: Message): void {
    if (message.lease?.key) this.receipts.write(message.lease);
    this.enter(message);
  }

  /** Puts a visible message in flight. It must be one that `order` has just offered. */
  public hide(message: Message, seconds: number): Lease {
    const { now } = this.simulation.clock;
    const key = message.lease?.key || this.simulation.ids.nextSerial();
    message.state = 'in-flight';
    this.visible--;
    this.inFlight++;
    const firstReceivedAt = message.lease?.firstReceivedAt ?? now;
    return this.startLease(new Lease(message, key, message.receives + 1, firstReceivedAt, now, now + millis(seconds)));
  }

  /** Moves the end of an in-flight message's visibility timeout. */
  public extend(message: Message, seconds: number): void {
    this.startLease(message.lease!.endingAt(this.simulation.clock.now + millis(seconds)));
  }

  /** Leaves a message in flight as if it were received so many more times, each as these seconds of hiding end. */
  public skipReceives(message: Message, count: number, seconds: number): void {
    const { key, receives, firstReceivedAt, receivedAt, until } = message.lease!;
    const skipped = count * millis(seconds);
    this.startLease(new Lease(message, key, receives + count, firstReceivedAt, receivedAt + skipped, until + skipped));
  }

  public remove(message: Message): void {
    const wasInFlight = this.leaveState(message, 'gone');
    this.receipts.forget(message);
    this.order.removed(message, wasInFlight);
    // A peek drops the dead items from the front of an agenda, which frees the memory of their bodies.
    this.byExpiry.peek();
    this.byAge?.peek();
    this.leases.peek();
    this.onReceivable();
  }

  public setRetention(seconds: number): void {
    this.retention = seconds;
    this.expireDue();
  }

  /** Gives the messages that are still delayed this delay instead, counted from their arrival. */
  public setDelay(seconds: number): void {
    for (const lease of this.leases.toArray()) {
      if (lease.message.state === 'delayed') this.startLease(lease.endingAt(lease.message.arrivedAt + millis(seconds)));
    }
    this.revealDue();
  }

  /** Makes visible whatever has been hidden for long enough. */
  public revealDue(): void {
    const { now } = this.simulation.clock;
    for (let lease = this.leases.peek(); lease; lease = this.leases.peek()) {
      if (lease.until > now) return this.leaseEnd.noLaterThan(lease.until);
      this.leases.pop();
      const { message } = lease;
      const wasInFlight = this.leaveState(message, 'visible');
      this.order.revealed(message, wasInFlight);
      this.visible++;
      this.simulation.emit({ type: 'visible', at: now, message });
      this.onReceivable();
    }
  }

  /** Deletes whatever has outlived the retention period, in flight or not. */
  public expireDue(): void {
    const { now } = this.simulation.clock;
    for (let message = this.byExpiry.peek(); message; message = this.byExpiry.peek()) {
      if (this.expiresAt(message) > now) return this.expiry.noLaterThan(this.expiresAt(message));
      this.remove(message);
      this.simulation.emit({ type: 'expired', at: now, message });
    }
  }

  public expiresAt(message: Message): number {
    return this.retentionStart(message) + millis(this.retention);
  }

  /** Stops the timers of a deleted queue. */
  public close(): void {
    this.leaseEnd.cancel();
    this.expiry.cancel();
  }

  private enter(message: Message): void {
    this.byExpiry.push(message);
    this.byAge?.push(message);
    this.expiry.noLaterThan(this.expiresAt(message));
    if (message.state === 'visible') {
      this.visible++;
    } else {
      if (message.state === 'delayed') this.delayed++;
      else this.inFlight++;
      this.startLease(message.lease!);
    }
    this.order.added(message);
    this.onReceivable();
  }

  private listByAge(): Agenda<Message> {
    const byAge = new Agenda<Message>(
      (a, b) => a.arrivedAt - b.arrivedAt,
      (message) => isHeld(message) && message.receives < POISON_RECEIVES,
    );
    for (const message of this.list()) byAge.push(message);
    return byAge;
  }

  /** Dead-lettering restarts the retention clock on FIFO queues only. */
  private retentionStart(message: Message): number {
    return this.fifo ? message.arrivedAt : message.sentAt;
  }

  private startLease(lease: Lease): Lease {
    lease.message.lease = lease;
    this.leases.push(lease);
    this.leaseEnd.noLaterThan(lease.until);
    return lease;
  }

  /** Takes the message out of the count of its state. Returns whether it was in flight. */
  private leaveState(message: Message, next: Message['state']): boolean {
    const { state } = message;
    if (state === 'in-flight') this.inFlight--;
    else if (state === 'visible') this.visible--;
    else this.delayed--;
    message.state = next;
    return state === 'in-flight';
  }
}

function isCurrent(lease: Lease): boolean {
  return lease.message.lease === lease && isHeld(lease.message);
}
