/** What keeps a `BackoffRedrive` from serving a queue. */
import { aws_sqs as sqs, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { unprotectedQueueProblem } from './adoptions';
import { redrivePermissionOf } from './dead-letter-problems';
import { deadLetterUsersOf } from './dead-letter-users';
import { cfnQueueOf, isOwnedQueue, ownerPathOf } from '../synthesis/resources';
import { queueBackoffOf } from '../timing/backoff-schedule';

/** What rules the queue out, whether it has been adopted yet or not. */
export function queueProblems(scope: IConstruct, queue: sqs.Queue): string[] {
  const { path } = queue.node;
  if (queue.fifo) {
    return [
      `${path} is a FIFO queue, and a message that returns later would be out of order. ` +
        'Set retryFor on the queue instead, which retries in place.',
    ];
  }
  if (!isOwnedQueue(queue)) return [unprotectedQueueProblem(queue)];
  if (queue.stack !== Stack.of(scope)) {
    return [
      `${path} is in another stack, and the two would depend on each other. Create this in ${queue.stack.node.path}.`,
    ];
  }
  return [];
}

export function protectedQueueProblems(queue: sqs.Queue): string[] {
  const { path } = queue.node;
  if (queueBackoffOf(cfnQueueOf(queue))) return [`${path} already has a BackoffRedrive. Keep one of the two.`];
  if (queue.deadLetterQueue) return [];
  if (cfnQueueOf(queue).redrivePolicy !== undefined) {
    return [`The redrive policy of ${path} is set on its CfnQueue. Give it as the deadLetterQueue prop instead.`];
  }
  return [`${path} has no dead-letter queue for messages to rest in. Remove deadLettering: false.`];
}

export function deadLetterProblems(deadLetterQueue: sqs.IQueue, waitingQueue: sqs.Queue): string[] {
  if (!isOwnedQueue(deadLetterQueue)) return [];
  const { path } = deadLetterQueue.node;
  if (redrivePermissionOf(deadLetterQueue) === sqs.RedrivePermission.BY_QUEUE) {
    return [`The redriveAllowPolicy of ${path} does not admit the waiting queue. Remove that policy.`];
  }
  const other = deadLetterUsersOf(deadLetterQueue).find(
    (user) => user.cfnResourceType === 'AWS::SQS::Queue' && user !== cfnQueueOf(waitingQueue),
  );
  if (!other) return [];
  return [
    `${path} also serves ${ownerPathOf(other)}, and parked messages do not record their queue, ` +
      'so a replay would mix them up. Give each queue its own dead-letter queue.',
  ];
}
