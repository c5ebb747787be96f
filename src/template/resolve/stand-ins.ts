import {
  hasPlaceholder,
  placeholder,
  placeholdersAsWildcards,
  STAND_IN_ACCOUNT,
  STAND_IN_REGION,
} from '../../aws/unknown';
import { fitsWildcard } from '../../common/wildcard';

// A stack often does not say its account, Region or name, so we make up a stand-in for each. A stand-in is good
// enough to build an ARN from, but it must not decide a condition or select a mapping. While a template is resolved,
// each therefore stands between two marks. The marks are Unicode noncharacters, which no template contains.
const START = '\uFDD0';
const END = '\uFDD1';
const MARKS = /[\uFDD0\uFDD1]/g;
/** A stand-in with its marks, or the half of one that `Fn::Split` has left. */
const MARKED_TEXT = /\uFDD0[^\uFDD1]*\uFDD1?|^[^\uFDD0]*\uFDD1/g;

/** Marks a text as made up. */
export function standIn(text: string): string {
  return START + text + END;
}

export const ANY_ACCOUNT = standIn(STAND_IN_ACCOUNT);
export const ANY_REGION = standIn(STAND_IN_REGION);

/** The start of an ARN that spells out its Region, but takes its account from the stack. */
const ARN_WITH_WRITTEN_REGION = new RegExp(`^(arn:[^:]*:[^:]*:)[a-z]{2}-[a-z-]+-\\d(?=:${ANY_ACCOUNT})`);

/** Whether the text will be the same in every deployment. */
export function isCertain(text: string): boolean {
  return !hasMarks(text) && !hasPlaceholder(text);
}

/** False only when no deployment can make the two equal. */
export function couldBeEqual(a: string, b: string): boolean {
  if (isCertain(a)) return isCertain(b) ? a === b : couldBecome(b, a);
  return !isCertain(b) || couldBecome(a, b);
}

/** A placeholder can turn out to be any text, and a stand-in any text that is not empty. */
function couldBecome(uncertain: string, certain: string): boolean {
  const pattern = placeholdersAsWildcards(uncertain).replace(MARKED_TEXT, '?*');
  return fitsWildcard(pattern, certain);
}

/** The text with `*` for each stand-in and placeholder. Undefined when it has no stand-in. */
export function patternOf(marked: string): string | undefined {
  return hasMarks(marked) ? placeholdersAsWildcards(marked).replace(MARKED_TEXT, '*') : undefined;
}

export function withoutMarks(text: string): string {
  return text.replace(MARKS, '');
}

/** The text as the topology holds it: with the stack's account filled in, and without marks. */
export function finalText(marked: string, account: string, regionIsStated: boolean): string {
  if (!hasMarks(marked)) return marked;
  // If the stack names no Region, we cannot tell whether one that an ARN spells out is the stack's own.
  const text = regionIsStated ? marked : marked.replace(ARN_WITH_WRITTEN_REGION, `$1${placeholder('Region')}`);
  return withoutMarks(text.replaceAll(ANY_ACCOUNT, account));
}

function hasMarks(text: string): boolean {
  return text.includes(START) || text.includes(END);
}
