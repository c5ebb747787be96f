import { Alarm, MetricAlarm } from './alarms';
import { Consumer, LambdaFunction } from './consumers';
import { Declared } from './declared';
import { NO_FACTS, OutsideFacts } from './facts';
import { Handover } from './handover';
import { Index } from './lookup-index';
import { Queue, Route, Sender, Topic } from './messaging';
import { outside } from './outside';
import { Part } from './part';
import { Key, ResourcePolicy, Role } from './permissions';
import { scopedName } from './place';
import { QueueRole, roleOf } from './queue-role';
import { ScalingPolicy } from './scaling';
import { NO_STORAGE, Storage } from './storage';
import { Cause } from '../aws/cause';
import { Guarded } from '../aws/iam/access';
import { Policy } from '../aws/iam/policy';
import { Caller } from '../aws/iam/policy-request';
import { isKnown, knownOr, describePlaceholders, Unknown, Value } from '../aws/unknown';
import { Secret } from '../common/secret';

export type AnyPart =
  Queue | Topic | Route | LambdaFunction | Consumer | ResourcePolicy | Role | Key | Alarm | ScalingPolicy;
export type PartOf<K extends AnyPart['kind']> = Extract<AnyPart, { kind: K }>;

/** Resources of one stack that each depend on the next, and the last on the first. CloudFormation rejects the stack. */
export type DependencyCycle = readonly Part[];

/** Something in the templates that the reader could not take in, and so nothing has judged. */
export class Gap extends Unknown {
  constructor(
    readonly part: Part,
    cause: Cause,
  ) {
    super(cause);
  }
}

/** Whether the gap is an include or a loop among the resources, which may stand for any of them. */
export function mayAddAnyResource({ part, cause }: Gap): boolean {
  return cause.kind === 'loop-not-expanded' || (cause.kind === 'inline-macro' && part.logicalId.endsWith('Transform'));
}

/** Whether the gap is a macro that may rewrite its stack, at the top or among the resources. An include is none. */
export function isStackMacro(gap: Gap): boolean {
  const { cause } = gap;
  if (cause.kind !== 'inline-macro') return cause.kind === 'macro';
  return cause.name !== 'AWS::Include' && mayAddAnyResource(gap);
}

/** The same templates with the parameter values that they show for production. */
export interface Production {
  /** Unknown when the templates cannot be resolved with those values. */
  readonly topology: Value<Topology>;
  /** By a stack's name, the values that its top-level stack was given. */
  readonly valuesByStack: ReadonlyMap<string, Readonly<Record<string, string>>>;
}

type Changes = Pick<Topology, 'parts' | 'facts'> & Partial<Pick<Topology, 'storage'>>;

/** Everything that a set of stacks says about its messages: resolved, linked by ARN and immutable. */
export class Topology {
  private readonly byKind: Index<AnyPart>;
  private readonly byArn: Index<AnyPart>;
  private readonly consumersByQueue: Index<Consumer>;
  private readonly routesByTarget: Index<Route>;
  private readonly routesByProducer: Index<Route>;
  private readonly policiesByTarget: Index<ResourcePolicy>;
  private readonly alarmsByQueueName: Index<MetricAlarm>;
  private readonly failuresByTarget: Index<Queue | Route>;
  private readonly handoversByArn: Index<Handover>;

  /**
   * @param labels By ARN, for resources that are not parts, such as buckets and rules.
   * @param declared Works out the resources as they are written, which only a comparison needs.
   * @param storage Works out the tables, buckets, parameters and secrets, which only handlers need.
   * @param production Reads the templates again, if a parameter that was not given chooses the environment. With the
   * values of another version of them, it also takes those, and is undefined if one of their parameters was given.
   * @param givenSecrets The values of `NoEcho` parameters, other than the defaults that the templates show anyway.
   */
  constructor(
    readonly parts: readonly AnyPart[],
    readonly gaps: readonly Gap[] = [],
    readonly cycles: readonly DependencyCycle[] = [],
    private readonly labels: ReadonlyMap<string, string> = new Map(),
    readonly handovers: readonly Handover[] = [],
    readonly facts: OutsideFacts = NO_FACTS,
    readonly declared: () => Declared = () => ({ resources: [], exports: [] }),
    readonly storage: () => Storage = () => NO_STORAGE,
    readonly production: (like?: Production['valuesByStack']) => Production | undefined = () => undefined,
    readonly givenSecrets: readonly Secret[] = [],
  ) {
    this.handoversByArn = new Index(handovers, ({ arn }) => [arn]);
    this.byKind = new Index(parts, (part) => [part.kind]);
    this.byArn = new Index(parts, (part) => ('arn' in part ? [part.arn] : []));
    this.consumersByQueue = new Index(
      [...this.all('mapping'), ...this.all('pipe'), ...this.all('worker')],
      (consumer) => [consumer.queueArn],
    );
    this.routesByTarget = new Index(this.all('route'), (route) => [route.targetArn]);
    this.routesByProducer = new Index(this.all('route'), (route) => [route.producerArn]);
    this.policiesByTarget = new Index(this.all('policy'), (policy) => policy.targetArns);
    this.alarmsByQueueName = new Index(this.all('alarm'), queuesReadBy);
    this.failuresByTarget = new Index([...this.all('queue'), ...this.all('route')], failureTargets);
  }

  /** The same templates, with changed copies of their parts and with other facts, in production too. */
  public withChanges(change: (topology: Topology) => Changes): Topology {
    const { parts, facts, storage = this.storage } = change(this);
    const { gaps, cycles, labels, handovers, declared, givenSecrets } = this;
    const changedProduction: Topology['production'] = (like) => {
      const production = this.production(like);
      if (!production || !isKnown(production.topology)) return production;
      return { ...production, topology: production.topology.withChanges(change) };
    };
    return new Topology(
      parts,
      gaps,
      cycles,
      labels,
      handovers,
      facts,
      declared,
      storage,
      changedProduction,
      givenSecrets,
    );
  }

  /** A topology of these parts alone, under the same facts. */
  public slice(parts: readonly AnyPart[]): Topology {
    return new Topology(parts, [], [], undefined, [], this.facts, undefined, this.storage);
  }

  /** The parts of one kind, in template order. */
  public all<K extends AnyPart['kind']>(kind: K): readonly PartOf<K>[] {
    return this.byKind.get(kind) as readonly PartOf<K>[];
  }

  /** Undefined when the ARN leads outside the templates that were read. */
  public find<K extends AnyPart['kind']>(kind: K, arn: string): PartOf<K> | undefined {
    return this.byArn.get(arn).find((part): part is PartOf<K> => part.kind === kind);
  }

  public queueOrTopic(arn: string): Queue | Topic | undefined {
    return this.find('queue', arn) ?? this.find('topic', arn);
  }

  /** What people call the thing with this ARN. To compare two labels, show them with `showPlaceholders`. */
  public labelOf(arn: string, show = describePlaceholders): string {
    return this.byArn.get(arn)[0]?.label ?? this.labels.get(arn) ?? show(arn);
  }

  public consumersOf(queue: Queue): readonly Consumer[] {
    return this.consumersByQueue.get(queue.arn);
  }

  /** Undefined for a mapping whose function is not in these templates. */
  public roleArnOf(consumer: Consumer): string | undefined {
    return consumer.kind === 'mapping' ? this.find('function', consumer.functionArn)?.roleArn : consumer.roleArn;
  }

  public routesTo(arn: string): readonly Route[] {
    return this.routesByTarget.get(arn);
  }

  public routesFrom(arn: string): readonly Route[] {
    return this.routesByProducer.get(arn);
  }

  public policiesOf(resource: Queue | Topic): readonly ResourcePolicy[] {
    return this.policiesOn(resource.arn);
  }

  /** Also for a queue or topic outside the templates. */
  public policiesOn(arn: string): readonly ResourcePolicy[] {
    return this.policiesByTarget.get(arn);
  }

  /** The alarms that read one of this queue's metrics. */
  public alarmsOn(queue: Queue): readonly MetricAlarm[] {
    return this.alarmsByQueueName.get(scopedName(queue.arn, queue.name));
  }

  /** The queues and routes that put their failures in this queue. */
  public failuresInto(queue: Queue): readonly (Queue | Route)[] {
    return this.failuresByTarget.get(queue.arn);
  }

  /** The resources that name this queue or topic without being one of its routes, consumers, policies or alarms. */
  public handoversOf({ arn }: Queue | Topic): readonly Handover[] {
    return this.handoversByArn.get(arn);
  }

  public deadLetterQueueOf({ redrive }: Queue): Queue | undefined {
    return isKnown(redrive) && redrive ? this.find('queue', redrive.targetArn) : undefined;
  }

  /** The customer key of a queue or topic, when it is in the templates. */
  public keyOf({ encryption }: Queue | Topic): Key | undefined {
    return isKnown(encryption) && encryption.kind === 'customer' ? this.find('key', encryption.keyArn) : undefined;
  }

  public roleOf(queue: Queue): QueueRole {
    return roleOf(queue, this);
  }

  /**
   * A queue or topic as `authorize` needs it.
   * Of several policies, the last in the template is taken as the last written.
   */
  public guard(resource: Queue | Topic): Guarded {
    const { arn, policySetByCode } = resource;
    return { arn, policy: this.policiesOf(resource).at(-1)?.policy, policySetByCode, key: this.guardingKey(resource) };
  }

  /** A sender as `authorize` needs it; `sourceArn` is the resource on whose behalf a service calls. */
  public caller(sender: Sender, sourceArn = ''): Caller {
    if ('service' in sender) return { kind: 'service', service: sender.service, sourceArn };
    const { roleArn: arn } = sender;
    const boundary = knownOr(this.find('role', arn)?.boundary, undefined);
    return { kind: 'role', arn, policy: this.policyOf('role', arn), boundary };
  }

  private guardingKey({ encryption }: Queue | Topic): Guarded['key'] {
    if (!isKnown(encryption)) return encryption;
    if (encryption.kind !== 'customer') return encryption.kind === 'aws-managed' ? 'aws-managed' : undefined;
    return { arn: encryption.keyArn, policy: this.policyOf('key', encryption.keyArn) };
  }

  private policyOf(kind: 'key' | 'role', arn: string): Policy {
    return this.find(kind, arn)?.policy ?? [outside(arn, kind)];
  }
}

/** The ARN of the queue in which a queue or a route puts its failures, if it has one and it is known. */
function failureTargets(part: Queue | Route): string[] {
  if (part.kind === 'route' && part.via === 'on-failure') return [part.targetArn];
  const arn = part.kind === 'queue' ? knownOr(part.redrive, undefined)?.targetArn : part.deadLetterArn;
  return typeof arn === 'string' ? [arn] : [];
}

/** The queues whose metrics the alarm reads, by their scoped names. */
function queuesReadBy({ arn, signal }: MetricAlarm): string[] {
  const metrics = isKnown(signal) ? signal.metrics : [];
  return metrics
    .filter(({ namespace }) => namespace === 'AWS/SQS')
    .map(({ dimensions }) => scopedName(arn, dimensions.QueueName));
}
