import { setTimeout as sleep } from 'node:timers/promises';
import { HeldMessages } from './held-messages';
import { Receiver, ReceiverOptions } from './receiver';
import { othersHoldMessages, ownObstacle, ReaderState, ReadStop, stopAt, StopReason } from './stop-reason';
import { releaseAbandoned } from './visibility';
import { InputError } from '../../aws/errors';
import { RunContext } from '../run-context';
import { failedWith } from '../sqs/call-error';
import { MAX_BYTES_IN_CALLS, MAX_CALLS } from '../sqs/concurrency';
import { QueueCounts, ReceivedDlqMessage, SqsQueue } from '../sqs/queue';

/** How long reading goes on without progress. Without this bound, reading a queue that keeps filling would not end. */
const MAX_STALL_MS = 3000;
const PAUSE_BETWEEN_PASSES_MS = 250;

type BatchHandler = (messages: ReceivedDlqMessage[]) => void | Promise<void>;

export interface QueueReaderOptions extends ReceiverOptions {
  readonly countsAtStart: QueueCounts;
  /** Whether to wait for messages that are in flight elsewhere, as those of a killed run are. */
  readonly waitForInFlight: boolean;
  readonly maxWorkers?: number;
}

export interface ReadResult extends ReadStop {
  readonly read: number;
  /** How many were received but not read, because they arrived after the run began. */
  readonly newArrivals: number;
  /** How many could not be made visible again. */
  readonly stillHidden: number;
  /** The seconds within which those return by themselves. */
  readonly longestTimeout: number;
  readonly errors: readonly InputError[];
}

/** One stretch of receiving by parallel workers. It lasts until each has had an empty receive or must stop. */
interface Pass {
  readonly startedAt: number;
  workers: number;
  /** Whether SQS refused a receive with `OverLimit`. */
  overLimit: boolean;
  /** Whether it was cut short because only new arrivals and repeats were coming. */
  stalled: boolean;
}

/**
 * Reads a queue to its end, many batches at once, and gives each message to a handler once. Messages stay hidden
 * until the end, when all that the handler has not deleted are made visible again.
 *
 * An empty receive does not prove that the queue is empty, so after each pass it decides whether to make another.
 */
export class QueueReader {
  private readonly held: HeldMessages;
  private readonly receiver: Receiver;
  private readonly errors = new Set<unknown>();
  private pass = newPass();
  private lastProgressAt = Date.now();
  private othersHeldAtLastCount: boolean;
  private requestedStop?: StopReason;

  constructor(
    private readonly queue: SqsQueue,
    private readonly context: RunContext,
    private readonly options: QueueReaderOptions,
  ) {
    this.held = new HeldMessages(queue, context.visibility, (error) => this.errors.add(error));
    this.receiver = new Receiver(queue, this.held, options);
    this.othersHeldAtLastCount = options.countsAtStart.inFlight > 0;
  }

  /** How many messages have been given to the handler so far. */
  public get read(): number {
    return this.receiver.read;
  }

  /** A failed call or an `InputError` from the handler stops the reading, and is listed in the result. */
  public async readAll(handle: BatchHandler): Promise<ReadResult> {
    await releaseAbandoned(this.queue, this.context);
    const stop = await this.makePasses(handle);
    this.context.progress(this.read, 'releasing');
    const stillHidden = await this.held.releaseAll();
    return {
      ...stop,
      read: this.read,
      newArrivals: this.receiver.newArrivals,
      stillHidden,
      longestTimeout: this.held.longestTimeout,
      errors: [...this.errors].map(rethrowIfBug),
    };
  }

  /** Deletes up to one batch of the messages that were given to the handler. */
  public delete(messages: readonly ReceivedDlqMessage[], onDeleted: () => void): Promise<void> {
    return this.held.delete(messages, onDeleted);
  }

  /** Ends the reading once the batches under way are done. */
  public stopAtLimit(): void {
    this.requestedStop ??= 'limit';
  }

  private get stopReason(): StopReason | undefined {
    return this.context.signal.aborted ? 'interrupted' : this.requestedStop;
  }

  private fail(error: unknown): void {
    this.errors.add(error);
    this.requestedStop = 'failed';
  }

  private async makePasses(handle: BatchHandler): Promise<ReadStop> {
    while (!this.stopReason) {
      this.pass = newPass();
      await this.runWorker(handle);
      if (this.stopReason) break;
      const next = await this.decideAfterPass().catch((error) => this.fail(error));
      if (next && next !== 'another-pass') return next;
    }
    return { stopReason: this.stopReason!, unread: Math.max(0, this.options.countsAtStart.total - this.read) };
  }

  /**
   * Reads batches, and starts one more worker after each. So the first batch is read alone: it shows how large the
   * messages are, and a fault such as a missing permission touches only ten of them.
   */
  private async runWorker(handle: BatchHandler): Promise<void> {
    const startedWorkers: Promise<void>[] = [];
    this.pass.workers++;
    while (this.pass.workers <= this.maxWorkers) {
      const goOn = await this.readBatch(handle).catch((error) => this.noteFailedBatch(error));
      if (!goOn) break;
      if (this.pass.workers < this.maxWorkers) startedWorkers.push(this.runWorker(handle));
    }
    this.pass.workers--;
    await Promise.all(startedWorkers);
  }

  private get maxWorkers(): number {
    const fitInMemory = MAX_BYTES_IN_CALLS / this.receiver.largestBatchLength;
    return Math.ceil(Math.min(this.options.maxWorkers ?? MAX_CALLS, fitInMemory));
  }

  private noteFailedBatch(error: unknown): void {
    if (failedWith(error, 'OverLimit')) this.pass.overLimit = true;
    else this.fail(error);
  }

  /** Receives and handles one batch, and says whether the worker should go on. */
  private async readBatch(handle: BatchHandler): Promise<boolean> {
    const messages = await this.receiver.next(this.context.visibility);
    if (!messages) return false;
    const isProgress = this.includesExpectedMessages(messages);
    if (this.read === this.options.limit) this.stopAtLimit();
    if (messages.length > 0) await handle(messages);

    const stalledSince = Math.max(this.lastProgressAt, this.pass.startedAt);
    if (isProgress) this.lastProgressAt = Date.now();
    else if (Date.now() - stalledSince > MAX_STALL_MS) this.pass.stalled = true;

    if (this.stopReason) return false;
    this.held.spoolIfFull();
    return !this.pass.stalled;
  }

  /** Whether any of the batch was in the queue at the start. SQS's count may lag, so the time of sending tells too. */
  private includesExpectedMessages(messages: readonly ReceivedDlqMessage[]): boolean {
    const { total, countedAt } = this.options.countsAtStart;
    const readBefore = this.read - messages.length;
    return messages.length > 0 && (readBefore < total || messages.some(({ sentAt }) => sentAt < countedAt));
  }

  private async decideAfterPass(): Promise<ReadStop | 'another-pass'> {
    const { countsAtStart, waitForInFlight } = this.options;
    const state = this.currentState();
    const obstacle = ownObstacle(state);

    // A killed run or a lost reply leaves messages hidden, and new arrivals may have made up their number.
    const replyMayBeLost = this.queue.sqs.retries.has('failed-call');
    const someMayBeHidden = state.readFewerThanCounted || countsAtStart.inFlight > 0 || replyMayBeLost;
    if (!someMayBeHidden && !obstacle && !this.pass.stalled) return { stopReason: 'finished', unread: 0 };

    const now = await this.queue.count();
    const stop = stopAt(state, now);
    const othersHold = othersHoldMessages(state, now);
    const othersJustReleased = this.othersHeldAtLastCount && !othersHold;
    this.othersHeldAtLastCount = othersHold;
    if (stop.unread === 0) return stop;
    // What another reader held may have become visible only after our last receive.
    if (othersJustReleased) return 'another-pass';

    const missedVisible = state.readFewerThanCounted && now.visible > 0 && !obstacle;
    const worthWaiting = missedVisible || (someMayBeHidden && othersHold);
    const maxWaitMs = MAX_STALL_MS + (waitForInFlight ? this.context.visibility * 1000 : 0);
    if (!worthWaiting || Date.now() - this.lastProgressAt >= maxWaitMs) return stop;
    this.context.progress(this.read, 'waiting for messages in flight');
    await sleep(PAUSE_BETWEEN_PASSES_MS);
    return 'another-pass';
  }

  private currentState(): ReaderState {
    return {
      fifo: this.queue.fifo,
      held: this.held.size,
      withheld: this.receiver.withheld,
      readFewerThanCounted: this.read < this.options.countsAtStart.total,
      overLimit: this.pass.overLimit,
    };
  }
}

function newPass(): Pass {
  return { startedAt: Date.now(), workers: 0, overLimit: false, stalled: false };
}

/** An `InputError` is for the user to act on. Anything else that was thrown is a bug of ours. */
function rethrowIfBug(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}
