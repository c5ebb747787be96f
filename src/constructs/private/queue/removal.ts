import { aws_kms as kms, aws_sqs as sqs, CfnDeletionPolicy, RemovalPolicy } from 'aws-cdk-lib';
import { Mark } from '../synthesis/mark';
import { cfnQueueOf } from '../synthesis/resources';

/** Keeps a resource even when the deployment that added it is rolled back, since it may hold live messages by then. */
export const DEFAULT_REMOVAL = RemovalPolicy.RETAIN;

/** The removal policy that a queue hands on to its FOLLOWERS. */
const INHERITED_POLICY = new Mark<RemovalPolicy>('removalPolicy');
/** The queues that were made for a queue, such as its dead-letter queue. */
const FOLLOWERS = new Mark<readonly sqs.Queue[]>('removalFollowers');

/**
 * Applies the given or default removal policy to the queue and to the queues that were made for it. Its own key gets
 * the policy too, because retained messages are unreadable without it.
 */
export function applyRemoval(queue: sqs.Queue, given: RemovalPolicy | undefined): void {
  const policy = given ?? DEFAULT_REMOVAL;
  cfnQueueOf(queue).applyRemovalPolicy(policy);

  const inherited = removalForUnnamed(policy);
  const key = queue.node.tryFindChild('Key');
  // Naming `kms.Key` loads that module, which most apps do not need.
  if (key && key instanceof kms.Key) key.applyRemovalPolicy(inherited);
  INHERITED_POLICY.set(queue, inherited);
  for (const follower of FOLLOWERS.get(queue) ?? []) follower.applyRemovalPolicy(inherited);
}

/** What a resource without a name takes from the removal policy of the queue that it serves. */
export function removalForUnnamed(policy: RemovalPolicy | undefined): RemovalPolicy {
  return policy === undefined || policy === RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE ? DEFAULT_REMOVAL : policy;
}

/** Has a queue that we made for the source follow each removal policy that the source is given, before or after. */
export function followRemoval(source: sqs.IQueue, follower: sqs.Queue): void {
  FOLLOWERS.set(source, [...(FOLLOWERS.get(source) ?? []), follower]);
  const policy = INHERITED_POLICY.get(source);
  if (policy) follower.applyRemovalPolicy(policy);
}

/**
 * Applies the given or default removal policy to a plain `sqs.Queue`, unless that is already retained. Its `DESTROY` is
 * replaced, because that is CDK's default and so says nothing of what its author wants.
 *
 * @returns The queue's own policy if that retains it, otherwise the one given.
 */
export function replaceDefaultRemoval(queue: sqs.Queue, given: RemovalPolicy | undefined): RemovalPolicy | undefined {
  const { deletionPolicy } = cfnQueueOf(queue).cfnOptions;
  if (deletionPolicy === CfnDeletionPolicy.RETAIN) return RemovalPolicy.RETAIN;
  if (deletionPolicy === CfnDeletionPolicy.RETAIN_EXCEPT_ON_CREATE) return RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
  applyRemoval(queue, given);
  return given;
}
