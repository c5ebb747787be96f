import { manualStep } from '../fixes';
import { Queue, SwitchedOff } from '../topology';
import { RuleFault } from './rule';

/**
 * The fault, told with the parameter that causes it. A default is often for development, so that a deployment which
 * matters has the parameter set: the fault is then a warning.
 */
export function withSwitch<F extends RuleFault & { reason: string }>(fault: F, off: SwitchedOff | undefined): F {
  if (!off) return fault;
  const { parameter, value, byDefault } = off;
  const setting = byDefault ? `The default of the parameter ${parameter}` : `The value of the parameter ${parameter}`;
  return {
    ...fault,
    severity: byDefault && fault.severity !== 'info' ? 'warning' : fault.severity,
    reason: `${fault.reason} ${setting} switches off ${subjectOf(off)}.`,
    fix: manualStep({ step: 'switch-on', parameter, value }),
  };
}

/** An alarm that stays quiet may be meant for something else, where a default switches off another on its queue. */
export function besideSwitchedOffAlarm({ switchedOff }: Queue, fault: RuleFault & { reason: string }): RuleFault {
  return switchedOff?.byDefault ? withSwitch(fault, switchedOff) : fault;
}

function subjectOf(off: SwitchedOff): string {
  if (off.what === 'alarm') return `the alarm ${off.alarm}`;
  return off.what === 'mapping' ? 'the mapping' : `its ${off.what}`;
}
