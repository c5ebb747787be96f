import { Clock, millis, Reminder } from './clock';
import { SQS } from '../aws/limits';

const WINDOW = millis(SQS.deduplicationWindow);

/** The deduplication ids that a FIFO queue or topic saw in the last five minutes. A duplicate does not renew one. */
export class DeduplicationWindow {
  private serials = new Map<string, number>();
  /**
   * The keys in order of arrival, and when each is forgotten. Those before `head` are forgotten already.
   * Two plain lists take a third of the memory of one list of pairs.
   */
  private keys: string[] = [];
  private deadlines: number[] = [];
  private head = 0;
  private readonly reminder: Reminder;

  constructor(private readonly clock: Clock) {
    this.reminder = new Reminder(clock, () => this.forgetExpired());
  }

  /**
   * The serial of the message that first used this id. If none has, that is `serial`, which is then remembered.
   * `groupId` is given where each message group has its own ids.
   */
  public firstUse(id: string, groupId: string | undefined, serial: number): number {
    if (this.oldestHasExpired) this.forgetExpired();
    const key = groupId === undefined ? id : [groupId, id].join(' ');
    const first = this.serials.get(key);
    if (first !== undefined) return first;
    this.serials.set(key, serial);
    this.keys.push(key);
    this.deadlines.push(this.clock.now + WINDOW);
    this.reminder.noLaterThan(this.clock.now + WINDOW);
    return serial;
  }

  /** Remembers what the window of a replaced queue or topic remembered. */
  public takeOver(previous: DeduplicationWindow): void {
    this.serials = new Map(previous.serials);
    this.keys = previous.keys.slice(previous.head);
    this.deadlines = previous.deadlines.slice(previous.head);
    this.forgetExpired();
  }

  public clear(): void {
    this.serials.clear();
    this.dropFirst(this.keys.length);
    this.reminder.cancel();
  }

  private get oldestHasExpired(): boolean {
    return this.head < this.keys.length && this.deadlines[this.head] <= this.clock.now;
  }

  private dropFirst(count: number): void {
    this.keys = this.keys.slice(count);
    this.deadlines = this.deadlines.slice(count);
    this.head = 0;
  }

  private forgetExpired(): void {
    while (this.oldestHasExpired) {
      this.serials.delete(this.keys[this.head++]);
    }
    if (this.head * 2 > this.keys.length) this.dropFirst(this.head);
    if (this.keys.length > 0) this.reminder.noLaterThan(this.clock.now + WINDOW);
  }
}
