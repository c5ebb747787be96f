/** Explains why a healthy message was not processed, or was processed and not deleted. */
import { unlessGrantedElsewhere } from './grade';
import { Observation } from './observation';
import { describeDenial } from '../../aws/iam/access';
import { formatDuration } from '../../common/duration';
import { describeConsumerFailure, EmulatedQueue } from '../../emulator';
import { mayConsumersBeGrantedElsewhere } from '../../topology/access/open-roles';
import { isPauseExcused } from '../../topology/pauses';
import { TrackedMessage } from '../harness/message-tracker';
import { DrillRun } from '../harness/run';

/** The first call on this queue that IAM denied to a consumer, as a clause. */
export function describeDeniedCall(run: DrillRun, queue: EmulatedQueue): string | undefined {
  const denied = run.findEvent('denied', (event) => event.queue === queue);
  return denied && `${denied.consumer} is refused: ${describeDenial(denied.cause)}`;
}

/** A consumer that got its message may still be denied a later call, such as the delete. */
export function observeDeniedCall(run: DrillRun): Observation | undefined {
  const denied = describeDeniedCall(run, run.queue);
  if (!denied) return undefined;
  return gradedByGrants(run, { text: `${denied}.`, harm: 'stuck', run, exampleOrigin: run.messages.all[0].origin });
}

function gradedByGrants(run: DrillRun, stuck: Observation): Observation {
  const { queue, topology } = run.drilled;
  const wasDenied = describeDeniedCall(run, run.queue) !== undefined;
  return unlessGrantedElsewhere(stuck, wasDenied && mayConsumersBeGrantedElsewhere(queue, topology));
}

export function observeUnprocessed(run: DrillRun, message: TrackedMessage): Observation {
  const example = { run, exampleOrigin: message.origin };
  const why = whyUnprocessed(run, message);
  if (why) {
    const severity = isPauseExcused(run.drilled.queue, run.drilled.topology) ? 'warning' : 'error';
    const text = `A healthy message was never processed: ${why}.`;
    return gradedByGrants(run, { ...example, harm: 'stuck', severity, text });
  }

  // The consumer is not at fault, so the queue's own timing is.
  const unknowns = run.drilled.unknowns.about('retention', 'timing', 'redrive');
  if (message.lostAt === undefined) {
    const text = `A healthy message was not processed within ${formatDuration(run.elapsed)}.`;
    return { ...example, harm: 'stuck', text, unknowns };
  }
  const lifetime = formatDuration((message.lostAt - message.sentAt) / 1000);
  const text = `A healthy message expired after ${lifetime}, before any consumer could process it.`;
  return { ...example, harm: 'lost', text, unknowns };
}

/** What is wrong with the consumer, as a clause. */
function whyUnprocessed(run: DrillRun, { lastFailure }: TrackedMessage): string | undefined {
  const { consumers, messages, drilled } = run;
  const { pollers } = drilled;
  if (pollers.length > 0 && pollers.every(({ enabled }) => enabled === false)) {
    const names = pollers.map(({ label }) => label).join(' and ');
    return `${names} is switched off, and nothing else consumes the queue`;
  }
  if (lastFailure) return `${consumers.label} ${describeConsumerFailure(lastFailure)}`;
  const denied = describeDeniedCall(run, run.queue);
  if (denied) return denied;
  return messages.throttles > 0 ? `every invocation of ${consumers.label} was throttled` : undefined;
}
