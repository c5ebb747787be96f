/** The drills, with each queue's function running its own code. */
import { RunningCode, RunningCodeOptions } from './running-code';
import { GivenSamples, Samples, samplesFor } from './samples';
import { TrialResult, tryOwnCode } from './trial';
import { Cause } from '../../aws/cause';
import { InputError } from '../../aws/errors';
import { Unknown } from '../../aws/unknown';
import { CodeUnderDrill, DRILL_NAMES, DrillOptions, DrillResult, drillableQueues, drillSteps } from '../../drills';
import { DrilledQueue, NOT_JSON, RealConsumer } from '../../drills/harness/drilled-queue';
import { DrillRun } from '../../drills/harness/run';
import { Steps } from '../../drills/harness/steps';
import { planOf } from '../../drills/plan';
import { Handler, modelledHandler } from '../../emulator';
import { describeCannotRun } from '../../runtimes';
import { FunctionPlan, planPrograms } from '../../runtimes/plan';
import { Queue, Topology } from '../../topology';
import { resolveObjectives } from '../../topology/objectives';
import { holdsFailures, pollersOf } from '../../topology/queue-use';

export type { GivenSamples };

/** A backlog holds thousands of messages, and real code may take a second for each. */
const REAL_MESSAGES_PER_RUN = 40;
const MODEL_TAKES_OVER =
  `After ${REAL_MESSAGES_PER_RUN} healthy messages in a run, ` + 'the code is taken to process the rest.';

export interface OwnCodeDrillOptions extends RunningCodeOptions {
  readonly samplesOf: (queue: Queue) => GivenSamples;
}

export interface OwnCodeResults {
  readonly results: DrillResult[];
  /** The queues whose code could not be tried, and that were drilled with a model instead. */
  readonly untried: Queue[];
}

/** Throws `InputError` if no function consumes any of the queues, or a file of samples cannot be read. */
export async function drillOwnCode(
  topology: Topology,
  drillOptions: DrillOptions,
  options: OwnCodeDrillOptions,
): Promise<OwnCodeResults> {
  const { queues = drillableQueues(topology), onProgress } = drillOptions;
  const { settings, samplesOf } = options;
  const consumed = queues.filter((queue) => functionArnsOf(queue, topology).length > 0);
  if (consumed.length === 0) {
    throw new InputError('No Lambda function consumes these queues, so there is no handler to run.');
  }
  const samples = new Map(consumed.map((queue) => [queue, samplesFor(queue, topology, settings, samplesOf(queue))]));
  const plans = new Map(planPrograms(topology, settings?.handlers ?? []).functions.map((plan) => [plan.fn.arn, plan]));
  const running = new RunningCode(options);
  await running.checkForward(topology);

  const outcome: OwnCodeResults = { results: [], untried: [] };
  for (const [index, queue] of queues.entries()) {
    const ofQueue = { ...drillOptions, queues: [queue], onProgress: undefined };
    const cannotRun = samples.has(queue) ? whyCannotRun(queue, topology, plans) : undefined;
    const trial: TrialResult = cannotRun
      ? { kind: 'untried', cause: cannotRun }
      : await running.take(trialOf(queue, topology, ofQueue, running, samples.get(queue)));
    if (trial.kind === 'untried') outcome.untried.push(queue);
    outcome.results.push(...(await running.take(drillAfter(trial, topology, ofQueue, running))));
    onProgress?.(index + 1, queues.length, queue);
  }
  return outcome;
}

/** The functions that mappings invoke with a work queue's messages. */
function functionArnsOf(queue: Queue, topology: Topology): string[] {
  if (holdsFailures(queue, topology)) return [];
  return pollersOf(queue, topology).flatMap((poller) => (poller.kind === 'mapping' ? [poller.functionArn] : []));
}

function whyCannotRun(queue: Queue, topology: Topology, plans: ReadonlyMap<string, FunctionPlan>): Cause | undefined {
  for (const arn of functionArnsOf(queue, topology)) {
    const plan = plans.get(arn);
    const explanation = plan
      ? plan.cannotRun && describeCannotRun(plan.cannotRun)
      : 'Give the template that declares it.';
    if (explanation) return { kind: 'code-cannot-run', consumer: topology.labelOf(arn), explanation };
  }
  return undefined;
}

function* trialOf(
  queue: Queue,
  topology: Topology,
  options: DrillOptions,
  running: RunningCode,
  samples: Samples | undefined,
): Steps<TrialResult> {
  const { slicer, deployErrors } = planOf(topology);
  if (!samples || deployErrors.observeError(queue)) return { kind: 'unreached' };
  const real: RealConsumer = {
    handlerFor: (emulator, fn) => running.handlerFor(emulator, fn),
    healthyMessage: () => samples.healthy[0](0),
    poisonBody: NOT_JSON,
  };
  const drilled = new DrilledQueue(queue, slicer, options, resolveObjectives(options, topology)(queue), real);
  return yield* tryOwnCode(new DrillRun(drilled), samples);
}

function* drillAfter(
  trial: TrialResult,
  topology: Topology,
  options: DrillOptions,
  running: RunningCode,
): Steps<DrillResult[]> {
  if (trial.kind === 'unreached') return yield* drillSteps(topology, options);
  if (trial.kind === 'broken') return yield* drillSteps(topology, options, { failure: trial.observation });
  if (trial.kind === 'untried') return yield* drillSteps(topology, options, modelledBecause(trial.cause, options));

  const code: CodeUnderDrill = {
    real: realConsumerOf(trial, running),
    againstPassing: (isFirstOpen) => (isFirstOpen ? trial.unknowns : []),
    assumptions: [MODEL_TAKES_OVER],
  };
  if (trial.poison !== undefined) return yield* drillSteps(topology, options, code);
  const results: DrillResult[] = [];
  for (const drill of DRILL_NAMES.filter((name) => options.drills?.includes(name) ?? true)) {
    const ofDrill = drill === 'poison' ? modelledBecause({ kind: 'no-poison-known' }, options) : code;
    results.push(...(yield* drillSteps(topology, { ...options, drills: [drill] }, ofDrill)));
  }
  return results;
}

/** The reason is long, so only the first drill that is left open gives it. */
function modelledBecause(cause: Cause, { queues }: DrillOptions): CodeUnderDrill {
  return {
    againstPassing: (isFirstOpen) => [
      new Unknown({ kind: 'code-not-tried', because: isFirstOpen ? cause : undefined }),
    ],
    assumptions: [
      cause.kind === 'no-poison-known'
        ? `The code that consumes ${queues![0].label} fails on no known message, so a model stands in for it in poison.`
        : `A model stands in for the code that consumes ${queues![0].label}.`,
    ],
  };
}

function realConsumerOf({ healthy, poison, sent }: TrialResult & { kind: 'fit' }, running: RunningCode): RealConsumer {
  const poisonBody = poison ?? NOT_JSON;
  const isPoison = ({ message }: { message: { body: string } }): boolean => message.body === poisonBody;
  const model = modelledHandler({ duration: 0 });
  let serial = sent;
  return {
    poisonBody,
    isUnattended: true,
    healthyMessage: () => healthy[serial % healthy.length](++serial),
    handlerFor(emulator, fn): Handler {
      const own = running.handlerFor(emulator, fn);
      const seen = new Set<number>();
      return (invocation) => {
        const { deliveries } = invocation;
        if (deliveries.some(isPoison)) return own(invocation);
        const isRetry = deliveries.some(({ message }) => seen.has(message.origin));
        if (seen.size >= REAL_MESSAGES_PER_RUN && !isRetry) return model(invocation);
        for (const { message } of deliveries) seen.add(message.origin);
        own(invocation);
      };
    },
  };
}
