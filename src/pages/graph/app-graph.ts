import { AppGraph, GraphLine, GraphNode } from './graph';
import { nodeAt, partNode, pipeNode, subscriberNode } from './nodes';
import { formatArn, parseArn } from '../../aws/arn';
import { isKnown, knownOr } from '../../aws/unknown';
import { Consumer, Index, LambdaFunction, Part, Queue, Route, RuleTarget, Topic, Topology } from '../../topology';
import { denialOf, routeDenial } from '../../topology/access/denials';
import { sendingRolesOf } from '../../topology/producers';
import { isOn } from '../../topology/queue-use';

/** The protocols whose subscribers have an ARN. */
const RESOURCE_PROTOCOLS = ['sqs', 'lambda', 'firehose', 'application'];

/** Every queue and topic, all that sends to them or takes from them, and each path between those. */
export function appGraph(topology: Topology): AppGraph {
  return new GraphBuilder(topology).build();
}

class GraphBuilder {
  private readonly nodesByArn = new Map<string, GraphNode>();
  private readonly lines = new Map<string, GraphLine>();
  private readonly functionsByRole: Index<LambdaFunction>;
  private readonly routesByResource: Index<Route>;

  constructor(private readonly topology: Topology) {
    this.functionsByRole = new Index(topology.all('function'), ({ roleArn }) => [roleArn]);
    this.routesByResource = new Index(topology.all('route'), (route) => [resourceKey(route)]);
  }

  public build(): AppGraph {
    const { topology } = this;
    const queuesAndTopics = [...topology.all('queue'), ...topology.all('topic')];
    for (const part of queuesAndTopics) {
      // Two templates can give the same name. Each then has a box, and the ARN leads to the first.
      const key = this.nodesByArn.has(part.arn) ? part.id : part.arn;
      this.nodesByArn.set(key, partNode(part, topology));
    }
    for (const consumer of [...topology.all('pipe'), ...topology.all('mapping'), ...topology.all('worker')]) {
      this.addConsumer(consumer);
    }
    for (const queue of topology.all('queue')) this.addRedrive(queue);
    for (const route of topology.all('route')) this.addRoute(route);
    for (const target of queuesAndTopics) this.addSenders(target);
    return { nodes: [...this.nodesByArn.values()], lines: [...this.lines.values()] };
  }

  /** Adds the node, if this is the first mention of it. */
  private idOf(arn: string, make = (): GraphNode => nodeAt(arn, this.topology)): string {
    if (!this.nodesByArn.has(arn)) this.nodesByArn.set(arn, make());
    return this.nodesByArn.get(arn)!.id;
  }

  /** Of two alike paths, such as a bucket's two notifications, one that works is the one that shows. */
  private addLine(line: GraphLine): void {
    const key = JSON.stringify([line.from, line.to, line.kind, line.meantFor]);
    if (!this.lines.has(key) || !line.blocked) this.lines.set(key, line);
  }

  private addConsumer(consumer: Consumer): void {
    const blocked = isOn(consumer) ? this.receiveDenial(consumer) : 'off';
    this.addLine({ from: this.idOf(consumer.queueArn), to: this.consumerId(consumer), kind: 'polling', blocked });
  }

  private consumerId(consumer: Consumer): string {
    if (consumer.kind === 'mapping') return this.idOf(consumer.functionArn);
    if (consumer.kind === 'worker') {
      const { roleArn, label } = consumer;
      return this.idOf(roleArn, () => ({ ...nodeAt(roleArn, this.topology), caption: 'Polling worker', label }));
    }
    const arn = this.routesByResource.get(resourceKey(consumer))[0]?.producerArn ?? consumer.id;
    return this.idOf(arn, () => pipeNode(consumer, arn));
  }

  private receiveDenial(consumer: Consumer): 'denied' | undefined {
    const resource = this.topology.find('queue', consumer.queueArn);
    const roleArn = this.topology.roleArnOf(consumer);
    if (!resource || roleArn === undefined) return undefined;
    const caller = this.topology.caller({ roleArn });
    const denial = denialOf(this.topology, { caller, action: 'sqs:ReceiveMessage', resource, user: consumer });
    return denial && isKnown(denial) ? 'denied' : undefined;
  }

  private addRedrive({ id, redrive }: Queue): void {
    if (isKnown(redrive) && redrive) this.addLine({ from: id, to: this.idOf(redrive.targetArn), kind: 'redrive' });
  }

  private addRoute(route: Route): void {
    const service = route.via === 'subscription' ? 'sns' : undefined;
    const from = this.idOf(route.producerArn, () => nodeAt(route.producerArn, this.topology, service));
    const isSubscriber = route.via === 'subscription' && !RESOURCE_PROTOCOLS.includes(route.protocol);
    const to = isSubscriber
      ? this.idOf(route.targetArn, () => subscriberNode(route.targetArn, route.protocol))
      : this.idOf(route.targetArn);
    const kind = route.via === 'on-failure' ? 'failure' : 'delivery';
    this.addLine({ from, to, kind, blocked: this.blockOn(route, route.targetArn) });

    const deadLetterArn = knownOr(route.deadLetterArn, undefined);
    if (deadLetterArn !== undefined) {
      const blocked = this.blockOn(route, deadLetterArn);
      this.addLine({ from, to: this.idOf(deadLetterArn), kind: 'undeliverable', blocked, meantFor: to });
    }
    if (route.via === 'rule' && route.pattern !== undefined) {
      this.addLine({ from: this.idOf(busArnOf(route)), to: from, kind: 'delivery' });
    }
  }

  private blockOn(route: Route, arn: string): GraphLine['blocked'] {
    if (route.enabled === false) return 'off';
    const denial = routeDenial(this.topology, route, arn);
    return denial && isKnown(denial) ? 'denied' : undefined;
  }

  /** Where functions share a role, only those that are handed the target are known to send to it. */
  private addSenders(target: Queue | Topic): void {
    const handedTo = new Set(this.topology.handoversOf(target).map(({ part }) => part.id));
    for (const role of sendingRolesOf(target, this.topology)) {
      const sharers = this.functionsByRole.get(role.arn);
      const functions = sharers.length === 1 ? sharers : sharers.filter(({ id }) => handedTo.has(id));
      for (const { arn } of functions.length > 0 ? functions : [role]) {
        this.addLine({ from: this.idOf(arn), to: target.id, kind: 'sending' });
      }
    }
  }
}

/** The same for all the parts that one resource of a template makes. */
function resourceKey({ source, logicalId }: Part): string {
  return `${source.stack}/${logicalId}`;
}

function busArnOf({ producerArn, eventBus }: RuleTarget): string {
  const { partition = 'aws', region = '', account = '' } = parseArn(producerArn) ?? {};
  return formatArn({ partition, service: 'events', region, account, resource: `event-bus/${eventBus}` });
}
