import { beginOutage, Outage } from './begin-outage';
import { observeLoss } from './loss';
import { BacklogScale, FULL_SCALE, smallScaleFor, wentAsInFull } from './small-backlog';
import { timeToActOn } from './time-to-act';
import { SHORTEST_SAFE_RETENTION } from '../../../aws/sqs/retries';
import { formatDuration, MINUTE } from '../../../common/duration';
import { plural } from '../../../common/text';
import { AlarmBaseline, hasAlarmOnIdleness } from '../../harness/alarm-baseline';
import { ConsumerBehaviour, knownDuration } from '../../harness/consumers';
import { DrilledQueue } from '../../harness/drilled-queue';
import { describePage } from '../../harness/pager';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { THIN_MARGIN } from '../../verdict/grade';
import { describeHarm, findHarmToHealthy } from '../../verdict/healthy-messages';
import { findLatePage } from '../../verdict/objectives';
import { DrillEvidence, Observation } from '../../verdict/observation';
import { gradeOfThrottledPipe } from '../../verdict/throttled-pipes';

/**
 * The consumer stops polling, and a backlog grows. The harm is a message that expires before anyone is paged or
 * before they have had time to act. If none does, the consumer comes back and must drain the backlog.
 */
export function* stoppedConsumer(drilled: DrilledQueue, baseline: AlarmBaseline): Steps<DrillEvidence> {
  const smallScale = hasAlarmOnIdleness(baseline) ? undefined : smallScaleFor(drilled);
  if (smallScale) {
    const outage = yield* stopConsumer(drilled, baseline, smallScale);
    const evidence = yield* sitOut(outage, baseline);
    if (wentAsInFull(outage.run, smallScale)) return evidence;
  }
  return yield* sitOut(yield* stopConsumer(drilled, baseline, FULL_SCALE), baseline);
}

function* stopConsumer(drilled: DrilledQueue, baseline: AlarmBaseline, scale: BacklogScale): Steps<Outage> {
  const { messagesEach, drain } = scale;
  const consumers: ConsumerBehaviour = {
    duration: knownDuration(drilled),
    workerCount: drilled.drainingWorkers,
    sizeOf: drain && (([{ message }]) => Math.min(drain.batchSize, outage.traffic.representedBy(message))),
  };
  const run = new DrillRun(drilled, { title: 'The consumer stops', withAlarms: true, ...drain?.parts, consumers });
  const outage: Outage = yield* beginOutage(run, 'stopped', baseline);
  if (messagesEach > 1) outage.traffic.sendOneIn(messagesEach);
  if (drain) run.consumers.mappings[0].batchesEach = drain.batchesEach;
  run.consumers.stop();
  return outage;
}

function* sitOut(outage: Outage, baseline: AlarmBaseline): Steps<DrillEvidence> {
  const { run, traffic, pager } = outage;

  // Wait for the first page or the first loss. Without alarms the backlog's size does not matter, so traffic is brief.
  const isLost = (): boolean => run.messages.firstLost !== undefined;
  const isPagedOrLost = (): boolean => pager.hasPaged || isLost();
  yield* traffic.sendFor(baseline.hasAlarms ? run.queue.settings.retention : MINUTE, isPagedOrLost);
  yield* run.waitUntil(isPagedOrLost);

  // Whoever was paged needs time to bring the consumer back, and the outage goes on meanwhile.
  const timeToAct = timeToActOn(run);
  yield* traffic.sendFor(timeToAct, isLost);
  const assumptions = baseline.hasAlarms
    ? [traffic.assumption, `Someone who is paged needs ${formatDuration(timeToAct)} to bring the consumer back.`]
    : [];

  const { firstLost } = run.messages;
  if (!firstLost) return { ...(yield* bringConsumerBack(outage)), assumptions };

  const survivedFor = run.secondsAt(firstLost.lostAt!);
  return {
    observations: [observeLoss(outage, firstLost, survivedFor)],
    measurements: run.measured({ pagedAfter: pager.firstPage()?.after ?? null, survivedFor }),
    assumptions,
  };
}

/** Someone was paged in time. The consumer starts again, and should finish the whole backlog without harm. */
function* bringConsumerBack({ run, traffic, pager }: Outage): Steps<DrillEvidence> {
  const { queue, drilled } = run;
  const page = pager.firstPage()!;
  const [oldestMessage] = queue.store.list();
  // Nothing has expired, so this is how long the oldest message would have survived.
  const survivedFor = run.secondsAt(queue.store.expiresAt(oldestMessage));
  const backlog = queue.size + traffic.unsent;
  const backAfter = run.elapsed;

  run.mark('consumer back');
  run.consumers.start();
  yield* run.waitUntilDrained();

  const harmed = findHarmToHealthy(run, ['lost', 'parked', 'stuck']);
  const drainedAfter = queue.size === 0 ? run.elapsed - backAfter : null;
  // These are the settings that the templates leave open and that could change this result. Harm while draining
  // depends on the consumer's settings. A pass depends on the alarm, and on how long messages are kept.
  const unknowns = harmed
    ? drilled.unknowns.about('timing', 'redrive', 'concurrency')
    : [...page.unknowns, ...drilled.unknowns.about('retention')];

  const messages = plural(backlog, 'message');
  const recovery = harmed
    ? `When it came back to ${messages}, ${describeHarm(harmed)}.`
    : `Back ${formatDuration(timeToActOn(run))} later, it drained ${messages} in ${formatDuration(drainedAfter!)}.`;
  const paged = `With the consumer stopped, ${describePage(page)}`;
  const afterwards = `Messages would have lasted ${formatDuration(survivedFor)}. ${recovery}`;
  const late = findLatePage(run, pager, drilled.queue);
  const text = late ? afterwards : `${paged} ${afterwards}`;
  return {
    observations: [
      ...(late ? [{ ...late, text: `${paged} ${late.text}`, run }] : []),
      { text, harm: harmed?.harm, ...gradeOfThrottledPipe(run), exampleOrigin: harmed?.exampleOrigin, unknowns, run },
      ...observeShortRetention(run),
    ],
    measurements: run.measured({ pagedAfter: page.after, survivedFor, peakDepth: backlog, drainedAfter }),
  };
}

/** The page was answered at once in this run, which it may not be at night. */
function observeShortRetention(run: DrillRun): Observation[] {
  const { retention } = run.queue.settings;
  if (retention >= SHORTEST_SAFE_RETENTION) return [];
  const text = `The queue keeps a message for only ${formatDuration(retention)}, so a longer outage would lose some.`;
  return [{ text, harm: 'lost', ...THIN_MARGIN, unknowns: run.drilled.unknowns.about('retention'), run }];
}
