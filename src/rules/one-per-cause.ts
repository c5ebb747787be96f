import { compareGrades, Finding, findingKeyOf, fingerprintOf, Grade } from './finding';
import { Rule, RuleFault } from './rule';
import { describePlaceholders } from '../aws/unknown';
import { groupBy } from '../common/group-by';
import { CLOUDFORMATION, SettingName } from '../fixes';
import { Part, Topology } from '../topology';
import { wordFault } from '../topology/advice';

/** One fault that a rule found. */
export interface RuleHit {
  readonly rule: Rule;
  /** The part that was being judged, which need not be the one at fault. */
  readonly judged: Part;
  readonly fault: RuleFault;
}

/** Drops the faults that only follow from another, by each rule's `yieldsTo` and `restsOn`. */
export function withoutConsequences(hits: readonly RuleHit[]): RuleHit[] {
  const reported = new Set<string>();
  const rejected = new Set<string>();
  for (const { rule, fault } of hits) {
    for (const part of [fault.part, ...relatedPartsOf(fault)]) {
      reported.add(`${rule.id} ${part.id}`);
      if (rule.id === 'invalid-setting' && fault.setting) rejected.add(propertyKey(fault.setting, part));
    }
  }
  return hits.filter(({ rule: { yieldsTo = [], restsOn = [] }, judged, fault }) => {
    const isReported = (other: string): boolean => reported.has(`${other} ${judged.id}`);
    const isRejected = (setting: SettingName): boolean =>
      rejected.has(propertyKey(setting, judged)) || rejected.has(propertyKey(setting, fault.part));
    return !yieldsTo.some(isReported) && !restsOn.some(isRejected);
  });
}

/** One key that denies ten deliveries is one finding, which names them all and is worded as the worst of them. */
export function mergeIntoFindings(hits: readonly RuleHit[], topology: Topology): Finding[] {
  const worstFirst = [...hits].sort((a, b) => compareGrades(gradeOf(a), gradeOf(b)));
  const groups = groupBy(worstFirst, ({ rule, fault: { part, aspect = '' } }) =>
    fingerprintOf(findingKeyOf({ rule: rule.id, part, aspect })),
  );
  return [...groups].map(([fingerprint, group]) => findingOf(group, fingerprint, topology));
}

function findingOf(group: readonly RuleHit[], fingerprint: string, topology: Topology): Finding {
  const [worst] = group;
  const { part, setting, aspect = '' } = worst.fault;
  const { reason, fix } = wordFault(worst.fault, topology);
  const related = new Set(group.flatMap(({ fault }) => relatedPartsOf(fault)));
  related.delete(part);
  return {
    rule: worst.rule.id,
    ...gradeOf(worst),
    part,
    setting,
    property: setting && CLOUDFORMATION.propertyOf(setting),
    related: [...related],
    message: describePlaceholders(reason + describeOthers(worst.fault, related)),
    fix: describePlaceholders(fix),
    repairs: group.map(({ fault }) => fault.fix),
    aspect,
    fingerprint,
  };
}

/** The queues and topics that the same cause breaks, beyond those of the fault that words the finding. */
function describeOthers(worded: RuleFault, related: ReadonlySet<Part>): string {
  const told = new Set(relatedPartsOf(worded));
  const others = [...related].filter((part) => !told.has(part) && isQueueOrTopic(part));
  return others.length > 0 ? ` This also affects ${others.map(({ label }) => label).join(', ')}.` : '';
}

function isQueueOrTopic(part: Part): boolean {
  return 'kind' in part && (part.kind === 'queue' || part.kind === 'topic');
}

function gradeOf({ rule, fault }: RuleHit): Grade {
  return { severity: fault.severity ?? rule.severity, impact: fault.impact ?? rule.impact };
}

function relatedPartsOf({ related = [] }: RuleFault): Part[] {
  return related.filter((part) => part !== undefined);
}

/** A mistake in how a template is written is known only by its property, so settings are compared as properties. */
function propertyKey(setting: SettingName, part: Part): string {
  return `${CLOUDFORMATION.propertyOf(setting)} ${part.id}`;
}
