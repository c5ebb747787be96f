/** Keeps the values of `NoEcho` parameters out of a diff, which is often posted on a pull request. */
import { Change } from './change';
import { Pair } from './match';
import { Pairing } from './pairing';
import { Part } from '../topology';
import { DeclaredResource } from '../topology/declared';
import { maskFor } from '../topology/secrets';

export function isConcealed(setting: string, { before, after }: Pair<DeclaredResource>): boolean {
  return before.concealed.has(setting) || after.concealed.has(setting);
}

export function describeConcealedChange(setting: string, { label }: Part): string {
  return `${setting} of ${label} changes. It is not shown, as it comes from a NoEcho parameter.`;
}

/**
 * Takes the secret values out of the changes to settings. A harmful change keeps its consequence. A neutral one says
 * nothing but the values, so it is left to the remainder.
 */
export function withoutNoEchoValues(changes: readonly Change[], pairs: readonly Pair<DeclaredResource>[]): Change[] {
  const pairsById = new Map(pairs.map((pair) => [pair.after.part.id, pair]));
  return changes.flatMap((change) => {
    const { kind, effect, part, properties = [], consequence } = change;
    const pair = kind === 'setting' ? pairsById.get(part.id) : undefined;
    const setting = pair && properties.find((property) => isConcealed(property.split('.')[0], pair));
    if (!setting) return change;
    if (effect === 'neutral') return [];
    if (!consequence) return change;
    const message = `${describeConcealedChange(setting, part)} ${consequence}`;
    return { ...change, message, before: undefined, after: undefined };
  });
}

/** A finding, a drill or a replacement may quote any name or text. This masks each secret in it. */
export function withSecretsMasked(changes: readonly Change[], pairing: Pairing): readonly Change[] {
  const { declared, before, after } = pairing;
  const resources = [...declared.before.resources, ...declared.after.resources];
  const secrets = [...new Set(resources.map((each) => each.secrets)), before.givenSecrets, after.givenSecrets].flat();
  if (secrets.length === 0) return changes;

  const maskText = maskFor(secrets);
  const mask = <T>(value: T): T | string => (typeof value === 'string' ? maskText(value) : value);
  return changes.map((change) => ({
    ...change,
    message: mask(change.message),
    fix: mask(change.fix),
    before: mask(change.before),
    after: mask(change.after),
  }));
}
