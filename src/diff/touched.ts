import { isDeepStrictEqual } from 'node:util';
import { Pair } from './match';
import { Pairing } from './pairing';
import { drillableQueues, drillInputsOf } from '../drills';
import { AnyPart, Queue } from '../topology';

/**
 * The queues on each side whose drills could differ. The drills of the others read the same parts on both sides,
 * and would repeat the same runs.
 */
export function touchedQueues(pairing: Pairing): Pair<Queue[]> {
  const isUnchanged = unchangedPartTest();
  const hasSameInputs = (old: Queue, now: Queue): boolean => {
    const from = drillInputsOf(old, pairing.before);
    const to = drillInputsOf(now, pairing.after);
    const hasSameParts =
      from.parts.length === to.parts.length && from.parts.every((part, index) => isUnchanged(part, to.parts[index]));
    return hasSameParts && isDeepStrictEqual(from.context, to.context);
  };
  const olds = drillableQueues(pairing.before);
  const news = new Set(drillableQueues(pairing.after));
  const untouched = new Set(
    olds.flatMap((old) => {
      const now = pairing.same(old);
      return now && news.has(now) && hasSameInputs(old, now) ? [old, now] : [];
    }),
  );
  return {
    before: olds.filter((queue) => !untouched.has(queue)),
    after: [...news].filter((queue) => !untouched.has(queue)),
  };
}

/** No drill reads where a part is declared, or what it takes to run its code. */
const NOT_DRILLED = { source: null, code: null, variables: null };

/** Many queues share a part, so the test compares each only once. */
function unchangedPartTest(): (old: AnyPart, now: AnyPart) => boolean {
  const results = new Map<AnyPart, boolean>();
  return (old, now) => {
    if (old.id !== now.id) return false;
    if (!results.has(old)) results.set(old, isDeepStrictEqual({ ...old, ...NOT_DRILLED }, { ...now, ...NOT_DRILLED }));
    return results.get(old)!;
  };
}
