/** Keeps the values of `NoEcho` parameters out of text, which ends up in logs and on pull requests. */
import { Secret } from '../common/secret';

/** As CloudFormation shows such a value. */
const MASK = '****';

/**
 * Gives a function that masks each secret wherever it stands whole.
 *
 * @param areToldApart Gives each secret a mask of its own length, for text by which things are linked.
 */
export function maskFor(secrets: readonly Secret[], areToldApart = false): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  const values = [...new Set(secrets.map((secret) => secret.reveal()))];
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((value) => value.replace(/[^\w]/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?<![a-zA-Z0-9])(?:${choices})(?![a-zA-Z0-9])`, 'g');
  return (text) => text.replace(pattern, (value) => MASK + '*'.repeat(areToldApart ? values.indexOf(value) : 0));
}
