// Every change that the driver makes to Node's globals and modules starts here.
// Outside an execution, the patched functions behave as before, but for the guard in `guardThisTestFile`.
import { patchEnvironment } from './environment';
import { patchExit, patchUncaughtErrors } from './exit';
import { patchImmediates } from './immediates';
import { installInvokeStore } from './invoke-store';
import { guardThisTestFile, patchHttpAgent, patchSockets } from './network';
import { patchOutput } from './output';
import { patchClockReadings, patchTimerFunctions, patchTimerMethods } from './time';

/**
 * The patches that cannot wait for the first invocation, because of what a handler's module may do as it is
 * imported: keep a copy of a timer function, as `promisify(setTimeout)` does, or call AWS.
 */
export function patchBeforeImports(): void {
  patchTimerFunctions();
  patchImmediates();
  patchHttpAgent();
  guardThisTestFile();
}

/**
 * All the patches, for when real code is about to run. They are never removed, since code that timed out may wake later
 * and must still not reach AWS. Another call patches again whatever a test has replaced meanwhile.
 */
export function patchGlobals(): void {
  patchEnvironment();
  patchClockReadings();
  patchTimerFunctions();
  patchTimerMethods();
  patchImmediates();
  patchOutput();
  patchExit();
  patchUncaughtErrors();
  patchHttpAgent();
  patchSockets();
  installInvokeStore();
}
