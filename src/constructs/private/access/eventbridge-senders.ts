/** Finds the EventBridge rules and schedules that send to a queue. */
import {
  aws_events as events,
  aws_iam as iam,
  aws_scheduler as scheduler,
  aws_sqs as sqs,
  CfnResource,
} from 'aws-cdk-lib';
import { ResourceIndex } from '../synthesis/resource-index';
import { cfnQueueOf } from '../synthesis/resources';
import { referencedResources, resolveLazy } from '../synthesis/tokens';

export const EVENTBRIDGE_PRINCIPAL = 'events.amazonaws.com';

const SENDER_TYPES = [
  { via: 'rule', type: 'AWS::Events::Rule' },
  { via: 'schedule', type: 'AWS::Scheduler::Schedule' },
] as const;

/** What we read of a rule's target or a schedule's. */
export interface Target {
  readonly arn?: unknown;
  readonly roleArn?: unknown;
  readonly deadLetterConfig?: unknown;
  readonly input?: unknown;
  readonly inputPath?: unknown;
  readonly inputTransformer?: unknown;
  readonly sqsParameters?: { readonly messageGroupId?: string };
}

/** One target through which a rule or schedule sends to a queue. */
export interface QueueTarget {
  readonly via: 'rule' | 'schedule';
  readonly sender: CfnResource;
  readonly target: Target;
  /** Its place among the sender's targets. A schedule has only one. */
  readonly position: number;
}

export function targetsSendingTo(queue: sqs.Queue): QueueTarget[] {
  const resource = cfnQueueOf(queue);
  const resources = ResourceIndex.of(queue);
  return SENDER_TYPES.flatMap(({ via, type }) =>
    [...new Set(resources.referringTo(resource, type, targetArnsOf))]
      .flatMap((sender) => targetsOf(sender).map((target, position) => ({ via, sender, target, position })))
      .filter(({ sender, target }) => resources.queuesIn(sender, target.arn).includes(resource)),
  );
}

/** Undefined unless this app makes the role as an `iam.Role`. */
export function roleOfSchedule(schedule: CfnResource): iam.Role | undefined {
  return referencedResources(schedule, targetsOf(schedule)[0]?.roleArn)
    .map(({ node }) => node.scope)
    .find((role) => role instanceof iam.Role);
}

function targetsOf(sender: CfnResource): Target[] {
  const targets = (sender as events.CfnRule).targets ?? (sender as scheduler.CfnSchedule).target;
  return [resolveLazy(sender, targets) ?? []].flat() as Target[];
}

function targetArnsOf(sender: CfnResource): unknown[] {
  return targetsOf(sender).map(({ arn }) => arn);
}
