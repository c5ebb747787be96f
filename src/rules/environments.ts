/** Joins what the rules find with the parameters' defaults and what they find with the values of production. */
import { RULE_GROUPS } from './catalogue';
import { UncheckedPart } from './finding';
import { RuleHit } from './one-per-cause';
import { Severity } from './rule';
import { rootCause } from '../aws/cause';
import { groupBy } from '../common/group-by';
import { describeReason, Dialect } from '../fixes';
import { Part, Topology } from '../topology';
import { holdsInProduction, notFoundInProduction } from '../topology/environments';
import { Production } from '../topology/topology';

/** What the rules say of one topology. */
export interface RuleResults {
  readonly hits: readonly RuleHit[];
  readonly notChecked: readonly UncheckedPart[];
}

/**
 * Production decides the severity. A fault that it alone has is added, and one that it lacks is at most a warning,
 * unless the deploy fails. Both say which value they hold for.
 */
export function withProduction(
  byDefault: RuleResults,
  inProduction: RuleResults,
  { topology, valuesByStack }: { topology: Topology } & Pick<Production, 'valuesByStack'>,
): RuleResults {
  const usualParts = new Map<string, Part>(topology.parts.map((part) => [part.id, part]));
  const usualPart = (part: Part): Part => usualParts.get(part.id) ?? part;

  const [usual, live] = [byDefault, inProduction].map(({ hits }) => groupBy(hits, faultKey));
  const hits = [...new Set([...usual.keys(), ...live.keys()])].flatMap((key) => {
    const [usualHits = [], liveHits] = [usual.get(key), live.get(key)];
    if (!liveHits) {
      return usualHits.map((hit) => outsideProduction(hit, notFoundInProduction(hit.judged, valuesByStack)));
    }
    if (severitiesOf(usualHits) === severitiesOf(liveHits)) return usualHits;
    return liveHits.map((hit) => withParts(withNote(hit, holdsInProduction(hit.judged, valuesByStack)), usualPart));
  });

  const listed = new Set(byDefault.notChecked.map(uncheckedKey));
  const liveUnchecked = inProduction.notChecked
    .filter((each) => !listed.has(uncheckedKey(each)))
    .map((each) => ({ ...each, part: usualPart(each.part) }));
  return { hits, notChecked: [...byDefault.notChecked, ...liveUnchecked] };
}

function outsideProduction(hit: RuleHit, note: string): RuleHit {
  const failsDeploy = RULE_GROUPS.Deployment.includes(hit.rule);
  const severity = severityOf(hit) === 'error' && !failsDeploy ? 'warning' : severityOf(hit);
  return withNote({ ...hit, fault: { ...hit.fault, severity } }, note);
}

/** Leaves out the fault's aspect, which may hold a name that is built from the environment. */
function faultKey({ rule, judged, fault: { part, related = [] } }: RuleHit): string {
  const queues = related.filter((each) => each !== undefined && 'kind' in each && each.kind === 'queue');
  return [rule.id, judged.id, part.id, ...queues.map((queue) => queue!.id)].join(' ');
}

/** Leaves out the names in the cause, for the same reason. */
function uncheckedKey({ part, cause }: UncheckedPart): string {
  return `${part.id} ${cause.kind} ${rootCause(cause).kind}`;
}

function severityOf({ rule, fault }: RuleHit): Severity {
  return fault.severity ?? rule.severity;
}

function severitiesOf(hits: readonly RuleHit[]): string {
  return hits.map(severityOf).sort().join();
}

function withNote(hit: RuleHit, note: string): RuleHit {
  const reason = (dialect: Dialect): string => `${describeReason(hit.fault.reason, dialect)} ${note}`;
  return { ...hit, fault: { ...hit.fault, reason } };
}

/** Reports and filters know a part by its identity in the topology that they were given. */
function withParts({ rule, judged, fault }: RuleHit, usualPart: (part: Part) => Part): RuleHit {
  const related = fault.related?.map((part) => part && usualPart(part));
  return { rule, judged: usualPart(judged), fault: { ...fault, part: usualPart(fault.part), related } };
}
