import { formatDuration } from '../../../common/duration';
import { plural } from '../../../common/text';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { findHarmToHealthy } from '../../verdict/healthy-messages';
import { describeObjective, severityOfMiss } from '../../verdict/objectives';
import { DrillEvidence } from '../../verdict/observation';

/** The first message has the longest to hold out. The others show how much of the traffic shares its fate. */
const MESSAGES = 10;
/** Without a dead-letter queue every retry is alike, so a long failure is run with fewer of them. */
const MOST_RETRIES_WITHOUT_DLQ = 20;

/**
 * A dependency fails for the time of `--ride-out`, so the consumer fails on everything, and then it works again.
 * No message should be parked or lost.
 */
export function* passingFailure(drilled: DrilledQueue): Steps<DrillEvidence> {
  const { rideOut } = drilled.objectives;
  if (rideOut.seconds === 0) return { observations: [] };

  // The dependency fails from the moment at which the first message can be received.
  const isFailing = (): boolean => run.elapsed < run.queue.settings.delay + rideOut.seconds;
  const run: DrillRun = new DrillRun(drilled, {
    title: `A dependency fails for ${formatDuration(rideOut.seconds)}`,
    consumers: { injectFault: () => (isFailing() ? 'error' : undefined) },
  });
  spaceRetries(run, rideOut.seconds);
  run.mark('a dependency fails');
  for (let sent = 0; sent < MESSAGES; sent++) {
    run.sendMany(1, MESSAGES);
    yield* run.wait(rideOut.seconds / MESSAGES);
  }
  yield* run.wait(run.queue.settings.delay);
  run.mark('the dependency is back');
  yield* run.waitUntilDrained();

  const harmed = findHarmToHealthy(run, ['lost', 'parked']);
  const scenario = `With a dependency failing for ${formatDuration(rideOut.seconds)}`;
  const ofRetries = drilled.deadLetterQueue ? drilled.unknowns.about('timing') : [];
  const unknowns = [...drilled.unknowns.about('redrive', 'retention'), ...ofRetries];
  const measurements = run.measured({ rideOutHarmed: harmed?.count ?? 0 });
  if (!harmed) {
    return { observations: [{ text: `${scenario}, nothing was parked or lost.`, unknowns, run }], measurements };
  }

  const { harm, count, exampleOrigin } = harmed;
  const share = `${count} of ${plural(MESSAGES, 'healthy message')} ${count === 1 ? 'was' : 'were'} ${harm}`;
  const text = `${scenario}, ${share}, which misses ${describeObjective(rideOut, '--ride-out')}.`;
  return {
    observations: [{ text, harm, severity: severityOfMiss(rideOut), unknowns, run, exampleOrigin }],
    measurements,
  };
}

/** Where retries are not counted, only the retention decides, so they need not all be run. */
function spaceRetries({ queue }: DrillRun, failingFor: number): void {
  const { visibilityTimeout, retention } = queue.settings;
  const spacing = Math.ceil(failingFor / MOST_RETRIES_WITHOUT_DLQ);
  if (queue.deadLetterQueue || visibilityTimeout >= spacing || retention < 2 * failingFor) return;
  queue.configure({ visibilityTimeout: spacing });
}
