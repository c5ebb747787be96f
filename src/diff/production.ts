/** Compares the two sides again with the values of production, and joins that to what the defaults showed. */
import { isDeepStrictEqual } from 'node:util';
import { Change } from './change';
import { Pair } from './match';
import { Pairing } from './pairing';
import { isKnown, Value } from '../aws/unknown';
import { Part, Topology } from '../topology';
import { holdsInProduction, notFoundInProduction } from '../topology/environments';
import { Production } from '../topology/topology';

export interface ProductionSides {
  readonly pairing: Pairing;
  readonly valuesByStack: Production['valuesByStack'];
}

/** Undefined unless a parameter that neither side was given chooses the environment. */
export function productionSides(sides: Pair<Topology>): Value<ProductionSides> | undefined {
  const { before, after } = withSameValues(sides);
  if (!before || !after) return undefined;
  if (!isKnown(after.topology)) return after.topology;
  if (!isKnown(before.topology)) return before.topology;
  const valuesByStack = new Map([...before.valuesByStack, ...after.valuesByStack]);
  return { pairing: new Pairing(before.topology, after.topology), valuesByStack };
}

/** One side may only build names from the parameter, and then takes the value that the other shows. */
function withSameValues(sides: Pair<Topology>): Pair<Production | undefined> {
  const [before, after] = [sides.before.production(), sides.after.production()];
  if (isDeepStrictEqual(before?.valuesByStack, after?.valuesByStack)) return { before, after };
  return {
    before: after ? sides.before.production(after.valuesByStack) : before,
    after: before ? sides.after.production(before.valuesByStack) : after,
  };
}

/** A change that only production has is added. A drill that fails only outside it is a warning, as in `drill`. */
export function withProductionChanges(
  byDefault: readonly Change[],
  inProduction: readonly Change[],
  usual: Pairing,
  { valuesByStack }: ProductionSides,
): Change[] {
  const [usualKeys, liveKeys] = [byDefault, inProduction].map((changes) => new Set(changes.map(keyOf)));
  const graded = byDefault.map((change): Change => {
    if (change.kind !== 'verdict' || change.effect !== 'unsafe' || liveKeys.has(keyOf(change))) return change;
    const lowered = { ...change, effect: 'worse', severity: 'warning' } as const;
    return withNote(lowered, notFoundInProduction(change.part, valuesByStack));
  });

  // Reports know a part by its identity in the topologies that they were given.
  const usualParts = new Map<string, Part>(
    [...usual.before.parts, ...usual.after.parts].map((part) => [part.id, part]),
  );
  const added = inProduction
    .filter((change) => !usualKeys.has(keyOf(change)))
    .map((change) => ({ ...change, part: usualParts.get(change.part.id) ?? change.part }))
    .map((change) => withNote(change, holdsInProduction(change.part, valuesByStack)));
  return [...graded, ...added];
}

/** Leaves out all text that may hold a name which is built from the environment. */
function keyOf({ kind, effect, part, subject, before, after }: Change): string {
  const numbers = kind === 'setting' ? [before, after].filter((value) => /^\d+$/.test(String(value))) : [];
  return [kind, effect, part.id, subject, ...numbers].join(' ');
}

function withNote(change: Change, note: string): Change {
  return { ...change, message: `${change.message} ${note}` };
}
