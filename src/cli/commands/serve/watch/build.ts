import { delimiter, resolve } from 'node:path';
import { InputError } from '../../../../aws/errors';
import { Child } from '../../../../runtimes/processes/child';

/** Of a failed build's output, this many lines from the end are shown. */
const LINES_SHOWN = 40;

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

/**
 * Runs a line of the project's own in a shell, with its tools on the PATH as in an npm script. Nothing that it starts
 * outlives it, or us.
 */
export async function runCommand(
  command: string,
  folder: string,
  variables: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<void> {
  const PATH = resolve(folder, 'node_modules', '.bin') + delimiter + process.env.PATH;
  signal.throwIfAborted();
  const output: string[] = [];
  let failure: string | undefined;
  const child = new Child(
    { command, directory: folder, variables: { ...process.env, PATH, ...variables } as Record<string, string> },
    {
      onOutput(line) {
        if (line.trim() !== '') output.push(line);
        if (output.length > LINES_SHOWN) output.shift();
      },
      onExit: (how, code) => (failure = code === 0 ? undefined : code === null ? how : `exit code ${code}`),
    },
  );
  const stop = (): void => void child.kill();
  signal.addEventListener('abort', stop);
  await child.wait();
  signal.removeEventListener('abort', stop);
  if (failure !== undefined) throw new InputError(`"${command}" ended with ${failure}.`, output);
}
