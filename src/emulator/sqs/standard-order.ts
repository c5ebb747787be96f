import { Message } from './message';
import { Fits, messagesInOrder, ReceiveOrder, POISON_RECEIVES } from './receive-order';
import { Agenda } from '../agenda';
import { Simulation } from '../simulation';

/** A tenant is noisy when it has this many messages in flight, and more than this share of all that are. */
const NOISY_MINIMUM = 30;
const NOISY_SHARE = 0.1;
/** The reordering fault picks among this many of the oldest messages. */
const REORDERING_DEPTH = 10;

/** Oldest first, except that a fair queue serves quiet tenants before noisy ones. */
export class StandardOrder implements ReceiveOrder {
  public readonly groupsInFlight = 0;
  private readonly visible = messagesInOrder();
  /** Messages that reached the front while their tenant was noisy. */
  private readonly setAside = new Map<string, Agenda<Message>>();
  private readonly inFlightByTenant = new Map<string, number>();
  private inFlight = 0;

  constructor(private readonly simulation: Simulation) {}

  public get hasNext(): boolean {
    return this.visible.peek() !== undefined || this.setAside.size > 0;
  }

  public get noisyTenants(): string[] {
    return [...this.inFlightByTenant.keys()].filter((tenant) => this.isNoisy(tenant));
  }

  public added(message: Message): void {
    if (message.state === 'visible') this.visible.push(message);
    else if (message.state === 'in-flight') this.countInFlight(message, 1);
  }

  public revealed(message: Message, wasInFlight: boolean): void {
    if (wasInFlight) this.countInFlight(message, -1);
    if (message.receives >= POISON_RECEIVES) message.order = this.simulation.ids.nextSerial();
    this.visible.push(message);
  }

  public removed(message: Message, wasInFlight: boolean): void {
    if (wasInFlight) this.countInFlight(message, -1);
  }

  public offer(count: number, take: (message: Message) => boolean, fits?: Fits): void {
    while (count > 0) {
      const message = this.pop();
      if (!message) return;
      if (fits && !fits(message)) return this.visible.push(message);
      if (!take(message)) continue;
      this.countInFlight(message, 1);
      count--;
    }
  }

  /** A tenant that is no longer noisy comes first, then the quiet tenants, and the noisy ones last. */
  private pop(): Message | undefined {
    const noLongerNoisy = this.setAside.size > 0 ? this.popSetAside((tenant) => !this.isNoisy(tenant)) : undefined;
    if (noLongerNoisy) return noLongerNoisy;
    for (let message = this.popVisible(); message; message = this.popVisible()) {
      const tenant = message.groupId;
      if (tenant === undefined || !this.isNoisy(tenant)) return message;
      if (!this.setAside.has(tenant)) this.setAside.set(tenant, messagesInOrder());
      this.setAside.get(tenant)!.push(message);
    }
    return this.popSetAside(() => true);
  }

  /** The oldest message or, under the reordering fault, one of the oldest. */
  private popVisible(): Message | undefined {
    const { random, faults } = this.simulation;
    if (!random.chance(faults.reordering)) return this.visible.pop();
    const popped = Array.from({ length: REORDERING_DEPTH }, () => this.visible.pop());
    const front = popped.filter((message) => message !== undefined);
    const [chosen] = front.splice(random.below(front.length), 1);
    for (const message of front) this.visible.push(message);
    return chosen;
  }

  private popSetAside(eligible: (tenant: string) => boolean): Message | undefined {
    for (const [tenant, messages] of this.setAside) {
      if (!eligible(tenant)) continue;
      const message = messages.pop();
      if (message) return message;
      this.setAside.delete(tenant);
    }
    return undefined;
  }

  private isNoisy(tenant: string): boolean {
    const count = this.inFlightByTenant.get(tenant) ?? 0;
    return count >= NOISY_MINIMUM && count > this.inFlight * NOISY_SHARE;
  }

  private countInFlight({ groupId }: Message, change: number): void {
    this.inFlight += change;
    if (groupId === undefined) return;
    const count = (this.inFlightByTenant.get(groupId) ?? 0) + change;
    if (count > 0) this.inFlightByTenant.set(groupId, count);
    else this.inFlightByTenant.delete(groupId);
  }
}
