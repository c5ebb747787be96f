import { Figure } from './figures';
import { AlarmState } from '../aws/cloudwatch/alarm-evaluation';
import { Queue } from '../topology';
import { Impact } from '../topology/impact';

export const DRILL_NAMES = ['delivery', 'poison', 'outage', 'slow', 'burst', 'flaky'] as const;
export type DrillName = (typeof DRILL_NAMES)[number];

/** `skipped`: the drill could not run, or its answer rests on something that the templates do not tell. */
export type DrillVerdict = 'pass' | 'fail' | 'skipped';

export type DrillSeverity = 'error' | 'warning';

/** What went wrong, in a word. */
export type Harm =
  'lost' | 'unseen' | 'late' | 'stuck' | 'backlog' | 'parked' | 'twice' | 'disorder' | 'fragile' | 'loop' | 'refused';

/** One step of a story. */
export interface DrillStoryLine {
  /** Seconds since the scenario began. */
  readonly at: number;
  readonly text: string;
}

/** The state of a queue at one moment of a run. */
export interface ChartPoint {
  /** Seconds since the scenario began. */
  readonly at: number;
  /** Messages in the queue: visible, in flight and delayed. */
  readonly depth: number;
  /** The age metric, in seconds. */
  readonly age: number;
  /** Messages in its dead-letter queues. */
  readonly deadLetters: number;
}

export interface AlarmTrack {
  readonly alarm: string;
  /** Each state holds until the next change. Before the first, the alarm has no data. */
  readonly changes: readonly { readonly at: number; readonly state: AlarmState }[];
}

/** One run over time. Depth and dead letters hold until the next point; age runs straight to it. */
export interface DrillChart {
  /** In order of time. They are unevenly spaced, and two may share a time. */
  readonly points: readonly ChartPoint[];
  readonly alarms: readonly AlarmTrack[];
  /** Moments worth a label, such as `paged` or `consumer back`. */
  readonly marks: readonly DrillStoryLine[];
}

/** One of a drill's runs. Its figures and its chart are of this run alone. */
export interface RunAccount {
  /** What was done, such as "The consumer stops". */
  readonly title: string;
  /** The harm that it showed or suggests, the gravest first. */
  readonly harms: readonly Harm[];
  /** How much that harm matters. It is undefined if there was none, or none that is certain. */
  readonly severity?: DrillSeverity;
  /** It decided the verdict, so any story is of one of its messages. */
  readonly isDeciding: boolean;
  /** What it showed, in sentences. Unless the drill passed, those that the summary tells are left out. */
  readonly remarks: string;
  readonly figures: readonly Figure[];
  /** Undefined for a run that was over in an instant. */
  readonly chart?: DrillChart;
}

/** What one drill showed about one queue. Its text holds names from the templates, not escaped. */
export interface DrillResult {
  readonly drill: DrillName;
  readonly queue: Queue;
  readonly verdict: DrillVerdict;
  /** Only a failed drill has a severity and an impact. */
  readonly severity?: DrillSeverity;
  readonly impact?: Impact;
  /** The harm that failed the drill, or that a skipped drill suspects. */
  readonly harm?: Harm;
  /** Every kind of harm that the drill saw or suspects. */
  readonly harms: readonly Harm[];
  /** It was skipped, or it failed with a warning and could be worse, since the templates do not tell enough. */
  readonly isUnsettled: boolean;
  /** Set if it was skipped although all went well, since the templates do not show who reads the alarm's topic. */
  readonly lacksOnlySubscribers?: true;
  /** One or two words for a table cell, such as `lost` or `unseen`. */
  readonly headline: string;
  /** What happened to the messages, when, and who was told, in whole sentences. */
  readonly summary: string;
  /** Only those that were measured. */
  readonly figures: readonly Figure[];
  /** What the drill took for granted, each a sentence. */
  readonly assumptions: readonly string[];
  /** On failure, the shortest story of one message that shows it. */
  readonly story: readonly DrillStoryLine[];
  /** The same seed and options replay the same run. */
  readonly seed: number;
  /** In the order in which they ran. Present when `charts` was asked for. */
  readonly runs?: readonly RunAccount[];
}

/** A failed drill's severity, or else the verdict. */
export type Outcome = DrillSeverity | Exclude<DrillVerdict, 'fail'>;

export function outcomeOf({ verdict, severity }: DrillResult): Outcome {
  return verdict === 'fail' ? severity! : verdict;
}
