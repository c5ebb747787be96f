/**
 * CDK 2.257 drops every violation of a rule from a report once any construct acknowledges `Pack::rule`. The pack has
 * already left out those that the acknowledgement covers, so the rest must get past that filter.
 */
import { IConstruct } from 'constructs';
import { QueueChecksReport } from './report';
import { acknowledgementsOn } from '../constructs/private/synthesis/acknowledge';
import { PACK_NAME } from '../rules';

export function pastAppWideFilter(report: QueueChecksReport, root: IConstruct | undefined): QueueChecksReport {
  if (!root || report.violations.length === 0) return report;
  const acknowledgements = root.node.findAll().flatMap(acknowledgementsOn);
  const ids = new Set(acknowledgements.map(({ id }) => id));
  const violations = report.violations.map((violation) => {
    const { ruleName } = violation;
    const isFiltered = ids.has(`${PACK_NAME}::${ruleName}`);
    return isFiltered ? { ...violation, ruleName: `${ruleName} (not acknowledged here)` } : violation;
  });
  return { ...report, violations };
}
