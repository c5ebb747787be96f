/** What makes a work queue safe. `SafeQueue` applies it to itself, and `SafeQueueAdoption` to plain queues. */
import { aws_cloudwatch as cloudwatch, aws_sqs as sqs } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { applyCommonSettings } from './common-settings';
import { pairingProblems, redriveProblems } from './dead-letter-problems';
import { deadLetterUsersOf } from './dead-letter-users';
import {
  alarmOnDeadLetters,
  completeDeadLetterAlarms,
  createDeadLetterQueue,
  protectDeadLetterQueue,
} from './dead-letters';
import { QueueDefaults, SafeQueueProps } from '../../safe-queue/props';
import { stalledConsumerAlarm } from '../monitoring/stalled-consumer-alarm';
import { admitRegionalPrincipals, protectSubscriptions } from '../subscriptions/existing-subscriptions';
import { protectTargets } from '../subscriptions/existing-targets';
import { beforeSynth } from '../synthesis/before-synth';
import { failSynthesisOn } from '../synthesis/errors';
import { Mark } from '../synthesis/mark';
import { cfnQueueOf, isOwnedQueue, shareCondition } from '../synthesis/resources';
import { QueueTiming } from '../timing/queue-timing';

/** What other constructs may know of a protected queue. They may come from another version of the library. */
export interface Protection {
  /** The queue's props, with the defaults of its scopes filled in. */
  readonly settings: SafeQueueProps;
  /** The alarm on a stalled consumer, of which age is only one sign. Undefined with `alarms: false`. */
  readonly ageAlarm?: cloudwatch.Alarm;
  /** Undefined when the queue has none, or has the user's own. */
  readonly createdDeadLetterQueue?: sqs.Queue;
  /** Makes that alarm for a queue with `alarms: false`, when a `BackoffRedrive` asks for it. */
  readonly createAgeAlarm: (scope: IConstruct, id: string) => cloudwatch.Alarm;
}

const PROTECTION = new Mark<Protection>('protection');

/** Undefined unless the construct is a `SafeQueue` or a work queue that has been adopted. */
export function protectionOf(queue: IConstruct): Protection | undefined {
  return PROTECTION.get(queue);
}

/** Changes the queue in place, so that it keeps its logical ID. What the queue sets for itself is kept. */
export function protectQueue(queue: sqs.Queue, settings: SafeQueueProps): Protection {
  const { deadLettering = true, alarms = true } = settings;
  applyCommonSettings(queue, settings);

  // The visibility timeout, and the number of deliveries, become lazy values that follow from the consumers.
  const timing = new QueueTiming(queue, settings);

  const usersDeadLetterQueue = queue.deadLetterQueue?.queue;
  if (usersDeadLetterQueue) failSynthesisOn(queue.node.path, pairingProblems(queue, usersDeadLetterQueue));
  const needsDeadLetterQueue = deadLettering && !usersDeadLetterQueue && cfnQueueOf(queue).redrivePolicy === undefined;
  const createdDeadLetterQueue = needsDeadLetterQueue ? addDeadLetterQueue(timing, settings) : undefined;

  const createAgeAlarm: Protection['createAgeAlarm'] = (scope, id) => stalledConsumerAlarm(scope, id, timing);
  const ageAlarm = alarms ? createAgeAlarm(queue, 'AgeAlarm') : undefined;

  // The rest depends on the producers and consumers, which may be declared after the queue.
  beforeSynth(queue, 'connect', () => {
    if (deadLettering) {
      protectSubscriptions(queue, settings, createdDeadLetterQueue);
      protectTargets(queue, settings, createdDeadLetterQueue);
    }
    admitRegionalPrincipals(queue);
  });
  beforeSynth(queue, 'complete', () => {
    if (actsAsDeadLetterQueue(timing)) {
      alarmOnDeadLetters(queue, settings);
      completeDeadLetterAlarms(queue);
    }
    shareCondition(queue, [ageAlarm]);
  });
  queue.node.addValidation({ validate: () => validateTiming(timing, usersDeadLetterQueue) });

  return PROTECTION.set(queue, { settings, ageAlarm, createdDeadLetterQueue, createAgeAlarm });
}

/** Protects a dead-letter queue that the user made, unless it is itself a protected work queue. */
export function protectUsersDeadLetterQueue(queue: sqs.IQueue, settings: QueueDefaults): void {
  if (!protectionOf(queue)) protectDeadLetterQueue(queue, settings);
}

function addDeadLetterQueue(timing: QueueTiming, settings: SafeQueueProps): sqs.Queue {
  const { queue } = timing;
  const deadLetterQueue = createDeadLetterQueue(queue, 'DeadLetterQueue', settings);
  const maxReceiveCount = timing.maxReceiveCount();
  cfnQueueOf(queue).redrivePolicy = { deadLetterTargetArn: deadLetterQueue.queueArn, maxReceiveCount };
  // `sqs.Queue` takes its dead-letter queue only as a prop, but ours is its child and so comes later.
  Object.assign(queue, { deadLetterQueue: { queue: deadLetterQueue, maxReceiveCount } });
  return deadLetterQueue;
}

/** A work queue that takes the failures of other resources, and that nothing consumes, needs dead-letter alarms. */
function actsAsDeadLetterQueue(timing: QueueTiming): boolean {
  return !timing.hasConsumer && deadLetterUsersOf(timing.queue).length > 0;
}

/** Annotates the settings that rest on a guess, and returns those that would fail to deploy or lose messages. */
function validateTiming(timing: QueueTiming, usersDeadLetterQueue: sqs.IQueue | undefined): string[] {
  if (!actsAsDeadLetterQueue(timing)) timing.annotateGuesses();
  const problems = timing.problems();
  if (usersDeadLetterQueue && isOwnedQueue(usersDeadLetterQueue)) {
    problems.push(...redriveProblems(usersDeadLetterQueue, timing.current));
  }
  return problems;
}
