import { formatDuration } from '../../../common/duration';
import { blindScaleInsOf } from '../../../topology/scale-in';
import { InjectedFault, knownDuration } from '../../harness/consumers';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { describeHarm, findHarmToHealthy } from '../../verdict/healthy-messages';
import { Observation } from '../../verdict/observation';

/**
 * As a burst ends, scaling that does not count the messages in flight stops the worker that holds the last one.
 * A worker may finish a short job before it is killed, so the harm is a warning.
 */
export function* observeScaleIn(drilled: DrilledQueue): Steps<Observation[]> {
  const [scaleIn] = blindScaleInsOf(drilled.queue, drilled.topology);
  if (!scaleIn) return [];

  let batches = 0;
  const stopOnFirstBatch = (): InjectedFault | undefined => (batches++ === 0 ? 'crash' : undefined);
  const run = new DrillRun(drilled, {
    title: 'Scale-in stops a busy worker',
    consumers: { duration: knownDuration(drilled), injectFault: stopOnFirstBatch },
  });
  const { origin } = run.send();
  yield* run.waitUntilDrained();

  const harmed = findHarmToHealthy(run, ['lost', 'parked', 'stuck']);
  const outcome = harmed
    ? describeHarm(harmed)
    : `the job was done again, and finished after ${formatDuration(run.elapsed)}`;
  const cause = `${scaleIn.part.label} scales in on ${scaleIn.loadMetric ?? 'visible messages alone'}`;
  const text = `${cause}. When it stopped the worker that held the last job, ${outcome}.`;
  return [{ text, harm: harmed?.harm ?? 'twice', severity: 'warning', run, exampleOrigin: origin }];
}
