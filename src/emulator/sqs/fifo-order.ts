import { Message } from './message';
import { Fits, isHeld, messagesInOrder, ReceiveOrder } from './receive-order';
import { SQS } from '../../aws/limits';
import { Agenda } from '../agenda';

/** A message group, as a list linked by `Message.next`. The first is still in the queue; later ones may be gone. */
interface Group {
  first: Message | undefined;
  last: Message;
  inFlight: number;
  /** Its place among the groups that are ready for a receive. It is 0 when the group is not ready. */
  turn: number;
}

/**
 * A group is ready when its first message is visible, and then offers its messages up to the first hidden one.
 * Groups take turns in the order in which they became ready.
 */
export class FifoOrder implements ReceiveOrder {
  public groupsInFlight = 0;
  public readonly noisyTenants = [];
  private readonly groups = new Map<string, Group>();
  private readonly ready = new Agenda<Group>(
    (a, b) => a.turn - b.turn,
    (group) => group.first !== undefined,
  );
  /** SQS scans only the oldest messages for a ready group. These are the rest, which join as older ones leave. */
  private readonly beyondScan = messagesInOrder();
  /** How many messages are in groups, and the `order` of the last that joined one. */
  private scanned = 0;
  private lastScanned = 0;
  private turns = 0;

  public get hasNext(): boolean {
    return this.ready.peek() !== undefined;
  }

  public added(message: Message): void {
    if (this.scanned < SQS.fifoScanDepth) this.join(message);
    else this.beyondScan.push(message);
  }

  public revealed(message: Message, wasInFlight: boolean): void {
    const group = this.groupOf(message);
    if (!group) return;
    if (wasInFlight) this.countInFlight(group, -1);
    this.giveTurnIfReady(group);
  }

  public removed(message: Message, wasInFlight: boolean): void {
    const group = this.groupOf(message);
    if (!group) return;
    if (wasInFlight) this.countInFlight(group, -1);
    while (group.first && !isHeld(group.first)) {
      const gone: Message = group.first;
      group.first = gone.next;
      gone.next = undefined;
    }
    if (group.first) this.giveTurnIfReady(group);
    else this.groups.delete(message.groupId!);
    this.scanned--;
    const next = this.beyondScan.pop();
    if (next) this.join(next);
  }

  public offer(count: number, take: (message: Message) => boolean, fits?: Fits): void {
    while (count > 0) {
      const group = this.ready.pop();
      if (!group) return;
      let next = group.first;
      while (next?.state === 'visible' && count > 0) {
        const message: Message = next;
        // `take` may remove the message and so unlink it, which is why its successor is found first.
        next = nextHeld(message, group);
        if (fits && !fits(message)) {
          count = 0;
        } else if (take(message)) {
          this.countInFlight(group, 1);
          count--;
        }
      }
      group.turn = 0;
      this.giveTurnIfReady(group);
    }
  }

  private join(message: Message): void {
    this.scanned++;
    this.lastScanned = message.order;
    let group = this.groups.get(message.groupId!);
    if (group) {
      group.last.next = message;
      group.last = message;
    } else {
      group = { first: message, last: message, inFlight: 0, turn: 0 };
      this.groups.set(message.groupId!, group);
    }
    if (message.state === 'in-flight') this.countInFlight(group, 1);
    this.giveTurnIfReady(group);
  }

  /** Undefined for a message that is beyond the scan. */
  private groupOf(message: Message): Group | undefined {
    return message.order <= this.lastScanned ? this.groups.get(message.groupId!) : undefined;
  }

  private giveTurnIfReady(group: Group): void {
    if (group.turn !== 0 || group.first?.state !== 'visible') return;
    group.turn = ++this.turns;
    this.ready.push(group);
  }

  private countInFlight(group: Group, change: number): void {
    if (group.inFlight > 0) this.groupsInFlight--;
    group.inFlight += change;
    if (group.inFlight > 0) this.groupsInFlight++;
  }
}

/**
 * The next message of the group that is still in the queue. It unlinks those that are gone. Otherwise a group whose
 * first message is stuck would walk over them again at every receive.
 */
function nextHeld(message: Message, group: Group): Message | undefined {
  while (message.next && !isHeld(message.next)) message.next = message.next.next;
  if (!message.next) group.last = message;
  return message.next;
}
