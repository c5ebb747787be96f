import { Cause } from './cause';
import { describeCause } from './cause-wording';

/** Something that cannot be worked out before the stack is deployed. */
export class Unknown {
  constructor(readonly cause: Cause) {}

  /** The cause in words, for output only. Decide by `cause`. */
  public get reason(): string {
    return describeCause(this.cause);
  }
}

/** Known, or unknown with a cause; never guessed. */
export type Value<T> = T | Unknown;

export function isKnown<T>(value: Value<T>): value is T {
  return !(value instanceof Unknown);
}

/** The value when it is known, otherwise the fallback. The caller must say that it fell back. */
export function knownOr<T, F>(value: Value<T>, fallback: F): T | F {
  return value instanceof Unknown ? fallback : value;
}

/** Three-valued logic: false when any is false, else unknown when any is. */
export function and(...values: readonly Value<boolean>[]): Value<boolean> {
  if (values.includes(false)) return false;
  return values.find((value) => value !== true) ?? true;
}

/** Three-valued logic: true when any is true, else unknown when any is. */
export function or(...values: readonly Value<boolean>[]): Value<boolean> {
  if (values.includes(true)) return true;
  return values.find((value) => value !== false) ?? false;
}

export function not(value: Value<boolean>): Value<boolean> {
  return value instanceof Unknown ? value : !value;
}

/** The account of a stack that names none. Compared with any other account, the answer is unknown. */
export const STAND_IN_ACCOUNT = '000000000000';

/** Unrelated stacks that are read together get a stand-in account each, so that their ARNs never match. */
export function standInAccount(index: number): string {
  return String(index).padStart(STAND_IN_ACCOUNT.length, '0');
}

/** The first stand-in account in the text. */
export function standInAccountIn(text: string): string | undefined {
  return /\b0{7}\d{5}\b/.exec(text)?.[0];
}

/** Which stand-in a stack gets depends on the stacks beside it. This makes them all the same, for a comparison. */
export function withoutStandInAccounts(text: string): string {
  return text.replace(/\b0{7}\d{5}\b/g, STAND_IN_ACCOUNT);
}

/** The Region in the ARNs of a stack that names none. */
export const STAND_IN_REGION = 'us-east-1';

/** Stands for the six random characters that end the ARN of a secret. */
export const SECRET_ARN_SUFFIX = 'AbCdEf';

const PLACEHOLDER = /__unknown_([A-Za-z0-9]+)__/g;

/**
 * Stands for an unknown piece inside a name or an ARN. Equal expressions give equal text, so `${Env}-orders` on a queue
 * still matches `${Env}-orders` on its alarm, and the text is legal in a queue name.
 */
export function placeholder(label: string): string {
  return `__unknown_${label.replace(/[^A-Za-z0-9]/g, '')}__`;
}

export function hasPlaceholder(text: string): boolean {
  return text.includes('__unknown_');
}

/** The wildcard pattern that fits whatever the text's placeholders turn out to be. */
export function placeholdersAsWildcards(text: string): string {
  return replacePlaceholders(text, () => '*');
}

/** Rewrites each placeholder, given its label. */
export function replacePlaceholders(text: string, replace: (label: string) => string): string {
  return text.replace(PLACEHOLDER, (_, label: string) => replace(label));
}

/** Stands before each hash in a label. */
export const HASH_MARK = '0x0';
const MARKED_HASH = new RegExp(`${HASH_MARK}[0-9A-Z]{0,6}`, 'g');

/** The label of an expression that its name alone would not tell from another. */
export function labelWithHash(name: string, hash: string): string {
  return name + HASH_MARK + hash;
}

/** The text as a person would write it: `${Env}-orders`. Different expressions stay different. */
export function showPlaceholders(text: string): string {
  return replacePlaceholders(text, (label) => `\${${label.replaceAll(HASH_MARK, '')}}`);
}

/** As `showPlaceholders`, but without hashes, for a sentence. Never compare by it. */
export function describePlaceholders(text: string): string {
  return replacePlaceholders(text, (label) => `\${${label.replace(MARKED_HASH, '')}}`);
}

/** The first `Unknown` in a value, at any depth. */
export function unknownWithin(value: unknown): Unknown | undefined {
  if (value instanceof Unknown) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  return Object.values(value).map(unknownWithin).find(Boolean);
}
