import { deadLetterQueueOrStandIn, functionOrStandIn } from './stand-ins';
import { QueueUnknowns } from './unknowns';
import { AccessCache } from '../../aws/iam/access-cache';
import { Content, EmulatedFunction, Emulator, Handler } from '../../emulator';
import { AnyPart, LambdaFunction, Mapping, Pipe, Queue, Topology, Worker } from '../../topology';
import { Backoff, backoffBehind } from '../../topology/backoff';
import { ResolvedObjectives } from '../../topology/objectives';
import { processingTimeOf, USUAL_WORKER_COUNT } from '../../topology/pace';
import { fixedGroupsOf } from '../../topology/producers';
import { pollersOf } from '../../topology/queue-use';
import { Slicer } from '../../topology/slice';
import { DrillOptions } from '../options';

/** A consumer for which AWS does the polling: an event source mapping or a pipe. */
export type Poller = Mapping | Pipe;

/** The usual poison for real code. */
export const NOT_JSON = '{"cut off';

export type SampleMessage = Pick<Content, 'body' | 'attributes'>;

/** The user's own code, which takes the place of the modelled handler. */
export interface RealConsumer {
  readonly handlerFor: (emulator: Emulator, fn: EmulatedFunction) => Handler;
  /** A message that the handler should process. Each call gives a new one. */
  readonly healthyMessage: () => SampleMessage;
  readonly poisonBody: string;
  /** One entry for each side effect so far. */
  readonly sideEffects?: () => readonly string[];
  /** No test was written for it, so nobody has said which of its effects must not be repeated. @default false */
  readonly isUnattended?: boolean;
}

/** What a run emulates besides the queue, its dead-letter queue and their consumers' functions. */
export interface RunParts {
  /** @default all of the queue's pollers, without their filters */
  readonly pollers?: readonly Poller[];
  /** More parts. One that has the id of a usual part replaces it. */
  readonly extraParts?: readonly AnyPart[];
  /** Alarms slow a run down, so they are left out unless the drill or a chart reads them. @default false */
  readonly withAlarms?: boolean;
  /** No report draws this run, so it records no chart even when charts are asked for. @default false */
  readonly withoutChart?: boolean;
}

/** The queue that is being drilled, with what the templates say about it. All of its drills share this. */
export class DrilledQueue {
  /** Everything in the templates. A run emulates only the piece that `topologyFor` cuts out. */
  public readonly topology: Topology;
  public readonly backoff: Backoff | undefined;
  /** Where failed messages are finally parked, after any backoff. */
  public readonly deadLetterQueue: Queue | undefined;
  /** The mappings and pipes as the templates have them. If there are none, a modelled worker polls. */
  public readonly declaredPollers: readonly Poller[];
  /** The same without their filters, so that they take any message that a drill sends. */
  public readonly pollers: readonly Poller[];
  /** The programs in the templates that poll the queue themselves. */
  public readonly workers: readonly Worker[];
  /** The functions of the mappings. */
  public readonly functions: readonly LambdaFunction[];
  /** The only message groups that a FIFO queue's producers send. Undefined when they may send any. */
  public readonly fixedGroups: readonly string[] | undefined;
  public readonly unknowns: QueueUnknowns;
  public readonly accessCache = new AccessCache();
  /** The topologies that most runs use, by whether they hold alarms. */
  private readonly usualTopologies = new Map<boolean, Topology>();

  constructor(
    readonly queue: Queue,
    readonly slicer: Slicer,
    readonly options: DrillOptions,
    readonly objectives: ResolvedObjectives,
    readonly realConsumer?: RealConsumer,
  ) {
    const topology = slicer.whole;
    this.topology = topology;
    this.backoff = backoffBehind(queue, topology);
    this.deadLetterQueue = this.backoff?.deadLetters ?? deadLetterQueueOrStandIn(queue, topology);

    const consumers = topology.consumersOf(queue);
    const enabledPollers = pollersOf(queue, topology);
    this.workers = consumers.filter((consumer) => consumer.kind === 'worker');
    // If every consumer is switched off, the drills run with those, and show that nothing is processed.
    const isConsumed = enabledPollers.length > 0 || this.workers.length > 0;
    this.declaredPollers = isConsumed ? enabledPollers : consumers.filter((consumer) => consumer.kind !== 'worker');
    this.pollers = this.declaredPollers.map(withoutFilters);

    const mappings = this.pollers.filter((poller) => poller.kind === 'mapping');
    this.functions = mappings.map((mapping) => functionOrStandIn(mapping, queue, topology));
    this.fixedGroups = queue.fifo === true ? fixedGroupsOf(queue, topology) : undefined;
    this.unknowns = new QueueUnknowns(this);
  }

  /** The seconds that a consumer spends on one message, if the queue's metadata or an option tells. */
  public get processingTime(): number | undefined {
    return processingTimeOf(this.queue, this.topology, this.objectives);
  }

  /** How many modelled workers drain a backlog: as many as the templates can run, or else ten. */
  public get drainingWorkers(): number {
    const copies = this.workers.map(({ mostCopies }) => mostCopies ?? USUAL_WORKER_COUNT);
    return copies.length > 0 ? copies.reduce((sum, count) => sum + count) : USUAL_WORKER_COUNT;
  }

  /**
   * The pollers for a series of runs with one poller each, since a sound poller could hide another's fault.
   * A queue without pollers gets one run with none.
   */
  public get eachPollerAlone(): (readonly Poller[])[] {
    return this.pollers.length > 1 ? this.pollers.map((poller) => [poller]) : [this.pollers];
  }

  /** The pollers of another queue, such as the dead-letter queue, without their filters. */
  public readersOf(other: Queue): Poller[] {
    return pollersOf(other, this.topology).map(withoutFilters);
  }

  /** The function that a pipe invokes and waits for. Undefined for any other poller. */
  public functionAwaitedByPipe(poller: Poller): LambdaFunction | undefined {
    const waits = poller.kind === 'pipe' && poller.waits !== false;
    return waits ? this.topology.find('function', poller.targetArn) : undefined;
  }

  /** Cuts out the small topology that one run emulates. */
  public topologyFor({
    pollers = this.pollers,
    extraParts = [],
    withAlarms = false,
    withoutChart,
  }: RunParts): Topology {
    const needsAlarms = withAlarms || Boolean(this.options.charts && !withoutChart);
    const isUsual = pollers === this.pollers && extraParts.length === 0;
    if (!isUsual) return this.cutOut(pollers, extraParts, needsAlarms);

    const usual = this.usualTopologies.get(needsAlarms) ?? this.cutOut(pollers, extraParts, needsAlarms);
    this.usualTopologies.set(needsAlarms, usual);
    return usual;
  }

  private cutOut(pollers: readonly Poller[], extraParts: readonly AnyPart[], withAlarms: boolean): Topology {
    const { queue, deadLetterQueue, functions, slicer, topology } = this;
    const queues = deadLetterQueue ? [queue, deadLetterQueue] : [queue];
    const failureQueues = [deadLetterQueue, this.backoff?.waiting].filter((other) => other !== undefined);
    const failureReaders = failureQueues.flatMap((other) => this.readersOf(other));
    const consumers = [
      ...pollers,
      ...functions,
      ...pollers.flatMap((poller) => this.functionAwaitedByPipe(poller) ?? []),
    ];
    const parts = slicer.withNeeds([...queues, ...consumers, ...failureReaders, ...extraParts]);

    // A real handler may send to any queue or topic in the templates, invoke any function and use any key.
    const sendTargets = this.realConsumer
      ? (['queue', 'topic', 'route', 'function', 'key'] as const).flatMap((kind) => topology.all(kind))
      : [];
    const alarms = withAlarms ? slicer.watchersOf(parts) : [];
    const additions = [...sendTargets, ...alarms];
    return topology.slice(additions.length > 0 ? slicer.withNeeds([...additions, ...parts]) : parts);
  }
}

function withoutFilters(poller: Poller): Poller {
  return { ...poller, filters: [] };
}
