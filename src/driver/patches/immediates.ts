// Code that loops on `setImmediate` would hold the clock for ever, and keep the test run from exiting.
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { AnyFunction, patchInExecution } from './patch';
import { VirtualTimeout } from './virtual-timeout';
import { Execution } from '../execution';

/** How many immediates an execution gets at one instant. After that it is taken to be in an endless loop. */
const FREE_IMMEDIATES = 50_000;
/** The virtual milliseconds that each further turn of such a loop takes. */
const LOOP_TURN = 100;
const COUNT = Symbol.for('cdk-safe-queues.immediates');

interface Count {
  immediates: number;
  /** The time on the clock at which the next immediate continues this count. */
  at: number;
}

/** An endless loop moves to the virtual clock, where it times out and stops like any other timer. */
export function patchImmediates(): void {
  for (const owner of [globalThis, timers]) {
    patchInExecution<[AnyFunction, ...unknown[]]>(
      owner,
      'setImmediate',
      (execution, [callback, ...args], callOriginal) =>
        isInEndlessLoop(execution) ? new VirtualTimeout(execution, () => callback(...args), LOOP_TURN) : callOriginal(),
    );
  }
  patchInExecution<[unknown?]>(timerPromises, 'setImmediate', promiseOfNextTurn);
  patchInExecution<[unknown?]>(timerPromises.scheduler, 'yield', promiseOfNextTurn);
}

function promiseOfNextTurn(execution: Execution, [value]: [unknown?], callOriginal: () => unknown): unknown {
  if (!isInEndlessLoop(execution)) return callOriginal();
  return new Promise((resolve) => execution.after(LOOP_TURN, () => resolve(value)));
}

/** Counts one more immediate. An execution that has ended still gets its share, since libraries tidy up with them. */
function isInEndlessLoop(execution: Execution): boolean {
  const { now } = execution.clock;
  let count = execution.values.get(COUNT) as Count | undefined;
  if (!count || (count.at < now && !execution.ended)) execution.values.set(COUNT, (count = { immediates: 0, at: now }));
  if (++count.immediates <= FREE_IMMEDIATES) return false;
  count.at = now + LOOP_TURN;
  return true;
}
