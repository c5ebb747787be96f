import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { BUILD_LIMIT, Launcher } from './launcher';
import { CannotRun } from '../code/cannot-run';
import { isFolderAt } from '../code/folders';

/** Runs a command from the settings. It keeps the user's home folder, where build tools have their caches. */
export function commandLauncher(
  command: string | readonly string[],
  folder: string,
  handler = '',
): Launcher | CannotRun {
  const directory = resolve(folder);
  if (!isFolderAt(directory)) return { problem: 'missing', path: directory };
  return {
    initLimit: BUILD_LIMIT,
    program: ({ variables }) => ({
      command,
      directory,
      variables: { ...(handler && { _HANDLER: handler }), LAMBDA_TASK_ROOT: directory, ...variables, HOME: homedir() },
    }),
  };
}
