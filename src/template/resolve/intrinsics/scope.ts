import { Budget } from '../../limits';
import { Fields, Unresolved } from '../../values';

/** A value that CloudFormation fetches at deployment. `target` is what would follow `{{resolve:`. */
export interface FetchedValue {
  /** The label of its placeholder. */
  readonly label: string;
  readonly target: string;
}

/** What the intrinsic functions ask of the stack that they are in. */
export interface IntrinsicScope {
  readonly mappings: Fields;
  readonly budget: Budget;
  /** Those that have been met so far, so that an emulator can give them values. Each has a key of its own. */
  readonly fetchedValues: Map<string, FetchedValue>;
  ref(name: string): unknown;
  attribute(logicalId: string, attribute: string): unknown;
  condition(name: string): boolean | Unresolved;
  importValue(name: string): unknown;
  stackOutput(request: Fields): unknown;
  /** What the account holds for a dynamic reference such as `ssm:/name`. Undefined when it cannot be asked. */
  dynamicValue?(reference: string): string | Unresolved | undefined;
}
