import { locate } from './location';
import { CheckReport, failingFindings } from './report';
import { describeUnbuilt } from '../../common/file-account';
import { printable } from '../../common/text';
import { Finding } from '../../rules';
import { factsJunit } from '../facts';
import { JunitCase, junitXml } from '../formats/junit';

/** A case for each finding and for each thing that was left out. It fails when it fails the command. */
export function findingsJunit(report: CheckReport): string {
  const { files, whyUnjudged, failOnNotChecked } = report;
  const { findings, notChecked, waived, baselined, queues } = report.result;
  const failing = new Set(failingFindings(report));
  const unchecked = (message: string): Partial<JunitCase> =>
    failOnNotChecked ? { failure: { message, type: 'not-checked' } } : { skipped: message };
  const cases: JunitCase[] = [
    ...findings.map((finding) => {
      const detail = `${printable(finding.message)}\nFix: ${printable(finding.fix)}`;
      const outcome = failing.has(finding)
        ? { failure: { message: finding.message, type: finding.severity, detail } }
        : { output: `${finding.severity}: ${detail}` };
      return { ...caseOf(finding), ...outcome };
    }),
    ...waived.map((finding) => ({ ...caseOf(finding), skipped: `Waived: ${finding.reason}` })),
    ...baselined.map((finding) => ({ ...caseOf(finding), skipped: 'In the baseline' })),
    ...notChecked.map(({ part, reason }) => ({
      ...caseOf({ part, rule: 'not-checked', aspect: reason }),
      ...unchecked(reason),
    })),
    ...files.unbuilt.map((project) => ({
      ...fileCase('not-built', project.path),
      ...unchecked(describeUnbuilt(project)),
    })),
    ...files.unreadable.map(({ path, message }) => ({ ...fileCase('unreadable', path), failure: { message } })),
  ];
  if (whyUnjudged) cases.push({ name: 'nothing-judged', classname: 'check', failure: { message: whyUnjudged } });
  // Some CI systems take a report without cases as a failure.
  if (cases.length === 0) cases.push({ name: `no findings (queues: ${queues})`, classname: 'check' });
  cases.push(...factsJunit(report.result.facts, 'check'));
  return junitXml('cdk-safe-queues', [{ name: 'check', cases }]);
}

function fileCase(name: string, file: string): JunitCase {
  return { name, classname: file, file };
}

function caseOf({ rule, part, property, aspect }: Pick<Finding, 'rule' | 'part' | 'property' | 'aspect'>): JunitCase {
  const { stack, resource, constructPath, source, ...inTemplate } = locate(part, property);
  const { file, line } = source ?? inTemplate;
  return {
    name: aspect ? `${rule} (${aspect})` : rule,
    classname: constructPath ?? `${stack}/${resource}`,
    file,
    line,
  };
}
