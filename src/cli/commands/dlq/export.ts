import { requireLikelyDlq, ThisQueueFlag } from './shared/live-queues';
import { dlqPlan } from './shared/plan';
import { defaultExportPath, exportAndReport, previewFile, refuseIfShared } from './shared/saving';
import { DlqSession } from './shared/session';
import { messageCount } from './shared/wording';
import { findDeadLetterQueue } from '../../../dlq/routing/find-dead-letter-queue';

interface ExportFlags extends ThisQueueFlag {
  readonly drain?: boolean;
}

export async function exportCommand(
  session: DlqSession,
  queueName: string,
  givenPath: string | undefined,
  { drain = false, thisQueue }: ExportFlags,
): Promise<void> {
  const dlq = await findDeadLetterQueue(session.sqs, queueName, session.warn, { asNamed: thisQueue });
  const { queue } = dlq;
  if (drain) {
    refuseIfShared(dlq);
    await requireLikelyDlq(dlq, { thisQueue });
  }
  const path = givenPath ?? defaultExportPath(queue);
  const fileRow = previewFile(path, queue);
  const countsAtStart = await queue.count();

  session.showPlan(await dlqPlan(dlq, countsAtStart, [fileRow]));
  const confirmed = drain
    ? await session.confirm(`Move about ${messageCount(countsAtStart.total)} out of ${queue.name} and into the file?`)
    : await session.confirmReading(queue);
  if (confirmed) await exportAndReport(session, dlq, { path, countsAtStart, drain });
}
