/** Keeps the values of `NoEcho` parameters out of text, which ends up in logs and on pull requests. */
import { Part } from './part';
import { Cause } from '../aws/cause';
import { Secret, SHORTEST_DISTINCT } from '../common/secret';

/** As CloudFormation shows such a value. */
const MASK = '****';

interface Unjudged {
  readonly part: Part;
  readonly cause: Cause;
  readonly reason: string;
}

/**
 * Gives a function that masks each secret. A short one is masked only where it stands as a word of its own.
 *
 * @param areToldApart Gives each secret a mask of its own length, for text by which things are linked.
 */
export function maskFor(secrets: readonly Secret[], areToldApart = false): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  const values = [...new Set(secrets.map((secret) => secret.reveal()))];
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(patternOf).join('|'), 'g');
  return (text) => text.replace(pattern, (value) => MASK + '*'.repeat(areToldApart ? values.indexOf(value) : 0));
}

function patternOf(value: string): string {
  const literal = value.replace(/\W/g, '\\$&');
  return value.length < SHORTEST_DISTINCT ? `(?<![a-zA-Z0-9])${literal}(?![a-zA-Z0-9])` : literal;
}

/** The same entries of a list of what was not judged, with their reasons masked. */
export function withReasonsMasked(gaps: readonly Unjudged[], secrets: readonly Secret[]): Unjudged[] {
  const mask = maskFor(secrets);
  return gaps.map(({ part, cause, reason }) => ({ part, cause, reason: mask(reason) }));
}
