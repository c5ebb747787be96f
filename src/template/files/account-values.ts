import { Document } from './document';
import { Cause } from '../../aws/cause';
import { Fields, Unresolved } from '../values';

/** What an AWS account knows about one stack that its template leaves open. Undefined means that it cannot say. */
export interface AccountValues {
  /** Those that only a deployed stack has, such as `AWS::StackId`. */
  readonly pseudoParameters: Fields;
  /** Why the stack's resources may not be as its template says. */
  readonly doubt?: Cause;
  /** The value that the template gets. `given` is what the user, or the parent of a nested stack, passes. */
  parameter(name: string, given: unknown): unknown;
  /** The name that CloudFormation generated for a resource that the template does not name. */
  generatedName(logicalId: string, type: string): string | undefined;
  /** @param reference What follows `{{resolve:`, such as `ssm:/name`. */
  dynamicValue(reference: string): string | Unresolved | undefined;
  importValue(name: string): string | Unresolved | undefined;
  /** @param request The argument of `Fn::GetStackOutput`. */
  stackOutput(request: Fields): string | Unresolved | undefined;
  nestedStack(logicalId: string, onDisk: () => Document | undefined): NestedInAccount;
  whyNestedIsUnread(logicalId: string): Cause | undefined;
}

/** It has no document if it cannot be read. */
export interface NestedInAccount {
  readonly document?: Document;
  readonly deployedAs?: string;
  readonly accountValues?: AccountValues;
}
