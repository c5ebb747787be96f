import { wordsOf } from './key';
import { report, surroundings } from './report';
import { VERDICT_NAMES } from './verdicts';
import { FindingData, QueueData, QueueFact } from '../data';

export interface Matches {
  readonly queues: readonly QueueData[];
  readonly findings: readonly FindingData[];
  readonly notChecked: readonly QueueFact[];
}

/** What a queue can be found by. Part of a name will do, but a keyword must be whole. */
interface Searchable {
  readonly names: string;
  readonly keywords: ReadonlySet<string>;
}

const SEVERITIES = ['error', 'warning', 'info'];
const listed = report.findings.filter(({ isSetAside }) => !isSetAside);
const rules = new Set(listed.map(({ rule }) => rule));
const searchables = new Map<QueueData, Searchable>();

/** All that matches every word of the query. */
export function search(query = ''): Matches {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const tests = words.map(testsFor);
  return {
    queues: report.queues.filter((queue) => tests.every((test) => test.queues.has(queue))),
    findings: listed.filter((finding) => tests.every((test) => test.passes(finding))),
    notChecked: report.notChecked.filter(([label]) => words.every((word) => label.toLowerCase().includes(word))),
  };
}

function testsFor(word: string): { queues: Set<QueueData>; passes(finding: FindingData): boolean } {
  // A rule's whole name means that rule alone, so `no-dlq` leaves out `no-dlq-alarm`.
  const namesRule = ({ rule, isSetAside }: FindingData): boolean =>
    !isSetAside && (rules.has(word) ? rule === word : word.includes('-') && rule.includes(word));
  const isGrade = SEVERITIES.includes(word);
  const isKeyword = isGrade || rules.has(word) || Object.values(VERDICT_NAMES).includes(word);

  const byName = report.queues.filter((queue) => !isKeyword && searchableOf(queue).names.includes(word));
  const byKeyword = report.queues.filter((queue) => searchableOf(queue).keywords.has(word));
  const byRule = report.queues.filter(({ findings }) => findings.some((index) => namesRule(report.findings[index])));

  const drillsWithWord = byKeyword.flatMap(({ drills }) => drills.filter((drill) => wordsOf([drill]).has(word)));
  const indexes = [...byName.flatMap(({ findings }) => findings), ...drillsWithWord.flatMap(({ cures }) => cures)];
  const related = new Set(indexes.map((index) => report.findings[index]));
  const isNamed = ({ resource, place }: FindingData): boolean =>
    !isKeyword && `${resource} ${place}`.toLowerCase().includes(word);
  return {
    queues: new Set([...byName, ...byKeyword, ...byRule]),
    passes: (finding) =>
      isGrade ? finding.severity === word : related.has(finding) || namesRule(finding) || isNamed(finding),
  };
}

function searchableOf(queue: QueueData): Searchable {
  if (!searchables.has(queue)) {
    const labels = surroundings.of(queue.id).nodes.map(({ label }) => label);
    const verdicts = queue.drills.map(({ verdict }) => VERDICT_NAMES[verdict]);
    searchables.set(queue, {
      names: [...labels, queue.stack, queue.place].join(' ').toLowerCase(),
      keywords: new Set([...wordsOf(queue.drills), ...verdicts]),
    });
  }
  return searchables.get(queue)!;
}
