import { reportReplay } from './replay-report';
import { requireLikelyDlq, ThisQueueFlag } from './shared/live-queues';
import { dlqPlan, PlanRow } from './shared/plan';
import { DlqSession } from './shared/session';
import { messageCount } from './shared/wording';
import { nameInArn, parseArn } from '../../../aws/arn';
import { InputError } from '../../../aws/errors';
import { formatCount } from '../../../common/text';
import { chooseReplayMethod, replay, ReplayMethod, ReplayOptions } from '../../../dlq/commands/replay';
import { compileFilter, FilterOptions } from '../../../dlq/messages/filter';
import { DeadLetterQueue } from '../../../dlq/routing/dead-letter-queue';
import { findDeadLetterQueue } from '../../../dlq/routing/find-dead-letter-queue';
import { ReplayDestinations, Router } from '../../../dlq/routing/router';
import { openQueue } from '../../../dlq/sqs/open-queue';
import { SqsQueue } from '../../../dlq/sqs/queue';

interface ReplayFlags extends FilterOptions, ThisQueueFlag {
  readonly to?: string;
  readonly anySource?: boolean;
  readonly fallbackTo?: string;
  readonly limit?: number;
  readonly rate?: number;
  readonly dryRun?: boolean;
  /** Is false under `--no-move-task`. */
  readonly moveTask: boolean;
}

const METHOD_DESCRIPTIONS: Readonly<Record<ReplayMethod, string>> = {
  'start-move-task': 'an SQS move task',
  'follow-move-task': 'the SQS move task that is already running',
  'send-and-delete': 'send each, then delete what was confirmed',
};

/** Finds the DLQ, works out where its messages go and how, shows that plan, asks, replays, and reports. */
export async function replayCommand(session: DlqSession, queueName: string, flags: ReplayFlags): Promise<void> {
  const filter = compileFilter(flags);
  if (flags.anySource && flags.to === undefined) {
    throw new InputError('--any-source needs --to, to say where they go.');
  }
  const dlq = await findDeadLetterQueue(session.sqs, queueName, session.warn);
  const router = new Router(dlq, await openDestinations(dlq.queue, flags));
  // With no destination, only messages that have failed in some queue have anywhere to go.
  const takesAnyMessage = !flags.dryRun && (flags.to ?? flags.fallbackTo) !== undefined;
  if (takesAnyMessage || flags.thisQueue) await requireLikelyDlq(dlq, flags);
  const countsAtStart = await dlq.queue.count();
  const { limit, rate, dryRun, moveTask: allowMoveTask } = flags;
  const options: ReplayOptions = { router, countsAtStart, filter, limit, rate, dryRun, allowMoveTask };
  const method = await chooseReplayMethod(dlq, options, session.warn);

  session.showPlan(await dlqPlan(dlq, countsAtStart, planRows(dlq, options, method)));
  const takesOnlySome = filter !== undefined || router.excludesSomeSources;
  const mostToSend = Math.min(countsAtStart.total, limit ?? Infinity);
  // A dry run receives the messages too, which can be reason enough to ask.
  const confirmed = dryRun
    ? await session.confirmReading(dlq.queue)
    : await session.confirm(`Replay ${takesOnlySome ? 'up to' : 'about'} ${messageCount(mostToSend)}?`);
  if (!confirmed) return;

  // This is only the length of the progress bar.
  const mostToRead = takesOnlySome ? countsAtStart.total : mostToSend;
  const result = await session.withProgress(dryRun ? 'Reading' : 'Replaying', mostToRead, (context) =>
    replay(dlq.queue, method, options, context),
  );
  reportReplay(session, result, { dlqName: dlq.queue.name, dryRun });
}

/** A destination that is given by its bare name is looked for in the DLQ's Region. */
async function openDestinations(dlq: SqsQueue, flags: ReplayFlags): Promise<ReplayDestinations> {
  const open = (name?: string) => (name === undefined ? undefined : openQueue(dlq.sqs, name, dlq.region));
  return { to: await open(flags.to), fallbackTo: await open(flags.fallbackTo), anySource: flags.anySource };
}

function planRows(dlq: DeadLetterQueue, options: ReplayOptions, method: ReplayMethod): PlanRow[] {
  const { router, rate } = options;
  const { to, fallbackTo } = router.destinations;
  const rows: PlanRow[] = [['To', to ? describeDestination(dlq.queue, to) : describeSource(router)]];
  if (fallbackTo) rows.push(['Fallback', `${describeDestination(dlq.queue, fallbackTo)}, for those with no source`]);

  const restrictions = describeRestrictions(options);
  if (restrictions.length > 0) rows.push(['Only', restrictions.join('; ')]);

  // A task that is already running keeps the rate that it was started with.
  const pace = rate && method !== 'follow-move-task' ? `, at ${formatCount(rate)} a second` : '';
  rows.push(['Method', METHOD_DESCRIPTIONS[method] + pace]);
  return rows;
}

function describeSource({ onlyFrom, presumedSource }: Router): string {
  if (onlyFrom) return onlyFrom.name;
  return presumedSource ? nameInArn(presumedSource) : 'the source of each';
}

function describeDestination(dlq: SqsQueue, destination: SqsQueue): string {
  const { account, region } = parseArn(destination.arn)!;
  const caution = dlq.fifo && !destination.fifo ? '; it is not FIFO, so their order is lost' : '';
  return `${destination.name}, in account ${account} and ${region}${caution}`;
}

function describeRestrictions({ router, filter, limit }: ReplayOptions): string[] {
  const restrictions: string[] = [];
  if (router.excludesSomeSources) {
    const source = nameInArn(router.namedSource ?? router.destinations.to!.arn);
    restrictions.push(`those from ${source}${router.queueForSourceless ? ', and those with no source' : ''}`);
  }
  if (filter) restrictions.push('those that match the filter');
  if (limit) restrictions.push(`the first ${formatCount(limit)}`);
  return restrictions;
}
