/**
 * The entry point of `check --fix`. `edits/` turns fixes into changes to parsed templates, `text/` writes those into
 * the users' text, and `proof.ts` judges the result. Nothing here writes a file until the caller asks `files.ts` to.
 */
import { Admission } from './admission';
import { attemptRepairs } from './attempt';
import { Edit, summaryOf } from './change-summary';
import { Templates } from './drafts';
import { FileChange } from './files';
import { failingIn, RepairJob } from './job';
import { Obstacle } from './obstacle';
import { Proof, Prover } from './proof';
import { Finding } from '../rules';

export interface LeftFinding {
  readonly finding: Finding;
  readonly obstacle: Obstacle;
}

export interface PlannedChange extends FileChange {
  /** The logical IDs of the new resources. */
  readonly added: readonly string[];
  readonly edits: readonly Edit[];
}

export interface RepairPlan {
  readonly changes: readonly PlannedChange[];
  /** Of the job's findings, those that the changes cure. */
  readonly fixed: readonly Finding[];
  readonly left: readonly LeftFinding[];
  readonly drills: Proof['drills'];
}

export function planRepairs(job: RepairJob): RepairPlan {
  const templates = new Templates(job.topology, job.isDryRun);
  const failedBefore = failingIn(job.topology, job);
  const prover = new Prover(job, templates, failedBefore);
  const blocked = new Map<string, Obstacle>();
  const admission = new Admission((chosen) => {
    const attempt = attemptRepairs(chosen, failedBefore, job, templates);
    for (const [fingerprint, obstacle] of attempt.blocked) blocked.set(fingerprint, obstacle);
    return prover.prove(attempt);
  });
  admission.admitAll(job.findings);

  const { proof, refused } = admission;
  const remaining = new Set((proof?.remaining ?? job.findings).map(({ fingerprint }) => fingerprint));
  // A finding that another repair only makes milder has not been fixed.
  const isLeft = ({ fingerprint }: Finding): boolean =>
    remaining.has(fingerprint) && !(proof?.changes.length && proof.attempt.repaired.has(fingerprint));
  const obstacleTo = (finding: Finding): Obstacle =>
    refused.get(finding) ?? blocked.get(finding.fingerprint) ?? { kind: 'not-cured' };
  return {
    changes: (proof?.changes ?? []).map((change) => ({
      ...change,
      ...summaryOf(proof!.attempt.drafts.byFile.get(change.file)!),
    })),
    fixed: job.findings.filter((finding) => !isLeft(finding)),
    left: job.findings.filter(isLeft).map((finding) => ({ finding, obstacle: obstacleTo(finding) })),
    drills: proof?.drills ?? { before: [], after: [] },
  };
}
