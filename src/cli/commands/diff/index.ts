import { Command, Option } from 'commander';
import { SideOptions, sidesOf } from './side-options';
import { readSides } from './sides';
import { diff, reaches } from '../../../diff';
import { diffJson, diffMarkdown, diffText } from '../../../report/diff';
import { checkOptionsOf, objectivesUnder } from '../../../settings';
import { describeStaleBuilds } from '../../../template';
import { Io, usesColour } from '../../io';
import { addReadOptions } from '../../options/inputs';
import { addParameter } from '../../options/parameters';
import { addOpposites } from '../../options/settings';
import { completeOption, formatOption, seedOption } from '../../options/shared';
import { Progress } from '../../progress';
import { reportUnread, requireSubjects } from '../../unread';

const FORMATS = { text: diffText, json: diffJson, markdown: diffMarkdown };
const FAIL_LEVELS = ['unsafe', 'worse', 'never'] as const;

interface DiffOptions extends SideOptions {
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
    .argument('<OLD>', 'what is deployed: a template, a folder of them, or a cloud assembly')
    .argument('<NEW>', 'what will be deployed');
  addReadOptions(command)
    .option('--old-parameter <NAME=VALUE>', 'a parameter for OLD alone; may be repeated', addParameter)
    .option('--new-parameter <NAME=VALUE>', 'a parameter for NEW alone; may be repeated', addParameter)
    .option('--no-drills', 'compare resources and findings only')
    .addOption(failOn.choices(FAIL_LEVELS).default('unsafe'))
    .option('--allow-empty', 'pass when neither side holds a queue or topic')
    .addOption(completeOption())
    .addOption(seedOption('the seed of the drills'))
    .addOption(formatOption(Object.keys(FORMATS)))
    .action((oldPath: string, newPath: string, options: DiffOptions) => run(oldPath, newPath, options, io));
  addOpposites(command);
}

function run(oldPath: string, newPath: string, options: DiffOptions, io: Io): void {
  const { settings, seed } = options;
  const { before, after, files } = readSides(...sidesOf(oldPath, newPath, options));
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

  const unread = [...files.unreadable, ...files.unbuilt].map(({ path }) => path);
  io.stdout.write(FORMATS[options.format]({ ...result, unread }, usesColour(io)));
  io.exitCode = options.failOn !== 'never' && reaches(result, options.failOn) ? 1 : 0;
  reportUnread(files, io);
  if (result.changes.length === 0) requireSubjects([before, after], files, options.allowEmpty);
}
