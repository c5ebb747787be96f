import { aws_iam as iam, aws_sqs as sqs } from 'aws-cdk-lib';
import { QueueDefaults } from '../../safe-queue/props';
import { createDeadLetterQueue, setReplayDestination } from '../queue/dead-letters';
import { acknowledgeNagRule } from '../synthesis/acknowledge';

const DELIVERY_FAILURES = 'DeliveryFailures';
const TARGET_FAILURES = 'TargetFailures';

/**
 * The queue for what SNS, or a rule that passes its events on unchanged, cannot deliver to a queue.
 *
 * @param created The dead-letter queue that we made for that queue alone. It takes failed deliveries too, since they
 * have the same format and the same way back.
 */
export function deliveryFailuresOf(
  queue: sqs.IQueue,
  settings: QueueDefaults,
  created: sqs.Queue | undefined,
): sqs.IQueue {
  const existing = created ?? (queue.node.tryFindChild(DELIVERY_FAILURES) as sqs.Queue | undefined);
  const failures = existing ?? acknowledgeDeadLetterRule(createDeadLetterQueue(queue, DELIVERY_FAILURES, settings));
  setReplayDestination(failures, queue.queueArn);
  return failures;
}

/** The standard queue for what a rule or schedule cannot deliver, where that is not ready to be replayed. */
export function targetFailuresOf(queue: sqs.IQueue, settings: QueueDefaults): sqs.IQueue {
  const existing = queue.node.tryFindChild(TARGET_FAILURES) as sqs.Queue | undefined;
  return (
    existing ?? acknowledgeDeadLetterRule(createDeadLetterQueue(queue, TARGET_FAILURES, settings, { fifo: false }))
  );
}

export function grantToSend(service: string, queue: sqs.IQueue, conditions: iam.Conditions): iam.PolicyStatement {
  return new iam.PolicyStatement({
    principals: [new iam.ServicePrincipal(service)],
    actions: ['sqs:SendMessage'],
    resources: [queue.queueArn],
    conditions,
  });
}

/** Tells cdk-nag that the queue needs no dead-letter queue of its own, and returns the queue. */
export function acknowledgeDeadLetterRule(queue: sqs.IQueue): sqs.IQueue {
  acknowledgeNagRule(
    queue,
    'AwsSolutions-SQS3',
    'This is the dead-letter queue of a subscription or a target, a use that the rule does not recognise.',
  );
  return queue;
}
