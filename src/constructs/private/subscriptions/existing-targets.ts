import {
  aws_events as events,
  aws_iam as iam,
  aws_scheduler as scheduler,
  aws_sqs as sqs,
  IResolvable,
  Lazy,
} from 'aws-cdk-lib';
import { deliveryFailuresOf, grantToSend, targetFailuresOf } from './delivery-failures';
import { QueueDefaults } from '../../safe-queue/props';
import {
  EVENTBRIDGE_PRINCIPAL,
  QueueTarget,
  roleOfSchedule,
  Target,
  targetsSendingTo,
} from '../access/eventbridge-senders';
import { areDifferentEnvironments } from '../synthesis/environments';
import { referencedResources } from '../synthesis/tokens';

/**
 * Gives a dead-letter queue to each target of a rule or schedule that sends to the queue and has none, in place.
 *
 * @param created The dead-letter queue that we made for the queue, if any.
 */
export function protectTargets(queue: sqs.Queue, settings: QueueDefaults, created: sqs.Queue | undefined): void {
  const unprotected = targetsSendingTo(queue).filter(
    (each) => !each.target.deadLetterConfig && canProtect(queue, each),
  );
  for (const { via, sender, target, position } of unprotected) {
    // EventBridge takes only a standard queue, and what it leaves there need not be what the queue would have got.
    const isReplayable = via === 'rule' && !queue.fifo && !changesEvent(target);
    const failures = isReplayable ? deliveryFailuresOf(queue, settings, created) : targetFailuresOf(queue, settings);
    if (via === 'rule') sendRuleFailuresTo(failures, sender as events.CfnRule, position);
    else sendScheduleFailuresTo(failures, sender as scheduler.CfnSchedule);
  }
}

/** Whether the sender can name a queue in this queue's stack, and be allowed to send to it. */
function canProtect(queue: sqs.Queue, { via, sender, target }: QueueTarget): boolean {
  if (areDifferentEnvironments(sender.stack, queue.stack)) return false;
  // A first reference to the queue's stack could close a cycle.
  if (sender.stack !== queue.stack && referencedResources(sender, target.arn).length === 0) return false;
  if (via === 'rule') return true;
  const stackOfRole = roleOfSchedule(sender)?.stack;
  return stackOfRole === sender.stack || stackOfRole === queue.stack;
}

function changesEvent({ input, inputPath, inputTransformer }: Target): boolean {
  return (input ?? inputPath ?? inputTransformer) !== undefined;
}

function sendRuleFailuresTo(failures: sqs.IQueue, rule: events.CfnRule, position: number): void {
  // Naming the rule would form a cycle whenever it is in another stack, or depends on the queue and all that it holds.
  const conditions = { StringEquals: { 'aws:SourceAccount': failures.stack.account } };
  failures.addToResourcePolicy(grantToSend(EVENTBRIDGE_PRINCIPAL, failures, conditions));
  rule.targets = edited(rule.targets, (targets: Target[]) =>
    targets.map((target, index) => (index === position ? withDeadLetterQueue(target, failures) : target)),
  );
}

function sendScheduleFailuresTo(failures: sqs.IQueue, schedule: scheduler.CfnSchedule): void {
  roleOfSchedule(schedule)!.addToPrincipalPolicy(
    new iam.PolicyStatement({ actions: ['sqs:SendMessage'], resources: [failures.queueArn] }),
  );
  schedule.target = edited(schedule.target, (target: Target) => withDeadLetterQueue(target, failures));
}

function withDeadLetterQueue(target: Target, { queueArn }: sqs.IQueue): Target {
  return { ...target, deadLetterConfig: { arn: queueArn } };
}

/** A property that may be lazy, changed once it is resolved. */
function edited<T>(property: unknown, edit: (resolved: T) => T): IResolvable {
  return Lazy.uncachedAny({ produce: (context) => edit(context.resolve(property)) });
}
