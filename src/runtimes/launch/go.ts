import { InputError } from '../../aws/errors';
import { shownPath } from '../code/cannot-run';
import { Child } from '../processes/child';

/** Compiles a Go program for this machine. As any build, it runs with the user's own environment. */
export async function compileGo(directory: string, executable: string): Promise<void> {
  const command = ['go', 'build', '-buildvcs=false', '-tags', 'lambda.norpc', '-o', executable, '.'];
  const output: string[] = [];
  const variables = process.env as Record<string, string>;
  const succeeded = await new Promise<boolean>((resolve) => {
    const onExit = (_how: string, code: number | null): void => resolve(code === 0);
    new Child({ command, directory, variables }, { onOutput: (line) => output.push(line), onExit });
  });
  if (!succeeded) throw new InputError(`go build failed in ${shownPath(directory)}:`, output);
}
