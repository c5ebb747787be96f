import { fitsWildcard, wildcardsOverlap } from '../../common/wildcard';
import { parseArn } from '../arn';
import {
  and,
  describePlaceholders,
  hasPlaceholder,
  or,
  placeholdersAsWildcards,
  standInAccountIn,
  Unknown,
  Value,
} from '../unknown';

// IAM's ways of comparing a policy's text with a request's. Each answers with an unknown where the result depends on a
// placeholder, a policy variable or a stand-in account.

/** Such as `${aws:username}`. */
const POLICY_VARIABLE = /\$\{[^}]*\}/g;

export function equals(expected: string, actual: string): Value<boolean> {
  if (expected === actual) return true;
  // In an exact comparison `*` and `?` are ordinary characters, which `mayFit` would take for wildcards.
  return /[*?]/.test(expected) ? false : mayFit(expected, actual);
}

export function like(pattern: string, text: string): Value<boolean> {
  return fitsWildcard(pattern, text) || mayFit(pattern, text);
}

export type PatternsTest = (patterns: readonly string[]) => Value<boolean>;

/**
 * Prepares to compare lists of patterns with one text, by `like` or `equals`. A shared role names hundreds of queues,
 * and nearly all of those names are told from the text by how they end, which is far quicker than comparing them.
 */
export function anyPatternFits(compare: typeof like, text: string): PatternsTest {
  let ending: string | undefined;
  return (patterns) => {
    ending ??= fixedEndingOf(text);
    const endings = fixedEndingsOf(patterns);
    let result: Value<boolean> = false;
    for (let index = 0; index < patterns.length && result !== true; index++) {
      const mayEndAlike = ending.endsWith(endings[index]) || endings[index].endsWith(ending);
      if (mayEndAlike) result = or(result, compare(patterns[index], text));
    }
    return result;
  };
}

const endingsByList = new WeakMap<readonly string[], readonly string[]>();

function fixedEndingsOf(patterns: readonly string[]): readonly string[] {
  let endings = endingsByList.get(patterns);
  if (!endings) endingsByList.set(patterns, (endings = patterns.map(fixedEndingOf)));
  return endings;
}

/** What follows the last wildcard, placeholder, policy variable, account number or field of an ARN. */
function fixedEndingOf(text: string): string {
  const pieces = placeholdersAsWildcards(text).split(/[*?:}]|\d{12}/);
  return pieces[pieces.length - 1];
}

export function likeInAnyCase(pattern: string, text: string): Value<boolean> {
  return hasPlaceholder(pattern) ? like(pattern, text) : fitsWildcard(pattern.toLowerCase(), text.toLowerCase());
}

/** The ARN operators match each of the six fields on its own, so a wildcard in one does not reach into the next. */
export function arnLike(pattern: string, text: string): Value<boolean> {
  const expected = parseArn(pattern);
  const actual = parseArn(text);
  const whole = like(pattern, text);
  if (!expected || !actual || hasPlaceholder(pattern + text) || pattern.includes('${')) return whole;
  return and(whole, like(expected.resource, actual.resource));
}

/** For two texts that differ as written: unknown when what we cannot resolve could make them match. */
function mayFit(pattern: string, text: string): Value<boolean> {
  const widened = placeholdersAsWildcards(pattern).replace(POLICY_VARIABLE, '*');
  const standIn = standInAccountIn(text);
  const candidates = standIn ? [widened, movedToStandIn(widened, text, standIn)] : [widened];
  if (!candidates.some((candidate) => wildcardsOverlap(candidate, placeholdersAsWildcards(text)))) return false;
  return new Unknown({
    kind: 'undecided-match',
    pattern: describePlaceholders(pattern),
    value: describePlaceholders(text),
  });
}

/**
 * The pattern with the text's own partition, Region and stand-in account. A stack that names no account may be
 * deployed to exactly the place that the pattern spells out.
 */
function movedToStandIn(pattern: string, text: string, standIn: string): string {
  const moved = pattern.replace(/\b\d{12}\b/, standIn);
  const arn = parseArn(text);
  if (!arn) return moved;
  return moved.replace(/^arn:[^:]*:([^:]*):[^:]*:/, (_, service) => `arn:${arn.partition}:${service}:${arn.region}:`);
}
