import { TIME_TO_ACT } from './time-to-act';
import { DAY, formatDuration, MINUTE } from '../../../common/duration';
import { skipAlikeRetries } from '../../harness/alike-retries';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { THIN_MARGIN } from '../../verdict/grade';
import { DrillEvidence } from '../../verdict/observation';
import { secondsReadable } from '../../verdict/parked-message';

/** No DLQ keeps a message for more than 14 days. The outage ends a day sooner, so that a DLQ with 14 can pass. */
const LONGEST_OUTAGE = 13 * DAY;
const NOT_APPLICABLE: DrillEvidence = { observations: [] };

/**
 * One message waits through an outage that lasts almost the queue's whole retention. Then the consumer comes back,
 * fails on it, and it is parked.
 *
 * A standard DLQ counts its retention from the message's first send, so it may drop such an old message at once. The
 * harm is a message that stays there for less than `TIME_TO_ACT`. A FIFO DLQ starts to count again, and is safe.
 */
export function* lateFailure(drilled: DrilledQueue): Steps<DrillEvidence> {
  const { queue, deadLetterQueue } = drilled;
  if (queue.fifo === true || !deadLetterQueue) return NOT_APPLICABLE;
  const run = new DrillRun(drilled, {
    title: 'The consumer comes back late, and failing',
    consumers: { injectFault: () => 'error' },
  });

  // The outage leaves the message just enough time to use up its receives before it would expire in the queue.
  const { retention, redrive } = run.queue.settings;
  const timeToPark = redrive!.maxReceiveCount * run.retryInterval + MINUTE;
  const outageLength = Math.min(retention, LONGEST_OUTAGE) - timeToPark;
  if (outageLength <= 0) return NOT_APPLICABLE;

  run.consumers.stop();
  run.mark('consumer stopped');
  const message = run.send();
  yield* run.wait(outageLength);

  run.mark('consumer back, and failing');
  run.consumers.start();
  const isGone = (): boolean => message.lostAt !== undefined || message.takenFromDlqBy !== undefined;
  yield* skipAlikeRetries(run, isGone);
  yield* run.waitUntil(isGone);

  const readableFor = secondsReadable(run, message);
  if (readableFor === undefined) return NOT_APPLICABLE;
  const unknowns = drilled.unknowns.about('retention');
  const measurements = run.measured({ lateReadableFor: readableFor });
  if (readableFor >= TIME_TO_ACT) return { observations: [{ unknowns, run }], measurements };

  const when = readableFor > 0 ? `${formatDuration(readableFor)} after` : 'on';
  const text =
    `A message that failed at the end of an outage of ${formatDuration(outageLength)} ` +
    `expired ${when} reaching ${deadLetterQueue.label}, which counts its retention from the first send.`;
  // A DLQ that keeps messages as long as its source loses only those that fail in the last hour of their lives.
  const grade = run.queue.deadLetterQueue!.settings.retention >= retention ? THIN_MARGIN : {};
  const loss = { text, harm: 'lost', ...grade, unknowns, run, exampleOrigin: message.origin } as const;
  return { observations: [loss], measurements };
}
