/** Creates dead-letter queues, and gives them and the user's own their settings and alarms. */
import { aws_cloudwatch as cloudwatch, aws_sqs as sqs, Lazy, Stack } from 'aws-cdk-lib';
import { applyCommonSettings } from './common-settings';
import { deadLetterUsersOf } from './dead-letter-users';
import { followRemoval, removalForUnnamed, replaceDefaultRemoval } from './removal';
import { QueueDefaults } from '../../safe-queue/props';
import { markAsCreated } from '../access/tls';
import { lambdaConsumersOf } from '../consumers/consumers';
import { deadLetterAlarm, deadLetterDescription, newDeadLettersAlarm } from '../monitoring/dead-letter-alarms';
import { countReceivesToo } from '../monitoring/drained-dead-letters';
import { beforeSynth } from '../synthesis/before-synth';
import { areDifferentEnvironments } from '../synthesis/environments';
import { Mark } from '../synthesis/mark';
import { cfnQueueOf, isOwnedQueue, shareCondition } from '../synthesis/resources';
import { neededVisibility } from '../timing/timing';

const IS_DEAD_LETTER_QUEUE = new Mark('deadLetterQueue');
const HAS_REPLAY_DESTINATION = new Mark('replayDescribed');

/** Whether the queue has been protected as a dead-letter queue. */
export function isDeadLetterQueue(queue: sqs.IQueue): boolean {
  return IS_DEAD_LETTER_QUEUE.has(queue);
}

/**
 * Makes a dead-letter queue under the source, of the same type and with the same encryption, unless that key is in
 * another account or Region.
 *
 * The last argument overrides the type, for a sender that takes only a standard queue.
 */
export function createDeadLetterQueue(
  source: sqs.IQueue,
  id: string,
  settings: QueueDefaults,
  { fifo }: { fifo: boolean } = source,
): sqs.Queue {
  const { encryptionType, encryptionMasterKey } = source;
  const isElsewhere = areDifferentEnvironments(source.env, Stack.of(source));
  const encryption = isElsewhere ? {} : { encryption: encryptionType, encryptionMasterKey };
  const fifoSettings = fifo ? fifoSettingsFor(source) : {};
  const queue = new sqs.Queue(source, id, { ...fifoSettings, ...encryption });
  markAsCreated(queue);
  protectDeadLetterQueue(queue, { ...settings, removalPolicy: removalForUnnamed(settings.removalPolicy) });
  followRemoval(source, queue);
  beforeSynth(source, 'complete', () => shareCondition(source, [queue]));
  return queue;
}

/**
 * A dead-letter queue deduplicates as its source does, or it could drop a message that the source accepted. An imported
 * source is taken to deduplicate by message group, which drops the fewest.
 */
function fifoSettingsFor(source: sqs.IQueue): sqs.QueueProps {
  const scope = isOwnedQueue(source) ? cfnQueueOf(source).deduplicationScope : sqs.DeduplicationScope.MESSAGE_GROUP;
  return { fifo: true, deduplicationScope: scope as sqs.DeduplicationScope | undefined };
}

/** Many queues may share one dead-letter queue, so a second call adds nothing. An imported one gets only alarms. */
export function protectDeadLetterQueue(queue: sqs.IQueue, settings: QueueDefaults): void {
  if (isOwnedQueue(queue) && !IS_DEAD_LETTER_QUEUE.has(queue)) {
    IS_DEAD_LETTER_QUEUE.set(queue, true);
    applyCommonSettings(queue, { ...settings, retentionPeriod: undefined });
    replaceDefaultRemoval(queue, settings.removalPolicy);
    beforeSynth(queue, 'complete', () => completeDeadLetterQueue(queue));
  }
  alarmOnDeadLetters(queue, settings);
}

export function alarmOnDeadLetters(
  queue: sqs.IQueue,
  { alarms = true, alarmOnNewDeadLetters = true }: QueueDefaults,
): void {
  if (!alarms) return;
  if (!depthAlarmOf(queue)) deadLetterAlarm(queue);
  if (alarmOnNewDeadLetters && !queue.node.tryFindChild('GrowthAlarm')) newDeadLettersAlarm(queue);
}

export function depthAlarmOf(queue: sqs.IQueue): cloudwatch.Alarm | undefined {
  return queue.node.tryFindChild('DepthAlarm') as cloudwatch.Alarm | undefined;
}

/** Puts the destination into the alarm's replay command. */
export function setReplayDestination(queue: sqs.IQueue, destination: string): void {
  HAS_REPLAY_DESTINATION.set(queue, true);
  const alarm = depthAlarmOf(queue)?.node.defaultChild as cloudwatch.CfnAlarm | undefined;
  if (alarm) alarm.alarmDescription = deadLetterDescription(queue, destination);
}

/**
 * Finishes the alarms once it is known what fails into the queue. Only a message that SQS itself dead-lettered records
 * its source, so for any other sender the replay command in the description needs a destination.
 */
export function completeDeadLetterAlarms(queue: sqs.Queue): void {
  const hasOtherSenders = deadLetterUsersOf(queue).some((user) => user.cfnResourceType !== 'AWS::SQS::Queue');
  if (hasOtherSenders && !HAS_REPLAY_DESTINATION.has(queue)) setReplayDestination(queue, 'QUEUE');
  shareCondition(queue, [depthAlarmOf(queue), queue.node.tryFindChild('GrowthAlarm')]);
}

/** A dead-letter queue that a function consumes also needs a visibility timeout, and an alarm that counts receives. */
function completeDeadLetterQueue(queue: sqs.Queue): void {
  const resource = cfnQueueOf(queue);
  completeDeadLetterAlarms(queue);
  if (lambdaConsumersOf(resource).length === 0) return;
  const depthAlarm = depthAlarmOf(queue);
  if (depthAlarm) countReceivesToo(depthAlarm);
  resource.visibilityTimeout ??= Lazy.uncachedNumber({
    produce: () => neededVisibility({ lambdas: lambdaConsumersOf(resource), declared: {} }),
  });
}
