/** Decides which queues get which drills. */
import { metricNamesOf } from './harness/alarm-needs';
import { DrillName } from './result';
import { SENT_METRIC } from '../aws/sqs/metric-names';
import { Gap, Queue, Route, Topology } from '../topology';
import { holdsFailures, pollersOf } from '../topology/queue-use';
import { burst } from './scenarios/burst';
import { delivery, deliveryOfFailures, deliveryOfOutsideFailures } from './scenarios/delivery';
import { flaky } from './scenarios/flaky';
import { outage } from './scenarios/outage';
import { poison } from './scenarios/poison';
import { slow } from './scenarios/slow';
import { DeployErrorsByQueue } from './verdict/deploy-errors';
import { Drill } from './verdict/observation';
import { unreadBoundariesIn } from '../topology/access/unread-boundaries';
import { isAskedAbout } from '../topology/background';
import { backoffAt } from '../topology/backoff';
import { oncePerTopology } from '../topology/derived';
import { unjudgedIn } from '../topology/handovers';
import { Slicer } from '../topology/slice';

type DrillsByName = Readonly<Partial<Record<DrillName, Drill>>>;

const WORK_QUEUE_DRILLS: DrillsByName = { delivery, poison, outage, slow, burst, flaky };

/** A work queue gets every drill. A dead-letter queue gets a drill only for what no work queue's drills show. */
class DrillPlan {
  public readonly deployErrors: DeployErrorsByQueue;
  public readonly slicer: Slicer;
  /** The queues that get any drill, in the order of the templates. */
  public readonly drillsByQueue = new Map<Queue, DrillsByName>();
  private readonly workQueueArns: ReadonlySet<string>;
  private readonly mappedFunctionArns: ReadonlySet<string>;

  constructor(private readonly topology: Topology) {
    this.deployErrors = new DeployErrorsByQueue(topology);
    this.slicer = new Slicer(topology);
    this.workQueueArns = new Set(this.deployErrors.workQueues.map(({ arn }) => arn));
    this.mappedFunctionArns = new Set(topology.all('mapping').map(({ functionArn }) => functionArn));
    for (const queue of topology.all('queue')) {
      const drills = this.workQueueArns.has(queue.arn) ? WORK_QUEUE_DRILLS : this.deadLetterDrills(queue);
      if (Object.keys(drills).length > 0) this.drillsByQueue.set(queue, drills);
    }
  }

  private deadLetterDrills(queue: Queue): DrillsByName {
    const { topology } = this;
    const routes = topology
      .failuresInto(queue)
      .filter((source) => source.kind === 'route')
      .filter((route) => this.needsOwnDrill(route));
    // A dead-letter queue with a consumer and a redrive policy gives messages a second try, which can fail too.
    const retriesMessages =
      queue.redrive !== undefined && pollersOf(queue, topology).length > 0 && !backoffAt(queue, topology);
    return {
      ...(routes.length > 0 && { delivery: (drilled) => deliveryOfFailures(drilled, routes) }),
      ...(topology.failuresInto(queue).length === 0 && { delivery: deliveryOfOutsideFailures }),
      ...(retriesMessages && { poison }),
    };
  }

  /** Whether the route can put a failure in its dead-letter queue, and no work queue's drill shows that. */
  private needsOwnDrill(route: Route): boolean {
    // A function's destinations serve asynchronous invocations, so one that only queues invoke never uses them.
    const isUnusedDestination =
      'carries' in route &&
      this.mappedFunctionArns.has(route.producerArn) &&
      this.topology.routesTo(route.producerArn).length === 0;
    return route.enabled !== false && !isUnusedDestination && !this.workQueueArns.has(route.targetArn);
  }
}

export const planOf = oncePerTopology((topology) => new DrillPlan(topology));

/** The queues that get at least one drill. */
export function drillableQueues(topology: Topology): readonly Queue[] {
  return [...planOf(topology).drillsByQueue.keys()].filter((queue) => isAskedAbout(queue, topology));
}

/** What no drill covers: what nothing has judged, DLQs that no drill fills, and pollers of queues elsewhere. */
export function notDrilled(topology: Topology): Gap[] {
  const drilledArns = new Set(drillableQueues(topology).map(({ arn }) => arn));
  const isFilledByDrill = (queue: Queue): boolean =>
    topology.failuresInto(queue).some((source) => {
      if (source.kind !== 'queue') return drilledArns.has(source.targetArn);
      return drilledArns.has(source.arn) || backoffAt(source, topology) !== undefined;
    });
  const unfilledQueues = topology
    .all('queue')
    .filter((queue) => !drilledArns.has(queue.arn) && !isFilledByDrill(queue))
    .map((queue) => new Gap(queue, { kind: 'nothing-fails-into' }));

  const pollersOfOutsideQueues = [...topology.all('mapping'), ...topology.all('pipe')]
    .filter(({ queueArn }) => !topology.find('queue', queueArn))
    .map((poller) => new Gap(poller, { kind: 'queue-outside', queue: topology.labelOf(poller.queueArn) }));
  // A drill sends to a DLQ whose source it does not know. A redrive, unlike a send, is not counted as sent.
  const restsOnSends = (queue: Queue): boolean =>
    holdsFailures(queue, topology) &&
    topology.failuresInto(queue).length === 0 &&
    queue.takesFailuresOf === undefined &&
    topology.alarmsOn(queue).some((alarm) => metricNamesOf(alarm).includes(SENT_METRIC));
  const redrivesFromOutside = drillableQueues(topology)
    .filter(restsOnSends)
    .map((queue) => new Gap(queue, { kind: 'dead-letter-source', queue: queue.label }));
  const gaps = [
    ...unjudgedIn(topology),
    ...unreadBoundariesIn(topology),
    ...unfilledQueues,
    ...redrivesFromOutside,
    ...pollersOfOutsideQueues,
  ];
  return gaps.filter(({ part }) => isAskedAbout(part, topology));
}
