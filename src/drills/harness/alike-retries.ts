/**
 * With a high `maxReceiveCount`, a message that always fails goes round hundreds of times: it is received, fails, and
 * waits out its visibility timeout. Once two rounds have been alike, those in the middle are counted and not run.
 */
import { metricNamesOf } from './alarm-needs';
import { isLeftAlone, isOfTraffic, isRepeat } from './repetition';
import { DrillRun } from './run';
import { Steps } from './steps';
import { AGE_METRIC } from '../../aws/sqs/metric-names';
import { isKnown } from '../../aws/unknown';
import { MINUTE } from '../../common/duration';
import { EmulatorEvent, millis } from '../../emulator';

/** So many rounds are run at either end. A story's lines come from those, and so does any change in the age metric. */
const ROUNDS_RUN = 5;
/** Fewer rounds than this are quicker to run than to skip. */
const FEWEST_SKIPPED = 20;

/**
 * Lets some of the time until `done` pass, and skips the rounds in it that it can. The consumers must do the same with
 * a message each time, and the drill must send nothing meanwhile.
 */
export function* skipAlikeRetries(run: DrillRun, done: () => boolean): Steps<void> {
  const { queue, events, messages } = run;
  if (roundsToSkip(run) < FEWEST_SKIPPED || !isLeftAlone(run) || hasAlarmOnRetries(run)) return;
  const { visibilityTimeout, delay } = queue.settings;

  // A round is taken from a moment at which only the queue holds anything, so that only the queue need be moved on.
  yield* run.wait(delay + ROUNDS_RUN * visibilityTimeout, done);
  yield* run.wait(visibilityTimeout, () => done() || isBetweenTries(run));
  yield* run.wait(0, done);
  const first = yield* runRound(run, done);
  const second = yield* runRound(run, done);
  const rounds = roundsToSkip(run);
  if (done() || rounds < FEWEST_SKIPPED || !isRepeat(first, second, millis(visibilityTimeout), 0)) return;

  // The messages that wait behind a failing one in its FIFO group stay as they are.
  const failing = new Set(second.flatMap((event) => (event.type === 'failed' ? event.message : [])));
  const inFlight = queue.store.list().filter(({ state }) => state === 'in-flight');
  const allFailed = inFlight.length === failing.size && inFlight.every((message) => failing.has(message));
  if (!allFailed || !isBetweenTries(run) || messages.throttles > 0) return;

  for (const message of inFlight) {
    queue.store.skipReceives(message, rounds, visibilityTimeout);
    messages.find(message)!.receives += rounds;
  }
  // A story counts the steps that it leaves out, so this round's events stand for those of each that is skipped.
  for (let round = 0; round < rounds; round++) events.push(...second);
  yield* run.wait(rounds * visibilityTimeout, done);
}

function* runRound(run: DrillRun, done: () => boolean): Steps<EmulatorEvent[]> {
  const eventsBefore = run.events.length;
  yield* run.wait(run.queue.settings.visibilityTimeout, done);
  return run.events.slice(eventsBefore).filter(isOfTraffic);
}

/** How many rounds every message has left before it is parked or expires, without those that are run at the end. */
function roundsToSkip({ queue, emulator }: DrillRun): number {
  const { visibilityTimeout, redrive } = queue.settings;
  if (!redrive || redrive.maxReceiveCount < FEWEST_SKIPPED || visibilityTimeout === 0 || queue.size === 0) return 0;
  const fewestLeft = queue.store.list().reduce((fewest, message) => {
    const untilExpiry = (queue.expiresAt(message) - emulator.clock.now) / millis(visibilityTimeout);
    return Math.min(fewest, redrive.maxReceiveCount - message.receives, Math.floor(untilExpiry));
  }, Infinity);
  // The minute in which a message leaves the queue is run in full, since its metrics may show that.
  return fewestLeft - ROUNDS_RUN - Math.ceil(MINUTE / visibilityTimeout);
}

function isBetweenTries({ consumers }: DrillRun): boolean {
  return ![...consumers.mappings, ...consumers.workers].some(({ isBusy }) => isBusy);
}

/** Retries move every metric of a queue and its function, except the age. */
function hasAlarmOnRetries({ emulator: { topology }, drilled }: DrillRun): boolean {
  const readsFunction = topology
    .all('alarm')
    .some(({ signal }) => isKnown(signal) && signal.metrics.some(({ namespace }) => namespace === 'AWS/Lambda'));
  const metricsOfQueue = topology.alarmsOn(drilled.queue).flatMap(metricNamesOf);
  return readsFunction || metricsOfQueue.some((name) => name !== AGE_METRIC);
}
