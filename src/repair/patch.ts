import { realpathSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { FileChange } from './files';
import { InputError } from '../aws/errors';
import { withoutUrlSecrets } from '../aws/sns/endpoint-url';
import { isInside } from '../common/paths';
import { Topology } from '../topology';

/** Lines around each change, in order of preference. `git apply` needs at least one. */
const CONTEXTS = [3, 2, 1];

export interface Patch {
  readonly text: string;
  /** Where to apply it: the working folder, unless a template lies outside that. */
  readonly folder: string;
}

/** It has no `diff --git` lines, with which git would take the paths from the top of the repository. */
export function patchOf(changes: readonly FileChange[], topology: Topology): Patch {
  // git patches no file through a link.
  const paths = changes.map(({ file }) => realpathSync(file));
  let folder = realpathSync(process.cwd());
  while (folder !== dirname(folder) && !paths.every((path) => isInside(folder, path))) folder = dirname(folder);

  const hasSubscribedUrls = topology.all('route').some(({ url }) => url !== undefined);
  const patches = changes.map((change, index) => {
    const name = relative(folder, paths[index]).replaceAll(sep, '/');
    return filePatch(name, change, (line) => hasSubscribedUrls && mayHoldSecret(line));
  });
  return { text: patches.join(''), folder };
}

function filePatch(name: string, { file, before, after }: FileChange, isSecret: (line: string) => boolean): string {
  for (const context of CONTEXTS) {
    const options = { context, headerOptions: FILE_HEADERS_ONLY };
    const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, options);
    if (!patch.split('\n').some(isSecret)) return patch;
  }
  throw new InputError(
    `a patch for ${file} would show a URL, which may hold the secret of a subscription. ` +
      'Leave out --dry-run, and review the change in version control.',
  );
}

function mayHoldSecret(line: string): boolean {
  return !line.slice(1).trimStart().startsWith('#') && withoutUrlSecrets(line) !== line;
}
