import { Command, Option } from 'commander';
import type { Comparison, DeployedDiffOptions } from './deployed';
import { sidesOf } from './side-options';
import { readSides } from './sides';
import { InputError } from '../../../aws/errors';
import { Diff, diff, reaches } from '../../../diff';
import { diffJson, diffMarkdown, diffText } from '../../../report/diff';
import { checkOptionsOf, objectivesUnder } from '../../../settings';
import { describeStaleBuilds } from '../../../template';
import { Topology } from '../../../topology';
import { Io, usesColour } from '../../io';
import { addDeployed } from '../../options/aws';
import { addReadOptions, DEFAULT_PATH } from '../../options/inputs';
import { addParameter } from '../../options/parameters';
import { addOpposites } from '../../options/settings';
import { addToList, completeOption, formatOption, seedOption } from '../../options/shared';
import { Progress } from '../../progress';
import { reportUnread, requireSubjects } from '../../unread';

const FORMATS = { text: diffText, json: diffJson, markdown: diffMarkdown };
const FAIL_LEVELS = ['unsafe', 'worse', 'never'] as const;

interface DiffOptions extends DeployedDiffOptions {
  readonly deployed?: boolean;
  readonly drills: boolean;
  readonly seed?: number;
  readonly failOn: (typeof FAIL_LEVELS)[number];
  readonly allowEmpty?: boolean;
  readonly format: keyof typeof FORMATS;
}

export function defineDiff(command: Command, io: Io): void {
  const failOn = new Option('--fail-on <EFFECT>', 'the mildest effect that fails');
  command
    .description(
      'Show what a change does to queues and their messages. ' +
        'Exits with 1 when a queue is deleted or replaced, the deployment would fail, or safety falls.',
    )
    .usage('[options] <OLD> <NEW>\n       cdk-safe-queues diff [options] --deployed [NEW]')
    .argument('[OLD]', 'what is deployed: a template, a folder of them, or a cloud assembly')
    .argument('[NEW]', `what will be deployed (default with --deployed: ${DEFAULT_PATH})`);
  addReadOptions(command)
    .option('--old-parameter <NAME=VALUE>', 'a parameter for OLD alone; may be repeated', addParameter)
    .option('--new-parameter <NAME=VALUE>', 'a parameter for NEW alone; may be repeated', addParameter)
    .option('--no-drills', 'compare resources and findings only')
    .addOption(failOn.choices(FAIL_LEVELS).default('unsafe'))
    .option('--allow-empty', 'pass when neither side holds a queue or topic')
    .addOption(completeOption())
    .addOption(seedOption('the seed of the drills'))
    .addOption(formatOption(Object.keys(FORMATS)))
    .action((_old, _new, options: DiffOptions) => run(command.args, options, io));
  addDeployed(command, new Option('--deployed', 'take OLD from your AWS account, and read the live queues')).option(
    '--stack <NAME>',
    'with --deployed: only these stacks of the app, or the stack that a template is deployed as; may be repeated',
    addToList,
  );
  addOpposites(command);
}

async function run(paths: readonly string[], options: DiffOptions, io: Io): Promise<void> {
  const { result, files, sides } = options.deployed
    ? await compareDeployed(paths, options, io)
    : compareFiles(paths, options, io);
  const unread = [...files.unreadable, ...files.unbuilt].map(({ path }) => path);
  io.stdout.write(FORMATS[options.format]({ ...result, unread }, usesColour(io)));
  io.exitCode = options.failOn !== 'never' && reaches(result, options.failOn) ? 1 : 0;
  reportUnread(files, io);
  if (result.changes.length === 0) requireSubjects(sides, files, options.allowEmpty);
}

function compareFiles(paths: readonly string[], options: DiffOptions, io: Io): Comparison {
  if (paths.length < 2) {
    const missing = paths.length === 0 ? 'OLD' : 'NEW';
    throw new InputError(`missing required argument '${missing}'. Give OLD and NEW, or use --deployed.`);
  }
  if (options.stack) throw new InputError('--stack is for --deployed.');
  const { before, after, files } = readSides(...sidesOf(paths[0], paths[1], options));
  return { result: compare(before, after, options, io), files, sides: [before, after] };
}

function compareDeployed(paths: readonly string[], options: DiffOptions, io: Io): Promise<Comparison> {
  if (paths.length > 1) throw new InputError('with --deployed, give only NEW. To name the stack, use --stack.');
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when an account is read
  const { diffDeployed } = require('./deployed') as typeof import('./deployed');
  return diffDeployed(paths[0] ?? DEFAULT_PATH, options, io, (before, after) => compare(before, after, options, io));
}

function compare(before: Topology, after: Topology, options: DiffOptions, io: Io): Diff {
  const { settings, seed } = options;
  for (const note of describeStaleBuilds(after.parts.map(({ source }) => source.file))) options.warn(note);

  // How many queues need drilling is known only once the first has been drilled.
  let progress: Progress | undefined;
  const onProgress = (done: number, total: number): void => {
    progress ??= new Progress(io.stderr, 'Drilling', total);
    progress.update(done);
  };
  const result = diff(before, after, {
    checks: checkOptionsOf(settings),
    drills: options.drills && { ...objectivesUnder(settings), seed, onProgress },
  });
  progress?.clear();
  return result;
}
