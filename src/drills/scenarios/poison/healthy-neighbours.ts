/** The healthy messages that share a batch or a FIFO group with the poison message. */
import { secondsInQueue } from './poison-message';
import { formatDuration } from '../../../common/duration';
import { plural } from '../../../common/text';
import { describeConsumerFailure } from '../../../emulator';
import { Poller } from '../../harness/drilled-queue';
import { TrackedMessage } from '../../harness/message-tracker';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { Observation } from '../../verdict/observation';

const MAX_NEIGHBOURS = 9;
/** Every try of a handler that throws ends alike, so a few tries park the same messages as a thousand would. */
const TRIES_IF_HANDLER_THROWS = 3;

/** Sends the poison message and then healthy ones to fill its batch. On a FIFO queue those are in its group. */
export function sendPoisonBatch(run: DrillRun): TrackedMessage {
  // If one bad record fails its whole batch, it also harms other FIFO groups. A message of another group shows that.
  // Real code can fail its batch by throwing, whatever the mapping allows.
  const mayFailWholeBatch = !run.consumers.reportFailedRecords || run.drilled.realConsumer;
  if (run.queue.fifo && mayFailWholeBatch) run.send({ group: 1 });
  const poison = run.send({ isPoison: true });
  const restOfBatch = Math.max(run.batchSize - 1, 1);
  run.sendMany(Math.min(restOfBatch, MAX_NEIGHBOURS));
  return poison;
}

/**
 * The modelled handler reports the record that failed. This second run counts the healthy messages that a handler
 * which throws would park. The result is undefined if throwing makes no difference, or if the handler is real.
 */
export function* countParkedIfHandlerThrows(firstRun: DrillRun, pollers: readonly Poller[]): Steps<number | undefined> {
  const { drilled, consumers, batchSize, messages } = firstRun;
  const reportingMatters = pollers.length > 0 && consumers.reportFailedRecords && batchSize > 1;
  if (!reportingMatters || drilled.realConsumer || !messages.firstParked) return undefined;

  const run = new DrillRun(drilled, { pollers, consumers: { throwsOnPoison: true }, withoutChart: true });
  const redrive = run.queue.settings.redrive!;
  const maxReceiveCount = Math.min(redrive.maxReceiveCount, TRIES_IF_HANDLER_THROWS);
  run.queue.configure({ redrive: { ...redrive, maxReceiveCount } });
  sendPoisonBatch(run);
  yield* run.waitUntilDrained();
  return run.messages.healthy.filter(({ parkedAt }) => parkedAt !== undefined).length;
}

/**
 * On a FIFO queue the messages behind the poison message in its group must wait for it, so their fate is told but is
 * no harm. Any other healthy message should be processed.
 */
export function observeNeighbours(run: DrillRun, poison: TrackedMessage, parkedIfThrows?: number): Observation[] {
  const affected = run.messages.healthy.filter(
    ({ timesProcessed, parkedAt }) => timesProcessed === 0 || parkedAt !== undefined,
  );
  const followers = affected.filter(({ previousInGroup }) => previousInGroup);
  const others = affected.filter(({ previousInGroup }) => !previousInGroup);

  const ofGroup = run.queue.fifo ? [observeGroup(run, poison, followers.length)] : [];
  const ofBatch = others.length > 0 ? observeHarmedBatch(run, others) : [observeSparedBatch(run, parkedIfThrows)];
  return [...ofGroup, ...ofBatch];
}

function observeGroup(run: DrillRun, poison: TrackedMessage, followersAffected: number): Observation {
  const outOfOrder = run.messages.healthy.find(({ wasOutOfOrder }) => wasOutOfOrder);
  if (outOfOrder) {
    const text =
      `${run.consumers.openingLabel} carried on after the failure, ` +
      'and processed a later message of the same group before it.';
    return { text, harm: 'disorder', exampleOrigin: outOfOrder.origin };
  }
  const end = poison.parkedAt === undefined ? 'lost' : 'parked';
  const followers =
    followersAffected === 0
      ? `no follower was ${end}`
      : `${plural(followersAffected, 'follower was', 'followers were')} ${end} untried`;
  return {
    text: `Its group was blocked for ${formatDuration(secondsInQueue(run, poison))}, and ${followers}.`,
    isContext: poison.timesProcessed === 0,
  };
}

function observeHarmedBatch(run: DrillRun, harmed: readonly TrackedMessage[]): Observation[] {
  const { consumers, queue, drilled } = run;
  const [{ origin, parkedAt, lastFailure }] = harmed;
  // A message that never failed in a batch with others was not harmed by the poison message.
  if (run.batchSize <= 1 || !lastFailure) return [];

  const messages = plural(harmed.length, 'healthy message') + (queue.fifo ? ' of another group' : '');
  const how = consumers.reportFailedRecords
    ? `${consumers.label} ${describeConsumerFailure(lastFailure)}`
    : 'without ReportBatchItemFailures, one bad record fails its whole batch';
  // No rule can cure this, since the cause is in the code.
  const toList = queue.fifo ? 'that record and the later ones of its group' : 'that record';
  const advice =
    consumers.reportFailedRecords && lastFailure.kind === 'threw'
      ? ` In the handler, catch each record's error and list ${toList} in batchItemFailures.`
      : '';
  return [
    {
      text: `The poison message took ${messages} with it: ${how}.${advice}`,
      harm: parkedAt === undefined ? 'lost' : 'parked',
      // A modelled handler only shows what the mapping allows, and a parked message can be sent back.
      severity: parkedAt === undefined || drilled.realConsumer ? 'error' : 'warning',
      unknowns: drilled.unknowns.about('batching'),
      exampleOrigin: origin,
    },
  ];
}

function observeSparedBatch(run: DrillRun, parkedIfThrows: number | undefined): Observation {
  const unknowns = run.drilled.unknowns.about('batching');
  if (run.queue.fifo || run.batchSize === 1) return { unknowns };
  const ifThrows = parkedIfThrows ? `; a handler that throws would park ${parkedIfThrows} more` : '';
  return { text: `Its batch was spared${ifThrows}.`, unknowns };
}
