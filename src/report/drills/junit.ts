import { drillDetails } from './details';
import { DrillReport, groupByQueue } from './report';
import { DrillResult } from '../../drills';
import { FACTS_TITLE } from '../../topology/facts';
import { factsJunit } from '../facts';
import { JunitCase, junitXml } from '../formats/junit';

/** A suite for each queue, and a case for each drill. */
export function drillJunit(report: DrillReport): string {
  const { results } = report;
  const omitted = report.notDrilled.map(({ part, reason }) => ({
    name: 'not drilled',
    classname: part.label,
    skipped: reason,
  }));
  const suites = [...groupByQueue(results)].map(([queue, own]) => ({
    name: queue.label,
    cases: own.map((result) => caseOf(result, report)),
  }));
  if (omitted.length > 0) suites.push({ name: 'Not drilled', cases: omitted });
  const trusted = factsJunit(report.facts, 'drill');
  if (trusted.length > 0) suites.push({ name: FACTS_TITLE, cases: trusted });
  return junitXml('cdk-safe-queues drill', suites);
}

/** A warning that does not fail the run is a passing case with the warning as its output, as in `check`. */
function caseOf(result: DrillResult, report: DrillReport): JunitCase {
  const { drill, queue, verdict, severity, headline, summary } = result;
  const common = { name: drill, classname: queue.label, file: queue.source.file };
  const detail = drillDetails(result, report);
  if (report.fails(result)) {
    return { ...common, failure: { message: `${severity ?? 'not checked'}: ${summary}`, type: headline, detail } };
  }
  return { ...common, skipped: verdict === 'skipped' ? summary : undefined, output: detail };
}
