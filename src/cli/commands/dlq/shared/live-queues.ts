/** Keeps a command from taking messages that are not dead, but waiting for their consumer. */
import { InputError } from '../../../../aws/errors';
import { DeadLetterQueue } from '../../../../dlq/routing/dead-letter-queue';
import { isKnownDlq, isNamedAsDlq } from '../../../../dlq/routing/find-dead-letter-queue';

export interface ThisQueueFlag {
  readonly thisQueue?: boolean;
}

/** For a command that deletes messages for good. */
export async function requireKnownDlq(dlq: DeadLetterQueue, { thisQueue }: ThisQueueFlag): Promise<void> {
  const { queue, namedWorkQueue } = dlq;
  if (namedWorkQueue && thisQueue) {
    throw new InputError(
      `${namedWorkQueue.name} is a work queue, whose own messages only \`dlq export\` takes. ` +
        `For its DLQ, ${queue.name}, leave out --this-queue.`,
    );
  }
  if (!thisQueue && !(await isKnownDlq(dlq))) {
    throw new InputError(
      `${queue.name} is not known to be a DLQ, so its messages may be waiting for a consumer. ` +
        'If it is the queue to empty, add --this-queue.',
    );
  }
}

/** For a command that keeps what it takes, in a file or another queue. There, the name of a DLQ is proof enough. */
export async function requireLikelyDlq(dlq: DeadLetterQueue, flags: ThisQueueFlag): Promise<void> {
  if (dlq.namedWorkQueue || !isNamedAsDlq(dlq)) await requireKnownDlq(dlq, flags);
}
