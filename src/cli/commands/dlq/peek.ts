import { dlqPlan, PlanRow } from './shared/plan';
import { DlqSession } from './shared/session';
import { describeSources, howManyWereRead, RECEIVE_COUNT_NOTE, reportReadErrors, whyUnread } from './shared/wording';
import { formatDuration } from '../../../common/duration';
import { formatCount, plural, truncated } from '../../../common/text';
import { peek, PeekOptions, PeekSummary } from '../../../dlq/commands/peek';
import { findDeadLetterQueue } from '../../../dlq/routing/find-dead-letter-queue';
import { SqsQueue } from '../../../dlq/sqs/queue';

const MAX_GROUPS_SHOWN = 10;
const MAX_TEXT_SHOWN = 200;

interface PeekFlags extends Omit<PeekOptions, 'countsAtStart'> {
  readonly format: 'text' | 'json';
}

export async function peekCommand(session: DlqSession, queueName: string, flags: PeekFlags): Promise<void> {
  const dlq = await findDeadLetterQueue(session.sqs, queueName, session.warn);
  const { queue } = dlq;
  const countsAtStart = await queue.count();
  // The plan comes first only if there is a question to answer. Otherwise it heads the summary.
  if (queue.deadLetterTarget) session.showPlan(await dlqPlan(dlq, countsAtStart));
  if (!(await session.confirmReading(queue))) return;

  const mostToRead = Math.min(countsAtStart.total, flags.limit);
  const summary = await session.withProgress('Reading', mostToRead, (context) =>
    peek(queue, { ...flags, countsAtStart }, context),
  );

  if (flags.format === 'json') {
    const json = JSON.stringify(toJson(queue, summary), undefined, 2);
    for (const line of json.split('\n')) session.say(line);
    if (summary.read > 0) session.warn(RECEIVE_COUNT_NOTE);
  } else {
    const heading = await dlqPlan(dlq, countsAtStart, ageAndSourceRows(queue, summary));
    for (const line of [...heading, ...groupLines(summary, flags), '', ...closingLines(summary)]) session.say(line);
  }
  reportReadErrors(session, summary);
}

function ageAndSourceRows(queue: SqsQueue, { oldest, newest, firstExpiry, sources }: PeekSummary): PlanRow[] {
  if (!oldest || !newest || !firstExpiry) return [];
  return [
    ['Oldest', `sent ${describeTime(oldest)}`],
    ['Newest', `sent ${describeTime(newest)}`],
    ['Expiry', `the first is deleted ${queue.fifo ? 'no sooner than' : 'at'} ${describeTime(firstExpiry)}`],
    ['Sources', describeSources(sources)],
  ];
}

/** Gives `2027-01-02 12:28 UTC, 1 h ago`. */
function describeTime(isoTime: string): string {
  const toTheMinute = isoTime.slice(0, 'YYYY-MM-DDThh:mm'.length).replace('T', ' ');
  const secondsFromNow = Math.round((Date.parse(isoTime) - Date.now()) / 1000);
  const distance = formatDuration(Math.abs(secondsFromNow));
  return `${toTheMinute} UTC, ${secondsFromNow > 0 ? `in ${distance}` : `${distance} ago`}`;
}

function groupLines({ groups }: PeekSummary, flags: PeekFlags): string[] {
  if (groups.length === 0) return [];
  const countWidth = formatCount(groups[0].count).length + 2;
  const sampleIndent = ' '.repeat(countWidth + 4);
  const lines = ['', flags.by === undefined ? 'By shape of body' : `By attribute ${flags.by}`];
  for (const { key, count, samples } of groups.slice(0, MAX_GROUPS_SHOWN)) {
    lines.push(`${formatCount(count).padStart(countWidth)}  ${truncated(key, MAX_TEXT_SHOWN)}`);
    for (const { id, body } of samples) lines.push(`${sampleIndent}${id}  ${truncated(body, MAX_TEXT_SHOWN)}`);
  }
  if (groups.length > MAX_GROUPS_SHOWN) {
    lines.push(`  and ${plural(groups.length - MAX_GROUPS_SHOWN, 'smaller group')}, which --format json lists`);
  }
  if (flags.samples === 0) lines.push('', 'To see bodies too, add --samples 2.');
  return lines;
}

function closingLines(summary: PeekSummary): string[] {
  const releasedAll = summary.read > 0 && summary.stillHidden === 0;
  const lines = [`Read ${howManyWereRead(summary)}${releasedAll ? ', and made them visible again' : ''}.`];
  if (summary.unread > 0) lines.push(whyUnread(summary));
  if (summary.read > 0) lines.push(RECEIVE_COUNT_NOTE);
  return lines;
}

function toJson(queue: SqsQueue, { read, unread, oldest, newest, firstExpiry, sources, groups }: PeekSummary): object {
  return {
    queue: queue.arn,
    read,
    unread,
    oldest,
    newest,
    firstExpiry,
    sources: [...sources].map(([source = null, count]) => ({ source, count })),
    groups,
  };
}
