import { shortList } from './shared/wording';
import { isKnown } from '../../../aws/unknown';
import { formatCount, plural, printable } from '../../../common/text';
import { Account, isAbsent } from '../../../deployed/account';
import { DeadLetterListing, listDeadLetterQueues, ListedQueue } from '../../../deployed/dead-letter-queues';
import type { ConnectionOptions } from '../../../dlq/sdk';
import { jsonDocument } from '../../../report/formats/json';
import { withAccount } from '../../account';
import { Io } from '../../io';
import { Progress } from '../../progress';

interface ListFlags extends ConnectionOptions {
  readonly format: 'text' | 'json';
}

export function listCommand(io: Io, flags: ListFlags): Promise<void> {
  return withAccount(io, flags, async (account) => {
    let progress: Progress | undefined;
    const listing = await listDeadLetterQueues(account, (done, total) => {
      progress ??= new Progress(io.stderr, 'Reading', total);
      progress.update(done);
    });
    progress?.clear();
    io.stdout.write(flags.format === 'json' ? listingJson(listing, account) : listingText(listing));
    if (listing.notChecked.length > 0) io.exitCode = 1;
  });
}

function listingText({ queues, deadLetterQueues, namedAlike, notChecked }: DeadLetterListing): string {
  const holding = deadLetterQueues.filter(({ messages }) => isKnown(messages) && messages > 0).length;
  const summary =
    `${plural(deadLetterQueues.length, 'dead-letter queue')} among ${plural(queues, 'queue')}; ` +
    `${formatCount(holding)} with messages.`;
  const unchecked = notChecked.length > 0 ? ` Not checked: ${shortList(notChecked.map(({ name }) => name))}.` : '';
  const blocks = [
    table(['Messages', 'Dead-letter queue', 'Sources'], deadLetterQueues),
    table(['Messages', 'Named like one, but in no redrive policy of a queue', ''], namedAlike),
    [summary + unchecked],
  ];
  const texts = blocks.filter((lines) => lines.length > 0).map((lines) => `${lines.map(printable).join('\n')}\n`);
  return texts.join('\n');
}

function table(titles: readonly string[], queues: readonly ListedQueue[]): string[] {
  if (queues.length === 0) return [];
  const rows = [titles, ...queues.map((queue) => [sizeOf(queue), queue.name, shortList(queue.sources)])];
  const widthOf = (column: number): number => rows.reduce((width, row) => Math.max(width, row[column].length), 0);
  const [sizeWidth, nameWidth] = [widthOf(0), widthOf(1)];
  return rows.map(([size, name, sources]) =>
    `${size.padStart(sizeWidth)}  ${name.padEnd(nameWidth)}  ${sources}`.trimEnd(),
  );
}

function sizeOf({ messages }: ListedQueue): string {
  if (isKnown(messages)) return formatCount(messages);
  return isAbsent(messages) ? 'deleted' : '?';
}

function listingJson(listing: DeadLetterListing, { id, region }: Account): string {
  const entry = ({ name, arn, messages, sources }: ListedQueue): object => ({
    name,
    arn: arn ?? null,
    exists: !isAbsent(messages),
    messages: isKnown(messages) ? messages : null,
    sources,
  });
  return jsonDocument({
    version: 1,
    account: id,
    region,
    queues: listing.queues,
    deadLetterQueues: listing.deadLetterQueues.map(entry),
    namedAlike: listing.namedAlike.map(entry),
    notChecked: listing.notChecked.map(({ name, unknown }) => ({ name, reason: unknown.reason })),
  });
}
