import { UncheckedPart } from '../rules';
import { Part } from '../topology';
import { Fact } from '../topology/facts';
import { Impact } from '../topology/impact';
import { Severity } from '../topology/severity';

/** Worst first. `unsafe` fails the command by default; `worse` is for the reviewer to weigh. */
export const EFFECTS = ['unsafe', 'worse', 'better', 'neutral'] as const;
export type Effect = (typeof EFFECTS)[number];

export type ChangeKind =
  | 'deleted'
  | 'replaced'
  | 'added'
  | 'resource'
  | 'deployment'
  | 'policy'
  | 'overwritten'
  | 'setting'
  | 'wiring'
  | 'finding-new'
  | 'finding-fixed'
  | 'finding-waived'
  | 'verdict'
  | 'figure';

/** One thing that a reviewer should know. Its text holds names from the templates, not escaped. */
export interface Change {
  readonly kind: ChangeKind;
  readonly effect: Effect;
  /** What is harmed, for a change that is unsafe or worse. */
  readonly impact?: Impact;
  /** Of a new finding or a failed drill. */
  readonly severity?: Severity;
  /** As the new templates have it, if they do. */
  readonly part: Part;
  /** The rule, drill, figure or property that it is about. */
  readonly subject?: string;
  /** The properties of the part whose change it tells in full, such as `RedrivePolicy.maxReceiveCount`. */
  readonly properties?: readonly string[];
  /** In whole sentences. */
  readonly message: string;
  /** What follows from a setting's change, without its values. The message ends with it. */
  readonly consequence?: string;
  readonly fix?: string;
  /** A figure's or setting's values. Null is a time that never came. */
  readonly before?: string | number | null;
  readonly after?: string | number | null;
  /** About how many messages a queue that is deleted or replaced holds now, if the live queue was read. */
  readonly messages?: number;
}

export interface Diff {
  /** Worst first. */
  readonly changes: readonly Change[];
  /** What might hide a change. */
  readonly notCompared: readonly UncheckedPart[];
  /** The files and projects that could not be read, and were left out. */
  readonly unread?: readonly string[];
  /** What was taken on trust about the outside. */
  readonly facts?: readonly Fact[];
}

/** Whether any change has this effect, or a worse one. */
export function reaches({ changes }: Diff, level: Effect): boolean {
  return changes.some(({ effect }) => EFFECTS.indexOf(effect) <= EFFECTS.indexOf(level));
}

export function isUnsafe(diff: Diff): boolean {
  return reaches(diff, 'unsafe');
}
