import { Unknown } from '../../../aws/unknown';
import { EmulatorEvent } from '../../../emulator';
import { DrilledQueue } from '../../harness/drilled-queue';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';
import { THIN_MARGIN } from '../../verdict/grade';
import { Observation } from '../../verdict/observation';

const LONGEST_QUOTE = 160;

/**
 * The real handler does its work on a message, and crashes before the message is deleted. When the message comes
 * again, the handler should have no further side effect.
 */
export function* observeRedelivery(drilled: DrilledQueue): Steps<Observation> {
  const run = new DrillRun(drilled, {
    title: 'A message comes again after a crash',
    consumers: { injectFault: ([{ receiveCount }]) => (receiveCount === 1 ? 'crash' : undefined) },
  });
  const { isUnattended } = drilled.realConsumer!;
  const message = run.send();
  const firstEffects = yield* sideEffectsUntil(run, () => message.lastFailure !== undefined || !message.isPending);
  const laterEffects = yield* sideEffectsUntil(run, () => !message.isPending);

  if (laterEffects.length > 0) {
    const quote = laterEffects[0].slice(0, LONGEST_QUOTE);
    const handler = run.consumers.openingLabel;
    const text = `${handler} did a side effect twice when a message came again after a crash: ${quote}.`;
    return { text, harm: 'twice', ...(isUnattended && THIN_MARGIN), run, exampleOrigin: message.origin };
  }
  if (firstEffects.length === 0 && isUnattended) return {};
  if (firstEffects.length === 0) return { unknowns: [new Unknown({ kind: 'no-side-effect-seen' })] };
  return message.timesProcessed > 0 ? { text: 'A message that came again caused no second side effect.' } : {};
}

/** Lets time pass, and returns the side effects in that time: those that the test lists, and the handler's sends. */
function* sideEffectsUntil(run: DrillRun, done: () => boolean): Steps<string[]> {
  const listedEffects = (): readonly string[] => run.drilled.realConsumer?.sideEffects?.() ?? [];
  const listedBefore = listedEffects().length;
  const eventsBefore = run.events.length;
  yield* run.waitThroughRetries(done);
  return [...listedEffects().slice(listedBefore), ...run.events.slice(eventsBefore).flatMap(describeSendByHandler)];
}

/** Only a message that comes from an invocation has `hops`, which tells it from one that the drill sent. */
function describeSendByHandler(event: EmulatorEvent): string[] {
  if (event.type === 'published' && event.content.hops) return [`it published ${event.content.body} to ${event.label}`];
  if (event.type === 'sent' && event.message.details.hops) {
    return [`it sent ${event.message.body} to ${event.message.queue.label}`];
  }
  return [];
}
