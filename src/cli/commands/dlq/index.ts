import { Command, InvalidArgumentError, Option } from 'commander';
import { exportCommand } from './export';
import { importCommand } from './import';
import { listCommand } from './list';
import { peekCommand } from './peek';
import { purgeCommand } from './purge';
import { replayCommand } from './replay';
import { DlqSession } from './shared/session';
import { SQS } from '../../../aws/limits';
import { Io } from '../../io';
import { addConnectionOptions } from '../../options/aws';
import { wholeNumber } from '../../options/numbers';
import { addToList, formatOption } from '../../options/shared';

const DEAD_LETTER_QUEUE = 'name, URL or ARN of a DLQ, or of the work queue that feeds it';
const YES = ['-y, --yes', 'go ahead without asking'] as const;
const THIS_QUEUE = ['--this-queue', 'take the named queue itself, although it is not known to be a DLQ'] as const;
const RATE = ['--rate <n>', 'send at most this many messages a second', wholeNumber(1)] as const;

export function defineDlq(dlq: Command, io: Io): void {
  dlq.description(
    "List, inspect, export and replay dead letters, with the AWS SDK's usual credentials, Region and AWS_ENDPOINT_URL.",
  );
  addList(dlq, io);
  addPeek(dlq, io);
  addExport(dlq, io);
  addImport(dlq, io);
  addReplay(dlq, io);
  addPurge(dlq, io);
  dlq.commands.forEach(addSessionOptions);
}

function addList(dlq: Command, io: Io): void {
  dlq
    .command('list')
    .description("show the account's dead-letter queues, fullest first; reads no message")
    .addOption(formatOption(['text', 'json']))
    .action((flags) => listCommand(io, flags));
}

function addPeek(dlq: Command, io: Io): void {
  dlq
    .command('peek')
    .description('summarise the messages, and leave them where they are')
    .argument('<queue>', DEAD_LETTER_QUEUE)
    .option('--by <attribute>', 'group by the values of this message attribute, not by the shape of the body')
    .option('--limit <n>', 'read at most this many messages', wholeNumber(1), 10_000)
    .option('--samples <n>', 'show this many bodies for each group; they may hold personal data', wholeNumber(0), 0)
    .addOption(new Option('--format <format>', 'output format').choices(['text', 'json']).default('text'))
    .option(...YES)
    .action((queue, flags) => DlqSession.run(io, flags, (session) => peekCommand(session, queue, flags)));
}

function addExport(dlq: Command, io: Io): void {
  dlq
    .command('export')
    .description('write the messages to a JSON Lines file')
    .argument('<queue>', DEAD_LETTER_QUEUE)
    .argument('[file]', 'the file to write or add to (default: NAME-DATE.jsonl)')
    .option('--drain', 'delete each message once it is on disk')
    .option(...THIS_QUEUE)
    .option(...YES)
    .action((queue, file, flags) => DlqSession.run(io, flags, (session) => exportCommand(session, queue, file, flags)));
}

function addImport(dlq: Command, io: Io): void {
  dlq
    .command('import')
    .description('send the messages of an export to a queue')
    .argument('<queue>', 'name, URL or ARN of the queue to send to')
    .argument('<file>', 'a file that `dlq export` wrote, edited or not')
    .option(...RATE)
    .option('--any-source', 'also send messages that failed in another queue')
    .option('--dry-run', 'check the file, and send nothing')
    .option(...YES)
    .action((queue, file, flags) => DlqSession.run(io, flags, (session) => importCommand(session, queue, file, flags)));
}

function addReplay(dlq: Command, io: Io): void {
  dlq
    .command('replay')
    .description('send the messages back to their source')
    .argument('<queue>', DEAD_LETTER_QUEUE)
    .option('--to <queue>', 'send them to this queue instead, except those of a queue that you did not name', once)
    .option('--any-source', 'with --to, send them whichever queue they failed in')
    .option('--fallback-to <queue>', 'send those that record no source to this queue', once)
    .option(
      '--filter <pattern>',
      'only JSON bodies that match an EventBridge pattern, such as \'{"type":["refund"]}\'',
      once,
    )
    .option('--contains <text>', 'only bodies that contain this text', once)
    .option('--attribute <name=value>', 'only messages with this attribute; repeat to require several', addToList)
    .option('--id <id>', 'only the message with this id; repeat for more', addToList)
    .option('--limit <n>', 'replay at most this many messages', wholeNumber(1))
    .option(...RATE)
    .option('--dry-run', 'read the messages and say what would be sent')
    .option('--no-move-task', 'send and delete, even where an SQS move task would do')
    .option(...THIS_QUEUE)
    .option(...YES)
    .action((queue, flags) => DlqSession.run(io, flags, (session) => replayCommand(session, queue, flags)));
}

function addPurge(dlq: Command, io: Io): void {
  dlq
    .command('purge')
    .description('delete every message')
    .argument('<queue>', DEAD_LETTER_QUEUE)
    .option('--export [file]', 'save the messages, and delete only what was saved; the default under --yes')
    .addOption(new Option('--no-save', 'delete them for good, with PurgeQueue').conflicts('export'))
    .option(...THIS_QUEUE)
    .option(...YES)
    .action((queue, flags) => DlqSession.run(io, flags, (session) => purgeCommand(session, queue, flags)));
}

/** Adds the options that `DlqSession` reads. `list` and `import` receive no messages, and so hide none. */
function addSessionOptions(command: Command): void {
  if (!['list', 'import'].includes(command.name())) {
    command.option(
      '--visibility <seconds>',
      'how long messages stay hidden if this command is killed',
      wholeNumber(1, SQS.visibilityTimeout.max / 2),
      30,
    );
  }
  addConnectionOptions(
    command.optionsGroup('AWS options:').option('--region <region>', 'the Region, unless an ARN or URL names one'),
  );
}

/** Parses an option whose second value would otherwise replace the first in silence. */
function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give this option only once.');
  return value;
}
