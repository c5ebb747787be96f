import { withOwnShare } from './burst/reserved-concurrency';
import { keepFunctionFull } from './burst/saturation';
import { observeScaleIn } from './burst/scale-in';
import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { LambdaFunction } from '../../topology';
import { BURST_GROUPS, DEFAULT_BURST, DEFAULT_PROCESSING_TIME } from '../../topology/pace';
import { knownDuration } from '../harness/consumers';
import { DrilledQueue } from '../harness/drilled-queue';
import { DrillRun } from '../harness/run';
import { Steps } from '../harness/steps';
import { THIN_MARGIN } from '../verdict/grade';
import { describeHarm, findHarmToHealthy, measureHealthy } from '../verdict/healthy-messages';
import { describeObjective } from '../verdict/objectives';
import { DrillEvidence, Observation } from '../verdict/observation';
import { gradeOfThrottledPipe, observePipeLimits } from '../verdict/throttled-pipes';

/**
 * Many healthy messages arrive at once. Each throttled invocation costs its messages a receive, and that should park
 * none of them. If the burst does no harm, a second run may keep a function with reserved concurrency full for longer.
 */
export function* burst(drilled: DrilledQueue): Steps<DrillEvidence> {
  const size = drilled.options.burst ?? DEFAULT_BURST;
  const functions = drilled.functions.map((fn) => withOwnShare(fn, drilled));
  const sharedFunctions = functions.filter((fn) => !drilled.functions.includes(fn));
  const run = new DrillRun(drilled, {
    title: `A burst of ${plural(size, 'message')} arrives`,
    extraParts: sharedFunctions,
    consumers: { duration: knownDuration(drilled), workerCount: drilled.drainingWorkers },
  });
  run.sendMany(size, BURST_GROUPS);
  yield* run.waitUntilDrained();

  const observation = observeBurst(run, size);
  const saturation = observation.harm ? undefined : yield* keepFunctionFull(functions, run);
  const { throttles, peakDepth, longestWait } = run.messages;
  return {
    observations: [
      observation,
      ...(observation.harm ? [] : [...observeLongWait(run), ...observePipeLimits(run)]),
      ...(saturation?.observations ?? []),
      ...(yield* observeScaleIn(drilled)),
    ],
    measurements: {
      ...run.measured({
        ...measureHealthy(run),
        throttles,
        fixedGroups: drilled.fixedGroups?.length,
        peakDepth,
        peakAge: longestWait / 1000,
        drainedAfter: run.queue.size === 0 ? run.elapsed : null,
      }),
      ...saturation?.measurements,
    },
    assumptions: [...assumptionsOf(run, size, sharedFunctions), ...(saturation?.assumptions ?? [])],
  };
}

function observeBurst(run: DrillRun, size: number): Observation {
  const { unknowns } = run.drilled;
  const { throttles } = run.messages;
  const messages = plural(size, 'message');
  const throttling = throttles > 0 ? `, after ${plural(throttles, 'throttled invocation')}` : '';
  const harmed = findHarmToHealthy(run, ['lost', 'parked', 'stuck']);
  if (!harmed) {
    const text = `A burst of ${messages} drained in ${formatDuration(run.elapsed)}${throttling}.${noteOnGroups(run)}`;
    return { text, unknowns: unknowns.about('concurrency'), run, isContext: waitsTooLong(run) };
  }
  return {
    text: `In a burst of ${messages}, ${describeHarm(harmed)}${throttling}.`,
    harm: harmed.harm,
    ...gradeOfThrottledPipe(run),
    unknowns: unknowns.about('concurrency', 'timing', 'redrive', 'retention'),
    run,
    exampleOrigin: harmed.exampleOrigin,
  };
}

function noteOnGroups({ drilled: { fixedGroups } }: DrillRun): string {
  if (!fixedGroups) return '';
  const groups = plural(fixedGroups.length, 'message group');
  return ` Its producers use only ${groups}, and only one consumer at a time can work on a group.`;
}

/** The default burst may be far more than a queue of long jobs ever gets, so it counts only against fixed groups. */
function waitsTooLong({ drilled, messages }: DrillRun): boolean {
  const isTelling = drilled.options.burst !== undefined || drilled.fixedGroups !== undefined;
  return isTelling && messages.longestWait / 1000 > drilled.objectives.pageWithin.seconds;
}

/** Nothing is lost, so this is a warning even where the user has set the objective. */
function observeLongWait(run: DrillRun): Observation[] {
  if (!waitsTooLong(run)) return [];
  const { fixedGroups, objectives, unknowns } = run.drilled;
  const wait = formatDuration(run.messages.longestWait / 1000);
  const advice = fixedGroups
    ? 'Send with a MessageGroupId for each thing that needs its own order, or use a standard queue.'
    : 'Let more consumers run at once.';
  const text =
    `The last message waited ${wait}, longer than ${describeObjective(objectives.pageWithin, '--page-within')}, ` +
    `so an alarm on age cannot tell this burst from a stopped consumer. ${advice}`;
  const exampleOrigin = run.messages.all.at(-1)!.origin;
  return [{ text, harm: 'backlog', ...THIN_MARGIN, unknowns: unknowns.about('concurrency'), run, exampleOrigin }];
}

function assumptionsOf({ drilled, queue }: DrillRun, size: number, shared: readonly LambdaFunction[]): string[] {
  const { fixedGroups } = drilled;
  const spread = fixedGroups ? `the ${plural(fixedGroups.length, 'group')} of its producers` : `${BURST_GROUPS} groups`;
  const groups = queue.fifo ? ` in ${spread}` : '';
  const each = formatDuration(drilled.processingTime ?? DEFAULT_PROCESSING_TIME);
  return [
    `A burst is ${plural(size, 'message')} (--burst)${groups}, each taking ${each} (--processing-time).`,
    ...(drilled.pollers.length === 0
      ? [`${plural(drilled.drainingWorkers, 'worker drains', 'workers drain')} a backlog.`]
      : []),
    ...shared.map(
      ({ label, reservedConcurrency }) =>
        `The other queues of ${label} are busy too, which leaves this one a concurrency of ${reservedConcurrency}.`,
    ),
  ];
}
