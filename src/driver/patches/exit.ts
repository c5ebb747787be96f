// What would end a real process ends only the execution that it happens in, and never the test run.
import { runInThisContext } from 'node:vm';
import { AnyFunction, patch, patchInExecution } from './patch';
import { errorText } from '../../emulator';
import { isFailedAssertion } from '../assertions';
import { currentExecution } from '../current-execution';
import { Execution } from '../execution';

/** `process.exit`, `process.abort`, and a signal that the process sends to itself. */
export function patchExit(): void {
  patchInExecution<[number?]>(process, 'exit', (execution, [code = 0]) => exit(execution, `exit status ${code}`, code));
  patchInExecution(process, 'abort', (execution) => exit(execution, 'signal: aborted'));
  patchInExecution<[number, (string | number)?]>(process, 'kill', (execution, [pid, signal = 'SIGTERM'], kill) =>
    pid === process.pid && signal !== 0 ? exit(execution, `signal: ${signal}`) : kill(),
  );
}

/** Gives an execution its own uncaught exceptions and unhandled rejections, which the test runner then never sees. */
export function patchUncaughtErrors(): void {
  // Jest gives a test file a copy of `process`, on which Node emits nothing.
  const realProcess: NodeJS.Process = runInThisContext('process');
  patch<AnyFunction>(realProcess, 'emit', {
    apply: (emit, self, args) => {
      const [event, error] = args;
      const isUncaught = event === 'uncaughtException' || event === 'unhandledRejection';
      const execution = isUncaught ? currentExecution() : undefined;
      if (!execution) return Reflect.apply(emit, self, args);
      const isPlainRejection = event === 'unhandledRejection' && !isFailedAssertion(error);
      execution.definition.crash(isPlainRejection ? unhandledRejection(error) : error);
      return true;
    },
  });
}

/** It throws, because the code after an exit must not run. */
function exit({ definition }: Execution, status: string, exitCode?: number): never {
  const error = Object.assign(new Error(`Runtime exited: ${status}`), { name: 'Runtime.ExitError' });
  if (exitCode === 0 && definition.exitCleanly) definition.exitCleanly();
  else definition.crash(error);
  throw error;
}

function unhandledRejection(cause: unknown): Error {
  const error = new Error(`Unhandled promise rejection: ${errorText(cause)}`, { cause });
  return Object.assign(error, { name: 'Runtime.UnhandledPromiseRejection' });
}
