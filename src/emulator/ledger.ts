import { EmulatorEvent } from './events';
import { OwningQueue } from './sqs/message';
import { EmulatedQueue } from './sqs/queue';
import { World } from './world';

/** It always holds that accepted = deleted + expired + purged + deadLettered + held. */
export interface Account {
  accepted: number;
  deleted: number;
  expired: number;
  purged: number;
  /** Moved on to a dead-letter queue. That queue accepts it anew, so the total counts it as accepted twice. */
  deadLettered: number;
  /** Counted in the queues themselves, not from events. */
  held: number;
}

const empty = (): Account => ({ accepted: 0, deleted: 0, expired: 0, purged: 0, deadLettered: 0, held: 0 });

/** Where every message went. */
export class Ledger {
  private readonly accounts = new WeakMap<OwningQueue, Account>();
  private readonly overall = empty();

  constructor(private readonly world: World) {
    world.listen((event) => this.record(event));
  }

  public of(queue: EmulatedQueue): Account {
    return { ...this.account(queue), held: queue.size };
  }

  public total(): Account {
    const held = [...this.world.queues.values()].reduce((sum, queue) => sum + queue.size, 0);
    return { ...this.overall, held };
  }

  /** Goes on from the counts of an emulator whose queues this one has taken over. */
  public takeOver(previous: Ledger): void {
    Object.assign(this.overall, previous.overall);
    for (const [arn, queue] of this.world.queues) {
      const predecessor = previous.world.queues.get(arn);
      if (predecessor) Object.assign(this.account(queue), previous.account(predecessor));
    }
  }

  private record(event: EmulatorEvent): void {
    switch (event.type) {
      case 'sent':
      case 'duplicated':
        this.account(event.message.queue).accepted++;
        this.overall.accepted++;
        break;
      case 'deleted':
      case 'expired':
      case 'purged':
        this.account(event.message.queue)[event.type]++;
        this.overall[event.type]++;
        break;
      case 'dead-lettered':
        this.account(event.message.queue).deadLettered++;
        this.account(event.copy.queue).accepted++;
        this.overall.deadLettered++;
        this.overall.accepted++;
        break;
    }
  }

  private account(queue: OwningQueue): Account {
    let account = this.accounts.get(queue);
    if (!account) this.accounts.set(queue, (account = empty()));
    return account;
  }
}
