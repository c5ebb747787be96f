import { beginOutage, Outage } from './begin-outage';
import { observeLoss } from './loss';
import { skipSteadyStretch } from './steady-stretch';
import { timeToActOn } from './time-to-act';
import { Unknown } from '../../../aws/unknown';
import { formatDuration, MINUTE } from '../../../common/duration';
import { needsNoDlqYet } from '../../../topology/unread-queues';
import { AlarmBaseline } from '../../harness/alarm-baseline';
import { highestCountThreshold, longestAlarmWindow, waitsForAgeUnderTraffic } from '../../harness/alarm-needs';
import { skipAlikeRetries } from '../../harness/alike-retries';
import { DrilledQueue } from '../../harness/drilled-queue';
import { describePage } from '../../harness/pager';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { findLatePage, severityOfMiss } from '../../verdict/objectives';
import { DrillEvidence, Observation } from '../../verdict/observation';
import { observePageForParking } from '../../verdict/parked-message';

/** The traffic ends early once the run has this many events, so that the drill stays quick. */
const EVENT_LIMIT = 200_000;
/** Without a DLQ the retries pile up and show nothing new, so the limit is lower, unless the user gave a rate. */
const EVENT_LIMIT_WITHOUT_DLQ = 5_000;

/**
 * The consumer keeps polling, but fails on every message. Messages use up their receives and are parked (moved to the
 * DLQ), or are retried until they expire. The harm is a message that expires, in either queue, before anyone is paged
 * or before they have had time to act.
 */
export function* failingConsumer(drilled: DrilledQueue, baseline: AlarmBaseline): Steps<DrillEvidence> {
  // The consumer works during any warm-up in `beginOutage`, and fails from then on.
  let isFailing = false;
  const run = new DrillRun(drilled, {
    title: 'The consumer fails on every message',
    withAlarms: true,
    consumers: { injectFault: () => (isFailing ? 'error' : undefined) },
  });
  const outage = yield* beginOutage(run, 'failing', baseline);
  isFailing = true;

  const { pager } = outage;
  const { messages } = run;
  const unknownsOfTraffic = yield* sendUntilPaged(outage);
  const isPagedAndParked = (): boolean => pager.hasPaged && messages.firstParked !== undefined;
  const isOver = (): boolean => messages.firstLost !== undefined || isPagedAndParked();
  const retriesEndAt = run.retriesEndAt();
  yield* skipAlikeRetries(run, isOver, retriesEndAt);
  yield* run.waitThroughRetries(isOver, retriesEndAt);

  const pagedAfter = pager.firstPage()?.after ?? null;
  const parkedAfter = messages.firstParked ? run.secondsAt(messages.firstParked.parkedAt!) : null;
  const lostAfter = secondsToFirstLoss(run);
  const measurements = run.measured({
    failingPagedAfter: pagedAfter,
    failingParkedAfter: parkedAfter,
    failingLostAfter: lostAfter,
  });

  // The earliest moment at which whoever was paged could have saved the messages.
  const rescuedAfter = pagedAfter === null ? Infinity : pagedAfter + timeToActOn(run);
  if (lostAfter !== null && lostAfter < rescuedAfter) {
    const loss = observeLoss(outage, (messages.firstLost ?? messages.firstParked)!, lostAfter);
    const unknowns = [...loss.unknowns, ...unknownsOfTraffic];
    const grade = needsNoDlqYet(drilled.queue, drilled.topology) && ({ severity: 'warning' } as const);
    return { observations: [{ ...loss, ...grade, unknowns }], measurements };
  }
  const observation = observeNoLoss(outage, parkedAfter, lostAfter);
  const unknowns = [...(observation.unknowns ?? []), ...(observation.harm ? unknownsOfTraffic : [])];
  return { observations: [{ ...observation, unknowns }], measurements };
}

/**
 * Sends enough messages, for long enough, to set off any alarm that can fire. It stops sooner at a page or a loss.
 * If it has to stop at the event limit instead, more traffic might have paged. It then returns an `Unknown`, which
 * keeps a verdict from resting on the silence.
 */
function* sendUntilPaged(outage: Outage): Steps<Unknown[]> {
  const { run, traffic, pager } = outage;
  const { drilled, emulator, messages } = run;
  const timeToReachThresholds = traffic.secondsToSend(highestCountThreshold(emulator.topology));
  const timeToAge = waitsForAgeUnderTraffic(emulator.topology) ? drilled.objectives.pageWithin.seconds : 0;
  const timeForAlarms = Math.max(timeToReachThresholds, timeToAge) + longestAlarmWindow(emulator.topology) + MINUTE;
  const eventLimit = drilled.deadLetterQueue || drilled.options.rate ? EVENT_LIMIT : EVENT_LIMIT_WITHOUT_DLQ;
  const isAtLimit = (): boolean => run.eventCount > eventLimit;
  const done = (): boolean => pager.hasPaged || messages.firstLost !== undefined || isAtLimit();

  yield* skipSteadyStretch(outage, { seconds: timeForAlarms, events: eventLimit, done });
  yield* traffic.sendFor(timeForAlarms - run.elapsed, done);

  const endedEarly = isAtLimit() && !pager.hasPaged;
  return endedEarly ? [new Unknown({ kind: 'traffic-ended', seconds: run.elapsed })] : [];
}

/**
 * When the first message expired, or else when the first parked one will expire in the DLQ. It is null if there is
 * no such time, as when a consumer takes the messages out of the DLQ.
 */
function secondsToFirstLoss(run: DrillRun): number | null {
  const { firstLost, firstParked } = run.messages;
  if (firstLost) return run.secondsAt(firstLost.lostAt!);
  if (!firstParked || firstParked.takenFromDlqBy) return null;
  return run.secondsAt(firstParked.readableUntil!);
}

/** No message expired before someone could act. That leaves the question whether the page came within the objective. */
function observeNoLoss({ run, pager }: Outage, parkedAfter: number | null, lostAfter: number | null): Observation {
  const { queue, deadLetterQueue, unknowns, objectives } = run.drilled;
  const whatHappened =
    parkedAfter === null
      ? `With the consumer failing, messages lasted ${formatDuration(lostAfter ?? run.elapsed)}`
      : `With the consumer failing, the first message was parked after ${formatDuration(parkedAfter)}`;
  const unknownsOfParking = unknowns.about('redrive', 'timing');

  const page = pager.firstPage();
  if (!page) {
    // Nothing expired, so a consumer empties the dead-letter queue.
    const parking = {
      deadLetterQueue: deadLetterQueue ?? queue,
      after: 0,
      takenBy: run.messages.firstParked?.takenFromDlqBy,
    };
    const silence = observePageForParking(run, pager, parking);
    const severity = severityOfMiss(objectives.pageWithin);
    return { ...silence, text: `${whatHappened}. ${silence.text}`, severity, run };
  }

  const text = `${whatHappened}, and ${describePage(page)}`;
  const late = findLatePage(run, pager, queue);
  if (late) return { ...late, text: `${text} ${late.text}`, unknowns: [...late.unknowns, ...unknownsOfParking], run };
  const ofKeeping = unknowns.about('retention', 'deadLetterRetention');
  return { text, unknowns: [...page.unknowns, ...unknownsOfParking, ...ofKeeping], run };
}
