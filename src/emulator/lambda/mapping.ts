import { EmulatedFunction } from './function';
import { InvocationOutcome } from './invocation';
import { EmulatedMappingSettings } from './mapping-settings';
import { Scaling } from './scaling';
import { filterableRecord, payloadSize, sqsRecord } from './sqs-event';
import { reportedFailures } from '../../aws/lambda/batch-response';
import { LAMBDA } from '../../aws/limits';
import { millis, Timer } from '../clock';
import { ConsumerAccess } from '../consumer-access';
import { ConsumerFailure } from '../failures';
import { Random } from '../random';
import { Delivery, Message } from '../sqs/message';
import { EmulatedQueue } from '../sqs/queue';

/** In seconds. The wait after a throttle doubles from the first to the longest. */
const FIRST_THROTTLE_WAIT = 1;
const LONGEST_THROTTLE_WAIT = 32;
/** In seconds: what Lambda is taken to add to the window and the timeout, under `windowExtendsVisibility`. */
const VISIBILITY_MARGIN = 30;

interface Batch {
  readonly deliveries: Delivery[];
  bytes: number;
  /** When its first message becomes visible again. */
  readonly visibleAt: number;
  /** Ends the batching window. */
  window?: Timer;
}

/** An event source mapping. It gathers batches from a queue, invokes a function, and deletes what succeeded. */
export class EmulatedMapping {
  /** In a run in small, each batch stands for so many, and takes up as many pollers. */
  public batchesEach = 1;
  private readonly access: ConsumerAccess;
  private readonly scaling: Scaling;
  /** The batch that is being filled. */
  private gathering?: Batch;
  /** The batches that are being filled, are with the function, or wait after a throttle. */
  private openBatches = 0;
  private isPaused = false;
  private stopWaiting?: () => void;
  private readonly pollAgain = this.poll.bind(this);

  constructor(
    readonly id: string,
    readonly queue: EmulatedQueue,
    readonly fn: EmulatedFunction,
    readonly settings: EmulatedMappingSettings,
  ) {
    const { floor, ceiling, perMinute } = settings.concurrency;
    this.access = new ConsumerAccess(queue, fn.caller, fn.label);
    this.scaling = new Scaling(queue.world.clock, floor, ceiling, () => this.poll(), perMinute);
    fn.onHandlerChange(() => this.startOrStop());
    this.startOrStop();
  }

  /** It is enabled and not paused, and its function has a handler. */
  public get polling(): boolean {
    return this.stopWaiting !== undefined;
  }

  /** It has received messages that it has not finished with. */
  public get isBusy(): boolean {
    return this.openBatches > 0;
  }

  /** While it is paused, it finishes the messages that it has and takes no more. */
  public pause(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.startOrStop();
  }

  private startOrStop(): void {
    this.stopWaiting?.();
    const shouldPoll = this.settings.enabled && !this.isPaused && this.fn.hasHandler;
    this.stopWaiting = shouldPoll ? this.queue.waiters.add(() => this.poll()) : undefined;
  }

  private poll(): void {
    const { queue } = this;
    if (!this.polling || !this.access.may('sqs:ReceiveMessage')) return;
    while (queue.hasReceivable && (this.gathering || this.mayOpenBatch())) {
      if (!this.receive()) break;
    }
    if (this.openBatches === 0 && !queue.hasReceivable) this.scaling.reset();
  }

  private mayOpenBatch(): boolean {
    return this.fn.admits(this.pollAgain) && this.scaling.allows((this.openBatches + 1) * this.batchesEach);
  }

  /** Adds one receive to the batch, and dispatches a complete batch. Returns whether to receive again. */
  private receive(): boolean {
    const { batchSize, batchingWindow } = this.settings;
    const room = batchSize - (this.gathering?.deliveries.length ?? 0);
    const max = Math.min(room, LAMBDA.unwindowedBatchSize);
    const visibilityTimeout = this.visibilityTimeout();
    let bytes = this.gathering?.bytes ?? 0;
    const fits = (message: Message): boolean => (bytes += payloadSize(message)) <= LAMBDA.payloadSize;
    const deliveries = this.queue.receive({ max, visibilityTimeout }, fits);
    for (const delivery of deliveries) this.gather(delivery, visibilityTimeout);
    if (this.gathering) this.gathering.bytes = bytes;
    const full = bytes > LAMBDA.payloadSize || this.gathering?.deliveries.length === batchSize;
    if (full || batchingWindow === 0) this.dispatch();
    return full || deliveries.length > 0;
  }

  private visibilityTimeout(): number {
    const { visibilityTimeout } = this.queue.settings;
    const { batchingWindow } = this.settings;
    const needed = batchingWindow + this.fn.timeout;
    const extend =
      this.queue.world.assumptions.windowExtendsVisibility && batchingWindow > 0 && needed > visibilityTimeout;
    // A batch is always hidden for a moment, or a visibility of zero would fill it with copies of one message.
    return extend ? needed + VISIBILITY_MARGIN : Math.max(visibilityTimeout, 1);
  }

  /** Puts the message in the batch, or deletes it if it matches none of the filters. */
  private gather(delivery: Delivery, visibilityTimeout: number): void {
    const { world } = this.queue;
    const { message } = delivery;
    const { filters, batchingWindow } = this.settings;
    const record = filters.length > 0 && filterableRecord(delivery);
    if (record && !filters.some((matches) => matches(record))) {
      world.emit({ type: 'filtered', at: world.clock.now, message, consumer: this.fn.label });
      return this.access.delete(delivery);
    }
    if (!this.gathering) {
      this.openBatches++;
      this.gathering = { deliveries: [], bytes: 0, visibleAt: world.clock.now + millis(visibilityTimeout) };
      if (batchingWindow > 0) this.gathering.window = world.clock.after(batchingWindow, () => this.dispatch());
    }
    this.gathering.deliveries.push(delivery);
  }

  private dispatch(): void {
    const batch = this.gathering;
    this.gathering = undefined;
    batch?.window?.cancel();
    if (batch) this.invoke(batch, FIRST_THROTTLE_WAIT);
  }

  /**
   * A throttled batch is tried again until its visibility timeout ends. Its messages then return to the queue, having
   * used up a receive.
   */
  private invoke(batch: Batch, throttleWait: number): void {
    const { clock, random, assumptions } = this.queue.world;
    const { deliveries } = batch;
    const hops = deliveries.reduce((most, { message }) => Math.max(most, message.details.hops ?? 0), 0);
    const event = (): object => ({ Records: deliveries.map(sqsRecord) });
    const request = { event, deliveries, hops, readsResponse: this.settings.reportsBatchItemFailures };
    const started = this.fn.invoke(request, (outcome) => this.finish(deliveries, outcome));
    if (started) return;

    if (assumptions.throttlingSlowsPolling) this.scaling.backOff();
    const { throttledUntil } = this.fn;
    const retryAt = clock.now < throttledUntil ? throttledUntil : clock.now + jittered(throttleWait, random);
    if (retryAt < batch.visibleAt) {
      clock.at(retryAt, () => this.invoke(batch, Math.min(2 * throttleWait, LONGEST_THROTTLE_WAIT)));
    } else {
      clock.at(batch.visibleAt, () => this.closeBatch());
    }
  }

  private finish(deliveries: readonly Delivery[], outcome: InvocationOutcome): void {
    const failureOf = this.failures(deliveries, outcome);
    for (const delivery of deliveries) this.access.settle(delivery, failureOf(delivery));
    if (outcome.kind !== 'returned' && !this.settings.reportsBatchItemFailures) this.scaling.backOff();
    this.closeBatch();
  }

  /** Gives a lookup of why each message of the batch failed. */
  private failures(
    deliveries: readonly Delivery[],
    outcome: InvocationOutcome,
  ): (delivery: Delivery) => ConsumerFailure | undefined {
    if (outcome.kind !== 'returned') return () => outcome;
    if (!this.settings.reportsBatchItemFailures) return () => undefined;
    const reported = reportedFailures(outcome.response, () => deliveries.map(({ message }) => message.id));
    if ('invalid' in reported) return () => ({ kind: 'invalid-response', problem: reported.invalid });
    return ({ message }) => (reported.size > 0 && reported.has(message.id) ? { kind: 'reported' } : undefined);
  }

  private closeBatch(): void {
    this.openBatches--;
    this.poll();
  }
}

/** A random wait of between half and all of so many seconds, in milliseconds. */
function jittered(seconds: number, random: Random): number {
  return millis((seconds * (1 + random.next())) / 2);
}
