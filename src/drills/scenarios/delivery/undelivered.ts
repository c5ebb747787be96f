/** A message that a producer cannot deliver should be kept in a dead-letter queue, and someone should be paged. */
import { mayRouteBeGrantedElsewhere, sendAlong, unknownsOfFailure, unknownsOfSendAccess } from './producers';
import { parsePolicy } from '../../../aws/iam/policy';
import { knownOr, Unknown } from '../../../aws/unknown';
import { describeDeliveryFailure, RouteEvent } from '../../../emulator';
import { Queue, Route } from '../../../topology';
import { Impact } from '../../../topology/impact';
import { alarmBaselineOf, alarmsFiredSoFar } from '../../harness/alarm-baseline';
import { DrilledQueue } from '../../harness/drilled-queue';
import { Pager } from '../../harness/pager';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { unknownSettings } from '../../harness/unknowns';
import { DrillSeverity, Harm } from '../../result';
import { unlessGrantedElsewhere } from '../../verdict/grade';
import { Observation } from '../../verdict/observation';
import { describeStay, expiresTooSoon, gradeOfShortStay, observePageForParking } from '../../verdict/parked-message';

const DENY_ALL = parsePolicy({ Statement: { Effect: 'Deny', Principal: '*', Action: '*' } });

/** What became of an undelivered message. */
interface Aftermath {
  /** The end of a sentence that starts with the failure, such as "it was lost: ...". */
  readonly text: string;
  readonly harm?: Harm;
  readonly severity?: DrillSeverity;
  readonly impact?: Impact;
  readonly unknowns: readonly Unknown[];
}

/** A delivery that has just failed. */
interface FailedDelivery {
  readonly run: DrillRun;
  readonly route: Route;
  readonly outcome: RouteEvent;
  readonly pager: Pager;
}

/** The drilled queue refuses the route's message, as it would after a bad change to its policy or key. */
export function* observeQueueRefusing(drilled: DrilledQueue, route: Route, arrival: Observation): Steps<Observation> {
  const deadLetterArn = knownOr(route.deadLetterArn, undefined);
  const deadLetterQueue = deadLetterArn === undefined ? undefined : drilled.topology.find('queue', deadLetterArn);
  const readers = deadLetterQueue ? drilled.readersOf(deadLetterQueue) : [];
  const title = `The queue refuses a message from ${drilled.topology.labelOf(route.producerArn)}`;
  const run = new DrillRun(drilled, { title, extraParts: [route, ...readers], withAlarms: true });
  const baseline = yield* alarmBaselineOf(drilled);
  const pager = new Pager(run, new Set([...baseline.firesUnderLoadOrIdle, ...alarmsFiredSoFar(run)]));

  run.queue.guard = { arn: run.queue.arn, policy: DENY_ALL };
  run.mark('the queue refuses every message');
  const outcome = sendAlong(run, route, run.queue);

  run.measured({ sent: 1, delivered: 0, lost: outcome.type === 'dropped' ? 1 : undefined });

  const failed = { run, route, outcome, pager };
  const { text, ...aftermath } = deadLetterQueue
    ? yield* followInto(deadLetterQueue, failed)
    : aftermathWithoutKnownDlq(failed);
  const opening = arrival.unknowns?.length ? 'When' : 'The wiring works. But when';
  const when = aftermath.harm ? `${opening} the drill made the queue refuse` : 'When the queue refused';
  return {
    text: { before: `${when} a message from `, name: outcome.path.producerLabel, after: `, ${text}` },
    ...aftermath,
    run,
    exampleOrigin: outcome.content.origin,
  };
}

/** The route's producer gives up on a message. Here the drilled queue is the dead-letter queue that should get it. */
export function* observeProducerGivingUp(drilled: DrilledQueue, route: Route): Steps<Observation> {
  const { queue, topology, slicer } = drilled;
  const title = `${topology.labelOf(route.producerArn)} gives up on a message`;
  const run = new DrillRun(drilled, { title, extraParts: [route], withAlarms: true, consumers: { workerCount: 0 } });
  const pager = new Pager(run, alarmsFiredSoFar(run));

  // A failure destination leads straight to the queue. Any other route fails into it once its target is taken away.
  const path = run.emulator.paths.get(route.id)!;
  const isDestination = route.via === 'on-failure';
  const outcome = sendAlong(run, route, run.queue, isDestination ? path : { ...path, targetArn: '', outside: false });
  const { text, harm, unknowns, ...grade } = yield* followInto(queue, { run, route, outcome, pager });

  // The run skips the failed invocations, which an alarm on the function's errors might have noticed.
  const fn = topology.find('function', route.producerArn);
  const [alarm] = fn && harm === 'unseen' ? slicer.watchersOf([fn]) : [];
  const ofFunctionAlarm = alarm ? [new Unknown({ kind: 'function-alarm-not-run', alarm: alarm.label })] : [];
  const producer = isDestination ? topology.labelOf(route.producerArn) : path.producerLabel;
  return {
    text: { before: 'When ', name: producer, after: ` gave up on a message, ${text}` },
    harm,
    ...grade,
    unknowns: [...unknowns, ...ofFunctionAlarm],
    run,
    exampleOrigin: outcome.content.origin,
  };
}

/** The route has no dead-letter queue, or has one that is not in the templates. */
function aftermathWithoutKnownDlq({ run, route, outcome }: FailedDelivery): Aftermath {
  if (outcome.type === 'dropped') {
    return {
      text: `it was lost: the ${route.via} has no dead-letter queue.`,
      harm: 'fragile',
      severity: 'warning',
      impact: 'lost',
      unknowns: unknownSettings(route, { 'dead-letter queue': route.deadLetterArn }),
    };
  }
  const name = run.drilled.topology.labelOf(outcome.path.deadLetterArn!);
  const outside = new Unknown({ kind: 'outside', target: { type: 'resource', name } });
  return { text: `it went to ${name}.`, unknowns: [outside] };
}

/** Checks in turn that the dead-letter queue took the message, keeps it for long enough, and pages someone. */
function* followInto(deadLetterQueue: Queue, { run, route, outcome, pager }: FailedDelivery): Steps<Aftermath> {
  if (outcome.type === 'dropped') {
    const failure = outcome.path.targetArn === deadLetterQueue.arn ? outcome.cause : outcome.deadLetterCause;
    const unknowns = unknownsOfFailure(run.drilled, route, deadLetterQueue, failure);
    const text = `it was lost: ${describeDeliveryFailure(failure)}.`;
    const loss: Aftermath = { text, harm: 'lost', impact: 'lost', unknowns };
    return unlessGrantedElsewhere(loss, mayRouteBeGrantedElsewhere(run.drilled, route, deadLetterQueue));
  }
  return yield* followStay(deadLetterQueue, run, pager);
}

function* followStay(deadLetterQueue: Queue, run: DrillRun, pager: Pager): Steps<Aftermath> {
  const { arn, label, retention } = deadLetterQueue;
  yield* run.waitUntil(() => pager.hasPaged);
  const takenBy = run.findEvent('processed', ({ message }) => message.queue.arn === arn)?.consumer;
  const readableFor = takenBy ? undefined : knownOr(retention, undefined);
  if (expiresTooSoon(readableFor)) {
    const text = `it went to ${label}${describeStay(readableFor)}.`;
    return { text, harm: 'lost', ...gradeOfShortStay(readableFor!), unknowns: [] };
  }

  const page = observePageForParking(run, pager, { deadLetterQueue, after: 0, takenBy });
  // Good news also rests on the dead-letter queue's policy and retention. A missing page does not.
  const ofKeeping = page.harm
    ? []
    : [...unknownsOfSendAccess(run, arn), ...unknownSettings(deadLetterQueue, { retention })];
  return { ...page, text: `it was kept in ${label}. ${page.text}`, unknowns: [...ofKeeping, ...page.unknowns] };
}

/** The drilled queue is a dead-letter queue that no route in the templates fails into, so the drill sends to it. */
export function* observeFailureFromOutside(drilled: DrilledQueue): Steps<Observation> {
  const run = new DrillRun(drilled, {
    title: 'A failure is sent to the queue',
    withAlarms: true,
    consumers: { workerCount: 0 },
  });
  const pager = new Pager(run, alarmsFiredSoFar(run));
  const { origin } = run.send();
  const { text, ...aftermath } = yield* followStay(drilled.queue, run, pager);
  return { text: `When a failure was sent to the queue, ${text}`, ...aftermath, run, exampleOrigin: origin };
}
