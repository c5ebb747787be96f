import { observeConsumption } from './delivery/consumption';
import { observeLoops } from './delivery/loops';
import { observeArrival } from './delivery/producers';
import { observeDeniedPrograms, observeSendingRoles } from './delivery/programs';
import { observeFailureFromOutside, observeProducerGivingUp, observeQueueRefusing } from './delivery/undelivered';
import { observeUnmatchedPoller, observeUnmatchedRoute } from './delivery/unmatched';
import { Route, Topology } from '../../topology';
import { functionLeftUncovered } from '../../topology/failure-paths';
import { DrilledQueue } from '../harness/drilled-queue';
import { Steps } from '../harness/steps';
import { DrillEvidence, Observation } from '../verdict/observation';

/** The kinds of route that can have a dead-letter queue for what they fail to deliver. */
const MAY_HAVE_DLQ: readonly Route['via'][] = ['subscription', 'rule', 'schedule'];

/**
 * Tests the wiring around a work queue, in three steps:
 *
 * 1. Each producer sends a message, which should arrive.
 * 2. Each consumer gets a message, which it should process.
 * 3. The queue refuses a message from each producer, which should keep it in a DLQ and page someone.
 */
export function* delivery(drilled: DrilledQueue): Steps<DrillEvidence> {
  const { queue, topology } = drilled;
  const intoQueue = enabledRoutesTo(queue.arn, topology);
  const topics = intoQueue.flatMap(({ producerArn }) => topology.find('topic', producerArn) ?? []);
  const intoItsTopics = topics.flatMap(({ arn }) => enabledRoutesTo(arn, topology));
  const arrivals = new Map(
    [...intoItsTopics, ...intoQueue].map((route) => [
      route,
      observeUnmatchedRoute(drilled, route) ?? observeArrival(drilled, route),
    ]),
  );
  const programs = [...observeSendingRoles(drilled, topics), ...observeDeniedPrograms(drilled)];

  const consumed = yield* observeConsumption(drilled);
  const isCertainlyHarmed = consumed.some(({ harm, unknowns = [] }) => harm && unknowns.length === 0);
  const unmatched = isCertainlyHarmed ? undefined : observeUnmatchedPoller(drilled);
  const consumption = unmatched ? [unmatched] : consumed;

  const refusals: Observation[] = [];
  for (const route of intoQueue) {
    const arrival = arrivals.get(route)!;
    if (arrival.harm || !MAY_HAVE_DLQ.includes(route.via)) continue;
    refusals.push(yield* observeQueueRefusing(drilled, route, arrival));
  }

  const delivered = [...arrivals.values()].filter(({ harm }) => !harm).length;
  const hasProducer = topology.routesTo(queue.arn).length > 0 || programs.length > 0;
  return {
    observations: [
      ...arrivals.values(),
      ...programs,
      ...observeSwitchedOff(drilled),
      ...consumption,
      ...observeLoops(drilled),
      ...refusals,
    ],
    measurements: arrivals.size > 0 ? { sent: arrivals.size, delivered } : {},
    assumptions: hasProducer ? [] : ['No producer is in these templates, so the drill sends the messages itself.'],
  };
}

/**
 * The delivery drill of a dead-letter queue that takes the failures of functions, streams or other targets. A failure
 * from each of these routes should reach it, stay readable and page someone.
 */
export function* deliveryOfFailures(drilled: DrilledQueue, routes: readonly Route[]): Steps<DrillEvidence> {
  const observations: Observation[] = [];
  for (const route of routes) observations.push(yield* observeProducerGivingUp(drilled, route));
  return {
    observations: [...observations, ...routes.flatMap((route) => observeFunctionFailing(drilled, route))],
    assumptions: ['The drill of a DLQ starts when its producer has given up, after any retries.'],
  };
}

/** The delivery drill of a dead-letter queue whose source is in another stack, or is a service that we do not run. */
export function* deliveryOfOutsideFailures(drilled: DrilledQueue): Steps<DrillEvidence> {
  return {
    observations: [yield* observeFailureFromOutside(drilled)],
    assumptions: ['A DLQ with no source that a drill can run is sent its failure, as by a failure destination.'],
  };
}

/** The route's dead-letter queue never sees an event that Lambda has accepted. */
function observeFunctionFailing({ queue, topology }: DrilledQueue, route: Route): Observation[] {
  const fn = functionLeftUncovered(route, topology);
  if (!fn) return [];
  const after = ` fails is discarded: ${queue.label} gets only what cannot be handed to Lambda.`;
  return [{ text: { before: 'An event on which ', name: fn.label, after }, harm: 'lost', severity: 'warning' }];
}

function enabledRoutesTo(arn: string, topology: Topology): Route[] {
  return topology.routesTo(arn).filter(({ enabled }) => enabled !== false);
}

/** A rule or schedule that is switched off is always told, but is harm only if nothing else feeds the queue. */
function observeSwitchedOff({ queue, topology }: DrilledQueue): Observation[] {
  const routes = topology.routesTo(queue.arn);
  const switchedOff = routes.filter(({ via, enabled }) => enabled === false && (via === 'rule' || via === 'schedule'));
  if (switchedOff.length === 0) return [];
  const names = switchedOff.map(({ label }) => label).join(' or ');
  const text = `Nothing came from ${names}, which is switched off and keeps nothing for later.`;
  return [{ text, harm: switchedOff.length === routes.length ? 'lost' : undefined }];
}
