/**
 * A late page leaves a stopped consumer a backlog of thousands. Alarms see only its age and its size, and a mapping
 * sees only whole batches. So the run is tried with far fewer messages, and kept if that made no difference.
 */
import { LAMBDA } from '../../../aws/limits';
import { AGE_METRIC, DEPTH_METRIC } from '../../../aws/sqs/metric-names';
import { isKnown } from '../../../aws/unknown';
import { Mapping } from '../../../topology';
import { withComposites } from '../../../topology/alerting/composites';
import { metricNamesOf } from '../../harness/alarm-needs';
import { DrilledQueue, RunParts } from '../../harness/drilled-queue';
import { isNotified } from '../../harness/repetition';
import { DrillRun } from '../../harness/run';

export interface BacklogScale {
  /** Of so many messages that arrive, the first is sent and stands for them all. */
  readonly messagesEach: number;
  /** Without it, the run cannot show how the backlog drains. */
  readonly drain?: SmallDrain;
}

/** A mapping that takes one message where the real one starts so many whole batches. */
interface SmallDrain {
  readonly parts: RunParts;
  readonly batchSize: number;
  readonly batchesEach: number;
}

export const FULL_SCALE: BacklogScale = { messagesEach: 1 };
const FIRST_MESSAGE_ONLY: BacklogScale = { messagesEach: Number.MAX_SAFE_INTEGER };
/** A mapping starts with so many pollers and adds as many each second, so they take and finish batches together. */
const WAVE = LAMBDA.initialPollers;

/** The smaller scale that is worth trying, if any. A chart draws every message, and real code reads each. */
export function smallScaleFor(drilled: DrilledQueue): BacklogScale | undefined {
  const { topology, queue, options, realConsumer } = drilled;
  const alarms = topology.alarmsOn(queue);
  const isKeptTrue = (name: string): boolean => name === AGE_METRIC || (name === DEPTH_METRIC && queue.delay === 0);
  if (!alarms.flatMap(metricNamesOf).every(isKeptTrue) || options.charts || realConsumer) return undefined;
  if (isNotified(drilled, drilled.topologyFor({ withAlarms: true }))) return undefined;
  const isPageLikely = withComposites(alarms, topology).some(({ alarmActions }) => alarmActions.length > 0);
  if (!isPageLikely) return FIRST_MESSAGE_ONLY;

  const drain = smallDrainFor(drilled);
  const messagesEach = drain ? drain.batchSize * drain.batchesEach : 1;
  return messagesEach > 1 ? { messagesEach, drain } : undefined;
}

/** Whether the finished run went as it would have with every message. */
export function wentAsInFull({ messages }: DrillRun, { drain }: BacklogScale): boolean {
  if (messages.firstLost && messages.all.every(({ receives }) => receives === 0)) return true;
  // A throttle splits a wave, and a batch that returns may be mixed with others. One message shows neither.
  if (!drain || (drain.batchesEach > 1 && messages.throttles > 0)) return false;
  return messages.all.every(({ receives, deletedAt }) => receives === 1 && deletedAt !== undefined);
}

/** It takes a lone mapping that fills each batch at once, with the next messages in the order of their arrival. */
function smallDrainFor(drilled: DrilledQueue): SmallDrain | undefined {
  const { queue, pollers, functions } = drilled;
  const [mapping] = pollers;
  if (pollers.length !== 1 || mapping.kind !== 'mapping' || queue.fifo !== false || queue.delay !== 0) return undefined;
  const { batchSize, batchingWindow } = mapping;
  if (batchingWindow !== 0 || !isKnown(batchSize) || batchSize > LAMBDA.unwindowedBatchSize) return undefined;

  const parts = { pollers: [{ ...mapping, batchSize: 1 }] };
  if (!drainsInWaves(mapping, drilled)) return { parts, batchSize, batchesEach: 1 };
  const extraParts = [{ ...functions[0], reservedConcurrency: LAMBDA.accountConcurrency / WAVE }];
  return { parts: { ...parts, extraParts }, batchSize, batchesEach: WAVE };
}

/** Whether no limit of its own splits the mapping's waves, and no alarm counts the batches in them. */
function drainsInWaves({ maximumConcurrency, provisionedPollers }: Mapping, drilled: DrilledQueue): boolean {
  const limits = [maximumConcurrency, provisionedPollers, drilled.functions[0].reservedConcurrency];
  const metricNames = drilled.topologyFor({ withAlarms: true }).all('alarm').flatMap(metricNamesOf);
  return limits.every((limit) => limit === undefined) && !metricNames.includes('Invocations');
}
