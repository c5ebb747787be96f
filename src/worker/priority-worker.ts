import { checkWorkerOptions } from './check-options';
import { PriorityWorkerOptions } from './options';
import { HeldMessage, PolledQueue } from './polled-queue';
import { SQS } from '../aws/limits';
import { DEFAULT_HIGH_WEIGHT } from '../aws/sqs/priority';

/** How long the queue whose turn it is may leave capacity unused before the other one is polled too. */
const GRACE_MS = 100;

/**
 * Consumes a high-priority and a low-priority queue. High goes first, but after `highWeight` high messages it is low's
 * turn. While one queue is empty, the other gets all the capacity. A message's visibility timeout is extended
 * while its job waits or runs, up to the 12 hours that SQS allows.
 *
 * Resolves once `signal` is aborted and the running jobs have finished.
 */
export async function runPriorityWorker(options: PriorityWorkerOptions): Promise<void> {
  checkWorkerOptions(options);
  await new PriorityWorker(options).run();
}

class PriorityWorker {
  private readonly high: PolledQueue;
  private readonly low: PolledQueue;
  private readonly concurrency: number;
  private readonly highWeight: number;
  private readonly stopping = new AbortController();
  /** Polls, jobs and releases that have not finished. */
  private readonly pending = new Set<Promise<void>>();
  /**
   * Messages that were received and wait for a slot, because their poll answered after the slots had filled.
   * There are at most `concurrency` of them, so none waits longer than one job.
   */
  private readonly waiting: { queue: PolledQueue; message: HeldMessage }[] = [];
  private runningJobs = 0;
  /** Each high message adds one, and each low message takes `highWeight` away. */
  private lowCredit = 0;
  /** Since when a slot has been free. */
  private idleSince: number | undefined;
  private graceTimer: NodeJS.Timeout | undefined;

  constructor(private readonly options: PriorityWorkerOptions) {
    this.high = new PolledQueue('high', options.highQueueUrl, options);
    this.low = new PolledQueue('low', options.lowQueueUrl, options);
    this.concurrency = options.concurrency ?? 1;
    this.highWeight = options.highWeight ?? DEFAULT_HIGH_WEIGHT;
  }

  private get freeSlots(): number {
    return this.concurrency - this.runningJobs;
  }

  public async run(): Promise<void> {
    const { signal } = this.options;
    if (signal?.aborted) return;
    this.proceed();
    await new Promise((resolve) => signal?.addEventListener('abort', resolve, { once: true }));
    this.stopping.abort();
    this.proceed();
    while (this.pending.size > 0) await Promise.all(this.pending);
  }

  /** Runs whenever something has finished. */
  private proceed(): void {
    clearTimeout(this.graceTimer);
    if (this.stopping.signal.aborted) {
      for (const { queue, message } of this.waiting.splice(0)) this.track(queue.release(message));
      return;
    }
    this.startJobs();
    this.pollForFreeSlots();
  }

  private startJobs(): void {
    for (const { queue, message } of this.waiting.splice(0, this.freeSlots)) {
      this.runningJobs++;
      this.track(queue.process(message), () => this.runningJobs--);
    }
  }

  private pollForFreeSlots(): void {
    const { freeSlots } = this;
    if (freeSlots === 0) {
      this.idleSince = undefined;
      return;
    }
    const now = performance.now();
    this.idleSince ??= now;

    const lowTurns = Math.floor(this.lowCredit / this.highWeight);
    const [inTurn, other] = lowTurns > 0 ? [this.low, this.high] : [this.high, this.low];
    this.poll(inTurn, lowTurns > 0 ? Math.min(lowTurns, freeSlots) : freeSlots);

    const graceLeft = Math.min(this.idleSince, inTurn.pollingSince!) + GRACE_MS - now;
    if (graceLeft <= 0) this.poll(other, freeSlots);
    else this.graceTimer = setTimeout(() => this.proceed(), graceLeft);
  }

  private poll(queue: PolledQueue, max: number): void {
    if (queue.pollingSince !== undefined) return;
    queue.pollingSince = performance.now();
    this.track(queue.poll(max, this.stopping.signal), (messages) => {
      queue.pollingSince = undefined;
      this.waiting.push(...messages.map((message) => ({ queue, message })));
      this.updateCredit(queue, messages.length);
    });
  }

  private updateCredit(queue: PolledQueue, received: number): void {
    if (queue === this.low) {
      this.lowCredit = Math.max(this.lowCredit - received * this.highWeight, 0);
      return;
    }
    // An empty low queue saves up no more turns than one receive from the high queue earns.
    const largestReceive = Math.min(this.concurrency, SQS.batchEntries);
    this.lowCredit = Math.min(this.lowCredit + received, this.highWeight + largestReceive - 1);
  }

  private track<T>(work: Promise<T>, onDone?: (result: T) => void): void {
    const tracked: Promise<void> = work.then((result) => {
      this.pending.delete(tracked);
      onDone?.(result);
      this.proceed();
    });
    this.pending.add(tracked);
  }
}
