/** The calls that empty a queue. */
import { ReplayStatus } from './answers';
import { Endpoint, TEXT } from './endpoint';
import { ControlError } from './errors';
import { queueCalled } from './find';
import { plural } from '../common/text';
import { EmulatedQueue, Emulator, MoveTask } from '../emulator';

const latestReplays = new WeakMap<EmulatedQueue, MoveTask>();

/** Moves the messages as `StartMessageMoveTask` does, also out of a queue that SQS's own redrive would refuse. */
export const replay: Endpoint<{ readonly queue: string; readonly to?: string }> = {
  method: 'POST',
  fields: { queue: TEXT, to: TEXT },
  required: ['queue'],
  answer(input, { emulator, server, feed }) {
    const queue = queueCalled(input.queue, emulator, server.endpoint);
    const destination =
      input.to === undefined ? soleSourceOf(queue, emulator) : queueCalled(input.to, emulator, server.endpoint);
    if (destination) checkDestination(queue, destination);
    if (latestReplays.get(queue)?.status === 'RUNNING') {
      throw new ControlError(400, `${queue.label} is being replayed already. Let the clock run until that has ended.`);
    }
    const task = new MoveTask(queue, { destinationArn: destination?.arn });
    latestReplays.set(queue, task);
    const target = destination?.label ?? 'where they came from';
    feed.noteChange(queue.label, `replaying ${plural(task.toMove, 'message')} to ${target}`, emulator);
    return { messages: task.toMove };
  },
};

export const purge: Endpoint<{ readonly queue: string }> = {
  method: 'POST',
  fields: { queue: TEXT },
  required: ['queue'],
  answer(input, { emulator, server, feed }) {
    const queue = queueCalled(input.queue, emulator, server.endpoint);
    const messages = queue.size;
    queue.purge();
    feed.noteChange(queue.label, `purged of ${plural(messages, 'message')}`, emulator);
    return { messages };
  },
};

export function replayStatusOf(queue: EmulatedQueue): ReplayStatus | null {
  const task = latestReplays.get(queue);
  if (!task) return null;
  return { status: task.status, moved: task.moved, toMove: task.toMove, failureReason: task.failureReason ?? null };
}

/** Undefined when several queues share the dead-letter queue. Each message then knows where it came from. */
function soleSourceOf(queue: EmulatedQueue, { queues }: Emulator): EmulatedQueue | undefined {
  const sources = [...queues.values()].filter(({ deadLetterQueue }) => deadLetterQueue === queue);
  if (sources.length === 0) {
    throw new ControlError(400, `No queue redrives to ${queue.label}. Name the queue to replay to in the field to.`);
  }
  return sources.length === 1 ? sources[0] : undefined;
}

function checkDestination(queue: EmulatedQueue, destination: EmulatedQueue): void {
  if (destination === queue) throw new ControlError(400, `${queue.label} cannot be replayed to itself.`);
  if (destination.fifo !== queue.fifo) {
    throw new ControlError(400, `${queue.label} and ${destination.label} must both be FIFO queues, or neither.`);
  }
}
