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
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';

/** A stretch is skipped only if it is this many times as long as the queue took to get into its rhythm. */
const LEAST_GAIN = 3;

/** What ends the traffic, unless `done` becomes true first. */
export interface TrafficLimits {
  /** Since the outage began. */
  readonly seconds: number;
  readonly events: number;
  readonly done: () => boolean;
}

/** Sends the outage's traffic from its beginning to some time within the limits, and skips as much of it as it can. */
export function* skipSteadyStretch(outage: Outage, limits: TrafficLimits): Steps<void> {
  const { run, traffic } = outage;
  if (!traffic.isEven || !isPredictable(run)) return;
  const minute = yield* findRepeatingMinute(outage, limits);
  if (!minute) return;

  // The stretch ends well within the limit on events, since an alarm that changes state meanwhile adds a few.
  const runUp = run.elapsed;
  const secondsToEventLimit = ((limits.events - run.eventCount) / minute.length) * MINUTE - runUp;
  const minutes = Math.floor(Math.min(limits.seconds - runUp, secondsToEventLimit) / MINUTE);
  if (minutes * MINUTE < LEAST_GAIN * runUp) return;

  const { emulator, events } = run;
  const deadLetters = run.queue.deadLetterQueue!;
  const parked = minute.filter((event) => event.type === 'dead-lettered');
  const deadLettersAtEnd = deadLetters.size + minutes * parked.length;
  const eventsBefore = events.length;

  emulator.metrics.repeatLastMinute(emulator.clock.now + millis(minutes * MINUTE));
  yield* run.wait(minutes * MINUTE - runUp, limits.done);
  traffic.startAgain();
  yield* traffic.sendFor(runUp, limits.done);
  if (limits.done()) return;

  // The run ends when the first dead letter expires, so those of the stretch matter only by their number.
  while (deadLetters.size < deadLettersAtEnd) deadLetters.store.add(parked[0].copy.copyIn(deadLetters), 0);
  run.skippedEvents += minutes * minute.length - events.slice(eventsBefore).filter(isOfTraffic).length;
}

/**
 * Whether the traffic alone decides what happens to the queue, and its dead letters only pile up. Real code may change
 * its mind, groups that the producers fix may not take equal turns, and a chart draws every minute.
 */
function isPredictable({ drilled, emulator, queue, consumers, chart }: DrillRun): boolean {
  const { deadLetterQueue } = queue;
  if (!deadLetterQueue || queue.size > 0 || drilled.realConsumer || drilled.fixedGroups || chart) return false;
  const { topology, mappings } = emulator;
  const ownArns = [queue, deadLetterQueue, ...drilled.functions].map(({ arn }) => arn);
  const alarms = [...emulator.alarms.values()].map(({ alarm }) => alarm);
  const notified = [
    ...topology.all('route').map(({ targetArn }) => targetArn),
    ...alarms.flatMap((alarm) => [...alarm.alarmActions, ...alarm.okActions, ...alarm.insufficientDataActions]),
  ];
  const hasOnlyMappings = drilled.pollers.every(({ kind }) => kind === 'mapping');
  return (
    hasOnlyMappings && mappings.size === consumers.mappings.length && !notified.some((arn) => ownArns.includes(arn))
  );
}

/**
 * Sends until the minutes have repeated for the whole life of every message that the queue or a batch still holds.
 * Nothing older bears on the future, so they will go on repeating. Returns the events of one.
 */
function* findRepeatingMinute({ run, traffic }: Outage, limits: TrafficLimits): Steps<EmulatorEvent[] | undefined> {
  const { events, messages, emulator } = run;
  let previous: EmulatorEvent[] = [];
  let repeatsSince = emulator.clock.now;
  // The wait after a throttle is a matter of chance.
  while ((1 + LEAST_GAIN) * run.elapsed < limits.seconds && messages.throttles === 0) {
    const eventsBefore = events.length;
    yield* traffic.sendFor(MINUTE, limits.done);
    if (limits.done()) break;

    const minute = events.slice(eventsBefore);
    if (!isRepeatOf(previous, minute)) repeatsSince = emulator.clock.now;
    previous = minute;
    const [oldest] = run.queue.store.oldest(1);
    if (messages.firstParked && oldest.sentAt - millis(LAMBDA.batchingWindow.max) > repeatsSince) return minute;
  }
  return undefined;
}

/** Whether the same things happened a minute later, to messages of the same age. */
function isRepeatOf(earlier: readonly EmulatorEvent[], later: readonly EmulatorEvent[]): boolean {
  const ageIn = (event: EmulatorEvent): number => ('message' in event ? event.at - event.message.sentAt : 0);
  const isAlike = (event: EmulatorEvent, index: number): boolean =>
    event.type === earlier[index].type &&
    event.at === earlier[index].at + millis(MINUTE) &&
    ageIn(event) === ageIn(earlier[index]);
  return later.length === earlier.length && later.every(isOfTraffic) && later.every(isAlike);
}

function isOfTraffic(event: EmulatorEvent): boolean {
  return 'message' in event || 'invocation' in event || 'queue' in event;
}
