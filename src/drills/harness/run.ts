import { longestAlarmWindow } from './alarm-needs';
import { ChartRecorder } from './chart-recorder';
import { ConsumerBehaviour, Consumers } from './consumers';
import { DrilledQueue, RunParts, SampleMessage } from './drilled-queue';
import { MessageTracker, TrackedMessage } from './message-tracker';
import { Steps } from './steps';
import { SQS } from '../../aws/limits';
import { retrySpan } from '../../aws/sqs/backoff';
import { HOUR, MINUTE } from '../../common/duration';
import { Content, EmulatedQueue, Emulator, EmulatorEvent, millis } from '../../emulator';
import { Measurements } from '../figures';

/**
 * A run is idle for this long before its scenario begins. By then the alarms have settled, and an empty dead-letter
 * queue has stopped publishing metrics, as it would have on AWS.
 */
const IDLE_START = 7 * HOUR;
/** No message lives longer than this, in a queue and then in its dead-letter queue. */
const LONGEST_LIFETIME = 2 * SQS.retention.max + HOUR;
const MAX_EVENTS = 3_000_000;
/** How many retries of a message are run when no dead-letter queue puts an end to them. */
const RETRIES_WITHOUT_DLQ = { min: 4, max: 200 };

/** A run had too many events to finish. Its drill is skipped. */
export class RunTooLong extends Error {}

export interface RunSetup extends RunParts {
  /** What a report calls the run. @default One healthy message is sent */
  readonly title?: string;
  /** @default they process every healthy message quickly */
  readonly consumers?: ConsumerBehaviour;
}

export interface MessageToSend extends Partial<Pick<Content, 'body' | 'attributes'>> {
  /** The consumer always fails on it. @default false */
  readonly isPoison?: boolean;
  /** The number of its FIFO group. Where the producers have fewer groups, the numbers wrap round. @default 0 */
  readonly group?: number;
}

type EventOf<T extends EmulatorEvent['type']> = EmulatorEvent & { readonly type: T };

/**
 * One scenario on an emulator of its own. A drill starts one or more runs, sends messages, lets time pass, and then
 * reads what happened from `messages` and `events`.
 *
 * Durations are in seconds. Names that end in `At` are times on the emulator's clock, in milliseconds.
 */
export class DrillRun {
  public readonly emulator: Emulator;
  /** The drilled queue, as the emulator runs it. */
  public readonly queue: EmulatedQueue;
  public readonly messages: MessageTracker;
  public readonly consumers: Consumers;
  /** Everything that has happened since the idle start. */
  public readonly events: EmulatorEvent[] = [];
  /** How many more events there would be, had the run not skipped a stretch that only repeats itself. */
  public skippedEvents = 0;
  /** Moments that the story and the chart point out, such as "consumer stopped". */
  public readonly marks: { readonly at: number; readonly text: string }[] = [];
  /** The shortcuts that the run took, each as a sentence. */
  public readonly assumptions: string[] = [];
  public readonly title: string;
  /** The figures that come from this run, as opposed to the drill's other runs. */
  public readonly measurements: Measurements = {};
  public readonly chart: ChartRecorder | undefined;
  /** When the scenario began. Every time in a result counts from here. */
  public startedAt: number;
  private readonly backoffQueue: EmulatedQueue | undefined;

  constructor(
    readonly drilled: DrilledQueue,
    setup: RunSetup = {},
  ) {
    const { options, accessCache } = drilled;
    const emulator = new Emulator(drilled.topologyFor(setup), { seed: options.seed, accessCache });
    this.title = setup.title ?? 'One healthy message is sent';
    this.emulator = emulator;
    this.queue = emulator.queues.get(drilled.queue.arn)!;
    this.backoffQueue = drilled.backoff && this.queue.deadLetterQueue;
    this.messages = new MessageTracker(this.queue, this.backoffQueue);
    this.consumers = new Consumers(drilled, emulator, this.queue, this.messages, setup.consumers ?? {});

    emulator.clock.advance(IDLE_START);
    this.startedAt = emulator.clock.now;
    emulator.listen((event) => this.events.push(event));
    this.chart = options.charts && !setup.withoutChart ? new ChartRecorder(emulator, this.queue) : undefined;
  }

  /** Seconds since the scenario began. */
  public get elapsed(): number {
    return this.secondsAt(this.emulator.clock.now);
  }

  /** How many events the scenario has come to, whether they were run or skipped. */
  public get eventCount(): number {
    return this.events.length + this.skippedEvents;
  }

  /** How many messages are in the queue, or wait in its backoff to return to it. */
  public get unfinished(): number {
    return this.queue.size + (this.backoffQueue?.size ?? 0);
  }

  /** The longest batching window of the queue's consumers. */
  public get batchingWindow(): number {
    return Math.max(0, ...this.consumers.mappings.map(({ settings }) => settings.batchingWindow));
  }

  /** The most messages that a consumer takes at once. */
  public get batchSize(): number {
    const sizes = this.consumers.mappings.map(({ settings }) => settings.batchSize);
    return sizes.length > 0 ? Math.max(...sizes) : (this.drilled.queue.metadata.messagesPerReceive ?? 1);
  }

  /** The longest that a failed message waits for its next try. */
  public get retryInterval(): number {
    return Math.max(this.queue.settings.visibilityTimeout, 1) + this.batchingWindow;
  }

  /** Turns a time on the emulator's clock into seconds since the scenario began. */
  public secondsAt(time: number): number {
    return (time - this.startedAt) / 1000;
  }

  /** Makes now the scenario's beginning, so that what came before was only preparation. */
  public startScenarioNow(): void {
    this.startedAt = this.emulator.clock.now;
  }

  public mark(text: string): void {
    this.marks.push({ at: this.emulator.clock.now, text });
  }

  /** Notes that these figures are this run's, and returns them. */
  public measured(measurements: Measurements): Measurements {
    Object.assign(this.measurements, measurements);
    return measurements;
  }

  /** The first event of this type that passes the test. */
  public findEvent<T extends EmulatorEvent['type']>(
    type: T,
    test: (event: EventOf<T>) => boolean,
  ): EventOf<T> | undefined {
    return this.events.find((event): event is EventOf<T> => event.type === type && test(event as EventOf<T>));
  }

  /** Sends a message straight to the queue. It is healthy unless the caller says otherwise. */
  public send({ isPoison = false, group = 0, body, attributes }: MessageToSend = {}): TrackedMessage {
    const { queue, messages } = this;
    const groupId = queue.fifo ? this.groupId(group) : undefined;
    const deduplicationId = queue.fifo ? String(messages.all.length) : undefined;
    const content = body === undefined ? this.defaultMessage(isPoison) : { body };
    const origin = queue.send({
      body: content.body,
      attributes: attributes ?? content.attributes,
      groupId,
      deduplicationId,
    });
    return messages.track(origin, isPoison, groupId);
  }

  /** Sends healthy messages. On a FIFO queue they go to this many groups in turn. */
  public sendMany(count: number, groups = 1): void {
    for (let sent = 0; sent < count; sent++) this.send({ group: this.messages.all.length % groups });
  }

  /** Lets this many seconds pass, or fewer if `done` becomes true. */
  public *wait(seconds: number, done: () => boolean = () => false): Steps<void> {
    const { emulator, events } = this;
    const until = emulator.clock.now + millis(seconds);
    yield { emulator, until, done: () => done() || events.length > MAX_EVENTS };
    if (events.length > MAX_EVENTS) throw new RunTooLong();
  }

  /** Lets time pass until `done` is true, or until every message must have expired. */
  public *waitUntil(done: () => boolean): Steps<void> {
    yield* this.wait(LONGEST_LIFETIME, done);
  }

  /** Lets time pass until the queue is empty, or has stopped getting emptier. */
  public *waitUntilDrained(): Steps<void> {
    const timeForOneMessage = this.timeForAllTries();
    let unfinishedBefore = Infinity;
    while (this.unfinished > 0 && this.unfinished < unfinishedBefore) {
      unfinishedBefore = this.unfinished;
      yield* this.wait(timeForOneMessage, () => this.unfinished === 0);
    }
  }

  /**
   * Like `waitUntil`, for messages that keep failing.
   *
   * Without a dead-letter queue their retries would go on for days, all alike. So once the alarms have had time to
   * fire, the visibility timeout is raised to the retention, and the next receive hides each message until it expires.
   */
  public *waitThroughRetries(done: () => boolean, retriesEndAt: number = this.retriesEndAt()): Steps<void> {
    if (retriesEndAt < Infinity) {
      yield* this.wait((retriesEndAt - this.emulator.clock.now) / 1000, done);
      if (done()) return;
      this.skipFurtherRetries();
    }
    yield* this.waitUntil(done);
  }

  /** When the retries that begin now have shown all that they can. With a dead-letter queue, they end by themselves. */
  public retriesEndAt(leastRetries: number = RETRIES_WITHOUT_DLQ.min): number {
    const { queue, emulator, retryInterval } = this;
    if (queue.deadLetterQueue) return Infinity;
    const retriesForAlarms = Math.ceil((longestAlarmWindow(emulator.topology) + MINUTE) / retryInterval);
    const retries = Math.min(Math.max(retriesForAlarms, leastRetries), RETRIES_WITHOUT_DLQ.max);
    return emulator.clock.now + millis(queue.settings.delay + retries * retryInterval);
  }

  private groupId(group: number): string {
    const { fixedGroups } = this.drilled;
    return fixedGroups ? fixedGroups[group % fixedGroups.length] : `group-${group}`;
  }

  private skipFurtherRetries(): void {
    const { queue } = this;
    if (queue.size > 0) {
      this.mark('the retries after the next are alike, and are not run');
      this.assumptions.push(
        'Without a DLQ, only the first retries of a failing message are run. The rest are taken to be alike.',
      );
    }
    queue.configure({ visibilityTimeout: queue.settings.retention });
  }

  /** A generous time for one message to use up its receives, in every round of any backoff. */
  private timeForAllTries(): number {
    const { drilled, consumers } = this;
    const { delay, redrive } = this.queue.settings;
    const batchTime = (drilled.processingTime ?? 1) * this.batchSize;
    const longestWork = Math.max(batchTime, ...consumers.mappings.map(({ fn }) => fn.timeout));
    const tries = (redrive?.maxReceiveCount ?? 0) + RETRIES_WITHOUT_DLQ.min;
    const oneRound = delay + tries * (this.retryInterval + longestWork);
    return retrySpan(drilled.backoff?.schedule, oneRound);
  }

  /** A modelled handler does not read the body, so any will do. */
  private defaultMessage(isPoison: boolean): SampleMessage {
    const { realConsumer } = this.drilled;
    if (!realConsumer) return { body: '{}' };
    return isPoison ? { body: realConsumer.poisonBody } : realConsumer.healthyMessage();
  }
}
