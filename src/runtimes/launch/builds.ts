import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../aws/errors';
import { shownPath } from '../code/cannot-run';
import { Child } from '../processes/child';
import { Scratch } from '../processes/scratch';

const NOT_SOURCE = /^(\..+|node_modules|cdk\.out|target|venv)$/;
const COMPILED_SOURCE = /\.(go|mod|java|kt|xml|properties|json|ya?ml)$/;
/** Of a failed build's output, this many lines are shown. The first errors are the telling ones. */
const LINES_SHOWN = 20;

const scratch = new Scratch();
const outputs = new Map<string, Promise<string>>();

/**
 * The folder that `build` has filled. Each test and each drill starts afresh, and a build takes seconds, so it is done
 * once in this process for each key. One that failed is tried again.
 */
export function builtOnce(key: readonly string[], build: (output: string) => Promise<void>): Promise<string> {
  const id = JSON.stringify(key);
  if (!outputs.has(id)) {
    const folder = scratch.newFolder();
    const output = build(folder).then(() => folder);
    output.catch(() => outputs.delete(id));
    outputs.set(id, output);
  }
  return outputs.get(id)!;
}

/** Changes whenever a source file below the folder does. */
export function stampsOf(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_SOURCE.test(name));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return stampsOf(path);
    const stats = COMPILED_SOURCE.test(entry.name) ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stats ? [`${path} ${stats.mtimeMs} ${stats.size}`] : [];
  });
}

/** As any build, it runs with the user's own environment. Rejects with `InputError`. */
export async function runBuild(name: string, command: readonly string[], directory: string): Promise<void> {
  const output: string[] = [];
  const variables = process.env as Record<string, string>;
  const succeeded = await new Promise<boolean>((resolve) => {
    const onExit = (_how: string, code: number | null): void => resolve(code === 0);
    new Child({ command, directory, variables }, { onOutput: (line) => output.push(line), onExit });
  });
  if (!succeeded) throw new InputError(`${name} failed in ${shownPath(directory)}:`, output.slice(0, LINES_SHOWN));
}
