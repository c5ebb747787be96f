import { millis, Timer } from './clock';
import { ConsumerAccess } from './consumer-access';
import { ConsumerFailure } from './failures';
import { Delivery } from './sqs/message';
import { EmulatedQueue } from './sqs/queue';
import { ADMINISTRATOR, Caller } from '../aws/iam/access';

/** In seconds. */
const SHORTEST_HEARTBEAT = 0.5;

/** Does the work for one message and then calls `done`, with the cause if it failed. It must not throw. */
export type Job = (delivery: Delivery, done: (failure?: ConsumerFailure) => void) => void;

export interface PollingWorkerOptions {
  readonly job: Job;
  /** @default 'worker' */
  readonly label?: string;
  /** How many copies of the worker poll side by side. @default 1 */
  readonly concurrency?: number;
  /** How many messages it receives at once, to work on one after another. @default 1 */
  readonly messagesPerReceive?: number;
  /** Extends the visibility of its unfinished messages at every half of the visibility timeout. @default false */
  readonly heartbeat?: boolean;
  /** @default the account's administrator */
  readonly caller?: Caller;
}

/** A job that runs no code: it takes so many seconds, and fails on the chosen messages. */
export function modelledJob(
  duration: number | ((delivery: Delivery) => number),
  fails: (delivery: Delivery) => boolean = () => false,
): Job {
  return (delivery, done) => {
    const failure: ConsumerFailure | undefined = fails(delivery) ? { kind: 'unprocessable' } : undefined;
    const seconds = typeof duration === 'number' ? duration : duration(delivery);
    delivery.message.queue.clock.after(seconds, () => done(failure));
  };
}

/**
 * A program that long-polls a queue and deletes each message that it finishes. After a failure on a FIFO queue, it
 * skips the later messages of that group that it has received.
 */
export class PollingWorker {
  private readonly access: ConsumerAccess;
  private idleCopies: number;
  private stopWaiting?: () => void;

  constructor(
    readonly queue: EmulatedQueue,
    private readonly options: PollingWorkerOptions,
  ) {
    this.access = new ConsumerAccess(queue, options.caller ?? ADMINISTRATOR, options.label ?? 'worker');
    this.idleCopies = options.concurrency ?? 1;
    this.start();
  }

  /** It has received messages that it has not finished with. */
  public get isBusy(): boolean {
    return this.idleCopies < (this.options.concurrency ?? 1);
  }

  public start(): void {
    this.stopWaiting ??= this.queue.waiters.add(() => this.poll());
  }

  /** It finishes the messages that it has, and takes no more. */
  public stop(): void {
    this.stopWaiting?.();
    this.stopWaiting = undefined;
  }

  private poll(): void {
    while (
      this.stopWaiting &&
      this.idleCopies > 0 &&
      this.queue.hasReceivable &&
      this.access.may('sqs:ReceiveMessage')
    ) {
      const deliveries = this.queue.receive({ max: this.options.messagesPerReceive });
      if (deliveries.length === 0) return;
      this.idleCopies--;
      this.work(deliveries);
    }
  }

  private work(deliveries: Delivery[]): void {
    const { queue, access } = this;
    const { clock } = queue.world;
    let unfinished = deliveries;
    let heartbeat: Timer | undefined;
    const scheduleHeartbeat = (): void => {
      const interval = Math.max(queue.settings.visibilityTimeout / 2, SHORTEST_HEARTBEAT);
      heartbeat = clock.after(interval, () => {
        for (const delivery of unfinished) access.extend(delivery, queue.settings.visibilityTimeout);
        scheduleHeartbeat();
      });
    };
    const next = (): void => {
      const [delivery] = unfinished;
      if (!delivery) {
        heartbeat?.cancel();
        this.idleCopies++;
        return this.poll();
      }
      // No job takes less than a millisecond, so a loop of them cannot stop the clock.
      const earliestEnd = clock.now + millis(0.001);
      this.options.job(delivery, (failure) =>
        clock.at(earliestEnd, () => {
          access.settle(delivery, failure);
          const skipsGroup = queue.fifo && failure !== undefined;
          unfinished = unfinished
            .slice(1)
            .filter(({ message }) => !skipsGroup || message.groupId !== delivery.message.groupId);
          next();
        }),
      );
    };
    if (this.options.heartbeat) scheduleHeartbeat();
    next();
  }
}
