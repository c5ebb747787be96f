import { observeRedelivery } from './flaky/redelivery';
import { Delivery } from '../../emulator';
import { InjectedFault } from '../harness/consumers';
import { DrilledQueue } from '../harness/drilled-queue';
import { DrillRun } from '../harness/run';
import { Steps } from '../harness/steps';
import { THIN_MARGIN } from '../verdict/grade';
import { describeHarm, findHarmToHealthy, measureHealthy } from '../verdict/healthy-messages';
import { DrillEvidence, Observation } from '../verdict/observation';

const MESSAGES = 12;
const FIFO_GROUPS = 3;
const MAX_FAULTS_PER_MESSAGE = 2;
const SCENARIO = 'With one or two crashes, lost deletes or passing errors a message';
const ONLY_SENDS_ARE_SEEN = 'Apart from what it sends to SQS and SNS, which is compared, the handler is idempotent.';

/**
 * Healthy messages meet crashes, lost deletes and passing errors, at most two each. None should be lost, parked or
 * processed out of order. A real handler gets a second run, which tests that it is idempotent.
 */
export function* flaky(drilled: DrilledQueue): Steps<DrillEvidence> {
  const run: DrillRun = new DrillRun(drilled, {
    title: 'Messages meet crashes, lost deletes and passing errors',
    consumers: { injectFault: (deliveries) => chooseFault(run, deliveries), workerCount: 2 },
  });
  loseFirstDeletes(run);

  // Each wave has a message for every group, and is sent late enough to be a batch of its own.
  for (let wave = 0; wave < MESSAGES / FIFO_GROUPS; wave++) {
    run.sendMany(FIFO_GROUPS, FIFO_GROUPS);
    yield* run.wait(run.batchingWindow + 1);
  }
  yield* run.waitThroughRetries(() => run.unfinished === 0, run.retriesEndAt(MAX_FAULTS_PER_MESSAGE * MESSAGES));

  const observation = observeMessages(run);
  const measurements = run.measured(measureHealthy(run));
  if (drilled.realConsumer) {
    const assumptions = drilled.realConsumer.isUnattended ? [ONLY_SENDS_ARE_SEEN] : [];
    return { observations: [observation, yield* observeRedelivery(drilled)], measurements, assumptions };
  }
  return {
    observations: [observation],
    measurements,
    assumptions: ['The consumer is idempotent, since a crash or a lost delete repeats its work.'],
  };
}

/** Half of the batches get a fault. The first message always gets both kinds, so that no seed passes by luck. */
function chooseFault({ emulator, messages }: DrillRun, deliveries: readonly Delivery[]): InjectedFault | undefined {
  // A fault costs every message in the batch a receive, so none of them may have had its share already.
  const hasHadItsShare = ({ receiveCount, message }: Delivery): boolean =>
    receiveCount > MAX_FAULTS_PER_MESSAGE || Boolean(messages.find(message)?.backoffReturns);
  if (deliveries.some(hasHadItsShare)) return undefined;

  const first = deliveries.find(({ message }) => message.serial === messages.all[0].origin);
  if (first) return first.receiveCount === 1 ? 'crash' : 'error';
  if (!emulator.random.chance(0.5)) return undefined;
  return emulator.random.chance(0.5) ? 'crash' : 'error';
}

/** A message that is processed on its first receive has had no fault yet. SQS loses its delete, and it comes again. */
function loseFirstDeletes({ emulator, queue }: DrillRun): void {
  emulator.listen((event) => {
    if (event.type !== 'processed') return;
    const isFirstReceive = event.message.queue === queue && event.message.receives === 1;
    emulator.faults = { ...emulator.faults, lostDeletes: isFirstReceive ? 1 : 0 };
  });
}

function observeMessages(run: DrillRun): Observation {
  const { unknowns } = run.drilled;
  const harmed = findHarmToHealthy(run, ['lost', 'parked', 'disorder', 'stuck']);
  if (!harmed) {
    const inOrder = run.queue.fifo ? ' in order' : '';
    const text = `${SCENARIO}, all ${MESSAGES} messages were processed${inOrder}, and none was parked.`;
    return { text, unknowns: unknowns.about('redrive'), run };
  }
  const { harm, exampleOrigin } = harmed;
  const maxReceiveCount = run.queue.settings.redrive?.maxReceiveCount ?? Infinity;
  const hasTooFewReceives = harm === 'parked' && maxReceiveCount <= MAX_FAULTS_PER_MESSAGE;
  const because = hasTooFewReceives ? `, as maxReceiveCount is only ${maxReceiveCount}` : '';
  return {
    text: `${SCENARIO}, ${describeHarm(harmed)}${because}.`,
    harm,
    // With a second try, it takes two faults in a row.
    ...(hasTooFewReceives && maxReceiveCount > 1 && THIN_MARGIN),
    unknowns: harm === 'lost' ? unknowns.about('redrive', 'retention', 'timing') : unknowns.about('redrive'),
    run,
    exampleOrigin,
  };
}
