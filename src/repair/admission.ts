/**
 * Finds the repairs that can be proved together, so that one that cannot does not hold up the others.
 *
 * Most runs take one trial. When a trial fails, the repairs near an objection are set apart and tried afterwards, many
 * queues at a time, so the number of trials does not grow with the number of queues.
 */
import { Obstacle } from './obstacle';
import { Objection, Proof } from './proof';
import { groupBy } from '../common/group-by';
import { Finding } from '../rules';

/** So few suspects are tried one by one, which blames none of them wrongly. */
const FEW = 6;

export class Admission {
  /** Of all the repairs admitted so far. */
  public proof?: Proof;
  public readonly refused = new Map<Finding, Obstacle>();
  private admitted: readonly Finding[] = [];

  constructor(private readonly trial: (chosen: readonly Finding[]) => Proof | Objection[]) {}

  /** A refused repair is tried again once others are in, so that a second run finds nothing left to do. */
  public admitAll(findings: readonly Finding[]): void {
    this.admit(findings);
    for (let count = 0; this.refused.size > 0 && this.admitted.length > count;) {
      count = this.admitted.length;
      const retried = [...this.refused.keys()];
      this.refused.clear();
      this.admit(retried);
    }
  }

  private admit(candidates: readonly Finding[]): void {
    if (candidates.length === 0) return;
    const chosen = [...this.admitted, ...candidates];
    const outcome = this.trial(chosen);
    if (!Array.isArray(outcome)) {
      this.admitted = chosen;
      this.proof = outcome;
    } else if (candidates.length === 1) {
      this.refused.set(candidates[0], (suspectsOf(outcome, candidates).get(candidates[0]) ?? outcome[0]).obstacle);
    } else {
      this.admitApart(candidates, suspectsOf(outcome, candidates));
    }
  }

  private admitApart(candidates: readonly Finding[], suspects: ReadonlyMap<Finding, Objection>): void {
    const cleared = candidates.filter((finding) => !suspects.has(finding));
    const turns = oneForEachPart(candidates);
    const isPinned = [...suspects.values()].every(({ parts }) => parts.length > 0);
    if (suspects.size > 0 && cleared.length > 0) {
      this.admit(cleared);
      this.admit([...suspects.keys()]);
    } else if (candidates.length <= FEW) {
      for (const finding of candidates) this.admit([finding]);
    } else if (suspects.size === 0 || !isPinned) {
      const middle = Math.ceil(candidates.length / 2);
      this.admit(candidates.slice(0, middle));
      this.admit(candidates.slice(middle));
    } else if (turns.length > 1) {
      for (const turn of turns) this.admit(turn);
    } else {
      for (const [finding, { obstacle }] of suspects) this.refused.set(finding, obstacle);
    }
  }
}

/** The findings that share a part with an objection or, if it names no part, its file. */
function suspectsOf(objections: readonly Objection[], findings: readonly Finding[]): Map<Finding, Objection> {
  const byPlace = new Map(
    objections.flatMap((objection) => {
      const places = objection.parts.length > 0 ? objection.parts.map(({ id }) => id) : [objection.file];
      return places.map((place) => [place, objection] as const);
    }),
  );
  const suspects = new Map<Finding, Objection>();
  for (const finding of findings) {
    const places = [finding.part.id, ...finding.related.map(({ id }) => id), finding.part.source.file];
    const objection = places.map((place) => byPlace.get(place)).find(Boolean);
    if (objection) suspects.set(finding, objection);
  }
  return suspects;
}

/** The first finding of each part, then the second of each, and so on. */
function oneForEachPart(findings: readonly Finding[]): Finding[][] {
  const turns: Finding[][] = [];
  for (const ofPart of groupBy(findings, ({ part }) => part.id).values()) {
    ofPart.forEach((finding, turn) => (turns[turn] ??= []).push(finding));
  }
  return turns;
}
