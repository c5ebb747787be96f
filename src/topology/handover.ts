import { Part } from './part';

interface HandoverBase {
  /** The resource that is handed the queue or topic. */
  readonly part: Part;
  /** Its resource type. */
  readonly type: string;
  /** The ARN of the queue or topic. */
  readonly arn: string;
}

/** A function, container or state machine, which uses the queue as its role allows. */
export interface ProgramHandover extends HandoverBase {
  readonly to: 'program';
  /** Undefined when it has no role of its own, as a task that uses its host's. */
  readonly roleArn: string | undefined;
  /** The environment variable or substitution that holds the queue's URL, if one does. */
  readonly variable: string | undefined;
  /** SAM's `Globals` give that variable to every function, so this one may have no use for it. */
  readonly isGlobal: boolean;
}

/** A custom resource or a third party's type. Its code runs at deployment, and may create or change anything. */
export interface CustomHandover extends HandoverBase {
  readonly to: 'custom-resource';
  /** The role that its code runs as, when its function is in these templates. */
  readonly roleArn: string | undefined;
  /** It names the queue only in a policy document, as a custom resource that stands in for an IAM role does. */
  readonly isOnlyInPolicy: boolean;
}

/** `macro`: a macro, module or template that was not read. `unknown-type`: a use of AWS's that is not modelled. */
export interface UnreadHandover extends HandoverBase {
  readonly to: 'macro' | 'unknown-type';
}

/** A resource names a queue or topic, and no route, consumer, policy or alarm accounts for that. */
export type Handover = ProgramHandover | CustomHandover | UnreadHandover;
