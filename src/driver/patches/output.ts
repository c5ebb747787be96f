// What a handler prints is recorded for its messages' stories, and is still printed.
import { format } from 'node:util';
import { patchInExecution } from './patch';
import { LogLevel } from '../../emulator';
import { Execution } from '../execution';

const LEVELS = { debug: 'debug', log: 'info', info: 'info', warn: 'warn', error: 'error' } as const;
/** Set while a call of `console` writes to a stream, so that it is recorded only once. */
const IS_PRINTING = Symbol.for('cdk-safe-queues.printing');

/** `console`, and the two streams that loggers such as Powertools' write to directly. */
export function patchOutput(): void {
  for (const [method, level] of Object.entries(LEVELS)) {
    patchInExecution(console, method, (execution, values, print) =>
      record(execution, () => format(...values), level, print),
    );
  }
  for (const stream of [process.stdout, process.stderr]) {
    patchInExecution<[string | Uint8Array]>(stream, 'write', (execution, [chunk], print) =>
      record(execution, () => Buffer.from(chunk).toString().trimEnd(), undefined, print),
    );
  }
}

function record(execution: Execution, text: () => string, level: LogLevel | undefined, print: () => unknown): unknown {
  const { values, definition } = execution;
  if (!definition.log || values.has(IS_PRINTING)) return print();
  definition.log(text(), level);
  values.set(IS_PRINTING, true);
  try {
    return print();
  } finally {
    values.delete(IS_PRINTING);
  }
}
