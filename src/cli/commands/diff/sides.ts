/** Reads OLD and NEW. A stack that one side cannot show is left out of both, or it would seem added or deleted. */
import { dirname, join, relative } from 'node:path';
import { pathWithin, withMatchingNames } from './stacks';
import { InputError } from '../../../aws/errors';
import { describeUnbuilt, UnbuiltProject, Unreadable } from '../../../common/file-account';
import { isInside } from '../../../common/paths';
import {
  declaredIn,
  findStacks,
  FoundStacks,
  ReadOptions,
  StackInput,
  withoutFixtures,
  withoutUnresolvable,
} from '../../../template';
import { requireAllRead } from '../../../template/files/unreadable';
import { Topology } from '../../../topology';
import { UnreadFiles } from '../../unread';

export interface ReadSide {
  readonly path: string;
  readonly options: ReadOptions;
  /** Makes the topology of its stacks, given also those of NEW. */
  readonly resolve: (stacks: readonly StackInput[], options: ReadOptions, newStacks: readonly StackInput[]) => Topology;
}

interface FoundSide extends ReadSide {
  readonly found: FoundStacks;
}

interface Sides {
  readonly before: Topology;
  readonly after: Topology;
  readonly files: UnreadFiles;
}

export function readSides(oldSide: ReadSide, newSide: ReadSide): Sides {
  const sides = [oldSide, newSide].map((side) => ({ ...side, found: findStacks([side.path], side.options) }));
  try {
    return resolveSides(sides);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return resolveSides(sides.map((side) => ({ ...side, found: withoutUnresolvable(side.found, side.options) })));
  }
}

function resolveSides(sides: readonly FoundSide[]): Sides {
  const [old, next] = sides.map((side) => ({ ...side, found: withoutFixtures(side.found, [side.path]) }));
  const [oldGaps, newGaps] = [gapsOf(old, next), gapsOf(next, old)];
  const unreadable = [...oldGaps, ...newGaps];
  const gaps = [
    ...oldGaps.map(({ path }) => relative(old.path, path)),
    ...newGaps.map(({ path }) => relative(next.path, path)),
  ];
  const comparable = { before: stacksOutside(gaps, old), after: stacksOutside(gaps, next) };
  if (comparable.before.length === 0 || comparable.after.length === 0) requireAllRead({ unreadable });

  const { before, after } = withMatchingNames(comparable, old.path, next.path);
  const resolve = (stacks: readonly StackInput[], side: ReadSide): Topology =>
    side.resolve(stacks, unreadable.length > 0 ? declaredIn(stacks, side.options) : side.options, after);
  const failed = new Set(unreadable.map(({ path }) => path));
  const unbuilt = [...old.found.unbuilt, ...next.found.unbuilt].filter((each) => !failed.has(extentOf(each)));
  return { before: resolve(before, old), after: resolve(after, next), files: { unreadable, unbuilt } };
}

/** The side's unreadable files, and the folders of its projects that are built only on the other side. */
function gapsOf({ path: root, found }: FoundSide, other: FoundSide): Unreadable[] {
  const unbuiltOnBoth = new Set(other.found.unbuilt.map(({ path }) => relative(other.path, path)));
  const builtThere = found.unbuilt.filter((project) => {
    const { path } = project;
    const folderThere = join(other.path, relative(root, extentOf(project)));
    const hasStacksThere = other.found.stacks.some(({ document }) => isInside(folderThere, document.file));
    return hasStacksThere && !unbuiltOnBoth.has(relative(root, path));
  });
  const projects = builtThere.map((project) => ({ path: extentOf(project), message: describeUnbuilt(project) }));
  return [...found.unreadable, ...projects];
}

/** The folder of a project, or the one file of a text template. */
function extentOf({ path, tool }: UnbuiltProject): string {
  return tool === 'text-template' ? path : dirname(path);
}

/** @param gaps Each as a path from the folder of its side. */
function stacksOutside(gaps: readonly string[], { path: root, found }: FoundSide): StackInput[] {
  const covers = (gap: string, file: string): boolean =>
    isInside(gap, file) || pathWithin(root, gap) === pathWithin(root, file);
  return found.stacks.filter(({ document }) => !gaps.some((gap) => covers(join(root, gap), document.file)));
}
