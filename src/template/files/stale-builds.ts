/** Finds build output that is older than its source, by the times of the files. */
import { Dirent, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isAssembly } from './assembly';
import { SAM_FOLDER, SERVERLESS_FOLDER, SERVERLESS_TEMPLATE } from './projects';
import { isFile } from './read';
import { TOOLS } from '../../common/file-account';
import { printable } from '../../common/text';

/** A checkout or a copy writes its files within moments of each other, in any order. */
const TOLERANCE_MS = 60_000;
/** The note is a courtesy, so a large repository is not searched to its end for it. */
const MOST_ENTRIES = 5000;
const CDK_SOURCE = /^cdk(\.context)?\.json$|\.([cm]?[jt]s|py|java|cs|go)$/;
const TEST_FILE = /\.(test|spec)\.\w+$|_test\.\w+$/;
const NO_SOURCES = /^(\..*|node_modules|site-packages|venv|tests?|__\w+__|coverage|dist|target|obj)$/;

interface Build {
  /** A file that each build writes anew. */
  readonly output: string;
  readonly sources: Iterable<string>;
  readonly command: string;
}

/** A sentence for each build, among those that these templates come from, whose source has changed since. */
export function describeStaleBuilds(templates: readonly string[]): string[] {
  const builds = [...new Set(templates.map(outputFolderOf))].flatMap((folder) => buildIn(folder) ?? []);
  return builds.flatMap(({ output, sources, command }) => {
    const newer = firstChangedAfter(modifiedAt(output) + TOLERANCE_MS, sources);
    if (newer === undefined) return [];
    return printable(`${dirname(output)} is older than ${newer}, so it may be out of date. Run "${command}" again.`);
  });
}

/** The templates of a CDK stage lie in an assembly within the app's. */
function outputFolderOf(template: string): string {
  const folder = dirname(template);
  return basename(folder).startsWith('assembly-') ? outputFolderOf(folder) : folder;
}

function buildIn(folder: string): Build | undefined {
  const parent = join(folder, '..');
  const filesIn = (project: string, pattern: RegExp): string[] =>
    entriesIn(project).flatMap(({ name }) => (pattern.test(name) ? join(project, name) : []));

  if (basename(folder) === SERVERLESS_FOLDER) {
    const output = join(parent, SERVERLESS_TEMPLATE);
    return { output, sources: filesIn(parent, /^serverless\./), command: TOOLS.serverless.command };
  }
  if (basename(parent) === SAM_FOLDER) {
    const sources = filesIn(dirname(parent), /^template\.(ya?ml|json)$/);
    return { output: join(folder, 'template.yaml'), sources, command: 'sam build' };
  }
  if (!isAssembly(folder) || !isFile(join(parent, 'cdk.json'))) return undefined;
  return { output: join(folder, 'manifest.json'), sources: cdkSourcesIn(parent), command: TOOLS.cdk.command };
}

function* cdkSourcesIn(project: string): Iterable<string> {
  const folders = [project];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      if (++seen > MOST_ENTRIES) return;
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !NO_SOURCES.test(entry.name) && !isAssembly(path)) folders.push(path);
      else if (entry.isFile() && CDK_SOURCE.test(entry.name) && !TEST_FILE.test(entry.name)) yield path;
    }
  }
}

function firstChangedAfter(time: number, files: Iterable<string>): string | undefined {
  for (const file of files) if (modifiedAt(file) > time) return file;
  return undefined;
}

/** It is NaN, and so neither earlier nor later than any time, for a file that cannot be reached. */
function modifiedAt(file: string): number {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return NaN;
  }
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
