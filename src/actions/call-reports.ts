import { callerLabel, Context } from './context';
import { Cause } from '../aws/cause';
import { AwsError } from '../aws/errors';
import { isEmulated } from '../emulator/services';

/**
 * Makes an event of a handler's or a worker's failed call. A call that we refused is a caveat too, since the code may
 * swallow the error. The account's administrator is a person or a test, who sees the error anyway.
 */
export function reportFailedCall(action: string, { code, message }: AwsError, context: Context): void {
  const { world, caller, options } = context;
  if (caller.kind !== 'role' && options.label === undefined) return;
  const label = callerLabel(context);
  const { invocation } = options;
  world.emit({ type: 'call-failed', at: world.clock.now, label, invocation, action, code, problem: message });
  if (code !== 'NotEmulated') return;
  const [service] = action.split(':');
  world.addCaveat(label, { kind: 'service-not-emulated', service: isEmulated(service) ? action : service });
}

/** Records a caveat that a call rests on. It is an event too, since `serve` has listed its caveats before any call. */
export function reportAssumption(cause: Cause, context: Context): void {
  const { world, options } = context;
  const label = callerLabel(context);
  if (world.hasCaveat(label, cause)) return;
  world.addCaveat(label, cause);
  world.emit({ type: 'call-not-checked', at: world.clock.now, label, invocation: options.invocation, cause });
}
