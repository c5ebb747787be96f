import { Baseline, heldBy } from './baseline';
import { RULES } from './catalogue';
import { RuleResults, withProduction } from './environments';
import { CheckResult, compareGrades, Finding, UncheckedPart, WaivedFinding } from './finding';
import { withoutBackground } from './narrow';
import { mergeIntoFindings, RuleHit, withoutConsequences } from './one-per-cause';
import { isAtLeast, Severity } from './rule';
import { ruleIdIn } from './waivers';
import { causeKey } from '../aws/cause';
import { isKnown, describePlaceholders, Unknown } from '../aws/unknown';
import { Part, Topology, Waiver } from '../topology';
import { unreadBoundariesIn } from '../topology/access/unread-boundaries';
import { listFacts } from '../topology/facts';
import { unjudgedIn } from '../topology/handovers';
import { Objectives, ObjectivesOf, resolveObjectives } from '../topology/objectives';
import { maskFor, withReasonsMasked } from '../topology/secrets';

/** By rule ID, the severity of all its findings. */
export type RuleSeverities = Readonly<Record<string, Severity | 'off'>>;

const SUBJECTS = ['queue', 'topic', 'policy', 'mapping', 'pipe'] as const;

export interface CheckOptions {
  readonly severities?: RuleSeverities;
  /** Findings to set aside as known. */
  readonly baseline?: Baseline;
  /** What the advice on alarms and retries must meet. */
  readonly objectives?: Objectives;
  /** Waivers that the templates do not hold. */
  readonly waiversOf?: (part: Part) => readonly Waiver[];
}

/** Runs every rule. */
export function check(topology: Topology, options: CheckOptions = {}): CheckResult {
  const { baseline, objectives = {}, severities = {}, waiversOf } = options;
  const { hits, notChecked: unjudged } = judgeEnvironments(topology, objectives, severities);
  const mask = maskFor(topology.givenSecrets);
  const notChecked = withReasonsMasked(unjudged, topology.givenSecrets);
  const merged = mergeIntoFindings(hits, topology).map((finding) => ({
    ...finding,
    message: mask(finding.message),
    fix: mask(finding.fix),
  }));
  const all = worstFirst(withSeverities(merged, severities), topology);
  const isInBaseline = heldBy(baseline);
  const findings: Finding[] = [];
  const waived: WaivedFinding[] = [];
  const baselined: Finding[] = [];
  for (const finding of all) {
    const waivers = [...finding.part.waivers, ...(waiversOf?.(finding.part) ?? [])];
    const waiver = waivers.find(({ rule }) => ruleIdIn(rule) === finding.rule);
    if (waiver) waived.push({ ...finding, reason: waiver.reason });
    else if (isInBaseline(finding)) baselined.push(finding);
    else findings.push(finding);
  }
  const subjects = SUBJECTS.flatMap((kind): readonly Part[] => topology.all(kind));
  const facts = listFacts(topology.facts);
  const queues = topology.all('queue').length;
  return withoutBackground({ findings, notChecked, waived, baselined, subjects, facts, queues }, topology);
}

/** A rule that is off has still run, so that the rules that yield to it do not report the same cause in its place. */
function withSeverities(findings: readonly Finding[], severities: RuleSeverities): Finding[] {
  return findings.flatMap((finding) => {
    const severity = severities[finding.rule] ?? finding.severity;
    return severity === 'off' ? [] : { ...finding, severity };
  });
}

/** The findings of this severity or worse. */
export function atLeast(severity: Severity, findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => isAtLeast(finding.severity, severity));
}

/** Also judges production, where a parameter that was not given chooses the environment. */
function judgeEnvironments(topology: Topology, objectives: Objectives, severities: RuleSeverities): RuleResults {
  const objectivesOf = resolveObjectives(objectives, topology);
  const byDefault = runRules(topology, objectivesOf, severities);
  const production = topology.production();
  if (!production) return byDefault;
  const { topology: live, valuesByStack } = production;
  if (isKnown(live)) {
    const inProduction = runRules(live, resolveObjectives(objectives, live), severities);
    return withProduction(byDefault, inProduction, { topology, valuesByStack });
  }
  const unjudged = topology.all('queue').map((part) => ({ part, cause: live.cause, reason: live.reason }));
  return { ...byDefault, notChecked: [...byDefault.notChecked, ...unjudged] };
}

function runRules(topology: Topology, objectivesOf: ObjectivesOf, severities: RuleSeverities): RuleResults {
  const hits: RuleHit[] = [];
  // Many rules stop at the same unknown value, which is listed once for each part.
  const notChecked = new Map<string, UncheckedPart>();
  const noteUnchecked = (part: Part, { cause, reason }: Unknown): void => {
    notChecked.set(`${part.id} ${causeKey(cause)}`, { part, cause, reason: describePlaceholders(reason) });
  };
  for (const gap of [...unjudgedIn(topology), ...unreadBoundariesIn(topology)]) noteUnchecked(gap.part, gap);
  for (const rule of RULES) {
    for (const { judged, result } of rule.run(topology, objectivesOf)) {
      if (isKnown(result)) hits.push({ rule, judged, fault: result });
      else if (severities[rule.id] !== 'off') noteUnchecked(judged, result);
    }
  }
  return { hits: withoutConsequences(hits), notChecked: [...notChecked.values()] };
}

/** Findings of one grade come in the order of the template. */
function worstFirst(findings: Finding[], topology: Topology): Finding[] {
  const positions = new Map<Part, number>(topology.parts.map((part, index) => [part, index]));
  const positionOf = ({ part }: Finding): number => positions.get(part) ?? 0;
  return findings.sort((a, b) => compareGrades(a, b) || positionOf(a) - positionOf(b));
}
