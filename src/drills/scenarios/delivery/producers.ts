/** Whether a producer's message reaches its queue or topic. */
import { unlessInvalidPattern } from './filter-messages';
import { causeKey } from '../../../aws/cause';
import { MissingFifoId } from '../../../aws/errors';
import { exampleMessage } from '../../../aws/patterns';
import { isKnown, Unknown } from '../../../aws/unknown';
import { DeadLetterFailure, deliver, describeUndelivered, DeliveryPath, RouteEvent } from '../../../emulator';
import { Part, Queue, Route, Topic } from '../../../topology';
import { routeDenial } from '../../../topology/access/denials';
import { mayBeGrantedElsewhere } from '../../../topology/access/open-roles';
import { omitsDeduplicationId } from '../../../topology/producers';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { unknownExistence, unknownSettings } from '../../harness/unknowns';
import { unlessGrantedElsewhere } from '../../verdict/grade';
import { Observation } from '../../verdict/observation';

const SEND_ACTIONS = ['sqs:SendMessage', 'sns:Publish'];

/** Sends one message along the path as its producer would, and returns the event that says what became of it. */
export function sendAlong(
  { emulator, events }: DrillRun,
  route: Route,
  target: { readonly fifo: boolean },
  path: DeliveryPath = emulator.paths.get(route.id)!,
): RouteEvent {
  const origin = emulator.ids.nextSerial();
  const deduplicationId = omitsDeduplicationId(route) ? undefined : String(origin);
  // A subscription passes on its publisher's group. Any other route has only the one that its path gives.
  const groupId = route.via === 'subscription' ? 'group-0' : undefined;
  const fifoIds = target.fifo ? { groupId, deduplicationId } : {};
  deliver(emulator, path, { body: JSON.stringify({ origin }), origin, ...fifoIds });
  return events.filter((event) => 'path' in event && event.path === path).at(-1) as RouteEvent;
}

/**
 * The route sends a message to its target. A target with several policy resources keeps only the one that was written
 * last, and nobody can tell which that is, so the route sends once under each.
 */
export function observeArrival(drilled: DrilledQueue, route: Route): Observation {
  const title = `${drilled.topology.labelOf(route.producerArn)} sends a message`;
  const run = new DrillRun(drilled, { title, extraParts: [route], withoutChart: true });
  const { queues, topics, paths } = run.emulator;
  const target = drilled.topology.queueOrTopic(route.targetArn)!;
  const emulatedTarget = (queues.get(target.arn) ?? topics.get(target.arn))!;
  const path = paths.get(route.id)!;
  const from = { before: 'A message from ', name: path.producerLabel };

  const policies = drilled.topology.policiesOf(target);
  const lastWrittenInTurn = policies.length > 1 ? policies : [undefined];
  for (const lastWritten of lastWrittenInTurn) {
    if (lastWritten) emulatedTarget.guard = { ...emulatedTarget.guard, policy: lastWritten.policy };
    const outcome = sendAlong(run, route, emulatedTarget);
    if (outcome.type !== 'dropped' && outcome.type !== 'diverted') continue;

    const isLost = outcome.type === 'dropped';
    run.measured({ sent: 1, delivered: 0, lost: isLost ? 1 : 0 });
    const failure = `was ${isLost ? 'lost' : 'dead-lettered'} on its way: ${describeUndelivered(outcome)}.`;
    const underWhichPolicy = lastWritten
      ? ` That is when ${lastWritten.label} is the last written of its ${policies.length} policies, ` +
        'and replaces the others.'
      : '';
    const refusal: Observation = {
      text: { ...from, after: ` ${failure}${underWhichPolicy}` },
      harm: isLost ? 'lost' : 'parked',
      unknowns: unknownsOfFailure(drilled, route, target, outcome.cause),
      run,
      exampleOrigin: outcome.content.origin,
    };
    return unlessGrantedElsewhere(refusal, mayRouteBeGrantedElsewhere(drilled, route, target));
  }
  run.measured({ sent: 1, delivered: 1 });
  return {
    text: { ...from, after: ` reached ${target.label}.` },
    unknowns: unknownsOfArrival(run, route, target),
    run,
  };
}

export function mayRouteBeGrantedElsewhere({ topology }: DrilledQueue, route: Route, target: Queue | Topic): boolean {
  return mayBeGrantedElsewhere(routeDenial(topology, route, target.arn), topology);
}

/** Why the target may take the route's message on AWS, although it did not in the run. */
export function unknownsOfFailure(
  { topology }: DrilledQueue,
  route: Route,
  target: Queue | Topic,
  failure: DeadLetterFailure,
): Unknown[] {
  const lacksDeduplicationId =
    failure.kind === 'rejected' && failure.error instanceof MissingFifoId && failure.error.id === 'deduplicationId';
  if (lacksDeduplicationId) return unknownSettings(target, { deduplication: target.contentBasedDeduplication });

  const policies = topology.policiesOf(target);
  if (policies.length > 1) return policies.flatMap(unknownExistence);

  // A stack that declares both a route and its target is taken to declare the policy between them too.
  const lacksGrant = failure.kind === 'denied' && failure.denial.by === 'policy' && !failure.denial.explicit;
  const isInOtherStack = route.source.stack !== target.source.stack;
  const mayHavePolicyElsewhere = policies.length === 0 && target.shared && isInOtherStack;
  return lacksGrant && mayHavePolicyElsewhere ? [new Unknown({ kind: 'policy-elsewhere', resource: target.kind })] : [];
}

/** The sends to this queue or topic that the emulator allowed because it could not evaluate a policy. */
export function unknownsOfSendAccess({ emulator }: DrillRun, arn: string): Unknown[] {
  return emulator.caveats.filter(
    ({ subject, cause }) => subject === arn && cause.kind === 'access-assumed' && SEND_ACTIONS.includes(cause.action),
  );
}

/** Why the route's message may not arrive on AWS, although it did in the run. */
function unknownsOfArrival(run: DrillRun, route: Route, target: Queue | Topic): Unknown[] {
  // A policy whose condition is unknown for the same cause as the route's or the target's is taken to exist with them.
  const conditionOf = ({ conditional }: Part): string | undefined => conditional && causeKey(conditional.cause);
  const ownConditions = [conditionOf(route), conditionOf(target)];
  const policies = run.drilled.topology.policiesOf(target);
  const optionalPolicies = policies.filter((policy) => !ownConditions.includes(conditionOf(policy)));
  return [
    ...unknownSettings(route, { state: route.enabled }),
    ...unknownsOfFilterPolicy(route),
    ...unknownsOfSendAccess(run, target.arn),
    ...optionalPolicies.flatMap(unknownExistence),
  ];
}

/** The run sends past a subscription's filter, so that proves something only if some message can pass the filter. */
function unknownsOfFilterPolicy(route: Route): Unknown[] {
  if (route.via !== 'subscription') return [];
  const { filterPolicy, filterScope } = route;
  if (!filterPolicy || !isKnown(filterPolicy) || !isKnown(filterScope)) return [];
  const passingMessage = unlessInvalidPattern(() => exampleMessage(filterPolicy, filterScope));
  return passingMessage ? [] : [new Unknown({ kind: 'no-passing-message', subscription: route.label })];
}
