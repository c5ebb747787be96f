import { Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../aws/errors';
import { inRange, SQS } from '../../aws/limits';
import { printable } from '../../common/text';
import { DEFAULT_LOAD, Load, monthlyBill } from '../../cost';
import { costJson, costMarkdown, costText } from '../../report/cost';
import { objectivesUnder } from '../../settings';
import { partsCalled, Queue, Topology } from '../../topology';
import { resolveObjectives } from '../../topology/objectives';
import { Io } from '../io';
import { addInputs, InputOptions, readInputs } from '../options/inputs';
import { positiveNumber, wholeNumber } from '../options/numbers';
import { formatOption } from '../options/shared';
import { reportUnread, requireSubjects } from '../unread';

const FORMATS = { text: costText, json: costJson, markdown: costMarkdown };
const COUNT_SUFFIXES: Readonly<Record<string, number>> = { '': 1, k: 1e3, m: 1e6, b: 1e9 };
const SIZE_SUFFIXES: Readonly<Record<string, number>> = { '': 1, k: 1024, m: 1024 ** 2 };
/** Such as `250000`, `250,000`, `1e6` or `1.5m`. */
const COUNT = /^((?:\d{1,3}(?:[,_]\d{3})+|\d+)(?:\.\d+)?(?:e\d+)?)([kmb]?)$/;
/** Such as `300`, `200kb` or `1 mib`. */
const SIZE = /^(\d+(?:\.\d+)?) ?([km]?)(?:i?b)?$/;

type NamedLoad = readonly [name: string, messages: number];

interface CostOptions extends InputOptions, Omit<Load, 'messagesAt'> {
  readonly load?: readonly NamedLoad[];
  readonly allowEmpty?: boolean;
  readonly format: keyof typeof FORMATS;
}

export function defineCost(command: Command, io: Io): void {
  command.description('Estimate the monthly bill of the queues, topics, alarms and keys in a set of templates.');
  addInputs(command)
    .requiredOption('--messages <N>', 'messages a month from each producer, such as 250000 or 10M', parseCount)
    .option('--load <NAME=N>', 'messages a month for one queue or topic; may be repeated', addLoad)
    .addOption(
      new Option('--size <SIZE>', 'size of a message, such as 300 or 200KB')
        .argParser(parseSize)
        .default(DEFAULT_LOAD.size, '1KB'),
    )
    .option(
      '--batch <N>',
      'messages in each send, receive and delete',
      wholeNumber(1, SQS.batchEntries),
      DEFAULT_LOAD.batch,
    )
    .option('--pollers <N>', 'receive loops of each polling worker', wholeNumber(1), DEFAULT_LOAD.pollers)
    .option(
      '--processing-time <SECONDS>',
      'time that a function spends on one message, to price its compute',
      positiveNumber,
    )
    .option('--allow-empty', 'succeed when the templates hold no queue or topic')
    .addOption(formatOption(Object.keys(FORMATS)))
    .action((paths: string[], options: CostOptions) => run(paths, options, io));
}

function run(paths: string[], options: CostOptions, io: Io): void {
  const { messages, size, batch, pollers, load = [] } = options;
  const { topology, files } = readInputs(paths, options);
  const messagesAt = new Map(load.map(([name, count]) => [idOf(name, topology), count]));
  const { processingTime, perQueue } = objectivesUnder(options.settings, options);
  const objectivesOf = resolveObjectives({ perQueue }, topology);
  const processingTimeAt = (queue: Queue): number | undefined => objectivesOf(queue).processingTime;
  const bill = monthlyBill(topology, { messages, messagesAt, size, batch, pollers, processingTime, processingTimeAt });
  io.stdout.write(FORMATS[options.format](bill));
  reportUnread(files, io);
  requireSubjects([topology], files, options.allowEmpty);
}

function idOf(name: string, topology: Topology): string {
  const resources = [...topology.all('queue'), ...topology.all('topic')];
  const found = partsCalled(name, resources);
  if (found.length === 1) return found[0].id;
  const choices = (found.length > 0 ? found : resources).map(({ label }) => label).join(', ');
  const howMany = found.length > 0 ? 'more than one' : 'no';
  throw new InputError(printable(`--load: ${howMany} queue or topic is called ${name}. Choose from: ${choices}.`));
}

function parseCount(text: string): number {
  const [, digits, suffix] = COUNT.exec(text.toLowerCase()) ?? [];
  // 10.000 is ten in one country and ten thousand in another.
  const ambiguous = /^[^e]*\.\d+$/i.test(text);
  const count = Math.round(Number(digits?.replace(/[,_]/g, '')) * COUNT_SUFFIXES[suffix]);
  if (ambiguous || !Number.isSafeInteger(count)) {
    throw new InvalidArgumentError('Give a whole number, such as 250000, 250k or 1.5M.');
  }
  return count;
}

function parseSize(text: string): number {
  const [, digits, suffix] = SIZE.exec(text.toLowerCase()) ?? [];
  const bytes = Math.ceil(Number(digits) * SIZE_SUFFIXES[suffix]);
  if (!inRange(bytes, { min: 1, max: SQS.maximumMessageSize.max })) {
    throw new InvalidArgumentError('Give a size from 1 byte to 1MB, such as 300 or 200KB.');
  }
  return bytes;
}

function addLoad(text: string, earlier: readonly NamedLoad[] = []): NamedLoad[] {
  const equals = text.lastIndexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Write it as NAME=N, such as Orders=5M.');
  return [...earlier, [text.slice(0, equals), parseCount(text.slice(equals + 1))]];
}
