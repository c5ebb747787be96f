import { SEVERITIES, Severity } from './rule';
import { Cause } from '../aws/cause';
import { Fix, SettingName } from '../fixes';
import { Part } from '../topology';
import { Fact } from '../topology/facts';
import { compareImpacts, Impact } from '../topology/impact';

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly impact: Impact;
  /** The part to change. */
  readonly part: Part;
  readonly setting?: SettingName;
  /** The CloudFormation property that holds the setting, for `part.source.line`. */
  readonly property?: string;
  readonly related: readonly Part[];
  /** This and `fix` are for output, in the words of the part's author: CDK, SAM or CloudFormation. */
  readonly message: string;
  readonly fix: string;
  /** The fix as data, once for each fault that the finding covers. `fix` puts the first into words. */
  readonly repairs: readonly Fix[];
  /** Tells apart the findings of one rule on one part. Often empty. */
  readonly aspect: string;
  /** The same for as long as the fault stays, whatever happens to lines and values. */
  readonly fingerprint: string;
}

export type Grade = Pick<Finding, 'severity' | 'impact'>;

/** For sorting, with the worst first: by severity, so that what fails a run leads, and then by impact. */
export function compareGrades(first: Grade, second: Grade): number {
  const bySeverity = SEVERITIES.indexOf(first.severity) - SEVERITIES.indexOf(second.severity);
  return bySeverity || compareImpacts(first.impact, second.impact);
}

export interface WaivedFinding extends Finding {
  readonly reason: string;
}

/** Something that could not be judged, and so has not passed. */
export interface UncheckedPart {
  readonly part: Part;
  readonly cause: Cause;
  /** The cause in words, for output only. */
  readonly reason: string;
}

export interface CheckResult {
  /** By severity, then by impact, then in template order. */
  readonly findings: readonly Finding[];
  readonly notChecked: readonly UncheckedPart[];
  readonly waived: readonly WaivedFinding[];
  /** Findings that the baseline holds. */
  readonly baselined: readonly Finding[];
  /** What was taken on trust about the outside. */
  readonly facts: readonly Fact[];
  /** How many queues were judged. */
  readonly queues: number;
  /** What there was to judge: the queues and topics, their policies, and the consumers of any queue. */
  readonly subjects: readonly Part[];
}

/** What names a finding in a baseline. */
export interface FindingKey {
  readonly rule: string;
  readonly stack: string;
  readonly resource: string;
  readonly aspect?: string;
}

export function findingKeyOf({ rule, part, aspect }: Pick<Finding, 'rule' | 'part' | 'aspect'>): FindingKey {
  return { rule, stack: part.source.stack, resource: part.logicalId, aspect: aspect || undefined };
}

export function fingerprintOf({ rule, stack, resource, aspect = '' }: FindingKey): string {
  return [rule, stack, resource, aspect].join('|');
}
