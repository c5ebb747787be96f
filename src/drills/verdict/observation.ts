/** What a drill hands to `judge`. */
import { Unknown } from '../../aws/unknown';
import { Impact } from '../../topology/impact';
import { Measurements } from '../figures';
import { DrilledQueue } from '../harness/drilled-queue';
import { DrillRun } from '../harness/run';
import { Steps } from '../harness/steps';
import { DrillSeverity, Harm } from '../result';

/** A drill runs its scenario on a queue and says what it saw. It does not decide the verdict. */
export type Drill = (drilled: DrilledQueue) => Steps<DrillEvidence>;

export interface DrillEvidence {
  /** In the order in which the summary tells them. */
  readonly observations: readonly Observation[];
  readonly measurements?: Measurements;
  /** What the drill took for granted, each as a sentence. */
  readonly assumptions?: readonly string[];
}

/** One thing that a run showed, good or bad. */
export interface Observation {
  /** Whole sentences for the summary. An observation without text only contributes its unknowns. */
  readonly text?: string | TextWithName;
  /** What went wrong. It is undefined for good news. */
  readonly harm?: Harm;
  /** Messages are lost as well, although the harm has another name. */
  readonly endsInLoss?: boolean;
  /** How much the harm matters. @default error */
  readonly severity?: DrillSeverity;
  /** @default what `gradeOf` gives for this drill and harm */
  readonly impact?: Impact;
  /** What the templates do not tell, and could overturn this observation. */
  readonly unknowns?: readonly Unknown[];
  /** A failed drill's summary leaves out good news, unless this says that it is needed to understand the harm. */
  readonly isContext?: boolean;
  /** The run that showed it, for the story and the chart. */
  readonly run?: DrillRun;
  /** The origin of a message that suffered the harm. A failed drill tells that message's story. */
  readonly exampleOrigin?: number;
}

/**
 * A text with a name in the middle. Texts that differ only in the name are told once, with all their names:
 * "A message from Orders or Refunds reached Jobs."
 */
export interface TextWithName {
  readonly before: string;
  readonly name: string;
  readonly after: string;
}

/** The first piece of evidence that shows an error, or else the first with a warning, or else the first of all. */
export function worstOf(candidates: readonly DrillEvidence[]): DrillEvidence {
  const showsHarm = ({ observations }: DrillEvidence): boolean => observations.some(({ harm }) => harm);
  const showsError = ({ observations }: DrillEvidence): boolean =>
    observations.some(({ harm, severity }) => harm && severity !== 'warning');
  return candidates.find(showsError) ?? candidates.find(showsHarm) ?? candidates[0];
}
