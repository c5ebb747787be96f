import { Annotations, Aws, aws_sns as sns, aws_sqs as sqs, CfnCondition, Fn } from 'aws-cdk-lib';
import { deliveryFailuresOf, grantToSend } from './delivery-failures';
import { SNS_PRINCIPAL, snsPrincipalBetween } from '../../../aws/sns/principal';
import { QueueDefaults } from '../../safe-queue/props';
import { allowKeyUse } from '../access/key-access';
import { allowedServices, subscriptionsOf } from '../access/producers';
import { areDifferentEnvironments, areKnownToDiffer } from '../synthesis/environments';
import { cfnQueueOf, ownerPathOf, shareCondition } from '../synthesis/resources';
import { literal, referencedResources, resolveLazy } from '../synthesis/tokens';

const UNPROTECTED = 'cdk-safe-queues:unprotectedSubscription';

/**
 * Gives a dead-letter queue to each of the queue's SNS subscriptions that has none, in place.
 *
 * @param created The dead-letter queue that we made for the queue, if any.
 */
export function protectSubscriptions(queue: sqs.Queue, settings: QueueDefaults, created: sqs.Queue | undefined): void {
  const unprotected = subscriptionsOf(queue).filter(({ redrivePolicy }) => redrivePolicy === undefined);
  for (const subscription of unprotected) {
    const obstacle = obstacleTo(queue, subscription);
    if (obstacle) {
      Annotations.of(subscription).addWarningV2(
        UNPROTECTED,
        `SNS discards what it cannot deliver to ${queue.node.path}, and no dead-letter queue was added because ` +
          `${obstacle}. Give ${ownerPathOf(subscription)} a deadLetterQueue in its account and its topic's Region.`,
      );
      continue;
    }
    sendFailuresTo(deliveryFailuresOf(queue, settings, created), subscription, queue);
    const region = literal(topicRegionOf(subscription));
    if (region && literal(queue.stack.region) === undefined) redriveOnlyIn(region, subscription);
  }
}

/**
 * To or from an opt-in Region, SNS delivers as a principal that names that Region. In older versions of CDK,
 * `SqsSubscription` admits only the usual one, so that nothing arrives.
 */
export function admitRegionalPrincipals(queue: sqs.Queue): void {
  const { stack, encryptionMasterKey } = queue;
  for (const subscription of subscriptionsOf(queue)) {
    const region = topicRegionOf(subscription);
    if (subscription.stack !== stack || !areKnownToDiffer(region, stack.region)) continue;
    const service = snsPrincipalBetween(region, stack.region);
    const hasGrantFromCdk = queue.node.tryFindChild('Policy') && allowedServices(queue).includes(SNS_PRINCIPAL);
    if (service === SNS_PRINCIPAL || !hasGrantFromCdk) continue;

    queue.addToResourcePolicy(grantToSend(service, queue, { ArnEquals: { 'aws:SourceArn': subscription.topicArn } }));
    if (encryptionMasterKey) allowKeyUse(queue, encryptionMasterKey, service, topicEnvOf(subscription).account);
  }
}

/** Why the subscription cannot be given a dead-letter queue in the queue's stack. Undefined if it can. */
function obstacleTo(queue: sqs.Queue, subscription: sns.CfnSubscription): string | undefined {
  const { stack } = subscription;
  const region = topicRegionOf(subscription);
  if (areDifferentEnvironments({ account: stack.account, region }, queue.stack)) {
    return 'the queue is in another account or Region';
  }
  if (queue.encryptionType === sqs.QueueEncryption.KMS_MANAGED) return 'SNS cannot use the key of the queue';
  // A first reference to the queue's stack could close a cycle.
  if (stack !== queue.stack && referencedResources(subscription, subscription.endpoint).length === 0) {
    return 'the subscription is in another stack and knows the queue only by its name';
  }
  return undefined;
}

function sendFailuresTo(failures: sqs.IQueue, subscription: sns.CfnSubscription, queue: sqs.Queue): void {
  const { account } = topicEnvOf(subscription);
  // From another stack, or under another condition, a reference to the topic could form a cycle or lead nowhere.
  const { condition } = subscription.cfnOptions;
  const canNameTopic =
    subscription.stack === queue.stack && (!condition || condition === cfnQueueOf(queue).cfnOptions.condition);
  const conditions = canNameTopic
    ? { ArnEquals: { 'aws:SourceArn': subscription.topicArn } }
    : { StringEquals: { 'aws:SourceAccount': account } };
  const { policyDependable } = failures.addToResourcePolicy(grantToSend(SNS_PRINCIPAL, failures, conditions));
  shareCondition(queue, [failures]);
  if (failures.encryptionMasterKey) allowKeyUse(failures, failures.encryptionMasterKey, SNS_PRINCIPAL, account);
  subscription.redrivePolicy = { deadLetterTargetArn: failures.queueArn };
  subscription.node.addDependency(policyDependable!);
}

/** SNS takes a dead-letter queue only in the topic's Region, and a stack that names none may be deployed in any. */
function redriveOnlyIn(region: string, subscription: sns.CfnSubscription): void {
  const isInTopicRegion = new CfnCondition(subscription, 'IsInTopicRegion', {
    expression: Fn.conditionEquals(Aws.REGION, region),
  });
  subscription.redrivePolicy = Fn.conditionIf(isInTopicRegion.logicalId, subscription.redrivePolicy, Aws.NO_VALUE);
  Annotations.of(subscription).addWarningV2(
    UNPROTECTED,
    `The subscription has a dead-letter queue only if its stack is deployed in ${region}, where its topic is. ` +
      `Name that Region in the stack's env, or else give ${ownerPathOf(subscription)} a deadLetterQueue there.`,
  );
}

function topicRegionOf(subscription: sns.CfnSubscription): string {
  return (resolveLazy(subscription, subscription.region) as string | undefined) ?? topicEnvOf(subscription).region;
}

/** Where the ARN does not tell, the topic is taken to be where its subscription is. */
function topicEnvOf(subscription: sns.CfnSubscription): { account: string; region: string } {
  const [topic] = referencedResources(subscription, subscription.topicArn);
  const home = (topic ?? subscription).stack;
  const arn = String(resolveLazy(subscription, subscription.topicArn));
  return {
    account: /:(\d{12}):/.exec(arn)?.[1] ?? home.account,
    region: /:sns:([a-z0-9-]+):/.exec(arn)?.[1] ?? home.region,
  };
}
