import { requireKnownDlq, ThisQueueFlag } from './shared/live-queues';
import { dlqPlan } from './shared/plan';
import { defaultExportPath, exportAndReport, previewFile, refuseIfShared } from './shared/saving';
import { DlqSession } from './shared/session';
import { messageCount } from './shared/wording';
import { InputError } from '../../../aws/errors';
import { purgeQueue } from '../../../dlq/commands/purge';
import { DeadLetterQueue } from '../../../dlq/routing/dead-letter-queue';
import { findDeadLetterQueue } from '../../../dlq/routing/find-dead-letter-queue';
import { QueueCounts, SqsQueue } from '../../../dlq/sqs/queue';

interface PurgeFlags extends ThisQueueFlag {
  /** The file to save to, or true for the default one. */
  readonly export?: string | true;
  /** Is false under `--no-save`. */
  readonly save: boolean;
  readonly yes?: boolean;
}

export async function purgeCommand(session: DlqSession, queueName: string, flags: PurgeFlags): Promise<void> {
  const dlq = await findDeadLetterQueue(session.sqs, queueName, session.warn);
  const { queue } = dlq;
  await refuseUnlessClearlyMeant(dlq, flags);
  const path = typeof flags.export === 'string' ? flags.export : defaultExportPath(queue);
  const savesByFlags = whetherFlagsSave(flags);
  const fileRows = savesByFlags ? [previewFile(path, queue)] : [];
  const countsAtStart = await queue.count();

  session.showPlan(await dlqPlan(dlq, countsAtStart, fileRows));
  const saves = savesByFlags ?? (await session.ask(`Save them to ${path} first?`, { byDefault: true }));
  const how = saves ? ', each once it is saved' : ' for good, and any that arrive in the next minute';
  if (!(await session.confirm(`Delete about ${messageCount(countsAtStart.total)} from ${queue.name}${how}?`))) return;

  // An export followed by PurgeQueue would lose whatever arrived in between, so saving drains the queue instead.
  if (saves) await exportAndReport(session, dlq, { path, countsAtStart, drain: true });
  else await purgeAndReport(session, queue, countsAtStart);
}

/** Gives undefined if the flags leave it open, so that the user is to be asked. */
function whetherFlagsSave(flags: PurgeFlags): boolean | undefined {
  if (!flags.save) return false;
  return flags.export !== undefined || flags.yes ? true : undefined;
}

/** Refuses wherever the user may have had another queue, or only some of the messages, in mind. */
async function refuseUnlessClearlyMeant(dlq: DeadLetterQueue, flags: PurgeFlags): Promise<void> {
  const { queue, namedWorkQueue } = dlq;
  refuseIfShared(dlq);
  await requireKnownDlq(dlq, flags);
  if (namedWorkQueue && flags.yes && !flags.save) {
    throw new InputError(
      `--no-save deletes all that ${queue.name} holds, whichever queue it came from. Name ${queue.name} itself.`,
    );
  }
}

async function purgeAndReport(session: DlqSession, queue: SqsQueue, counts: QueueCounts): Promise<void> {
  const outcome = await purgeQueue(queue);
  switch (outcome.kind) {
    case 'purged':
      return session.say(
        `Purged about ${messageCount(counts.total)} from ${queue.name}. ` +
          'SQS takes up to 60 s, and may delete what arrives meanwhile.',
      );
    case 'too-soon':
      return session.fail(
        `${queue.name} was purged less than 60 s ago, and SQS allows one purge a minute. ` +
          'Wait, then look with `dlq peek`.',
      );
    case 'uncertain':
      return session.fail(`${outcome.error.message} The purge may have happened all the same. Look with \`dlq peek\`.`);
  }
}
