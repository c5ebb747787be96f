import { locate } from './location';
import { CheckReport } from './report';
import { describeRemedy, remedyFor } from '../../aws/remedies';
import { adoptionCures } from '../../cures/adoption';
import { Finding, UncheckedPart } from '../../rules';
import { factsJson } from '../facts';
import { jsonDocument } from '../formats/json';

/** @param fix What `--fix` did. */
export function findingsJson({ result, files, whyUnjudged }: CheckReport, fix?: object): string {
  const { findings, notChecked, waived, baselined, queues } = result;
  const curable = new Set(adoptionCures(findings).flatMap((cure) => cure.findings));
  const report = {
    version: 1,
    findings: findings.map((finding) => ({
      ...findingFields(finding),
      curedByAdoption: curable.has(finding) || undefined,
    })),
    notChecked: notChecked.map(notCheckedFields),
    waived: waived.map((finding) => ({ ...findingFields(finding), reason: finding.reason })),
    baselined: baselined.map(findingFields),
    ...factsJson(result.facts),
    queues,
    files,
    nothingJudged: whyUnjudged,
    fix,
  };
  return jsonDocument(report);
}

function notCheckedFields({ part, cause, reason }: UncheckedPart): object {
  const remedy = remedyFor(cause);
  return { ...locate(part), reason, remedy: remedy && describeRemedy(remedy) };
}

function findingFields({ rule, severity, impact, part, property, related, message, fix }: Finding): object {
  const place = locate(part, property);
  const others = new Set(related.map(({ source }) => source.logicalId).filter((id) => id !== place.resource));
  return { rule, severity, impact, ...place, related: [...others], message, fix };
}
