import { ownMappingsOf, peakDemandOf, reservationOf } from './reserved-concurrency';
import { LAMBDA } from '../../../aws/limits';
import { Unknown } from '../../../aws/unknown';
import { formatDuration } from '../../../common/duration';
import { LambdaFunction } from '../../../topology';
import { hasAmpleReservation } from '../../../topology/reservations';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { DrillEvidence, Observation } from '../../verdict/observation';

/** The share of its timeout that a busy function uses. */
const BUSY_SHARE = 0.9;
/** Added to each batch's seconds. A batch that ended just as the throttled one reappeared would let that one in. */
const TIE_BREAKER = 0.001;
const MAX_BATCHES = 50_000;
/** One poller too many has the same effect whatever the reservation is, so a larger reservation is cut to this. */
const MAX_RESERVATION = 2;

/**
 * A lasting load keeps a function at its reserved concurrency, while one more poller keeps offering it a batch. That
 * batch is throttled again and again, and should not be parked.
 *
 * The result is undefined if there is no DLQ, or if no function's pollers can outnumber its reservation.
 */
export function* keepFunctionFull(
  functions: readonly LambdaFunction[],
  burstRun: DrillRun,
): Steps<DrillEvidence | undefined> {
  const { drilled, batchSize } = burstRun;
  const { redrive } = burstRun.queue.settings;
  const fn = functions.find((each) => canBeOutnumbered(each, drilled));
  if (!fn || !redrive) return undefined;

  const batchSeconds = drilled.processingTime
    ? drilled.processingTime * batchSize
    : BUSY_SHARE * burstRun.emulator.functions.get(fn.arn)!.timeout;
  const run = startFullLoad(drilled, fn, batchSeconds + TIE_BREAKER);
  const { messages } = run;

  // Give the throttled batch three times as long as it needs to use up its receives.
  const pollerCount = messages.all.length;
  const loadLength = 3 * (redrive.maxReceiveCount + 1) * run.retryInterval + pollerCount;
  yield* run.wait(loadLength, () => messages.firstParked !== undefined || messages.all.length >= MAX_BATCHES);

  return {
    observations: [observeFullLoad(run, fn, loadLength)],
    measurements: {
      ...run.measured({ throttles: messages.throttles }),
      healthyParked: messages.firstParked ? batchSize : 0,
    },
    assumptions: [
      `When ${fn.label} is full, a batch takes ${formatDuration(batchSeconds)} and another arrives as it ends.`,
      `A full function is run in small: at most ${MAX_RESERVATION} batches at once, one poller too many, ` +
        'and a message that counts as its whole batch.',
    ],
  };
}

function canBeOutnumbered(fn: LambdaFunction, drilled: DrilledQueue): boolean {
  const reserved = reservationOf(fn);
  return reserved < LAMBDA.accountConcurrency && reserved < peakDemandOf(ownMappingsOf(fn, drilled));
}

/**
 * Starts a run with one message for each poller, in which a new message arrives whenever one is done. Lambda
 * throttles whole batches, so a single message stands for each batch.
 */
function startFullLoad(drilled: DrilledQueue, fn: LambdaFunction, batchSeconds: number): DrillRun {
  const reservedConcurrency = Math.min(reservationOf(fn), MAX_RESERVATION);
  const pollerCount = reservedConcurrency + 1;
  const [mapping] = ownMappingsOf(fn, drilled);

  const sendInNewGroup = (): void => void run.send({ group: run.messages.all.length });
  // This is called as each invocation starts, so it can also schedule the message that replaces it.
  const duration = (): number => {
    run.emulator.clock.after(batchSeconds, sendInNewGroup);
    return batchSeconds;
  };
  const run: DrillRun = new DrillRun(drilled, {
    title: `A lasting load keeps ${fn.label} full (a message stands for a batch)`,
    pollers: [{ ...mapping, batchSize: 1, maximumConcurrency: pollerCount, provisionedPollers: undefined }],
    extraParts: [
      { ...fn, reservedConcurrency },
      { ...drilled.queue, delay: 0 },
    ],
    consumers: { duration },
  });
  run.sendMany(pollerCount, pollerCount);
  return run;
}

function observeFullLoad(run: DrillRun, fn: LambdaFunction, loadLength: number): Observation {
  const load = `Under a load that kept ${fn.label} full, its pollers outnumbered its reserved concurrency`;
  const unknowns = run.drilled.unknowns.about('concurrency', 'redrive');
  const parked = run.messages.firstParked;
  if (parked) {
    const after = formatDuration(run.elapsed);
    const text = `${load}: throttles used up the receives of a healthy batch, and parked it after ${after}.`;
    const severity = hasAmpleReservation(fn, run.drilled.topology) ? 'warning' : 'error';
    return { text, harm: 'parked', severity, unknowns, run, exampleOrigin: parked.origin };
  }
  const endedEarly = run.elapsed < loadLength ? [new Unknown({ kind: 'load-ended', seconds: run.elapsed })] : [];
  return { text: `${load}, but nothing was parked.`, unknowns: [...unknowns, ...endedEarly], run };
}
