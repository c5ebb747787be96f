import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shownPath } from './cannot-run';
import { bundleWithEsbuild } from './esbuild';
import { isFileAt } from './folders';
import { CodeSource, LocatedCode, LocatedLayer } from './located';
import { isInModulePackage } from './node-entry';
import { PreparedCode } from './prepared';
import { InputError } from '../../aws/errors';
import { isInside } from '../../common/paths';
import { Scratch } from '../processes/scratch';

/** Folders that are large, and that nobody edits. A copy of the code links to them. */
const LINKED = /^(node_modules|\.git|\.aws-sam|\.?venv|cdk\.out)$/;
/** Lambda's limit on a function's unzipped code, in bytes. */
const MAX_UNZIPPED = 250 * 1024 * 1024;

export interface PrepareOptions {
  /** Where files are written. @default a folder that is removed when this process ends */
  readonly scratch?: Scratch;
  /** Runs a copy of a source folder, which later edits do not change. @default false */
  readonly snapshot?: boolean;
  /** Rewrites inline code, in which a template may have put a queue's URL. */
  readonly localize?: (text: string) => string;
}

/**
 * Unzips, writes or bundles the code as needed. A plain folder is used where it is, and sources that a launcher
 * compiles get an empty folder. Throws `InputError`.
 */
export function prepareCode(code: LocatedCode, options: PrepareOptions = {}): PreparedCode {
  const { scratch = new Scratch(), snapshot = false, localize = (text) => text } = options;
  const { source, family, handler, layers } = code;
  const layersFolder = layers.length > 0 ? mergeLayers(layers, scratch) : undefined;
  if (source.kind === 'folder' && !snapshot && !isMisreadInPlace(code, source.path)) {
    return { folder: source.path, layersFolder, handler };
  }

  const folder = scratch.newFolder();
  if (source.kind === 'esbuild') return { folder, layersFolder, handler: bundleWithEsbuild(source, handler, folder) };
  if (source.kind === 'inline') {
    writeFileSync(join(folder, family === 'python' ? 'index.py' : 'index.js'), localize(source.text));
  } else if (source.kind === 'archive') {
    unzip(source.path, folder);
  } else if (source.kind === 'folder') {
    copyCode(source.path, folder);
  }
  return { folder, layersFolder, handler };
}

/** On Lambda nothing lies above the code. Here, the project's `"type": "module"` would apply to it. */
function isMisreadInPlace({ family }: LocatedCode, folder: string): boolean {
  return family === 'node' && !isFileAt(join(folder, 'package.json')) && isInModulePackage(folder);
}

function copyCode(from: string, to: string): void {
  for (const name of readdirSync(from)) {
    if (LINKED.test(name)) symlinkSync(join(from, name), join(to, name), 'junction');
    else cpSync(join(from, name), join(to, name), { recursive: true });
  }
}

/** As on Lambda, a later layer overwrites the files of an earlier one. */
function mergeLayers(layers: readonly LocatedLayer[], scratch: Scratch): string {
  return scratch.folderFor(JSON.stringify(layers), (folder) => {
    for (const { source, prefix } of layers) unpack(source, join(folder, prefix));
  });
}

function unpack(source: CodeSource, folder: string): void {
  if (source.kind === 'archive') unzip(source.path, folder);
  else if (source.kind === 'folder') cpSync(source.path, folder, { recursive: true });
}

function unzip(archive: string, folder: string): void {
  for (const [name, content] of Object.entries(filesIn(archive))) {
    const path = join(folder, name);
    if (!isInside(folder, path)) {
      throw new InputError(`${shownPath(archive)} holds ${name}, which leads out of it. Build it again.`);
    }
    if (name.endsWith('/')) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o755 });
  }
}

function filesIn(archive: string): Record<string, Uint8Array> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only for an archive
  const { unzipSync } = require('fflate') as typeof import('fflate');
  let size = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    size += originalSize;
    if (size > MAX_UNZIPPED) throw new Error('it holds more than the 250 MB that Lambda allows');
    return true;
  };
  try {
    return unzipSync(readFileSync(archive), { filter });
  } catch (error) {
    throw new InputError(`${shownPath(archive)} cannot be unzipped: ${(error as Error).message}. Build it again.`);
  }
}
