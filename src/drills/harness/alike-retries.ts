/**
 * With a high `maxReceiveCount` or none, a message that always fails goes round hundreds of times: it is received,
 * fails, and waits out its visibility timeout. Once two rounds have been alike, those in the middle are only counted.
 */
import { isLeftAlone, isOfTraffic, isRepeat } from './repetition';
import { DrillRun } from './run';
import { Steps } from './steps';
import { COMPARISONS } from '../../aws/cloudwatch/alarm-evaluation';
import { EXTREMES } from '../../aws/cloudwatch/statistics';
import { AGE_METRIC, DEPTH_METRIC, IN_FLIGHT_METRIC } from '../../aws/sqs/metric-names';
import { isKnown } from '../../aws/unknown';
import { MINUTE } from '../../common/duration';
import { EmulatorEvent, millis } from '../../emulator';
import { MetricAlarm } from '../../topology';

/** So many rounds are run at either end. A story's lines come from those, and so does any change in the age metric. */
const ROUNDS_RUN = 5;
/** Fewer rounds than this are quicker to run than to skip. */
const FEWEST_SKIPPED = 20;

/** What happened during one visibility timeout. */
interface Round {
  readonly events: readonly EmulatorEvent[];
  /** By metric, every value that the queue's depths took. */
  readonly depths: ReadonlyMap<string, ReadonlySet<number>>;
}

/**
 * Lets some of the time until `done` pass, and skips the rounds in it that it can. The consumers must do the same with
 * a message each time, and the drill must send nothing meanwhile.
 *
 * @param endAt A time on the emulator's clock that the run must not pass.
 */
export function* skipAlikeRetries(run: DrillRun, done: () => boolean, endAt = Infinity): Steps<void> {
  const { emulator, queue, events, messages } = run;
  if (roundsToSkip(run, endAt) < FEWEST_SKIPPED || !isLeftAlone(run)) return;
  const { visibilityTimeout, delay } = queue.settings;

  // A round is taken from a moment at which only the queue holds anything, so that only the queue need be moved on.
  yield* run.wait(delay + ROUNDS_RUN * visibilityTimeout, done);
  yield* run.wait(visibilityTimeout, () => done() || isBetweenTries(run));
  yield* run.wait(0, done);
  const first = yield* runRound(run, done);
  const second = yield* runRound(run, done);
  const rounds = roundsToSkip(run, endAt);
  if (done() || rounds < FEWEST_SKIPPED || !isRepeat(first.events, second.events, millis(visibilityTimeout), 0)) return;
  if (emulator.topology.all('alarm').some((alarm) => mayNotice(alarm, second, run))) return;

  // The messages that wait behind a failing one in its FIFO group stay as they are.
  const failing = new Set(second.events.flatMap((event) => (event.type === 'failed' ? event.message : [])));
  const inFlight = queue.store.list().filter(({ state }) => state === 'in-flight');
  const allFailed = inFlight.length === failing.size && inFlight.every((message) => failing.has(message));
  if (!allFailed || !isBetweenTries(run) || messages.throttles > 0) return;

  for (const message of inFlight) {
    queue.store.skipReceives(message, rounds, visibilityTimeout);
    messages.find(message)!.receives += rounds;
  }
  // A story counts the steps that it leaves out, so this round's events stand for those of each that is skipped.
  for (let round = 0; round < rounds; round++) events.push(...second.events);
  yield* run.wait(rounds * visibilityTimeout, done);
}

function* runRound(run: DrillRun, done: () => boolean): Steps<Round> {
  const { store, settings } = run.queue;
  const eventsBefore = run.events.length;
  const visible = new Set([store.visible]);
  const inFlight = new Set([store.inFlight]);
  const stopListening = run.emulator.listen(() => {
    visible.add(store.visible);
    inFlight.add(store.inFlight);
  });
  yield* run.wait(settings.visibilityTimeout, done);
  stopListening();
  return {
    events: run.events.slice(eventsBefore).filter(isOfTraffic),
    depths: new Map([
      [DEPTH_METRIC, visible],
      [IN_FLIGHT_METRIC, inFlight],
    ]),
  };
}

/** How many rounds every message has left before it is parked or expires, without those that are run at the end. */
function roundsToSkip({ queue, emulator }: DrillRun, endAt: number): number {
  const { visibilityTimeout, delay, redrive } = queue.settings;
  const mostReceives = redrive?.maxReceiveCount ?? Infinity;
  if (mostReceives < FEWEST_SKIPPED || visibilityTimeout === 0 || queue.size === 0) return 0;
  const roundsUntil = (time: number): number => Math.floor((time - emulator.clock.now) / millis(visibilityTimeout));
  const fewestLeft = queue.store
    .list()
    .reduce(
      (fewest, message) => Math.min(fewest, mostReceives - message.receives, roundsUntil(queue.expiresAt(message))),
      roundsUntil(endAt - millis(delay)),
    );
  // The minute in which a message leaves the queue is run in full, since its metrics may show that.
  return fewestLeft - ROUNDS_RUN - Math.ceil(MINUTE / visibilityTimeout);
}

function isBetweenTries({ consumers }: DrillRun): boolean {
  return ![...consumers.mappings, ...consumers.workers].some(({ isBusy }) => isBusy);
}

/** Whether the alarm could tell more such rounds from none. They move every metric of the queue except the age. */
function mayNotice({ signal, comparison, threshold }: MetricAlarm, round: Round, { queue }: DrillRun): boolean {
  if (!isKnown(signal) || !isKnown(comparison) || !isKnown(threshold)) return false;
  const moved = signal.metrics.filter(
    ({ namespace, metricName, dimensions }) =>
      namespace === 'AWS/Lambda' || (dimensions.QueueName === queue.name && metricName !== AGE_METRIC),
  );
  if (moved.length === 0) return false;

  // A depth that stays on one side of the threshold counts the same, whichever moment a minute's sample catches.
  const [{ metricName, statistic, period }] = moved;
  const depths = round.depths.get(metricName);
  const picksOneSample = EXTREMES.includes(statistic) || (period <= MINUTE && statistic !== 'SampleCount');
  const breaches = COMPARISONS.get(comparison);
  if (!depths || !breaches || !picksOneSample || signal.expressions.length > 0) return true;
  return new Set([...depths].map((depth) => breaches(depth, threshold))).size > 1;
}
