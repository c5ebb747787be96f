import { adoptionNote } from './cdk-notes';
import { findingText } from './finding-text';
import { notCheckedBlocks } from './not-checked-text';
import { CheckStrictness, failingFindings, isEmpty } from './report';
import { plural } from '../../common/text';
import { CheckResult } from '../../rules';

const EXPECTED = 'Expected the queue checks to pass, but';

/** The paragraphs of a test's failure. There are none if it passes. */
export function reasonsToFail(result: CheckResult, strictness: CheckStrictness): string[] {
  const { failOn, failOnNotChecked, allowEmpty } = strictness;
  const { notChecked } = result;
  if (isEmpty(result) && !(allowEmpty && notChecked.length === 0)) {
    const advice = notChecked.length === 0 ? ' Set allowEmpty if that is intended.' : '';
    return [
      `${EXPECTED} no queue or topic was found, so nothing was judged.${advice}`,
      ...notCheckedBlocks(notChecked),
    ];
  }
  const findings = failingFindings({ result, failOn });
  const paragraphs = findings.map((finding) => findingText(finding));
  if (findings.length > 0) paragraphs.unshift(`${EXPECTED} got ${plural(findings.length, 'finding')}:`);
  const adoption = adoptionNote(findings);
  if (adoption) paragraphs.push(adoption);
  if (failOnNotChecked && notChecked.length > 0) {
    paragraphs.push(
      `${EXPECTED} ${plural(notChecked.length, 'thing')} could not be checked:`,
      ...notCheckedBlocks(notChecked),
    );
  }
  return paragraphs;
}
