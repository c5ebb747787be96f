/** Judges an attempt by the text that it would write. */
import { Attempt } from './attempt';
import { Templates } from './drafts';
import { FileChange } from './files';
import { RepairJob } from './job';
import { Obstacle } from './obstacle';
import { isKnown } from '../aws/unknown';
import { Change, diff } from '../diff';
import { drillChanges } from '../diff/drills';
import { Pair } from '../diff/match';
import { Pairing } from '../diff/pairing';
import { productionSides, withProductionChanges } from '../diff/production';
import { touchedQueues } from '../diff/touched';
import { DrillResult, joinedWithProduction, runDrills } from '../drills';
import { failingFindings } from '../report/findings/report';
import { check, Finding } from '../rules';
import { Document } from '../template/files/document';
import { Part } from '../topology';

/** The largest template that CloudFormation takes from S3. */
const MAX_TEMPLATE_BYTES = 1_000_000;

/** A reason not to write an attempt. */
export interface Objection {
  readonly obstacle: Obstacle;
  readonly file: string;
  /** The parts that it concerns. None if it concerns the whole file. */
  readonly parts: readonly Part[];
}

/** An attempt that may be written. */
export interface Proof {
  readonly attempt: Attempt;
  readonly changes: readonly FileChange[];
  /** The findings that would still be reported, of any severity. */
  readonly remaining: readonly Finding[];
  /** Of the queues whose drills could differ. */
  readonly drills: Pair<readonly DrillResult[]>;
}

/** By a queue's id. */
type ResultsByQueue = Map<string, DrillResult[]>;

export class Prover {
  private readonly drilledBefore: Record<'byDefault' | 'inProduction', ResultsByQueue> = {
    byDefault: new Map(),
    inProduction: new Map(),
  };
  private readonly failedBefore: ReadonlySet<string>;

  constructor(
    private readonly job: RepairJob,
    private readonly templates: Templates,
    failedBefore: readonly Finding[],
  ) {
    this.failedBefore = new Set(failedBefore.map(({ fingerprint }) => fingerprint));
  }

  /** The cheap tests come first, and the first that objects ends it. */
  public prove(attempt: Attempt): Proof | Objection[] {
    const { job } = this;
    const { changes, documents, objections } = this.textsOf(attempt);
    if (objections.length > 0) return objections;
    if (changes.length === 0) return { attempt, changes, remaining: job.findings, drills: { before: [], after: [] } };

    const after = job.topologyWith(documents);
    const result = check(after, job.checkOptions);
    const failing = failingFindings({ result, failOn: job.failOn });
    const unwanted = failing.flatMap((finding) => this.objectionTo(finding, attempt));
    if (unwanted.length > 0) return unwanted;

    const unsafe = unsafeAmong(diff(job.topology, after, { checks: job.checkOptions, drills: false }).changes);
    if (unsafe.length > 0) return unsafe;

    const drilled = this.drillEnvironments(new Pairing(job.topology, after));
    const harmful = unsafeAmong(drilled.changes);
    return harmful.length > 0 ? harmful : { attempt, changes, remaining: result.findings, drills: drilled.drills };
  }

  private textsOf({ drafts }: Attempt): {
    changes: FileChange[];
    documents: Map<string, Document>;
    objections: Objection[];
  } {
    const changes: FileChange[] = [];
    const documents = new Map<string, Document>();
    const objections: Objection[] = [];
    for (const [file, draft] of drafts.edited) {
      const template = this.templates.textOf(file);
      const revision = template.revised(draft.snapshot());
      if (!revision) {
        objections.push({ obstacle: { kind: 'unusual-layout' }, file, parts: [] });
      } else if (Buffer.byteLength(revision.text) > Math.max(MAX_TEMPLATE_BYTES, Buffer.byteLength(template.text))) {
        objections.push({ obstacle: { kind: 'over-limit', limit: 'bytes' }, file, parts: [] });
      } else if (revision.text !== template.text) {
        changes.push({ file, before: template.text, after: revision.text });
        documents.set(file, revision.document);
      }
    }
    return { changes, documents, objections };
  }

  private objectionTo(finding: Finding, { repaired, blocked }: Attempt): Objection[] {
    const { fingerprint, part, related } = finding;
    const place = { file: part.source.file, parts: [part, ...related] };
    if (!this.failedBefore.has(fingerprint)) {
      return [{ ...place, obstacle: { kind: 'new-finding', finding, because: blocked.get(fingerprint) } }];
    }
    return repaired.has(fingerprint) ? [{ ...place, obstacle: { kind: 'not-cured' } }] : [];
  }

  /** Also plays production, where a parameter that was not given chooses the environment. */
  private drillEnvironments(pairing: Pairing): { drills: Proof['drills']; changes: Change[] } {
    const usual = this.drill(pairing, this.drilledBefore.byDefault);
    const changes = drillChanges(usual, pairing);
    const production = productionSides(pairing);
    if (!production || !isKnown(production)) return { drills: usual, changes };

    const live = this.drill(production.pairing, this.drilledBefore.inProduction);
    const joined = (side: 'before' | 'after'): readonly DrillResult[] =>
      joinedWithProduction(usual[side], live[side], { ...production, topology: pairing[side] });
    return {
      drills: { before: joined('before'), after: joined('after') },
      changes: withProductionChanges(changes, drillChanges(live, production.pairing), pairing, production),
    };
  }

  private drill(pairing: Pairing, drilledBefore: ResultsByQueue): Pair<DrillResult[]> {
    const { checkOptions, onDrilled } = this.job;
    const queues = touchedQueues(pairing);
    const undrilled = queues.before.filter(({ id }) => !drilledBefore.has(id));
    let done = 0;
    const options = {
      ...checkOptions.objectives,
      onProgress: () => onDrilled?.(++done, undrilled.length + queues.after.length),
    };
    for (const { id } of undrilled) drilledBefore.set(id, []);
    for (const result of runDrills(pairing.before, { ...options, queues: undrilled })) {
      drilledBefore.get(result.queue.id)!.push(result);
    }
    return {
      before: queues.before.flatMap(({ id }) => drilledBefore.get(id)!),
      after: runDrills(pairing.after, { ...options, queues: queues.after }),
    };
  }
}

function unsafeAmong(changes: readonly Change[]): Objection[] {
  return changes
    .filter(({ effect }) => effect === 'unsafe')
    .map((change) => ({
      obstacle: { kind: 'unsafe-change', change },
      file: change.part.source.file,
      parts: [change.part],
    }));
}
