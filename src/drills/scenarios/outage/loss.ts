import { Outage } from './begin-outage';
import { Unknown } from '../../../aws/unknown';
import { formatDuration } from '../../../common/duration';
import { TrackedMessage } from '../../harness/message-tracker';
import { describePage } from '../../harness/pager';
import { findLatePage, severityOfMiss } from '../../verdict/objectives';
import { Observation } from '../../verdict/observation';
import { explainSilence, needsLargerBacklog, unknownsOfSilence } from '../../verdict/silence';

/**
 * An outage cost a message. The harm is `unseen` if nobody was paged, and `lost` if the page came too late.
 *
 * @param message It has expired, or it is parked and will expire in the DLQ.
 * @param lostAfter The seconds from the start of the outage until it expires.
 */
export function observeLoss(
  { run, consumerIs, pager }: Outage,
  message: TrackedMessage,
  lostAfter: number,
): Observation & { readonly unknowns: readonly Unknown[] } {
  const { drilled } = run;
  const wasParked = message.parkedAt !== undefined;
  const expiresIn = wasParked ? drilled.deadLetterQueue! : drilled.queue;
  const page = pager.firstPage();

  const beganOrWouldBegin = message.lostAt === undefined ? 'would begin' : 'began';
  const place = expiresIn === drilled.queue ? '' : ` in ${expiresIn.label}`;
  const loss = `messages ${beganOrWouldBegin} to expire${place} after ${formatDuration(lostAfter)}`;
  const whoWasTold = page
    ? `. ${describePage(page)} That leaves too little time to act.`
    : `, and nobody was told: ${explainSilence(run, pager, expiresIn)}.`;

  // A longer retention could give an alarm the time to fire. Without alarms, the loss is certain whenever it comes.
  const hasAlarms = run.emulator.alarms.size > 0;
  const unknowns = [
    ...unknownsOfSilence(run, expiresIn),
    ...(hasAlarms ? drilled.unknowns.about('retention', 'deadLetterRetention') : []),
    ...(consumerIs === 'failing' ? drilled.unknowns.about('redrive') : []),
  ];
  // The rate of traffic is our guess unless the user gave one, and more traffic would set off an alarm on the backlog.
  const restsOnRate = !page && !wasParked && !drilled.options.rate && needsLargerBacklog(run, expiresIn);
  const hint = restsOnRate ? ' More traffic (--rate) would set off the alarm on the backlog.' : '';
  // So is the time that someone needs to act. A page that came before the queue lost anything may be enough.
  const restsOnTimeToAct = page !== undefined && !wasParked && page.after < lostAfter;
  const lateness = restsOnTimeToAct ? findLatePage(run, pager, expiresIn) : undefined;
  return {
    // The text is in parts so that the summary can join two runs that end alike:
    // "With the consumer stopped or failing, ...".
    text: { before: 'With the consumer ', name: consumerIs, after: `, ${loss}${whoWasTold}${hint}` },
    harm: page ? 'lost' : 'unseen',
    endsInLoss: true,
    ...(restsOnRate && { severity: severityOfMiss(drilled.objectives.pageWithin) }),
    ...(restsOnTimeToAct && { severity: lateness?.severity ?? 'warning' }),
    unknowns,
    run,
    exampleOrigin: message.origin,
  };
}
