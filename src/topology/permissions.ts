import { Part, Resource } from './part';
import { Policy } from '../aws/iam/policy';
import { Value } from '../aws/unknown';

/** A `QueuePolicy`, `TopicPolicy` or their inline forms. AWS keeps one per queue or topic: the last written. */
export interface ResourcePolicy extends Part {
  readonly kind: 'policy';
  /** ARNs, also where the template gives queue URLs. */
  readonly targetArns: readonly string[];
  readonly policy: Policy;
  /** The size of the document as JSON, without what is unknown. */
  readonly bytes: number;
  readonly retainedOnDelete: Value<boolean>;
}

export interface Role extends Resource {
  readonly kind: 'role';
  /** Its bare name, by which a policy is attached to it, is in an export or an SSM parameter. */
  readonly nameIsExported?: boolean;
  /** Its inline, attached and managed policies together. A policy that we cannot see is one unknown statement. */
  readonly policy: Policy;
  /** Its permissions boundary. One that cannot be read is taken to allow, and is listed as not checked. */
  readonly boundary?: Value<Policy>;
}

export interface Key extends Resource {
  readonly kind: 'key';
  readonly policy: Policy;
  readonly retainedOnDelete: boolean;
  readonly enabled: Value<boolean>;
  /** SQS and SNS can use only `SYMMETRIC_DEFAULT`. */
  readonly spec: Value<string>;
}
