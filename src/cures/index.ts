/** Rules and drills judge separately. This joins them: it says which findings cure a failed drill. */
import { DrillScope, scopeAcross } from './scope';
import { knownOr } from '../aws/unknown';
import { DrillName, DrillResult } from '../drills';
import { Finding, RULES } from '../rules';
import { Index, Topology } from '../topology';
import { deployErrors } from '../topology/deploy-errors';

/** A rule's page names the one drill that shows its fault best. The fault can fail these drills too. */
const ALSO_FAILS: Readonly<Record<string, readonly DrillName[]>> = {
  'no-dlq': ['outage'],
  'function-dlq-unused': ['outage'],
  'dlq-retention-short': ['outage'],
  'dlq-expires-over-weekend': ['delivery'],
  'retries-outlast-retention': ['outage', 'slow', 'burst', 'flaky'],
  'retention-short': ['delivery', 'poison', 'slow', 'burst', 'flaky'],
  'backoff-broken': ['poison', 'outage'],
  'max-receive-count-low': ['burst'],
  'visibility-below-processing-time': ['burst'],
  'concurrency-above-reserved': ['outage'],
  'batch-outlasts-timeout': ['burst', 'outage'],
  'pipe-throttled': ['outage'],
  'consumer-denied': ['poison'],
  'multiple-policies': ['delivery'],
  'key-unusable': ['delivery', 'poison'],
  'producer-disabled': ['delivery'],
};

/** These decide whether anyone is paged, so they bear on every drill that waits for a page. */
const ON_PAGING = new Set([
  'no-age-alarm',
  'age-alarm-cannot-fire',
  'no-dlq-alarm',
  'dlq-alarm-cannot-fire',
  'pages-late',
  'alarm-fires-when-idle',
  'alarm-matches-no-metric',
  'alarm-notifies-nobody',
  'alarm-topic-denied',
  'alarm-topic-unsubscribed',
]);

/** These fail a drill only by letting a message expire or be deleted. */
const ON_LOSS = new Set([
  'retention-short',
  'dlq-retention-short',
  'dlq-expires-over-weekend',
  'filter-deletes-messages',
]);

/** These lengthen the retries, and the advice on riding out a failing dependency counts on them. */
const ON_RETRIES = new Set(['max-receive-count-low', 'visibility-lacks-margin', 'visibility-below-processing-time']);

const DRILL_BY_RULE = new Map(RULES.map(({ id, drill }) => [id, drill]));

/** The findings to act on so that a drill passes. There are none for a drill that did not fail. */
export type CuresOf = (result: DrillResult) => readonly Finding[];

/** @param findings A drill's cures come in this order. */
export function matchCures(findings: readonly Finding[], topology: Topology): CuresOf {
  const positions = new Map(findings.map((finding, position) => [finding, position]));
  const byPart = new Index(findings, ({ part, related }) => [part, ...related].map(({ id }) => id));
  const production = knownOr(topology.production()?.topology, undefined);
  const refused = [...deployErrors(topology), ...(production ? deployErrors(production) : [])];
  const refusals = new Set(refused.map(({ kind, part }) => `${kind} ${part.id}`));
  const refusalsByStack = new Index(
    findings.filter(({ rule, part }) => refusals.has(`${rule} ${part.id}`)),
    ({ part }) => [part.source.stack],
  );

  return (result) => {
    if (result.verdict !== 'fail') return [];
    const scope = scopeAcross(result, topology, production);
    const nearby = [...scope.handling, ...scope.paging].flatMap((id) => byPart.get(id));
    const ofDeploy = result.harm === 'refused' ? refusalsByStack.get(result.queue.source.stack) : [];
    const cures = new Set([...ofDeploy, ...nearby.filter((finding) => bearsOn(result, finding, scope))]);
    return [...cures].sort((a, b) => positions.get(a)! - positions.get(b)!);
  };
}

/**
 * One fault can hide another, as when a queue that processes nothing also lacks an alarm. So a finding counts if its
 * fault would fail the drill, whether or not the run got that far.
 */
function bearsOn(result: DrillResult, finding: Finding, scope: DrillScope): boolean {
  const { drill, queue, impact, harms } = result;
  const { rule } = finding;
  if (ON_PAGING.has(rule)) {
    const wasPagedInTime = drill === 'outage' && harms.every((harm) => harm === 'parked');
    return !wasPagedInTime && liesIn(scope.paging, finding, scope);
  }
  // An outage that pages nobody ends in a loss too.
  const sawLoss =
    harms.includes('lost') || (drill === 'outage' && harms.includes('unseen') && rule === 'retention-short');
  if (ON_LOSS.has(rule) && !sawLoss && impact !== 'broken') return false;

  if (ON_RETRIES.has(rule) && drill === 'outage') {
    const hasTooFewRetries = harms.includes('parked') || queue.redrive === undefined || impact === 'broken';
    return hasTooFewRetries && liesIn(scope.handling, finding, scope);
  }

  const shownBy = DRILL_BY_RULE.get(rule);
  const stopsProcessing = impact === 'broken' && shownBy === 'delivery' && finding.impact === 'broken';
  const failsDrill = shownBy === drill || ALSO_FAILS[rule]?.includes(drill) || stopsProcessing;
  return Boolean(failsDrill) && liesIn(scope.handling, finding, scope);
}

/** A finding on another queue is that queue's affair, even if it names a part that the two share. */
function liesIn(ids: ReadonlySet<string>, { part, related }: Finding, { shared }: DrillScope): boolean {
  if (ids.has(part.id)) return true;
  const isOfOtherQueue = ['queue', 'mapping', 'pipe', 'route'].includes((part as { kind?: string }).kind ?? '');
  return related.some(({ id }) => ids.has(id) && !(isOfOtherQueue && shared.has(id)));
}
