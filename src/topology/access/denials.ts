import { AccessFault, Attempt } from './attempt';
import { boundaryFault } from './boundaries';
import { awsManagedKeyFault, customerKeyFault } from './key-fault';
import { policyFault } from './policy-fault';
import { deadLetterSender } from './senders';
import { parseArn } from '../../aws/arn';
import { authorize, Denial, Guarded, isDenied } from '../../aws/iam/access';
import { hasPlaceholder, isKnown, Unknown, Value } from '../../aws/unknown';
import { malformedKeyOf, Queue, Route, Topic } from '../messaging';
import { outside } from '../outside';
import { existsWith } from '../part';
import { Topology } from '../topology';

/** What IAM denies, with the part that has to change. */
export type DenialFault = AccessFault & Pick<Denial, 'by' | 'explicit' | 'byBoundary'>;

/** What Lambda and Pipes need in order to consume a queue. */
export const CONSUMER_ACTIONS = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'];

export function sendActionOn({ kind }: Pick<Queue | Topic, 'kind'>): string {
  return kind === 'queue' ? 'sqs:SendMessage' : 'sns:Publish';
}

/** Undefined when the attempt is allowed. */
export function denialOf(topology: Topology, attempt: Attempt): Value<DenialFault | undefined> {
  const access = authorize(attempt.caller, attempt.action, guardWithAllPolicies(topology, attempt.resource));
  if (isDenied(access)) {
    const { by, explicit, byBoundary } = access;
    return { ...faultBehind(topology, attempt, access), by, explicit, byBoundary };
  }
  return isKnown(access) ? conditionOfGrant(topology, attempt) : access;
}

/**
 * Why the route may not write to `arn`, its target or its dead-letter queue.
 * Undefined when it may, and also when that is neither a queue nor a topic.
 */
export function routeDenial(topology: Topology, route: Route, arn: string): Value<DenialFault | undefined> {
  const resource = topology.queueOrTopic(arn);
  if (!resource) return mayBeQueueOrTopic(route, arn) ? outside(arn) : undefined;
  const sender = arn === route.targetArn ? route.sender : deadLetterSender(route);
  const caller = topology.caller(sender, route.producerArn);
  return denialOf(topology, { caller, action: sendActionOn(resource), resource, user: route });
}

/** Several policies on one resource are a fault of their own, so elsewhere they count as one. */
export function guardWithAllPolicies(topology: Topology, resource: Queue | Topic): Guarded {
  const policies = topology.policiesOf(resource);
  // So is a key that names nothing, on which no grant could help.
  const whole = topology.guard(resource);
  const guard = malformedKeyOf(resource) === undefined ? whole : { ...whole, key: undefined };
  return policies.length > 1 ? { ...guard, policy: policies.flatMap(({ policy }) => policy) } : guard;
}

function faultBehind(topology: Topology, attempt: Attempt, denial: Denial): AccessFault {
  if (denial.byBoundary) return boundaryFault(topology, attempt, denial.by, [denial.action]);
  switch (denial.by) {
    case 'policy':
      return policyFault(topology, attempt, denial.explicit);
    case 'key':
      return customerKeyFault(topology, attempt, denial);
    case 'aws-managed-key':
      return awsManagedKeyFault(topology, attempt);
  }
}

/** A service relies on the resource's policy, so its access is unknown when that policy may not be created. */
function conditionOfGrant(topology: Topology, { caller, resource, user }: Attempt): Unknown | undefined {
  if (caller.kind !== 'service') return undefined;
  return topology
    .policiesOf(resource)
    .map((policy) => existsWith(policy, resource, user))
    .find((exists) => exists instanceof Unknown);
}

function mayBeQueueOrTopic(route: Route, arn: string): boolean {
  const service = parseArn(arn)?.service;
  if (service === 'sqs' || service === 'sns') return true;
  if (route.via === 'subscription' && arn === route.targetArn) return route.protocol === 'sqs';
  return !service && hasPlaceholder(arn);
}
