import { EmulatedMapping, EmulatorEvent, Message } from '../../emulator';
import { formatTime } from '../../emulator/narration';
import { routesToOutside } from '../emulation/outside-targets';
import { Session } from '../emulation/session';

const DELETES = new Set<EmulatorEvent['type']>(['deleted', 'delete-lost', 'late-delete']);

/** What became of one queue's messages, each list in order of occurrence. */
export interface QueueFacts {
  readonly accepted: Message[];
  /** Once for each time that a consumer finished with one. For a consumer that uses the SDK, that is its delete. */
  readonly processed: Message[];
  readonly deadLettered: Message[];
  readonly expired: Message[];
}

export function factsOf({ events }: Session, queueArn: string): QueueFacts {
  const facts: QueueFacts = { accepted: [], processed: processedIn(events, queueArn), deadLettered: [], expired: [] };
  for (const event of events) {
    if (event.type === 'dead-lettered' && event.copy.queue.arn === queueArn) facts.accepted.push(event.copy);
    if (!('message' in event) || event.message.queue.arn !== queueArn) continue;
    if (event.type === 'sent') facts.accepted.push(event.message);
    if (event.type === 'dead-lettered') facts.deadLettered.push(event.message);
    if (event.type === 'expired') facts.expired.push(event.message);
  }
  return facts;
}

/**
 * The emulator's own consumers say when they have finished. Any other consumer shows it by a delete, even a late one.
 * At most one delete counts for each receive.
 */
function processedIn(events: readonly EmulatorEvent[], queueArn: string): Message[] {
  const processed: Message[] = [];
  const byReceipt = new Map<number, Message>();
  const deletes = new Map<Message, number>();
  // The delete that follows the word of one of the emulator's own consumers must not count again.
  let justReported: Message | undefined;
  for (const event of events) {
    const message =
      event.type === 'late-delete' ? byReceipt.get(event.receipt.key) : 'message' in event && event.message;
    if (!message || message.queue.arn !== queueArn) continue;
    if (event.type === 'received') byReceipt.set(message.lease!.key, message);
    if (event.type === 'processed') processed.push(message);
    const count = deletes.get(message) ?? 0;
    if (DELETES.has(event.type) && message !== justReported && count < message.receives) {
      deletes.set(message, count + 1);
      processed.push(message);
    }
    justReported = event.type === 'processed' || event.type === 'filtered' ? message : undefined;
  }
  return processed;
}

/** The messages that occur more than once, each once. */
export function repeated(messages: readonly Message[]): Message[] {
  const seen = new Set<number>();
  const again = new Map<number, Message>();
  for (const message of messages) {
    if (seen.has(message.serial)) again.set(message.serial, message);
    seen.add(message.serial);
  }
  return [...again.values()];
}

/** The queue, and whatever feeds or consumes it. */
export function surroundingsOf({ topology }: Session, queueArn: string): string[] {
  const consumers = topology
    .consumersOf(topology.find('queue', queueArn)!)
    .flatMap((consumer) =>
      consumer.kind === 'mapping'
        ? [consumer.id, consumer.functionArn, topology.labelOf(consumer.functionArn)]
        : [consumer.id, consumer.label],
    );
  const routes = topology.routesTo(queueArn);
  const outsideTargets = new Set(routesToOutside(topology).map(({ targetArn }) => targetArn));
  const unrunProducers = routes.map(({ producerArn }) => producerArn).filter((arn) => outsideTargets.has(arn));
  return [queueArn, 'worker', 'program', ...consumers, ...routes.map(({ id }) => id), ...unrunProducers];
}

/** The usual reasons why a test sees nothing happen. */
export function hintsFor({ emulator, topology }: Session, queueArn: string): string[] {
  const { size } = emulator.queues.get(queueArn) ?? {};
  if (!size) return [];
  const { now } = emulator.clock;
  const idle = [...emulator.mappings.values()].filter(({ queue, fn }) => queue.arn === queueArn && !fn.hasHandler);
  const codeOf = ({ id, fn }: EmulatedMapping): string => {
    const pipe = topology.all('pipe').find((each) => each.id === id);
    return pipe ? topology.labelOf(pipe.targetArn) : fn.label;
  };
  return [
    now === 0
      ? 'No time has passed: consumers act only during await aws.advance(…).'
      : `The clock is at ${formatTime(now)}, and the queue still holds ${size}.`,
    ...idle
      .map(codeOf)
      .map(
        (label) =>
          `${label} has no handler, so it does not poll. Call aws.function('${label}').handle(…). ` +
          "To run its own code, pass 'auto'.",
      ),
  ];
}
