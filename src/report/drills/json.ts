import { countResults, DrillReport } from './report';
import { DrillResult } from '../../drills';
import { Finding } from '../../rules';
import { factsJson } from '../facts';
import { jsonDocument } from '../formats/json';

export function drillJson(report: DrillReport): string {
  const { results } = report;
  const drills = results.map((result) => drillEntry(result, report.curesOf(result)));
  const omitted = report.notDrilled.map(({ part, reason }) => ({ resource: part.logicalId, reason }));
  return jsonDocument({
    version: 1,
    drills,
    notDrilled: omitted,
    ...factsJson(report.facts),
    totals: countResults(results),
  });
}

function drillEntry(result: DrillResult, cures: readonly Finding[]): object {
  const { drill, queue, verdict, severity, impact, headline, summary, figures, assumptions, story, seed } = result;
  return {
    drill,
    resource: queue.logicalId,
    label: queue.label,
    stack: queue.source.stack,
    file: queue.source.file,
    verdict,
    severity,
    impact,
    unsettled: result.isUnsettled,
    headline,
    summary,
    cures: verdict === 'fail' ? cures.map(cureEntry) : undefined,
    figures: Object.fromEntries(figures.map(({ name, value, unit }) => [name, { value, unit }])),
    assumptions,
    story,
    seed,
  };
}

function cureEntry({ rule, severity, part, message, fix, fingerprint }: Finding): object {
  const { stack, file } = part.source;
  const source = part.source.code?.();
  return {
    rule,
    severity,
    resource: part.logicalId,
    label: part.label,
    stack,
    file,
    source,
    message,
    fix,
    fingerprint,
  };
}
