import { DrilledQueue } from './drilled-queue';
import { MessageTracker } from './message-tracker';
import {
  Delivery,
  EmulatedFunction,
  EmulatedMapping,
  EmulatedQueue,
  Emulator,
  Handler,
  Invocation,
  Job,
  millis,
  modelledHandler,
  modelledJob,
  PollingWorker,
} from '../../emulator';
import { Worker } from '../../topology';
import { DEFAULT_PROCESSING_TIME } from '../../topology/pace';

/** With `error` the consumer fails before it does any work. With `crash` it does the work, and dies before deleting. */
export type InjectedFault = 'error' | 'crash';

/** The seconds that a consumer spends on this many messages. `timeout` is its function's, or infinite for a worker. */
export type WorkDuration = (messages: number, timeout: number) => number;

/** How the queue's consumers behave in one run. */
export interface ConsumerBehaviour {
  /** @default a tenth of a second for each message, and at most half the timeout */
  readonly duration?: WorkDuration;
  /** How many messages a batch stands for, in a run in small. @default as many as it holds */
  readonly sizeOf?: (batch: readonly Delivery[]) => number;
  /** Is asked before each batch, and may make it fail. @default no faults */
  readonly injectFault?: (deliveries: readonly Delivery[]) => InjectedFault | undefined;
  /** The modelled handler throws on a poison message, although it could report that one record. @default false */
  readonly throwsOnPoison?: boolean;
  /** How many modelled workers poll a queue that has no mapping or pipe. It may be 0. @default 1 */
  readonly workerCount?: number;
  /** Whose name and role the modelled workers have. @default the queue's first worker, as in `emulate` */
  readonly worker?: Worker;
  /** Tests the wiring alone: pipes forward to their targets, and no real code runs. @default false */
  readonly wiringOnly?: boolean;
}

/** The duration that the queue's processing time gives, if that is known. */
export function knownDuration({ processingTime }: DrilledQueue): WorkDuration | undefined {
  return processingTime === undefined ? undefined : (messages) => messages * processingTime;
}

function defaultDuration(messages: number, timeout: number): number {
  return Math.min(messages * DEFAULT_PROCESSING_TIME, timeout / 2);
}

/** What takes messages from the drilled queue in a run: its mappings and pipes, or else modelled polling workers. */
export class Consumers {
  /** The emulator runs a pipe as a mapping, so pipes are among these. */
  public readonly mappings: readonly EmulatedMapping[];
  public readonly workers: readonly PollingWorker[];

  /** The consumers start at once. */
  constructor(
    private readonly drilled: DrilledQueue,
    private readonly emulator: Emulator,
    private readonly queue: EmulatedQueue,
    private readonly messages: MessageTracker,
    private readonly behaviour: ConsumerBehaviour,
  ) {
    const allMappings = [...emulator.mappings.values()];
    this.mappings = allMappings.filter((mapping) => mapping.queue === queue);

    // The run's other functions, such as one that reads the dead-letter queue, succeed at whatever they get.
    const functions = behaviour.wiringOnly ? [...emulator.functions.values()] : allMappings.map(({ fn }) => fn);
    for (const fn of functions) {
      if (!fn.hasHandler) fn.handle(modelledHandler());
    }

    const needsWorkers = this.mappings.length === 0 && behaviour.workerCount !== 0;
    this.workers = needsWorkers ? this.createWorkers() : [];
    this.start();
  }

  /** Their name within a sentence: `Renderer`, or `the worker`. */
  public get label(): string {
    const labels = new Set(this.mappings.map(({ fn }) => fn.label));
    return labels.size > 0 ? [...labels].join(' and ') : 'the worker';
  }

  /** Their name at the start of a sentence. */
  public get openingLabel(): string {
    return this.mappings.length > 0 ? this.label : 'The worker';
  }

  /** Whether one bad message can fail alone. Every mapping needs `ReportBatchItemFailures` for that. */
  public get reportFailedRecords(): boolean {
    return this.mappings.every(({ settings }) => settings.reportsBatchItemFailures);
  }

  public start(): void {
    for (const mapping of this.mappings) {
      const keepsForwarding = isPipe(mapping) && this.behaviour.wiringOnly;
      if (!keepsForwarding) this.functionOf(mapping).handle(this.handlerFor(mapping));
    }
    for (const worker of this.workers) worker.start();
  }

  /** They take no more messages. A mapping polls only while its function has a handler. */
  public stop(): void {
    for (const mapping of this.mappings) this.functionOf(mapping).handle(undefined);
    for (const worker of this.workers) worker.stop();
  }

  /** The function that does the work. Behind a pipe, that is the one that it waits for, with its own limits. */
  private functionOf({ id, fn }: EmulatedMapping): EmulatedFunction {
    const poller = this.drilled.pollers.find((each) => each.id === id);
    const awaited = poller && this.drilled.functionAwaitedByPipe(poller);
    return awaited ? this.emulator.functions.get(awaited.arn)! : fn;
  }

  private isPoison({ message }: Delivery): boolean {
    return message.queue === this.queue && (this.messages.find(message)?.isPoison ?? false);
  }

  /** The real or the modelled handler, with the drill's faults and durations. */
  private handlerFor(mapping: EmulatedMapping): Handler {
    const { duration = defaultDuration, sizeOf, injectFault, throwsOnPoison, wiringOnly } = this.behaviour;
    const fn = this.functionOf(mapping);
    const secondsFor = ({ deliveries }: Invocation): number =>
      duration(sizeOf?.(deliveries) ?? deliveries.length, fn.timeout);
    const mayRunRealCode = !isPipe(mapping) && !wiringOnly;
    const real = mayRunRealCode ? this.drilled.realConsumer?.handlerFor(this.emulator, fn) : undefined;
    const modelled = modelledHandler({
      duration: secondsFor,
      fails: (delivery) => this.isPoison(delivery),
      onFailure: throwsOnPoison ? 'throw' : 'report',
    });

    return (invocation) => {
      const isFromOtherQueue = invocation.deliveries[0]?.message.queue !== this.queue;
      if (isFromOtherQueue) return modelled(invocation);

      const fault = injectFault?.(invocation.deliveries);
      if (fault === 'error') return invocation.complete({ kind: 'threw', error: 'the drill made it fail' });

      // A crashed invocation is never completed, so it ends at its timeout.
      const crashes = fault === 'crash';
      if (real) this.invokeReal(real, invocation, secondsFor(invocation), crashes);
      else if (!crashes) modelled(invocation);
    };
  }

  /** Holds back the real handler's outcome until `seconds` have passed, or for ever if the invocation crashes. */
  private invokeReal(handler: Handler, invocation: Invocation, seconds: number, crashes: boolean): void {
    const { clock } = this.emulator;
    const earliestEnd = clock.now + millis(seconds);
    const complete: Invocation['complete'] = (outcome) => {
      if (!crashes) clock.at(earliestEnd, () => invocation.complete(outcome));
    };
    handler(Object.create(invocation, { complete: { value: complete } }));
  }

  private createWorkers(): PollingWorker[] {
    const { queue, topology } = this.drilled;
    const { messagesPerReceive, heartbeat } = queue.metadata;
    const options = { job: this.workerJob(), messagesPerReceive, heartbeat, concurrency: this.behaviour.workerCount };
    const declared = this.behaviour.worker ?? this.drilled.workers.at(0);
    const identity = declared && { label: declared.label, caller: topology.caller(declared) };
    return [new PollingWorker(this.queue, { ...options, ...identity })];
  }

  private workerJob(): Job {
    const { duration = defaultDuration, injectFault } = this.behaviour;
    const work = modelledJob(duration(1, Infinity), (delivery) => this.isPoison(delivery));
    return (delivery, done) => {
      const fault = injectFault?.([delivery]);
      if (fault) done({ kind: fault === 'crash' ? 'injected-crash' : 'injected-error' });
      else work(delivery, done);
    };
  }
}

/** The function that stands for a pipe's target has the pipe's id in place of an ARN. */
function isPipe({ id, fn }: EmulatedMapping): boolean {
  return fn.arn === id;
}
