import { EmulatedAlarm } from './cloudwatch/alarm';
import { installAlarms } from './cloudwatch/install';
import { Metrics } from './cloudwatch/metrics';
import { backoffHandler } from './lambda/backoff';
import { EmulatedFunction } from './lambda/function';
import { EmulatedMapping } from './lambda/mapping';
import { mappingSettingsOf } from './lambda/mapping-settings';
import { connectPipe } from './lambda/pipe';
import { Ledger } from './ledger';
import { EmulatorOptions } from './options';
import {
  LambdaFunction,
  longestRunOf,
  Mapping,
  Pipe,
  Queue,
  Route,
  Topic,
  Topology,
  malformedKeyOf,
} from '../topology';
import { pathOf } from './routes/declared-path';
import { EventRules } from './routes/event-rules';
import { DeliveryPath } from './routes/path';
import { subscriptionOf } from './sns/subscription';
import { EmulatedTopic, topicSettingsOf } from './sns/topic';
import { EmulatedQueue } from './sqs/queue';
import { queueSettingsOf } from './sqs/settings';
import { World } from './world';
import { Guarded } from '../aws/iam/access';
import { LAMBDA } from '../aws/limits';
import { MINUTE } from '../common/duration';
import { hasUnusableKey } from '../topology/access/unusable-keys';
import { backoffAt } from '../topology/backoff';

/** In seconds: the longest that a pipe works on one batch. */
const PIPE_TIMEOUT = 5 * MINUTE;

/** Runs the resources of a topology. It is synchronous: nothing happens until it is called or its clock is moved. */
export class Emulator extends World {
  public readonly ledger = new Ledger(this);
  public readonly metrics = new Metrics(this);
  public readonly eventRules = new EventRules(this);
  /** By route id. Pass one to `deliver` to play a bucket or a schedule. */
  public readonly paths = new Map<string, DeliveryPath>();
  /** Mappings and pipes, by id. A pipe's `fn` stands for its target, and starts with a handler that forwards. */
  public readonly mappings = new Map<string, EmulatedMapping>();
  /** By ARN. */
  public readonly alarms: ReadonlyMap<string, EmulatedAlarm>;

  constructor(
    readonly topology: Topology = new Topology([]),
    options?: EmulatorOptions,
  ) {
    super(options);
    for (const queue of topology.all('queue')) this.addQueue(queue);
    for (const topic of topology.all('topic')) this.addTopic(topic);
    for (const fn of topology.all('function')) this.addFunction(fn);
    for (const route of topology.all('route')) this.addRoute(route);
    for (const mapping of topology.all('mapping')) this.addMapping(mapping);
    for (const queue of topology.all('queue')) this.runBackoff(queue);
    for (const pipe of topology.all('pipe')) this.addPipe(pipe);
    this.alarms = installAlarms(this, topology, this.metrics);
    this.addCaveatsForMissingParts();
  }

  private addQueue(queue: Queue): void {
    const { arn, label } = queue;
    const fifo = this.assume(arn, 'fifo', queue.fifo, false);
    const settings = queueSettingsOf(queue, this);
    new EmulatedQueue(this, { arn, declared: queue, label, fifo, settings, guard: this.guardOf(queue) });
  }

  private addTopic(topic: Topic): void {
    const { arn, label } = topic;
    const fifo = this.assume(arn, 'fifo', topic.fifo, false);
    if (topic.protectsData) this.addCaveat(arn, { kind: 'property-not-applied', property: 'DataProtectionPolicy' });
    const settings = topicSettingsOf(topic, this);
    new EmulatedTopic(this, { arn, declared: topic, label, fifo, settings, guard: this.guardOf(topic) });
  }

  private guardOf(resource: Queue | Topic): Guarded {
    const guard = this.topology.guard(resource);
    const malformed = malformedKeyOf(resource);
    if (malformed !== undefined) return { ...guard, key: { arn: malformed, policy: [], isUnusable: true } };
    const key = this.topology.keyOf(resource);
    if (!key || !hasUnusableKey(resource, this.topology)) return guard;
    return { ...guard, key: { arn: key.arn, policy: key.policy, isUnusable: true } };
  }

  private addFunction(fn: LambdaFunction): void {
    const { arn, label } = fn;
    const reservedConcurrency = this.assume(arn, 'reservedConcurrency', fn.reservedConcurrency, undefined);
    this.functions.set(
      arn,
      new EmulatedFunction(this, {
        arn,
        label,
        reservedConcurrency,
        timeout: this.assume(arn, 'timeout', longestRunOf(fn), LAMBDA.timeout.default),
        caller: this.topology.caller({ roleArn: fn.roleArn }),
        allowsRecursion: this.assume(arn, 'allowsRecursion', fn.allowsRecursion, false),
        asyncRetries: this.assume(arn, 'asyncRetries', fn.asyncRetries, undefined),
        maximumEventAge: this.assume(arn, 'maximumEventAge', fn.maximumEventAge, undefined),
      }),
    );
  }

  private addRoute(route: Route): void {
    const path = pathOf(route, this.topology, this);
    this.paths.set(route.id, path);
    if (route.via === 'rule') {
      this.eventRules.add(route, path);
    } else if (route.via === 'subscription') {
      this.topics.get(route.producerArn)?.subscriptions.set(route.arn, subscriptionOf(route, path, this));
    } else if (route.carries) {
      this.functions.get(route.producerArn)?.destinations.push({ path, carries: route.carries });
    }
  }

  private addMapping(mapping: Mapping): void {
    const queue = this.queues.get(mapping.queueArn);
    const fn = this.functions.get(mapping.functionArn);
    if (queue && fn) {
      this.mappings.set(mapping.id, new EmulatedMapping(mapping.id, queue, fn, mappingSettingsOf(mapping, this)));
    } else {
      this.addCaveat(mapping.id, { kind: 'poller-not-run', poller: 'mapping', missing: queue ? 'function' : 'queue' });
    }
  }

  /** The code of a backoff's function ships with this package, so it needs no handler from the caller. */
  private runBackoff(queue: Queue): void {
    const backoff = backoffAt(queue, this.topology);
    if (!backoff) return;
    for (const { id } of this.topology.consumersOf(queue)) {
      this.mappings.get(id)?.fn.handle(backoffHandler(backoff, this));
    }
  }

  private addPipe(pipe: Pipe): void {
    const { id, label, roleArn, targetArn } = pipe;
    const queue = this.queues.get(pipe.queueArn);
    if (!queue) return this.addCaveat(id, { kind: 'poller-not-run', poller: 'pipe', missing: 'queue' });
    const isOfThisPipe = ({ via, logicalId, source }: Route): boolean =>
      via === 'pipe' && logicalId === pipe.logicalId && source.stack === pipe.source.stack;
    const route = this.topology.routesTo(targetArn).find(isOfThisPipe);
    const target = new EmulatedFunction(this, {
      arn: id,
      label,
      timeout: PIPE_TIMEOUT,
      caller: this.topology.caller({ roleArn }),
    });
    connectPipe(pipe, target, route && this.paths.get(route.id), this);
    this.mappings.set(id, new EmulatedMapping(id, queue, target, mappingSettingsOf(pipe, this)));
  }

  private addCaveatsForMissingParts(): void {
    for (const queue of this.queues.values()) {
      if (queue.settings.redrive && !queue.deadLetterQueue) {
        this.addCaveat(queue.arn, { kind: 'dead-letter-queue-outside' });
      }
    }
    for (const part of this.topology.parts) {
      if (part.conditional) {
        this.addCaveat('arn' in part ? part.arn : part.id, {
          kind: 'existence-assumed',
          because: part.conditional.cause,
        });
      }
    }
  }
}
