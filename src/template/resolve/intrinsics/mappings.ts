import { IntrinsicScope } from './scope';
import { labelWithHash } from '../../../aws/unknown';
import { digest, fieldsOf, jsonOf, own, textOf, Unresolved } from '../../values';
import { couldBeEqual, isCertain } from '../stand-ins';
import { whyUncertain } from '../uncertainty';

/** `Fn::FindInMap`, with the `DefaultValue` of the language extensions. */
export function findInMap([map, topKey, secondKey, options]: readonly unknown[], scope: IntrinsicScope): unknown {
  const keys = [map, topKey, secondKey];
  const hasDefault = options !== undefined;
  const { DefaultValue } = fieldsOf(options);
  const label = labelWithHash(textOf(map) + textOf(secondKey), digest(jsonOf(keys)));

  let matches: unknown[] = [scope.mappings];
  for (const key of keys) matches = matches.flatMap((table) => entriesMatching(table, textOf(key), scope));

  const uncertainKey = keys.find((key) => !isCertain(textOf(key)));
  if (uncertainKey === undefined) {
    if (matches.length > 0 || hasDefault) return matches[0] ?? DefaultValue;
    const entry = { map: textOf(map), topKey: textOf(topKey), secondKey: textOf(secondKey) };
    return new Unresolved({ kind: 'missing-map-entry', ...entry }, label);
  }

  // An uncertain key does not matter when every entry that it could select has the same value.
  const possibleValues = hasDefault ? [...matches, DefaultValue] : matches;
  const allAgree = new Set(possibleValues.map(jsonOf)).size === 1;
  return allAgree ? possibleValues[0] : new Unresolved(whyUncertain(uncertainKey), label);
}

/** The entries that a key could select: at most one, unless the key is uncertain. */
function entriesMatching(table: unknown, key: string, scope: IntrinsicScope): unknown[] {
  if (isCertain(key)) {
    const entry = own(fieldsOf(table), key);
    return entry === undefined ? [] : [entry];
  }
  const entries = Object.entries(fieldsOf(table));
  scope.budget.spend(entries.length);
  return entries.filter(([name]) => couldBeEqual(key, name)).map(([, entry]) => entry);
}
