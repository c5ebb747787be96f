import { DrilledQueue } from './harness/drilled-queue';
import { planOf } from './plan';
import { AnyPart, Queue, Topology } from '../topology';
import { isAnnounced } from '../topology/alerting/announcements';
import { resolveObjectives } from '../topology/objectives';
import { isPauseExcused } from '../topology/pauses';
import { sendingRolesOf } from '../topology/producers';
import { blindScaleInsOf } from '../topology/scale-in';
import { isUnread } from '../topology/unread-queues';
import { mappingsSharingReservation } from './scenarios/burst/reserved-concurrency';
import { observeLoops } from './scenarios/delivery/loops';
import { observeDeniedPrograms } from './scenarios/delivery/programs';
import { unknownsOfUnseenAlarms } from './verdict/unseen-alarms';

/** Everything that a queue's drills read. Equal inputs give equal results, so `diff` need not run those drills. */
export interface DrillInputs {
  /** The parts that any of the queue's runs emulates or consults. */
  readonly parts: readonly AnyPart[];
  /** What the drills conclude from the rest of the templates. It is only for comparing. */
  readonly context: unknown;
}

export function drillInputsOf(queue: Queue, topology: Topology): DrillInputs {
  const { deployErrors, slicer, drillsByQueue } = planOf(topology);
  const drilled = new DrilledQueue(queue, slicer, {}, resolveObjectives({}, topology)(queue));

  const connected = slicer.withNeeds([
    queue,
    ...routesAndFunctionsAround(queue, topology),
    ...rolesSendingTo(queue, topology),
  ]);
  const queues = connected.filter((part) => part.kind === 'queue');
  const withConsumers = slicer.withNeeds([...connected, ...queues.flatMap((each) => topology.consumersOf(each))]);
  const withAlarms = slicer.withNeeds([...withConsumers, ...slicer.watchersOf(withConsumers)]);
  const competingMappings = drilled.functions.flatMap((fn) => mappingsSharingReservation(fn, topology));

  const alarms = withAlarms.filter((part) => part.kind === 'alarm' || part.kind === 'composite-alarm');
  const watchedQueues = [...queues, drilled.deadLetterQueue ?? queue];
  return {
    parts: [...withAlarms, ...competingMappings],
    context: {
      drills: Object.keys(drillsByQueue.get(queue) ?? {}),
      deployError: deployErrors.observeError(queue),
      againstPassing: deployErrors.againstPassing(queue),
      fixedGroups: drilled.fixedGroups,
      deniedPrograms: observeDeniedPrograms(drilled),
      loops: observeLoops(drilled),
      scaleIns: blindScaleInsOf(queue, topology).map(({ part }) => part.label),
      isUnread: isUnread(queue, topology),
      isPauseExcused: isPauseExcused(queue, topology),
      unreadPieces: drilled.unknowns.aboutEverything,
      unseenAlarms: watchedQueues.map((watched) => unknownsOfUnseenAlarms(drilled, watched)),
      forwardedByRule: alarms.map((alarm) => isAnnounced(alarm, topology)),
    },
  };
}

/** The routes that deliver or fail into the queue, and one step beyond its producers and its pipes' targets. */
function routesAndFunctionsAround(queue: Queue, topology: Topology): AnyPart[] {
  const failingRoutes = topology.failuresInto(queue).filter((source) => source.kind === 'route');
  const routes = [...topology.routesTo(queue.arn), ...failingRoutes];
  const pipes = topology.consumersOf(queue).filter((consumer) => consumer.kind === 'pipe');
  const neighbourArns = [...routes.map(({ producerArn }) => producerArn), ...pipes.map(({ targetArn }) => targetArn)];
  const beyond = neighbourArns.flatMap((arn) => {
    const fn = topology.find('function', arn);
    return [...topology.routesTo(arn), ...(fn ? [fn] : [])];
  });
  return [...routes, ...beyond];
}

/** The roles that send to the queue, or to a topic that feeds it, by their own code. */
function rolesSendingTo(queue: Queue, topology: Topology): AnyPart[] {
  const topics = topology.routesTo(queue.arn).flatMap(({ producerArn }) => topology.find('topic', producerArn) ?? []);
  return [queue, ...topics].flatMap((target) => sendingRolesOf(target, topology));
}
