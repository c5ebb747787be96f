import { WrittenSetting } from './settings';
import { suggest } from './suggest';
import { withoutUrlSecrets } from '../aws/sns/endpoint-url';
import { printable } from '../common/text';

/**
 * The warning for a name in the settings that matches nothing. It is seldom an error, because a run may read only a
 * part of the project.
 *
 * @param what Follows "no", as in "no queue is called".
 */
export function describeUnmatched({ text, place }: WrittenSetting, what: string, choices: readonly string[]): string {
  const problem = `${place}: no ${what} ${text} in what was read, so this has no effect.`;
  return printable(withoutUrlSecrets(`${problem} ${suggest(text, choices)}`.trim()));
}
