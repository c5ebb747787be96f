/** Takes out of a resolved value whatever is only a matter of spelling. */
import { HASH_MARK } from '../../../aws/unknown';
import { Written, WrittenMap } from '../../../topology/declared';
import { Fields, isFields, isScalar, textOf, Unresolved } from '../../values';

/** In these, the type of a scalar counts, and so does the difference between a value and a list of one. */
const PATTERNS = ['FilterPolicy', 'EventPattern', 'Pattern'];
/** These may be written as a map or as JSON text. */
const JSON_PROPERTY = /(Policy|PolicyDocument|Pattern)$/;
const ORDERED_LISTS = ['numeric', 'Command', 'PathParameterValues', 'PlacementStrategy', 'PlacementStrategies', 'Sqls'];
/** Here, an empty map switches something on. */
const MEANINGFUL_WHEN_EMPTY = ['EventBridgeConfiguration'];
const ASSET_HASH = /\b[0-9a-f]{64}(?=\.(zip|json)\b)|(?<=container-assets-[^:\s]{1,80}:)[0-9a-f]{64}\b/g;
/** The label of an unresolved `Fn::If` is the name of its condition, between `If` and a marked hash of its branches. */
const IF_LABEL = new RegExp(`^If(.*)${HASH_MARK}.{6}$`, 's');

/** Sorts the keys, and leaves out those that hold nothing. */
export function plainMap(fields: Fields, inPattern = false): WrittenMap {
  const entries = Object.keys(fields)
    .sort()
    .map((key) => [key, plainValue(fields[key], key, inPattern || PATTERNS.includes(key))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** @param key The name of the property that has the value. */
export function plainValue(value: unknown, key: string, inPattern = false): Written | undefined {
  if (value instanceof Unresolved) return plainUnresolved(value, key, inPattern);
  if (Array.isArray(value)) return plainList(value, key, inPattern);
  if (isFields(value)) {
    const map = plainMap(value, inPattern);
    return Object.keys(map).length > 0 || MEANINGFUL_WHEN_EMPTY.includes(key) ? map : undefined;
  }
  if (!isScalar(value)) return inPattern && value === null ? null : undefined;
  const parsed = typeof value === 'string' && JSON_PROPERTY.test(key) ? parsedMap(value) : undefined;
  if (parsed) return plainValue(parsed, key, inPattern);
  return inPattern ? value : plainText(String(value), key);
}

function plainUnresolved(value: Unresolved, key: string, inPattern: boolean): Written {
  const condition = IF_LABEL.exec(value.label)?.[1];
  if (condition === undefined || value.alternatives.length !== 2) return textOf(value);
  const [whenTrue, whenFalse] = value.alternatives.map((branch) => plainValue(branch, key, inPattern));
  return { [`if ${condition}`]: whenTrue, [`unless ${condition}`]: whenFalse };
}

function plainList(list: readonly unknown[], key: string, inPattern: boolean): Written | undefined {
  const items = list.map((item) => plainValue(item, key, inPattern)).filter((item) => item !== undefined);
  if (ORDERED_LISTS.includes(key)) return JSON.stringify(items);
  const byJson = new Map(items.map((item) => [JSON.stringify(item), item]));
  const sorted = [...byJson.keys()].sort().map((json) => byJson.get(json)!);
  if (inPattern || sorted.length > 1 || typeof sorted[0] === 'object') return sorted;
  return sorted[0];
}

function plainText(text: string, key: string): string {
  // The value of a tag or a dimension is text, even where it looks like something else.
  if (key !== 'Value' && /^(true|false)$/i.test(text)) return text.toLowerCase();
  if (key !== 'Value' && /^-?\d+\.\d+$/.test(text)) return String(Number(text));
  return text.replace(ASSET_HASH, 'ASSET');
}

function parsedMap(text: string): Fields | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return isFields(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
