import { Part } from './part';
import { isJsonObject } from '../common/json';
import { Secret } from '../common/secret';

/**
 * A resolved value in a form that is the same however the template spells it. Scalars are text, except in a pattern,
 * where 5 and "5" match different things.
 */
export type Written = string | number | boolean | null | readonly Written[] | WrittenMap;

export interface WrittenMap {
  readonly [key: string]: Written | undefined;
}

/** A resource that bears on messages, as CloudFormation gets it. It has the properties that no part models, too. */
export interface DeclaredResource {
  readonly part: Part;
  readonly type: string;
  /** What people call a resource of this type. */
  readonly noun: string;
  readonly arn: string;
  /** The template gives the name. */
  readonly named: boolean;
  /**
   * Its properties, and attributes such as `DeletionPolicy`, without those that hold their defaults. Empty for a
   * function, role or bucket that says nothing of messages. The values may be secret.
   */
  readonly settings: WrittenMap;
  /** The settings that hold, or are made from, the value of a `NoEcho` parameter. */
  readonly concealed: ReadonlySet<string>;
  /** The values of `NoEcho` parameters, in any stack, that are long enough to be told from other text. */
  readonly secrets: readonly Secret[];
  readonly retainedOnDelete: boolean;
}

/** An output that other stacks can import. Its name and value may be secret. */
export interface DeclaredExport {
  readonly stack: string;
  readonly output: string;
  readonly name: string;
  readonly value: string;
  /** The ids of the resources that the value refers to. */
  readonly resourceIds: readonly string[];
  /** The stacks that import it, of those that were read. */
  readonly importers: readonly string[];
}

export interface Declared {
  readonly resources: readonly DeclaredResource[];
  readonly exports: readonly DeclaredExport[];
}

export function isWrittenMap(value: Written | undefined): value is WrittenMap {
  return isJsonObject(value);
}
