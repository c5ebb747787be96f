import { Emulator } from './emulator';
import { EmulatedTopic } from './sns/topic';
import { EmulatedQueue } from './sqs/queue';

/** A queue or topic that the new templates lack and that goes on all the same, beside the one that it replaces. */
export type Kept =
  | { readonly kind: 'queue'; readonly previous: EmulatedQueue; readonly next: EmulatedQueue }
  | { readonly kind: 'topic'; readonly previous: EmulatedTopic; readonly next: EmulatedTopic };

/**
 * Moves what an emulator holds into one that runs newer templates, and was made with the option `continues`.
 * No message is lost. A queue that left the templates stays for as long as it holds any, and so does whatever was
 * made through the API.
 */
export function takeOver(next: Emulator, previous: Emulator): Kept[] {
  const kept = [...keepQueues(next, previous), ...keepTopics(next, previous)];
  takeOverMessages(next, previous);
  takeOverTopics(next, previous);
  takeOverAlarms(next, previous);
  next.ledger.takeOver(previous.ledger);
  for (const [arn, fn] of previous.functions) {
    for (const { payload, source } of fn.asyncEvents) next.functions.get(arn)?.invokeAsync(payload, source);
  }
  return kept;
}

function keepQueues(next: Emulator, previous: Emulator): Kept[] {
  const missing = [...previous.queues.values()].filter(({ arn }) => !next.queues.has(arn));
  return missing
    .filter((queue) => !queue.declared || queue.size > 0)
    .map((queue) => {
      const { arn, label, fifo, settings, guard } = queue;
      return { kind: 'queue', previous: queue, next: new EmulatedQueue(next, { arn, label, fifo, settings, guard }) };
    });
}

function keepTopics(next: Emulator, previous: Emulator): Kept[] {
  const missing = [...previous.topics.values()].filter(({ arn }) => !next.topics.has(arn));
  return missing
    .filter((topic) => !topic.declared)
    .map((topic) => {
      const { arn, label, fifo, settings, guard } = topic;
      return { kind: 'topic', previous: topic, next: new EmulatedTopic(next, { arn, label, fifo, settings, guard }) };
    });
}

/** A mapping ends with its emulator and gives its messages back. An outside consumer keeps what it has received. */
function takeOverMessages(next: Emulator, previous: Emulator): void {
  const polled = new Set([...previous.mappings.values()].filter(({ isBusy }) => isBusy).map(({ queue }) => queue));
  for (const [arn, queue] of previous.queues) next.queues.get(arn)?.takeOver(queue, polled.has(queue));
}

function takeOverTopics(next: Emulator, previous: Emulator): void {
  for (const [arn, topic] of previous.topics) {
    next.topics.get(arn)?.takeOver(topic, ({ path }) => previous.paths.has(path.id));
  }
}

function takeOverAlarms(next: Emulator, previous: Emulator): void {
  next.metrics.takeOver(previous.metrics);
  for (const [arn, { state, firedAt }] of previous.alarms) {
    const alarm = next.alarms.get(arn);
    if (alarm) Object.assign(alarm, { state, firedAt });
  }
}
