import { findStacks, FoundStacks, withoutFixtures } from './files/discover';
import { checkNesting } from './files/document';
import { ExcludeOptions } from './files/exclude';
import { parseText } from './files/read';
import { ParameterValues, StackInput } from './files/stack-input';
import { requireAllRead, unreadableFrom } from './files/unreadable';
import { buildTopology } from './parts/build';
import { productionValuesOf, withValuesLike } from './resolve/production';
import { Resolution, resolveStacks } from './resolve/resolve';
import { fieldsOf } from './values';
import { InputError } from '../aws/errors';
import { Unknown } from '../aws/unknown';
import { FileAccount, Unreadable } from '../common/file-account';
import { Topology } from '../topology';

export { describeStaleBuilds } from './files/stale-builds';
export { findStacks, withoutFixtures };
export type { FoundStacks, ParameterValues, StackInput };

/** How one stack is deployed, where neither it nor the other options say. */
export type Deployment = Pick<StackInput, 'parameters' | 'region'>;

/** For a caller that knows more about the stacks than their templates tell. */
export interface ReadHooks {
  readonly deploymentOf?: (stack: StackInput) => Deployment;
  /** It may be called more than once. A topology is built from the resolution just before it. */
  readonly onResolved?: (resolution: Resolution) => void;
}

export interface ReadOptions extends ExcludeOptions, ReadHooks {
  /** Values for the parameters of the top-level stacks. A name that none of them has is an error. */
  readonly parameters?: ParameterValues;
  /** The Region of the stacks that name none. Without it, whatever depends on the Region is unknown. */
  readonly region?: string;
}

export interface Reading {
  /** Of the templates that could be read. */
  readonly topology: Topology;
  readonly files: FileAccount;
  /** What the topology was built from, for a caller that goes on to build it again with changes. */
  readonly stacks?: readonly StackInput[];
}

export interface StackInMemory {
  readonly name: string;
  /** The template, or its JSON or YAML text. */
  readonly template: object | string;
  /** Shown in results. Nested stacks' templates are looked for beside it. */
  readonly file?: string;
}

/**
 * Reads templates, folders of them and cloud assemblies. A template that lies in an assembly gets that assembly's
 * stack name, environment, construct paths, acknowledgements and nested stacks.
 * A file that cannot be read is listed and left out. Throws `InputError` if no template is left.
 */
export function readTemplates(paths: readonly string[], options: ReadOptions = {}): Reading {
  const found = findStacks(paths, options);
  try {
    return readingOf(withoutFixtures(found, paths), options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // Some faults show only once a template is resolved. Trying each alone finds all the files that have one.
    return readingOf(withoutFixtures(withoutUnresolvable(found, options), paths), options);
  }
}

/** As `readTemplates`, but throws an `InputError` that lists every file that cannot be read. */
export function readTopology(paths: readonly string[], options: ReadOptions = {}): Topology {
  const { topology, files } = readTemplates(paths, options);
  requireAllRead(files);
  return topology;
}

/** Reads templates that are deployed together, as the stacks of one app are. Throws `InputError`. */
export function topologyOf(stacks: readonly StackInMemory[], options: ReadOptions = {}): Topology {
  return topologyOfStacks(stacks.map(inputOf), options);
}

/** For a caller that changes the stacks that `findStacks` found before they are read. */
export function topologyOfStacks(inputs: readonly StackInput[], options: ReadOptions): Topology {
  return withProductionOf(resolutionOf(inputs, options), inputs, options);
}

/** Builds the topology, which can later read the same stacks with the values of production. */
function withProductionOf(resolution: Resolution, inputs: readonly StackInput[], options: ReadOptions): Topology {
  return buildTopology(resolution, (like) => {
    const own = productionValuesOf(resolution.stacks);
    const values = like ? withValuesLike(like, own, resolution.stacks) : own;
    if (!values || (values.size === 0 && !like)) return undefined;
    const byDocument = new Map([...values].map(([{ document }, ofStack]) => [document, ofStack]));
    const deploymentOf = (input: StackInput): Deployment => {
      const { parameters, region } = options.deploymentOf?.(input) ?? input;
      return { parameters: { ...byDocument.get(input.document), ...parameters }, region };
    };
    const valuesByStack = new Map(
      resolution.stacks.flatMap((stack) => (values.has(stack.root) ? [[stack.name, values.get(stack.root)!]] : [])),
    );
    try {
      return { valuesByStack, topology: buildTopology(resolutionOf(inputs, { ...options, deploymentOf })) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { valuesByStack, topology: new Unknown({ kind: 'production-unreadable', problem: error.message }) };
    }
  });
}

function resolutionOf(inputs: readonly StackInput[], options: ReadOptions): Resolution {
  const deployed = inputs.map((input) => {
    const { parameters, region } = options.deploymentOf?.(input) ?? input;
    return { ...input, parameters, region: input.region ?? options.region ?? region };
  });
  const resolution = resolveStacks(deployed, options.parameters ?? {});
  options.onResolved?.(resolution);
  return resolution;
}

function readingOf({ stacks, ...files }: FoundStacks, options: ReadOptions): Reading {
  if (stacks.length === 0) requireAllRead(files);
  // A parameter that no template declares may belong to one that could not be read.
  const usable = files.unreadable.length > 0 ? declaredIn(stacks, options) : options;
  const resolution = resolutionOf(stacks, usable);
  const read = new Set(resolution.stacks.map(({ shownFile }) => shownFile));
  return { topology: withProductionOf(resolution, stacks, usable), files: { ...files, read: [...read] }, stacks };
}

/** Moves the stacks that cannot be resolved, each taken alone, to the unreadable files. */
export function withoutUnresolvable(found: FoundStacks, options: ReadOptions): FoundStacks {
  const stacks: StackInput[] = [];
  const unreadable: Unreadable[] = [...found.unreadable];
  for (const stack of found.stacks) {
    try {
      topologyOfStacks([stack], declaredIn([stack], options));
      stacks.push(stack);
    } catch (error) {
      unreadable.push(unreadableFrom(stack.document.file, error));
    }
  }
  return { ...found, stacks, unreadable };
}

/** The options without the parameters that none of these stacks has. */
export function declaredIn(stacks: readonly StackInput[], options: ReadOptions): ReadOptions {
  const names = new Set(stacks.flatMap(({ document }) => Object.keys(fieldsOf(fieldsOf(document.body).Parameters))));
  const declared = Object.entries(options.parameters ?? {}).filter(([name]) => names.has(name));
  return { ...options, parameters: Object.fromEntries(declared) };
}

function inputOf({ name, template, file = name }: StackInMemory): StackInput {
  checkNesting(file, template);
  const document =
    typeof template === 'string' ? parseText(file, template) : { file, body: template, line: () => undefined };
  return { document, name, deployedAs: name, stage: 'memory' };
}
