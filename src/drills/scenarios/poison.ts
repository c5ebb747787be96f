import { Measurements } from '../figures';
import { poisonForgottenBy } from './poison/fire-and-forget';
import { countParkedIfHandlerThrows, observeNeighbours, sendPoisonBatch } from './poison/healthy-neighbours';
import { observePoisonMessage, secondsInQueue } from './poison/poison-message';
import { secondIncident } from './poison/second-incident';
import { hasUnusableKey } from '../../topology/access/unusable-keys';
import { alarmBaselineOf } from '../harness/alarm-baseline';
import { skipAlikeRetries } from '../harness/alike-retries';
import { DrilledQueue, Poller } from '../harness/drilled-queue';
import { TrackedMessage } from '../harness/message-tracker';
import { Pager } from '../harness/pager';
import { DrillRun } from '../harness/run';
import { Steps } from '../harness/steps';
import { THIN_MARGIN } from '../verdict/grade';
import { findHarmToHealthy } from '../verdict/healthy-messages';
import { DrillEvidence, Observation, worstOf } from '../verdict/observation';
import { secondsReadable } from '../verdict/parked-message';

/**
 * One message in a batch can never be processed. It should be parked and stay readable, someone should be paged, and
 * the healthy messages around it should not suffer. A second one should page again. Each poller is tried alone, and
 * the worst result counts.
 */
export function* poison(drilled: DrilledQueue): Steps<DrillEvidence> {
  const results: DrillEvidence[] = [];
  for (const pollers of drilled.eachPollerAlone) results.push(yield* poisonWith(drilled, pollers));
  return worstOf(results);
}

function* poisonWith(drilled: DrilledQueue, pollers: readonly Poller[]): Steps<DrillEvidence> {
  const [poller] = pollers;
  if (poller?.kind === 'pipe' && poller.waits === false) return yield* poisonForgottenBy(poller, drilled);

  const baseline = yield* alarmBaselineOf(drilled);
  const run = new DrillRun(drilled, { title: 'One message always fails', pollers, withAlarms: true });
  const pager = new Pager(run, baseline.firesUnderLoadOrIdle);
  encryptDeadLettersWithSourceKey(run);

  const message = sendPoisonBatch(run);
  // Once the message is parked, the run goes on until that pages someone or the message expires.
  const isWaitingForPage = (): boolean => {
    const { parkedAt, lostAt } = message;
    return parkedAt !== undefined && lostAt === undefined && !pager.firstPage(run.secondsAt(parkedAt));
  };
  const isOver = (): boolean => run.unfinished === 0 && !isWaitingForPage();
  const retriesEndAt = run.retriesEndAt();
  yield* skipAlikeRetries(run, isOver, retriesEndAt);
  yield* run.waitThroughRetries(isOver, retriesEndAt);

  const parkedIfThrows = yield* countParkedIfHandlerThrows(run, pollers);
  const observations = [
    ...observePoisonMessage(run, message, pager),
    ...observeNeighbours(run, message, parkedIfThrows),
    ...observeKeyOfDeadLetterQueue(drilled),
  ];
  const measurements = {
    ...measure(run, message),
    pagedAfter: pager.firstPage()?.after ?? null,
    healthyParkedIfThrows: parkedIfThrows,
  };

  const second = yield* secondIncident(run, pager, message);
  return {
    observations: [...observations, ...second.observations].map((observation) => ({ ...observation, run })),
    measurements: run.measured({ ...measurements, ...second.measurements }),
    assumptions: parkedIfThrows === undefined ? [] : ['The handler reports the records that fail, and does not throw.'],
  };
}

/** SQS leaves a redriven message encrypted with its source queue's key, so the DLQ's readers need that key. */
function encryptDeadLettersWithSourceKey({ queue, drilled }: DrillRun): void {
  const { guard, deadLetterQueue } = queue;
  if (deadLetterQueue && guard.key && !drilled.backoff) {
    deadLetterQueue.guard = { ...deadLetterQueue.guard, key: guard.key };
  }
}

/** The message was parked all the same, but whoever tries to send one to that queue is refused. */
function observeKeyOfDeadLetterQueue({ queue, topology }: DrilledQueue): Observation[] {
  const deadLetterQueue = topology.deadLetterQueueOf(queue);
  if (!deadLetterQueue || !hasUnusableKey(deadLetterQueue, topology)) return [];
  const text = `The key of ${deadLetterQueue.label} is unusable, so nothing but a redrive policy can fill that queue.`;
  return [{ text, harm: 'fragile', ...THIN_MARGIN }];
}

function measure(run: DrillRun, message: TrackedMessage): Measurements {
  const healthyParked = run.messages.healthy.filter(({ parkedAt }) => parkedAt !== undefined);
  const followersParked = healthyParked.filter(({ previousInGroup }) => previousInGroup).length;
  return {
    parkedAfter: message.parkedAt === undefined ? null : run.secondsAt(message.parkedAt),
    readableFor: secondsReadable(run, message),
    healthyLost: findHarmToHealthy(run, ['lost'])?.count,
    healthyParked: healthyParked.length,
    ...(run.queue.fifo && { groupBlockedFor: secondsInQueue(run, message), followersParked }),
  };
}
