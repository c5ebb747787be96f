/** Finds the services that send to a queue, and those of them that AWS would reject or that would deliver nothing. */
import { aws_sns as sns, aws_sqs as sqs } from 'aws-cdk-lib';
import { EVENTBRIDGE_PRINCIPAL, targetsSendingTo } from './eventbridge-senders';
import { policiesOf, statementsOf } from './policies';
import { FifoDelivery, FifoObstacle, fifoObstaclesTo } from '../../../aws/fifo-senders';
import { SNS_PRINCIPAL } from '../../../aws/sns/principal';
import { deadLetterUsersOf } from '../queue/dead-letter-users';
import { ResourceIndex } from '../synthesis/resource-index';
import { cfnQueueOf, ownerPathOf } from '../synthesis/resources';
import { referencedResources } from '../synthesis/tokens';

const SUBSCRIPTION = 'AWS::SNS::Subscription';
const AWS_MANAGED_KEY = 'alias/aws/sqs';
const S3_PRINCIPAL = 's3.amazonaws.com';
/** The services that send in their own name. A schedule sends as a role, so it is not among them. */
const SERVICE_PRODUCERS = [SNS_PRINCIPAL, S3_PRINCIPAL, EVENTBRIDGE_PRINCIPAL];

const FIFO_WORDING: Readonly<Record<FifoObstacle, (sender: string) => string>> = {
  'standard-topic': (topic) =>
    `The queue is FIFO, but ${topic} is a standard topic, and SNS rejects that subscription. ` +
    'Make the topic FIFO, or use a standard queue.',
  'standard-only-sender': (sender) =>
    `The queue is FIFO, but ${sender} notifies only standard queues. ` +
    'Use a standard queue, or send the events through an EventBridge rule.',
  'no-deduplication-id': (sender) =>
    `contentBasedDeduplication is off, but ${sender} cannot send a deduplication id, ` +
    'so all it sends would be lost. Set contentBasedDeduplication: true.',
  'no-message-group': (sender) =>
    `The queue is FIFO, but the target of ${sender} has no messageGroupId. Give the target one.`,
};

export function producerProblems(queue: sqs.Queue): string[] {
  const hasManagedKey = cfnQueueOf(queue).kmsMasterKeyId === AWS_MANAGED_KEY;
  const problems = hasManagedKey ? allowedServices(queue).map(managedKeyProblem) : [];
  if (!queue.fifo) return problems;
  return problems.concat(
    eventBridgeProblems(queue),
    bucketProblems(queue),
    topicProblems(queue),
    deduplicationScopeProblems(queue),
  );
}

export function managedKeyProblem(service: string): string {
  return (
    `encryption is KMS_MANAGED, a key that ${service} cannot use, so all it sends would be lost. ` +
    'Remove encryption to use SQS_MANAGED, or use KMS.'
  );
}

/** Why the named sender cannot deliver to a FIFO queue. */
export function fifoDeliveryProblems(sender: string, delivery: FifoDelivery): string[] {
  return fifoObstaclesTo(delivery).map((obstacle) => FIFO_WORDING[obstacle](sender));
}

export function subscriptionsOf(queue: sqs.Queue): sns.CfnSubscription[] {
  const endpointOf = ({ endpoint }: sns.CfnSubscription): unknown[] => [endpoint];
  return ResourceIndex.of(queue).referringTo(cfnQueueOf(queue), SUBSCRIPTION, endpointOf);
}

/** The service producers that the queue's policy lets in. */
export function allowedServices(queue: sqs.Queue): string[] {
  const allows = policiesOf(queue)
    .flatMap(statementsOf)
    .filter(({ effect }) => effect === 'Allow');
  return SERVICE_PRODUCERS.filter((service) =>
    allows.some(({ principals }) => principals?.values.Service?.includes(service)),
  );
}

function eventBridgeProblems(queue: sqs.Queue): string[] {
  const contentBasedDeduplication = Boolean(cfnQueueOf(queue).contentBasedDeduplication);
  const problems = targetsSendingTo(queue).flatMap(({ via, sender, target }) => {
    const hasMessageGroup = Boolean(target.sqsParameters?.messageGroupId);
    return fifoDeliveryProblems(sender.node.path, { via, hasMessageGroup, contentBasedDeduplication });
  });
  return [...new Set(problems)];
}

function bucketProblems(queue: sqs.Queue): string[] {
  return allowedServices(queue).includes(S3_PRINCIPAL) ? fifoDeliveryProblems('S3', { via: 'bucket' }) : [];
}

function topicProblems(queue: sqs.Queue): string[] {
  return topicsOf(subscriptionsOf(queue)).flatMap(({ node, fifoTopic }) =>
    fifoDeliveryProblems(node.path, { via: 'subscription', topicIsFifo: Boolean(fifoTopic) }),
  );
}

/** SNS passes a message's deduplication id on, to the subscribed queue and to the queue for failed deliveries. */
function deduplicationScopeProblems(queue: sqs.Queue): string[] {
  const { deduplicationScope = sqs.DeduplicationScope.QUEUE } = cfnQueueOf(queue);
  if (deduplicationScope !== sqs.DeduplicationScope.QUEUE) return [];
  const failingHere = deadLetterUsersOf(queue).filter(({ cfnResourceType }) => cfnResourceType === SUBSCRIPTION);
  return topicsOf([...subscriptionsOf(queue), ...(failingHere as sns.CfnSubscription[])])
    .filter(({ fifoThroughputScope }) => fifoThroughputScope === sns.FifoThroughputScope.MESSAGE_GROUP)
    .map(
      (topic) =>
        `${ownerPathOf(topic)} deduplicates within a message group, but the queue does so across all groups, ` +
        'so of two messages with one id in two groups, one would be dropped. ' +
        'Set deduplicationScope: DeduplicationScope.MESSAGE_GROUP on the queue.',
    );
}

function topicsOf(subscriptions: readonly sns.CfnSubscription[]): sns.CfnTopic[] {
  return subscriptions
    .flatMap((subscription) => referencedResources(subscription, subscription.topicArn))
    .filter((topic) => topic.cfnResourceType === 'AWS::SNS::Topic') as sns.CfnTopic[];
}
