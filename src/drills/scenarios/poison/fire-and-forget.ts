import { Pipe } from '../../../topology';
import { keepsFailuresOfTarget } from '../../../topology/queue-use';
import { DrilledQueue } from '../../harness/drilled-queue';
import { sendOneAndWait } from '../../harness/healthy-traffic';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { DrillEvidence } from '../../verdict/observation';

/**
 * A pipe that does not wait for its target never learns that a message was poison, so it handles it as a healthy one.
 * That is a warning, since the target may deal with its own failures in a way that the templates do not show.
 */
export function* poisonForgottenBy(pipe: Pipe, drilled: DrilledQueue): Steps<DrillEvidence> {
  const { topology } = drilled;
  const run = new DrillRun(drilled, { title: 'The pipe hands on a poison message', pollers: [pipe] });
  const { origin } = yield* sendOneAndWait(run);

  const target = topology.labelOf(pipe.targetArn);
  const deleted = `${pipe.label} deleted a poison message as soon as ${target} had started, without waiting for it`;
  const measurements = run.measured({ parkedAfter: null });
  if (keepsFailuresOfTarget(pipe, topology)) {
    return {
      observations: [{ text: `${deleted}. The failure destination of ${target} keeps it.`, run }],
      measurements,
    };
  }
  const text = `${deleted}. When ${target} then fails, the message is lost to the queue: it is not retried or parked.`;
  return { observations: [{ text, harm: 'lost', severity: 'warning', run, exampleOrigin: origin }], measurements };
}
