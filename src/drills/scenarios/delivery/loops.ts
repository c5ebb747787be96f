import { LAMBDA } from '../../../aws/limits';
import { isKnown } from '../../../aws/unknown';
import { loopsInto } from '../../../topology/loops';
import { DrilledQueue } from '../../harness/drilled-queue';
import { Observation } from '../../verdict/observation';

/** A consumer may send what comes back to its own queue. Only its code tells whether it does, so this is a warning. */
export function observeLoops({ queue, functions, topology }: DrilledQueue): Observation[] {
  return [...new Set(functions)].flatMap((fn): Observation[] => {
    const loop = loopsInto(queue, fn, topology).find(({ isAllowed }) => isAllowed !== false);
    if (!loop || fn.allowsRecursion === true) return [];
    const end =
      loop.through === 'bus'
        ? 'nothing stops the loop'
        : `Lambda drops the invocation after ${LAMBDA.recursionLimit} rounds`;
    const text = `Whatever ${fn.label} sends to ${loop.entry} comes back to it, and ${end}.`;
    const unknowns = [loop.isAllowed, fn.allowsRecursion].flatMap((value) => (isKnown(value) ? [] : [value]));
    return [{ text, harm: 'loop', severity: 'warning', impact: 'lost', unknowns }];
  });
}
