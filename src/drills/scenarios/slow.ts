import { LAMBDA } from '../../aws/limits';
import { knownOr, Unknown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { plural } from '../../common/text';
import { millis } from '../../emulator';
import { LambdaFunction, longestRunOf } from '../../topology';
import { DEFAULT_PROCESSING_TIME } from '../../topology/pace';
import { DrilledQueue, Poller } from '../harness/drilled-queue';
import { DrillRun } from '../harness/run';
import { Steps } from '../harness/steps';
import { unknownSettings } from '../harness/unknowns';
import { DrillGrade, THIN_MARGIN } from '../verdict/grade';
import { describeHarm, findHarmToHealthy, HarmToHealthy, measureHealthy } from '../verdict/healthy-messages';
import { DrillEvidence, worstOf } from '../verdict/observation';

/** The share of its timeout that a slow function uses. */
const TIMEOUT_SHARE = 0.99;
/** AWS advises a visibility of six timeouts, so that a batch can be throttled for five of them and still finish. */
const THROTTLED_TIMEOUTS = 5;
/** A larger batch is sent as this many messages, which take as long as the whole batch would. */
const MAX_BATCH = 100;
/** A run lasts long enough for a batch to be tried this many times. */
const TRIES = 3;

/** The seconds that this many messages take. */
type BatchDuration = (messages: number) => number;

interface SlowRun {
  readonly run: DrillRun;
  /** The seconds for which the function was throttled before it got the batch. */
  readonly throttledFor: number;
}

/**
 * The consumer takes as long as it is allowed to. A message should not become visible again meanwhile, since its work
 * would then be done twice. Each poller is tried alone, and the worst result counts.
 */
export function* slow(drilled: DrilledQueue): Steps<DrillEvidence> {
  const results: DrillEvidence[] = [];
  for (const pollers of drilled.eachPollerAlone) {
    const fn = functionAwaitedBy(pollers[0], drilled);
    results.push(yield* fn ? slowFunction(drilled, pollers, fn) : slowWorker(drilled, pollers));
  }
  return worstOf(results);
}

/** The function that must finish before the poller deletes a message. */
function functionAwaitedBy(poller: Poller | undefined, drilled: DrilledQueue): LambdaFunction | undefined {
  if (!poller) return undefined;
  if (poller.kind === 'mapping') return drilled.functions.find(({ arn }) => arn === poller.functionArn);
  return drilled.functionAwaitedByPipe(poller);
}

/** A batch waits out its batching window, is throttled if a mapping sent it, and then uses nearly all the timeout. */
function* slowFunction(drilled: DrilledQueue, pollers: readonly Poller[], fn: LambdaFunction): Steps<DrillEvidence> {
  const timeout = knownOr(longestRunOf(fn), LAMBDA.timeout.default);
  const duration: BatchDuration = (messages) =>
    Math.max(TIMEOUT_SHARE * timeout, (drilled.processingTime ?? 0) * messages);
  const mayBeThrottled = pollers[0].kind === 'mapping';

  let shown = yield* runSlowBatch(drilled, pollers, duration, mayBeThrottled ? timeout : undefined);
  if (mayBeThrottled && findHarm(shown.run)) {
    // If the harm also comes without throttling, that is the simpler story to tell.
    const unthrottled = yield* runSlowBatch(drilled, pollers, duration);
    if (findHarm(unthrottled.run)) shown = unthrottled;
  }

  const { run, throttledFor } = shown;
  const stages = [
    ...(run.batchingWindow > 0 ? [`waits out its ${formatDuration(run.batchingWindow)} window`] : []),
    ...(throttledFor > 0 ? [`is throttled for ${formatDuration(throttledFor)}`] : []),
    `spends ${formatDuration(duration(run.batchSize))} in ${fn.label}`,
  ];
  const scenario = `When a batch ${stages.join(', then ')}`;
  const assumption =
    `A function may use ${TIMEOUT_SHARE * 100}% of its timeout, ` +
    `after being throttled for up to ${THROTTLED_TIMEOUTS} timeouts.`;
  // If the visibility timeout covers the work itself, it took throttling or a full window to do harm.
  const coversWork = duration(run.batchSize) <= Math.min(timeout, run.queue.settings.visibilityTimeout);
  const grade = coversWork ? THIN_MARGIN : undefined;
  return {
    ...evidenceOf(run, scenario, unknownSettings(fn, { timeout: longestRunOf(fn) }), grade),
    assumptions: [assumption],
  };
}

/** A polling worker, or a pipe with no function to wait for, has no timeout. Its processing time must be known. */
function* slowWorker(drilled: DrilledQueue, pollers: readonly Poller[]): Steps<DrillEvidence> {
  const { queue } = drilled;
  const timeIfForwarding = onlyForwards(pollers[0], drilled) ? DEFAULT_PROCESSING_TIME : undefined;
  const processingTime = drilled.processingTime ?? timeIfForwarding;
  if (processingTime === undefined) {
    const visibilityTimeout = knownOr(queue.visibilityTimeout, undefined);
    return { observations: [{ unknowns: [new Unknown({ kind: 'unknown-pace', visibilityTimeout })] }] };
  }

  const { run } = yield* runSlowBatch(drilled, pollers, (messages) => messages * processingTime);
  const batch = plural(run.batchSize, 'message');
  const work = `takes ${batch} at a time and spends ${formatDuration(processingTime)} on each`;
  const isDenied = run.findEvent('denied', ({ cause }) => cause.action === 'sqs:ChangeMessageVisibility');
  const withHeartbeat = isDenied ? ', and may not send its heartbeat' : ', with a heartbeat';
  const heartbeat = pollers.length === 0 && queue.metadata.heartbeat ? withHeartbeat : '';
  return evidenceOf(run, `When ${run.consumers.label} ${work}${heartbeat}`, []);
}

/** Whether the poller is a pipe that passes a message on without waiting for anyone's work. */
function onlyForwards(poller: Poller | undefined, { topology }: DrilledQueue): boolean {
  if (poller?.kind !== 'pipe' || poller.transforms) return false;
  return poller.waits === false || topology.queueOrTopic(poller.targetArn) !== undefined;
}

/** @param throttledTimeout The function's timeout, if the function is to be throttled first. */
function* runSlowBatch(
  drilled: DrilledQueue,
  pollers: readonly Poller[],
  durationOf: BatchDuration,
  throttledTimeout?: number,
): Steps<SlowRun> {
  const duration: BatchDuration = (count) => durationOf(count < MAX_BATCH ? count : run.batchSize);
  // A second worker is there to receive whatever becomes visible while the first is busy.
  const run: DrillRun = new DrillRun(drilled, {
    title: 'The consumer takes as long as it may',
    pollers,
    consumers: { duration, workerCount: 2 },
  });
  const { queue, messages, batchingWindow, batchSize } = run;
  const { delay } = queue.settings;

  const throttledFor = throttledTimeout === undefined ? 0 : worstThrottling(run, throttledTimeout);
  if (throttledFor > 0) {
    run.consumers.mappings[0].fn.throttledUntil = run.startedAt + millis(delay + batchingWindow + throttledFor);
  }

  // Lambda sends a full batch at once, so it takes one more message to see a batch wait out the window.
  run.sendMany(Math.min(batchSize, MAX_BATCH) + (batchingWindow > 0 ? 1 : 0));
  const isHarmed = (): boolean =>
    messages.firstParked !== undefined || messages.all.some(({ timesProcessed }) => timesProcessed > 1);
  const isDoneInOneTry = (): boolean => queue.size === 0 && messages.all.every(({ receives }) => receives <= 1);
  const runLength = delay + TRIES * (run.retryInterval + durationOf(batchSize));
  yield* run.wait(runLength, () => isHarmed() || isDoneInOneTry());
  return { run, throttledFor };
}

/** The worst throttling ends half a timeout before the batch becomes visible again, so the work starts too late. */
function worstThrottling(run: DrillRun, timeout: number): number {
  const untilTooLate = run.queue.settings.visibilityTimeout - run.batchingWindow - timeout / 2;
  return Math.max(0, Math.min(THROTTLED_TIMEOUTS * timeout, untilTooLate));
}

function hasTimedOut({ messages }: DrillRun): boolean {
  return messages.all.some(({ lastFailure }) => lastFailure?.kind === 'timed-out');
}

/** The run is short, so an unfinished message is harm only if its consumer timed out. */
function findHarm(run: DrillRun): HarmToHealthy | undefined {
  const harmed = findHarmToHealthy(run, ['twice', 'lost', 'parked']);
  return harmed ?? (hasTimedOut(run) ? findHarmToHealthy(run, ['stuck']) : undefined);
}

/** @param scenario The start of a sentence, which says how slow the consumer was. */
function evidenceOf(
  run: DrillRun,
  scenario: string,
  unknownsOfConsumer: readonly Unknown[],
  grade?: DrillGrade,
): DrillEvidence {
  const { drilled } = run;
  const harmed = findHarm(run);
  const text = `${scenario}, ${describeOutcome(run, harmed)}.`;
  const unknowns = [
    ...unknownsOfConsumer,
    ...drilled.unknowns.about('timing'),
    ...(drilled.processingTime ? drilled.unknowns.about('batching') : []),
  ];
  return {
    observations: [{ text, harm: harmed?.harm, ...grade, exampleOrigin: harmed?.exampleOrigin, unknowns, run }],
    measurements: run.measured({ ...measureHealthy(run), longestHeld: longestTimeToDelete(run) }),
  };
}

function describeOutcome(run: DrillRun, harmed: HarmToHealthy | undefined): string {
  const visibility = `the ${formatDuration(run.queue.settings.visibilityTimeout)} visibility timeout`;
  if (!harmed) return `no work is done twice under ${visibility}`;
  if (hasTimedOut(run)) return `it times out: ${describeHarm(harmed)}`;
  const limit = harmed.harm === 'lost' ? 'the retention period' : visibility;
  return `${limit} runs out: ${describeHarm(harmed)}`;
}

/** The most seconds from a message's first becoming visible to its delete. */
function longestTimeToDelete({ messages, queue }: DrillRun): number | undefined {
  const times = messages.all.flatMap(({ deletedAt, sentAt }) =>
    deletedAt === undefined ? [] : (deletedAt - sentAt) / 1000 - queue.settings.delay,
  );
  return times.length > 0 ? Math.max(...times) : undefined;
}
