import { AlertTarget } from './edits/site';
import { failingFindings } from '../report/findings/report';
import { check, CheckOptions, Finding, Severity } from '../rules';
import { Document } from '../template/files/document';
import { Topology } from '../topology';

/** What to repair, and how to judge the result. */
export interface RepairJob {
  readonly topology: Topology;
  /** Those to repair. A failing finding that a repair brings about is repaired too. */
  readonly findings: readonly Finding[];
  readonly checkOptions: CheckOptions;
  readonly failOn: Severity | 'never';
  readonly alertsTo?: AlertTarget;
  readonly isDryRun?: boolean;
  /** Reads the templates again under the same options, with these, by file, in place of those on disk. */
  readonly topologyWith: (revisions: ReadonlyMap<string, Document>) => Topology;
  /** Called after each queue is drilled. */
  readonly onDrilled?: (done: number, total: number) => void;
}

export function failingIn(topology: Topology, { checkOptions, failOn }: RepairJob): Finding[] {
  return failingFindings({ result: check(topology, checkOptions), failOn });
}
