/** A value at the end of a path through an event. */
export type Leaf = string | number | boolean | null;

/** One entry of the list that a pattern gives for a field. `undefined` stands for a field that is absent. */
export interface Test {
  /** Values that are likely to pass. */
  readonly examples: readonly (Leaf | undefined)[];
  /** The most wildcards in any of its strings. */
  readonly wildcards?: number;
  readonly negated?: boolean;
  passes(value: Leaf | undefined): boolean;
}

export type Clause =
  /** Any one test must pass. `depth` counts the objects around the list as it was written. */
  | { readonly name: string; readonly tests: readonly Test[]; readonly depth: number }
  | { readonly name: string; readonly nested: Pattern }
  | { readonly anyOf: readonly Pattern[] };

/** Every clause must hold. */
export type Pattern = readonly Clause[];

/** What differs between the services that share this syntax. */
export interface PatternDialect {
  /** How many digits after the point count when numbers are compared. @default all */
  readonly decimals?: number;
  /** The operators that `anything-but` may wrap. */
  readonly negatable: readonly string[];
  /** The complaint about a negated prefix or suffix that is no string, where it is not that operator's usual one. */
  readonly negatedAffixFault?: string;
}

/** Why a pattern is invalid, in AWS's words. Each service wraps it in an error of its own. */
export class InvalidPattern extends Error {}
