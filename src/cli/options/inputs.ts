import { existsSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { ConnectionFlags } from './aws';
import { addParameter } from './parameters';
import { addSettings, SettingsOptions } from './settings';
import { addToList } from './shared';
import { InputError } from '../../aws/errors';
import { SHARED_OPTIONS } from '../../common/option-rules';
import { defaultPaths, excludesOf, readUnder } from '../../settings';
import type { ParameterValues, ReadHooks, Reading } from '../../template';
import type { Objectives } from '../../topology/objectives';
import { Io } from '../io';

export const DEFAULT_PATH = 'cdk.out';

/** What `addReadOptions` adds to a command's options. */
export interface InputOptions extends SettingsOptions, ConnectionFlags {
  readonly parameter?: ParameterValues;
  readonly region?: string;
  readonly exclude?: readonly string[];
  /** Only some commands have this flag. */
  readonly complete?: boolean;
}

/** Adds `[PATH…]` and the options of `addReadOptions`. The action gets the paths first. */
export function addInputs(command: Command): Command {
  return addReadOptions(
    command.argument(
      '[PATH...]',
      `templates, folders of them, or cloud assemblies (default: the settings' paths, or ${DEFAULT_PATH})`,
    ),
  );
}

/** Adds `--config`, `--parameter`, `--region` and `--exclude`, for a command that declares its own paths. */
export function addReadOptions(command: Command): Command {
  return addSettings(command)
    .option(
      '--parameter <NAME=VALUE>',
      'a value for a template parameter, or file://FILE; may be repeated',
      addParameter,
    )
    .option('--region <REGION>', 'the Region of stacks that name none', parseRegion)
    .option('--exclude <GLOB>', 'files and folders to leave out of a folder; may be repeated', addToList);
}

/** Reads the paths. With none, it reads those of the settings, or else `cdk.out`. */
export function readInputs(given: readonly string[], options: InputOptions, objectives?: Objectives): Reading {
  const { settings, parameter: parameters, region, warn, complete } = options;
  const paths = given.length > 0 ? given : defaultPaths(settings);
  if (paths.length === 0 && !existsSync(DEFAULT_PATH)) {
    throw new InputError(
      `there is no ${DEFAULT_PATH} here. Run "cdk synth" first, or give the path of a template or a folder.`,
    );
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when a template is read
  const { describeStaleBuilds, readTemplates } = require('../../template') as typeof import('../../template');
  const exclude = [...excludesOf(settings), ...(options.exclude ?? [])];
  const read = (hooks: ReadHooks): Reading =>
    readTemplates(paths.length > 0 ? paths : [DEFAULT_PATH], { ...hooks, parameters, region, exclude });
  const isWholeProject = ({ files }: Reading): boolean =>
    given.length === 0 && !options.exclude?.length && files.unreadable.length + files.unbuilt.length === 0;
  const reading = readUnder(settings, read, { warn, complete, objectives, isWholeProject });
  for (const note of describeStaleBuilds(reading.files.read)) warn(note);
  return reading;
}

/** Reads the stacks that `--deployed` names, or else the paths. */
export async function readInputsOrDeployed(
  given: readonly string[],
  options: InputOptions & { readonly deployed?: readonly string[] },
  io: Io,
  objectives?: Objectives,
): Promise<Reading> {
  if (!options.deployed) return readInputs(given, options, objectives);
  if (given.length > 0) {
    throw new InputError(`--deployed reads no files, but ${given[0]} is given. For another stack, repeat --deployed.`);
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when an account is read
  const { readDeployedInputs } = require('./deployed-inputs') as typeof import('./deployed-inputs');
  return readDeployedInputs(options.deployed, options, io, objectives);
}

function parseRegion(text: string): string {
  const { accepts, advice } = SHARED_OPTIONS.region;
  if (!accepts(text)) throw new InvalidArgumentError(advice);
  return text;
}
