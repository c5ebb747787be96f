import { FindingData, PageData, QueueFact } from './data';
import { drillData, SharedByDrills } from './drill-data';
import { Pool } from './pool';
import { partsAround, settingFacts } from './queue-parts';
import { groupByEach } from '../../../common/group-by';
import { DRILL_NAMES, drillableQueues } from '../../../drills';
import { appGraph } from '../../../pages/graph/app-graph';
import { Surroundings } from '../../../pages/graph/subgraphs';
import { Finding } from '../../../rules';
import { Part, Queue } from '../../../topology';
import { describeFact } from '../../../topology/facts';
import { codeLineOf } from '../../findings/location';
import { DrillReport, drillsIn, groupByQueue } from '../report';

export function pageData(report: DrillReport): PageData {
  const { topology, results, choice } = report;
  const resultsByQueue = groupByQueue(results);
  const findingsByQueue = findingsOfQueues(report, [...resultsByQueue.keys()]);

  // With `--queue`, the page is about the chosen queues alone.
  const ofChosen = new Set([...findingsByQueue.values()].flat());
  const listed = report.checked.findings.filter((finding) => !choice.queues || ofChosen.has(finding));
  const chosenParts = choice.queues && new Set(choice.queues.flatMap((queue) => partsAround(queue, topology)));
  const wholeGraph = appGraph(topology);

  const findings = [...new Set([...listed, ...ofChosen])];
  const positions = new Map(findings.map((finding, position) => [finding, position]));
  const positionsOf = (some: readonly Finding[]): number[] => some.map((finding) => positions.get(finding)!);
  const shared = new SharedByDrills();
  const queues = [...resultsByQueue].map(([queue, own]) => ({
    id: queue.id,
    label: queue.label,
    stack: queue.source.stack,
    place: whereDeclared(queue),
    settings: settingFacts(queue),
    drills: own.map((result) => drillData(result, positionsOf(report.curesOf(result)), shared)),
    findings: positionsOf(findingsByQueue.get(queue)!).sort((a, b) => a - b),
  }));

  const omitted = new Pool<QueueFact>();
  for (const { part, reason } of [...report.checked.notChecked, ...report.notDrilled]) {
    if (!chosenParts || chosenParts.has(part)) omitted.add([part.label, reason]);
  }
  return {
    stacks: [...new Set((choice.queues ?? topology.parts).map(({ source }) => source.stack))],
    drillNames: drillsIn(results),
    omitsDrills: DRILL_NAMES.some((name) => choice.drills?.includes(name) === false),
    omittedQueues: choice.queues ? drillableQueues(topology).length - choice.queues.length : 0,
    queues,
    graph: choice.queues ? new Surroundings(wholeGraph).of(...choice.queues.map(({ id }) => id)) : wholeGraph,
    findings: findings.map((finding, position) => findingData(finding, position >= listed.length)),
    notChecked: omitted.items,
    takenOnTrust: report.facts.map(describeFact),
    assumptions: shared.assumptions.items,
    figures: shared.figures.items,
    curves: shared.curves.items,
    alarms: shared.alarms.items,
  };
}

/** For each queue, the findings that name a part around it, and those that cure its drills. */
function findingsOfQueues(report: DrillReport, queues: readonly Queue[]): Map<Queue, Finding[]> {
  const { topology } = report;
  // A finding on one queue is not another's affair just because the two share a dead-letter queue.
  const drilled = new Set<Part>(drillableQueues(topology));
  const findingsOn = groupByEach(report.checked.findings, ({ part, related }) =>
    drilled.has(part) ? [part] : [part, ...related],
  );
  const resultsByQueue = groupByQueue(report.results);
  return new Map(
    queues.map((queue) => {
      const nearby = partsAround(queue, topology).flatMap((part) => findingsOn.get(part) ?? []);
      const cures = resultsByQueue.get(queue)!.flatMap((result) => report.curesOf(result));
      return [queue, [...new Set([...nearby, ...cures])]];
    }),
  );
}

function findingData({ severity, rule, part, property, message, fix }: Finding, isSetAside: boolean): FindingData {
  const place = whereDeclared(part, property);
  return { severity, rule, resource: part.label, place, message, fix, ...(isSetAside && { isSetAside }) };
}

/** The line of the CDK app if that is known, and otherwise of the template. */
function whereDeclared(part: Part, property?: string): string {
  return codeLineOf(part) ?? [part.source.file, part.source.line(property)].filter(Boolean).join(':');
}
