/** A parked message is safe only if it stays readable for long enough, and someone learns that it is there. */
import { DrillGrade, THIN_MARGIN } from './grade';
import { explainSilence, unknownsOfSilence } from './silence';
import { OVERNIGHT, SHORTEST_SAFE_STAY } from '../../aws/sqs/retries';
import { Unknown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { Queue } from '../../topology';
import { TrackedMessage } from '../harness/message-tracker';
import { describePage, Pager } from '../harness/pager';
import { DrillRun } from '../harness/run';
import { DrillSeverity } from '../result';

/** A message reached a dead-letter queue. */
interface Parking {
  readonly deadLetterQueue: Queue;
  /** Seconds since the scenario began. */
  readonly after: number;
  /** The label of the consumer that took it out again. */
  readonly takenBy: string | undefined;
}

/**
 * Whether anyone was paged once the message was parked. An earlier page about its retries is not enough, because
 * that alarm clears when the message leaves the queue, and all looks well again.
 */
export function observePageForParking(
  run: DrillRun,
  pager: Pager,
  { deadLetterQueue, after, takenBy }: Parking,
): { text: string; harm?: 'unseen'; severity?: DrillSeverity; unknowns: readonly Unknown[] } {
  const earlierPage = pager.pages.find((page) => page.after < after);
  const earlier = earlierPage ? `${describePage(earlierPage)} ` : '';
  const page = pager.firstPage(after);
  if (page) return { text: earlier + describePage(page), unknowns: page.unknowns };

  const nobodyWasTold = earlierPage ? 'But nobody was told that it was parked' : 'Nobody was told';
  // Where a function reads a dead-letter queue that has no alarm, its code may be what raises the alert.
  const consumerMayTell = takenBy !== undefined && run.emulator.topology.alarmsOn(deadLetterQueue).length === 0;
  return {
    text: `${earlier}${nobodyWasTold}: ${explainSilence(run, pager, deadLetterQueue)}.`,
    harm: 'unseen',
    // A message that a consumer took does not expire unseen.
    ...(takenBy !== undefined && { severity: 'warning' }),
    unknowns: [
      ...(consumerMayTell ? [new Unknown({ kind: 'consumer-may-tell', consumer: takenBy })] : []),
      ...unknownsOfSilence(run, deadLetterQueue),
      ...run.drilled.unknowns.about('redrive'),
    ],
  };
}

/**
 * The seconds for which a message stays in the dead-letter queue. It is undefined if the message was not parked, if
 * a consumer took it out, or if that queue's retention is unknown.
 */
export function secondsReadable(run: DrillRun, message: TrackedMessage): number | undefined {
  const { parkedAt, readableUntil, takenFromDlqBy } = message;
  if (parkedAt === undefined || takenFromDlqBy || !run.drilled.unknowns.knows('deadLetterRetention')) return undefined;
  return (readableUntil! - parkedAt) / 1000;
}

/** Whether a parked message may expire before anyone looks at it. */
export function expiresTooSoon(readableFor: number | undefined): boolean {
  return readableFor !== undefined && readableFor < SHORTEST_SAFE_STAY;
}

/** A stay of half a day is enough on a weekday, and only too short for a weekend. */
export function gradeOfShortStay(readableFor: number): Partial<DrillGrade> {
  return readableFor <= OVERNIGHT ? { impact: 'lost' } : THIN_MARGIN;
}

/** The end of a sentence about a dead-letter queue. It is empty if the time is not known. */
export function describeStay(readableFor: number | undefined): string {
  if (readableFor === undefined) return '';
  const only = expiresTooSoon(readableFor) ? 'only ' : '';
  return `, and would stay readable there for ${only}${formatDuration(readableFor)}`;
}
