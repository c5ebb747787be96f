import { shortList } from './shared/wording';
import { nameInArn } from '../../../aws/arn';
import { isKnown } from '../../../aws/unknown';
import { groupBy } from '../../../common/group-by';
import { formatCount, plural, printable } from '../../../common/text';
import { Account, isAbsent } from '../../../deployed/account';
import { DeadLetterListing, listDeadLetterQueues, ListedQueue } from '../../../deployed/dead-letter-queues';
import type { ConnectionOptions } from '../../../dlq/sdk';
import { labelsAt } from '../../../dlq/sqs/served-labels';
import { jsonDocument } from '../../../report/formats/json';
import { withAccount } from '../../account';
import { Io } from '../../io';
import { Progress } from '../../progress';

interface ListFlags extends ConnectionOptions {
  readonly format: 'text' | 'json';
}

/** What `serve` calls each queue, by the queue's name. */
type Labels = ReadonlyMap<string, string>;

export function listCommand(io: Io, flags: ListFlags): Promise<void> {
  return withAccount(io, flags, async (account) => {
    let progress: Progress | undefined;
    const listing = await listDeadLetterQueues(account, (done, total) => {
      progress ??= new Progress(io.stderr, 'Reading', total);
      progress.update(done);
    });
    progress?.clear();
    const labels = await labelsByName(account);
    io.stdout.write(flags.format === 'json' ? listingJson(listing, account, labels) : listingText(listing, labels));
    if (listing.notChecked.length > 0) io.exitCode = 1;
  });
}

/** A name that queues of several Regions or accounts have tells no label. */
async function labelsByName({ client }: Account): Promise<Labels> {
  const byName = groupBy(await labelsAt(client), ({ arn }) => nameInArn(arn));
  return new Map([...byName].flatMap(([name, queues]) => (queues.length === 1 ? [[name, queues[0].label]] : [])));
}

function listingText({ queues, deadLetterQueues, namedAlike, notChecked }: DeadLetterListing, labels: Labels): string {
  const holding = deadLetterQueues.filter(({ messages }) => isKnown(messages) && messages > 0).length;
  const summary =
    `${plural(deadLetterQueues.length, 'dead-letter queue')} among ${plural(queues, 'queue')}; ` +
    `${formatCount(holding)} with messages.`;
  const unchecked = notChecked.length > 0 ? ` Not checked: ${shortList(notChecked.map(({ name }) => name))}.` : '';
  const blocks = [
    table(['Messages', 'Dead-letter queue', 'Sources'], deadLetterQueues, labels),
    table(['Messages', 'Named like one, but in no redrive policy of a queue', ''], namedAlike, labels),
    [summary + unchecked],
  ];
  const texts = blocks.filter((lines) => lines.length > 0).map((lines) => `${lines.map(printable).join('\n')}\n`);
  return texts.join('\n');
}

function table(titles: readonly string[], queues: readonly ListedQueue[], labels: Labels): string[] {
  if (queues.length === 0) return [];
  const shown = (name: string): string => labels.get(name) ?? name;
  const cellsOf = (queue: ListedQueue): string[] => [
    sizeOf(queue),
    shown(queue.name),
    shortList(queue.sources.map(shown)),
  ];
  const rows = [titles, ...queues.map(cellsOf)];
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

function listingJson(listing: DeadLetterListing, { id, region }: Account, labels: Labels): string {
  const entry = ({ name, arn, messages, sources }: ListedQueue): object => ({
    name,
    label: labels.get(name),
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
