import { knownOr } from '../aws/unknown';
import { DrillResult } from '../drills';
import { Part, Queue, Route, Topology } from '../topology';
import { withComposites } from '../topology/alerting/composites';
import { backoffBehind } from '../topology/backoff';
import { oncePerTopology } from '../topology/derived';
import { sendingRolesOf } from '../topology/producers';
import { holdsFailures } from '../topology/queue-use';

/** The parts that one drill of one queue depends on, by id. */
export interface DrillScope {
  /** What sends, holds and consumes the messages. */
  readonly handling: ReadonlySet<string>;
  /** The queues that should page in this drill, with their alarms and the topics of those. */
  readonly paging: ReadonlySet<string>;
  /** Of all these, the parts that may serve other queues too. */
  readonly shared: ReadonlySet<string>;
}

/** The scope with the parameters' defaults, and what production adds to it, such as a dead-letter queue. */
export function scopeAcross(result: DrillResult, topology: Topology, production: Topology | undefined): DrillScope {
  const usual = scopeOf(result, topology);
  const queue = production && queuesById(production).get(result.queue.id);
  if (!queue) return usual;
  const live = scopeOf({ ...result, queue }, production);
  const both = (kind: keyof DrillScope): Set<string> => new Set([...usual[kind], ...live[kind]]);
  return { handling: both('handling'), paging: both('paging'), shared: both('shared') };
}

const queuesById = oncePerTopology((topology) => new Map(topology.all('queue').map((queue) => [queue.id, queue])));

function scopeOf({ drill, queue, impact }: DrillResult, topology: Topology): DrillScope {
  const consumers = topology.consumersOf(queue);
  const routes = drill === 'delivery' ? routesAround(queue, topology) : [];
  const failureQueues = drill === 'delivery' ? deadLetterQueuesOf(routes, topology) : queuesBehind(queue, topology);
  const functions = consumers.map((each) => each.kind === 'mapping' && topology.find('function', each.functionArn));
  const producers = routes.map(({ producerArn }) => topology.find('topic', producerArn));

  // A program that may not use the queue's key is at fault through its role, or through that key.
  const isSendRefused = drill === 'delivery' && impact === 'broken';
  const access = isSendRefused ? [...sendingRolesOf(queue, topology), topology.keyOf(queue)] : [];

  const lastStop = failureQueues.slice(-1);
  const watchedByDrill: Partial<Record<DrillResult['drill'], Queue[]>> = {
    delivery: holdsFailures(queue, topology) ? [queue] : failureQueues,
    poison: lastStop,
    outage: [queue, ...lastStop],
  };
  const watched = watchedByDrill[drill] ?? [];
  const alarms = withComposites(
    watched.flatMap((each) => topology.alarmsOn(each)),
    topology,
  );
  const topics = alarms.flatMap(({ alarmActions }) => alarmActions.map((arn) => topology.find('topic', arn)));

  const bearsOnDeadLetters = drill === 'delivery' || drill === 'poison' || drill === 'outage';
  const behind = bearsOnDeadLetters ? failureQueues : [];
  return {
    handling: idsOf([queue, ...consumers, ...functions, ...routes, ...producers, ...access, ...behind]),
    paging: idsOf([...watched, ...alarms, ...topics]),
    shared: idsOf([...functions, ...producers, ...failureQueues, ...topics]),
  };
}

/** The routes that deliver or fail into the queue, those into its topics, and those of its pipes. */
function routesAround(queue: Queue, topology: Topology): Route[] {
  const direct = topology.routesTo(queue.arn);
  const upstream = direct.flatMap(({ via, producerArn }) =>
    via === 'subscription' ? topology.routesTo(producerArn) : [],
  );
  const failing = topology.failuresInto(queue).filter((source) => source.kind === 'route');
  const pipes = topology.consumersOf(queue).filter((consumer) => consumer.kind === 'pipe');
  const onward = pipes.flatMap(({ targetArn }) => topology.routesTo(targetArn)).filter(({ via }) => via === 'pipe');
  return [...direct, ...upstream, ...failing, ...onward];
}

function deadLetterQueuesOf(routes: readonly Route[], topology: Topology): Queue[] {
  return routes.flatMap(({ deadLetterArn }) => topology.find('queue', knownOr(deadLetterArn, undefined) ?? '') ?? []);
}

/** The queues that a failing message passes through, in order. */
function queuesBehind(queue: Queue, topology: Topology): Queue[] {
  const queues = [topology.deadLetterQueueOf(queue), backoffBehind(queue, topology)?.deadLetters];
  return queues.filter((each) => each !== undefined);
}

function idsOf(parts: readonly (Part | undefined | false)[]): Set<string> {
  return new Set(parts.flatMap((part) => (part ? part.id : [])));
}
