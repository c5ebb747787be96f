import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, resolve } from 'node:path';
import { InputError } from '../../../../aws/errors';

/** Of a failed build's output, this many characters from the end are shown. */
const OUTPUT_SHOWN = 4000;

/** What turns a project's sources into templates and code. */
export interface Build {
  /** For people. */
  readonly command: string;
  /** Where its sources are. */
  readonly folder: string;
  /** What it writes, and `serve` then reads. */
  readonly paths: readonly string[];
  /** Throws `InputError`. */
  run(signal: AbortSignal): Promise<void>;
  /** Removes what it wrote for `serve` alone. */
  cleanUp(): void;
}

/** The command that the user gave, run in the working folder. */
export function commandBuild(command: string, paths: readonly string[]): Build {
  return { command, folder: '.', paths, run: (signal) => runCommand(command, '.', {}, signal), cleanUp() {} };
}

/** Runs a line of the project's own in a shell, with its tools on the PATH as in an npm script. */
export async function runCommand(
  command: string,
  folder: string,
  variables: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<void> {
  const PATH = resolve(folder, 'node_modules', '.bin') + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, ...variables };
  const child = spawn(command, { shell: true, cwd: folder, env, signal, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_SHOWN)));
  }
  try {
    const [code, killedBy] = await once(child, 'close');
    if (code === 0) return;
    const lines = output.split(/\r?\n/).filter((line) => line.trim() !== '');
    throw new InputError(`"${command}" ended with ${killedBy ?? `exit code ${code}`}.`, lines);
  } finally {
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
