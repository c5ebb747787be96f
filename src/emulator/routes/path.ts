import { Caller, Guarded } from '../../aws/iam/access';
import { Secret } from '../../common/secret';
import { Route } from '../../topology';

/** A route as the emulator runs it, whether a template or an API call made it. */
export interface DeliveryPath {
  /** The route's id in the topology, or the ARN of a subscription made through the API. */
  readonly id: string;
  readonly via: Route['via'];
  readonly producerArn: string;
  readonly producerLabel: string;
  readonly targetArn: string;
  readonly targetLabel: string;
  /** The whole URL of an HTTP or HTTPS subscription. `targetArn` is then its scheme and host. */
  readonly url?: Secret;
  readonly caller: Caller;
  /** The policy that must let the caller invoke a target that is a function. Without it, any caller may. */
  readonly functionGuard?: Guarded;
  readonly deadLetterArn?: string;
  /** @default the caller */
  readonly deadLetterCaller?: Caller;
  readonly messageGroupId?: string;
  /** The target is not emulated, so a delivery is only recorded. Without this, a missing target is a failure. */
  readonly outside: boolean;
  /** The dead-letter queue is not emulated, and is taken to accept what it is sent. */
  readonly deadLetterOutside?: boolean;
}
