/**
 * The entry point of the drills. `plan.ts` chooses the drills for each queue. A drill in `scenarios/` runs its fault
 * with the tools in `harness/` and returns what it saw, and `verdict/judge.ts` turns that into a result.
 */
import { DrilledQueue, RealConsumer } from './harness/drilled-queue';
import { sendOneAndWait } from './harness/healthy-traffic';
import { DrillRun, RunTooLong } from './harness/run';
import { Steps, takeSteps } from './harness/steps';
import { DrillOptions } from './options';
import { drillableQueues, planOf } from './plan';
import { DRILL_NAMES, DrillResult } from './result';
import { Unknown } from '../aws/unknown';
import { Topology } from '../topology';
import { resolveObjectives } from '../topology/objectives';
import { holdsFailures } from '../topology/queue-use';
import { judge } from './verdict/judge';
import { Drill, DrillEvidence, Observation } from './verdict/observation';
import { observeDeniedCall, observeUnprocessed } from './verdict/unprocessed';

/** The consumer's real code, or what a trial of it has shown. */
export interface CodeUnderDrill {
  /** @default a model */
  readonly real?: RealConsumer;
  /** The code fails on a healthy message, so the queue processes nothing. */
  readonly failure?: Observation;
  /** What keeps a drill from passing, because the code had no part in it. A failed drill may not tell it. */
  readonly againstPassing?: (isFirstOpen: boolean) => Unknown[];
  readonly assumptions?: readonly string[];
}

/** Runs each queue's drills with modelled consumers. The results come queue by queue. */
export function runDrills(topology: Topology, options: DrillOptions = {}): DrillResult[] {
  return takeSteps(drillSteps(topology, options));
}

/** The same as `runDrills`, for a caller that moves the clock itself because a real consumer is asynchronous. */
export function* drillSteps(
  topology: Topology,
  options: DrillOptions,
  code: CodeUnderDrill = {},
): Steps<DrillResult[]> {
  const { slicer } = planOf(topology);
  const { queues = drillableQueues(topology) } = options;
  const objectivesOf = resolveObjectives(options, topology);
  const results: DrillResult[] = [];
  for (const [index, queue] of queues.entries()) {
    results.push(
      ...(yield* drillQueue(new DrilledQueue(queue, slicer, options, objectivesOf(queue), code.real), code)),
    );
    options.onProgress?.(index + 1, queues.length, queue);
  }
  return results;
}

function* drillQueue(drilled: DrilledQueue, code: CodeUnderDrill): Steps<DrillResult[]> {
  const { queue, topology, options } = drilled;
  const { drills: wanted = DRILL_NAMES, seed = 1 } = options;
  const { deployErrors, drillsByQueue } = planOf(topology);

  // A stack that cannot be deployed fails every drill. A queue that processes nothing fails the first, and the rest
  // are skipped, since they have nothing to add.
  const refusal = deployErrors.observeError(queue);
  const blocker = refusal ?? (yield* observeNothingProcessed(drilled)) ?? code.failure;
  const notRun: Observation = { unknowns: [new Unknown({ kind: 'nothing-processed' })] };
  const blockedBy = (cause: Observation): Observation =>
    refusal || results.length === 0 ? { ...cause, impact: 'broken' } : notRun;

  const results: DrillResult[] = [];
  for (const name of DRILL_NAMES) {
    const drill = drillsByQueue.get(queue)?.[name];
    if (!drill || !wanted.includes(name)) continue;
    const unknownsOfCode = code.againstPassing?.(results.every(({ verdict }) => verdict === 'fail')) ?? [];
    const judgement = blocker
      ? judge(name, drilled, { observations: [blockedBy(blocker)] }, [])
      : judge(name, drilled, yield* unlessTooLong(drill, drilled), [
          ...unknownsOfCode,
          ...deployErrors.againstPassing(queue),
        ]);
    results.push({
      drill: name,
      queue,
      seed,
      ...judgement,
      assumptions: [...judgement.assumptions, ...(code.assumptions ?? [])],
    });
  }
  return results;
}

/** Sends one healthy message to a work queue. The result is undefined if it is processed and deleted. */
function* observeNothingProcessed(drilled: DrilledQueue): Steps<Observation | undefined> {
  if (holdsFailures(drilled.queue, drilled.topology)) return undefined;
  const run = new DrillRun(drilled);
  const message = yield* sendOneAndWait(run);
  return message.timesProcessed > 0 ? observeDeniedCall(run) : observeUnprocessed(run, message);
}

function* unlessTooLong(drill: Drill, drilled: DrilledQueue): Steps<DrillEvidence> {
  try {
    return yield* drill(drilled);
  } catch (error) {
    if (!(error instanceof RunTooLong)) throw error;
    return { observations: [{ unknowns: [new Unknown({ kind: 'run-too-long' })] }] };
  }
}
