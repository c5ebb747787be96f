/**
 * A late page leaves a stopped consumer a backlog of thousands. An alarm on the age sees only the first of them, and a
 * mapping sees only whole batches. So the run is tried with far fewer messages, and kept if that made no difference.
 */
import { LAMBDA } from '../../../aws/limits';
import { AGE_METRIC } from '../../../aws/sqs/metric-names';
import { isKnown } from '../../../aws/unknown';
import { withComposites } from '../../../topology/alerting/composites';
import { metricNamesOf } from '../../harness/alarm-needs';
import { DrilledQueue, Poller } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';

export interface BacklogScale {
  /** Of so many messages that arrive, the first is sent and stands for them all. */
  readonly messagesEach: number;
  /** Pollers that take one such message for a batch. Without them, the run cannot show how the backlog drains. */
  readonly pollers?: readonly Poller[];
}

export const FULL_SCALE: BacklogScale = { messagesEach: 1 };
const FIRST_MESSAGE_ONLY: BacklogScale = { messagesEach: Number.MAX_SAFE_INTEGER };

/** The smaller scale that is worth trying, if any. A chart draws every message, and real code reads each. */
export function smallScaleFor(drilled: DrilledQueue): BacklogScale | undefined {
  const { topology, queue, options, realConsumer } = drilled;
  const alarms = topology.alarmsOn(queue);
  const readsOnlyAge = alarms.flatMap(metricNamesOf).every((name) => name === AGE_METRIC);
  if (!readsOnlyAge || options.charts || realConsumer) return undefined;
  const isPageLikely = withComposites(alarms, topology).some(({ alarmActions }) => alarmActions.length > 0);
  return isPageLikely ? oneMessageForEachBatch(drilled) : FIRST_MESSAGE_ONLY;
}

/** Whether the finished run went as it would have with every message. */
export function wentAsInFull({ messages }: DrillRun, { pollers }: BacklogScale): boolean {
  const endedWhileStopped = messages.firstLost !== undefined && messages.all.every(({ receives }) => receives === 0);
  // A batch that returns to the queue may be mixed with others, which its one message cannot show.
  const tookOneTry = messages.all.every(({ receives, deletedAt }) => receives === 1 && deletedAt !== undefined);
  return endedWhileStopped || (pollers !== undefined && tookOneTry);
}

/** It takes a lone mapping that fills each batch at once, with the next messages in the order of their arrival. */
function oneMessageForEachBatch({ queue, pollers }: DrilledQueue): BacklogScale | undefined {
  const [mapping] = pollers;
  if (pollers.length !== 1 || mapping.kind !== 'mapping' || queue.fifo !== false || queue.delay !== 0) return undefined;
  const { batchSize, batchingWindow } = mapping;
  if (batchingWindow !== 0 || !isKnown(batchSize) || batchSize === 1 || batchSize > LAMBDA.unwindowedBatchSize) {
    return undefined;
  }
  return { messagesEach: batchSize, pollers: [{ ...mapping, batchSize: 1 }] };
}
