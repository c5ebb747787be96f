import { formatDuration, MINUTE } from '../../../common/duration';
import { longestAlarmWindow } from '../../harness/alarm-needs';
import { skipAlikeRetries } from '../../harness/alike-retries';
import { TrackedMessage } from '../../harness/message-tracker';
import { Pager } from '../../harness/pager';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { DrillEvidence } from '../../verdict/observation';
import { unknownsOfSilence } from '../../verdict/silence';

/** An alarm reads two periods more than it evaluates, and a rise is measured against one more. */
const WINDOWS_TO_SETTLE = 4;

/**
 * The first poison message has been parked and has paged, but nobody clears it away. Then another one fails.
 * CloudWatch notifies only on a change of state, so an alarm that is still firing has nothing more to say.
 */
export function* secondIncident(run: DrillRun, pager: Pager, first: TrackedMessage): Steps<DrillEvidence> {
  const { deadLetterQueue, objectives } = run.drilled;
  const isWaitingInDlq = (): boolean =>
    first.parkedAt !== undefined && first.lostAt === undefined && !first.takenFromDlqBy;
  if (!isWaitingInDlq() || !pager.firstPage(run.secondsAt(first.parkedAt!))) return { observations: [] };

  const timeToSettle = WINDOWS_TO_SETTLE * longestAlarmWindow(run.emulator.topology) + MINUTE;
  yield* run.wait(timeToSettle);
  run.mark('second poison message');
  const sentAfter = run.elapsed;
  const second = run.send({ isPoison: true });
  yield* skipAlikeRetries(run, () => !second.isPending);
  yield* run.waitUntil(() => !second.isPending);
  if (second.parkedAt === undefined || !isWaitingInDlq()) return { observations: [] };

  const parkedAfter = run.secondsAt(second.parkedAt);
  yield* run.wait(Math.max(objectives.pageWithin.seconds, timeToSettle), () => Boolean(pager.firstPage(parkedAfter)));
  const page = pager.firstPage(parkedAfter) ?? pager.firstPage(sentAfter);
  if (page) {
    const pagedAgainAfter = Math.max(0, page.after - parkedAfter);
    const text = `A second one paged again after ${formatDuration(pagedAgainAfter)}.`;
    return { observations: [{ text, unknowns: page.unknowns }], measurements: { pagedAgainAfter } };
  }
  const text =
    `When a second one joined it in ${deadLetterQueue!.label}, nobody was told: ` +
    'an alarm that is already firing does not notify again.';
  const unknowns = unknownsOfSilence(run, deadLetterQueue!);
  return {
    observations: [{ text, harm: 'unseen', severity: 'warning', unknowns, exampleOrigin: second.origin }],
    measurements: { pagedAgainAfter: null },
  };
}
