/**
 * A failing consumer soon gets into a rhythm: each minute as many messages arrive, fail and are parked as in the last.
 * An alarm may need days of that, and running them would only repeat one minute thousands of times.
 *
 * So once the minutes repeat, the metrics go on as they were, and no message is sent. Shortly before the stretch ends,
 * the traffic starts again and brings the queue back into its rhythm. The alarms see what they would have seen.
 */
import { Outage } from './begin-outage';
import { LAMBDA } from '../../../aws/limits';
import { MINUTE } from '../../../common/duration';
import { EmulatorEvent, millis } from '../../../emulator';
import { isLeftAlone, isOfTraffic, isRepeat } from '../../harness/repetition';
import { Steps } from '../../harness/steps';

/** A stretch is skipped only if it is this many times as long as the queue took to show its rhythm. */
const LEAST_GAIN = 3;

/** What ends the traffic, unless `done` becomes true first. */
export interface TrafficLimits {
  /** Since the outage began. */
  readonly seconds: number;
  readonly events: number;
  readonly done: () => boolean;
}

interface Rhythm {
  /** The events of one minute. */
  readonly minute: readonly EmulatorEvent[];
  /** The seconds of traffic after which the minutes began to repeat. */
  readonly runUp: number;
}

/** Sends the outage's traffic from its beginning to some time within the limits, and skips as much of it as it can. */
export function* skipSteadyStretch(outage: Outage, limits: TrafficLimits): Steps<void> {
  const { run, traffic } = outage;
  const deadLetters = run.queue.deadLetterQueue;
  if (!deadLetters) return;
  // Groups that the producers fix may not take equal turns, and a chart draws every minute.
  if (!traffic.isEven || run.queue.size > 0 || run.drilled.fixedGroups || run.chart || !isLeftAlone(run)) return;
  const rhythm = yield* findRhythm(outage, limits);
  if (!rhythm) return;
  const { minute, runUp } = rhythm;

  // The stretch ends well within the limit on events, since an alarm that changes state meanwhile adds a few.
  const { elapsed } = run;
  const secondsToEventLimit = ((limits.events - run.eventCount) / minute.length) * MINUTE - elapsed;
  const minutes = Math.floor(Math.min(limits.seconds - elapsed, secondsToEventLimit) / MINUTE);
  if (minutes * MINUTE < LEAST_GAIN * elapsed) return;

  const { emulator, events } = run;
  const parked = minute.filter(({ type }) => type === 'dead-lettered');
  const deadLettersAtEnd = deadLetters.size + minutes * parked.length;
  const eventsBefore = events.length;

  emulator.metrics.repeatLastMinute(emulator.clock.now + millis(minutes * MINUTE));
  yield* run.wait(minutes * MINUTE - runUp, limits.done);
  traffic.startAgain();
  yield* traffic.sendFor(runUp, limits.done);
  if (limits.done()) return;

  // The run ends when the first dead letter expires, so those of the stretch matter only by their number.
  const unsent = deadLettersAtEnd - deadLetters.size;
  emulator.metrics.ofQueue(deadLetters).unsent = () => unsent;
  run.skippedEvents += minutes * minute.length - events.slice(eventsBefore).filter(isOfTraffic).length;
}

/**
 * Sends until the minutes have repeated for the whole life of every message that the queue or a batch still holds.
 * Nothing older bears on the future, so they will go on repeating.
 */
function* findRhythm({ run, traffic }: Outage, limits: TrafficLimits): Steps<Rhythm | undefined> {
  const { events, messages, emulator } = run;
  let previous: EmulatorEvent[] = [];
  let repeatsSince = emulator.clock.now;
  while ((1 + LEAST_GAIN) * run.elapsed < limits.seconds && messages.throttles === 0) {
    const eventsBefore = events.length;
    yield* traffic.sendFor(MINUTE, limits.done);
    if (limits.done()) break;

    const minute = events.slice(eventsBefore);
    if (!isRepeat(previous, minute, millis(MINUTE), millis(MINUTE))) repeatsSince = emulator.clock.now;
    previous = minute;
    const [oldest] = run.queue.store.oldest(1);
    if (messages.firstParked && oldest.sentAt - millis(LAMBDA.batchingWindow.max) > repeatsSince) {
      return { minute, runUp: run.secondsAt(repeatsSince) };
    }
  }
  return undefined;
}
