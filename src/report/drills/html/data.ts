/** What the HTML report's script is given. Every string is plain text. */
import { AppGraph } from '../../../pages/graph/graph';

/** `fail` is a drill that failed with an error. */
export type PageVerdict = 'pass' | 'fail' | 'warning' | 'skipped';
export type PageSeverity = 'error' | 'warning' | 'info';

export interface PageData {
  readonly stacks: readonly string[];
  /** The drills that ran on any queue. */
  readonly drillNames: readonly string[];
  /** Whether `--drill` left any out. */
  readonly omitsDrills: boolean;
  /** How many queues `--queue` left out. */
  readonly omittedQueues: number;
  /** The most harmful first. */
  readonly queues: readonly QueueData[];
  readonly graph: AppGraph;
  /** Those of `check`, the most harmful first, and after them any that is set aside but cures a drill. */
  readonly findings: readonly FindingData[];
  readonly notChecked: readonly QueueFact[];
  /** What the settings say of the world outside the templates, each as a sentence. */
  readonly takenOnTrust: readonly string[];
  /** Many drills have the same assumptions, figures and curves, so each is listed once and referred to by index. */
  readonly assumptions: readonly string[];
  readonly figures: readonly QueueFact[];
  readonly curves: readonly Curves[];
  /** The labels of the alarms in charts. */
  readonly alarms: readonly string[];
}

export type QueueFact = readonly [label: string, value: string];
export type Moment = readonly [seconds: number, text: string];

export interface QueueData {
  /** Also the id of its node in the graph. */
  readonly id: string;
  readonly label: string;
  readonly stack: string;
  readonly place: string;
  readonly settings: readonly QueueFact[];
  /** The most harmful first. */
  readonly drills: readonly DrillData[];
  /** Indexes into the page's findings. */
  readonly findings: readonly number[];
}

export interface DrillData {
  readonly name: string;
  readonly verdict: PageVerdict;
  /** For a failed drill, the title of its impact. */
  readonly impact?: string;
  /** The verdict in a word, and then `lost` if that word would hide a loss. */
  readonly words: readonly string[];
  /** Left out for a drill that passed, whose runs tell it all. */
  readonly summary?: string;
  /** Indexes into the page's findings. */
  readonly cures: readonly number[];
  readonly runs: readonly RunData[];
  readonly assumptions: readonly number[];
  readonly seed: number;
}

export interface RunData {
  readonly title: string;
  readonly verdict: PageVerdict;
  /** Its harms, each in a word. */
  readonly words: readonly string[];
  readonly remarks: string;
  readonly figures: readonly number[];
  readonly story?: readonly Moment[];
  readonly chart?: ChartData;
}

export interface ChartData {
  readonly curves: number;
  /** Each change is a time and an alarm state. */
  readonly alarms: readonly (readonly [label: number, changes: readonly Moment[]])[];
  readonly marks: readonly Moment[];
}

export type Curves = readonly [
  at: readonly number[],
  depth: readonly number[],
  deadLetters: readonly number[],
  age: readonly number[],
];

export interface FindingData {
  readonly severity: PageSeverity;
  readonly rule: string;
  readonly resource: string;
  readonly place: string;
  readonly message: string;
  /** Code in it stands between backticks. */
  readonly fix: string;
  /** A waiver or the baseline keeps it out of `check`. */
  readonly isSetAside?: true;
}
