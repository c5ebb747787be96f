import { ManualStep, PlainStep } from './manual-step';
import { PartName } from './part-name';
import { Setting, SettingName, SettingValue } from './setting';

/**
 * What to change, as data. `wording/` puts it into words for a dialect. Every kind but `manual` holds enough to make
 * the change without asking; a manual step takes a decision, or a change to code.
 */
export type Fix = SetFix | RemoveFix | AddFix | GrantFix | Readonly<{ kind: 'manual' } & ManualStep>;

export interface Assignment {
  /** By default, the part at fault. */
  readonly part?: PartName;
  readonly setting: Setting;
  readonly value: SettingValue;
}

export interface SetFix {
  readonly kind: 'set';
  /** All of them together are the fix. There is at least one. */
  readonly assignments: readonly Assignment[];
  readonly goal?: SetGoal;
  /** Another way to cure the fault, in place of the assignments. */
  readonly alternative?: Assignment;
}

/** Why a value was chosen, where other values would serve too. */
export type SetGoal =
  /** The least that covers the consumer, with a margin. */
  | 'cover-processing'
  | 'cover-six-timeouts'
  /** The least that Lambda accepts. */
  | 'reach-function-timeout'
  /** The least that is advised or allowed. */
  | 'reach-minimum'
  /** The most that is allowed. */
  | 'stay-within-limit'
  | 'keep-longest'
  | 'outlast-retries'
  | 'outlast-source'
  | 'retain-queue'
  | 'outlive-queue'
  /** Each mapping gets its share of the function's reserved concurrency. */
  | 'share-reservation'
  /** The reservation grows until each mapping can have the least that Lambda allows. */
  | 'raise-reservation';

export interface RemoveFix {
  readonly kind: 'remove';
  /** By default, the part at fault. */
  readonly part?: PartName;
  readonly setting: SettingName;
  readonly because?: RemovalCause;
}

export type RemovalCause = 'standard-queue' | 'standard-topic' | 'not-a-stream' | 'smaller-than-topic';

/** What an alarm must notice, and the metric of SQS that shows it. */
export interface AdvisedAlarm {
  readonly notices: 'stall' | 'dead-letter';
  readonly metricName: string;
  readonly statistic: 'Maximum' | 'Sum';
  readonly threshold: number;
  /** A second alarm, for what this one cannot tell. */
  readonly alongside?: AdvisedMathAlarm;
}

/** An alarm that fires when its metric math is above zero in every one of its periods. */
export interface AdvisedMathAlarm {
  readonly notices: 'failing-consumer' | 'more-dead-letters';
  readonly expression: string;
  /** The metrics of SQS that the expression reads, by their ids in it. */
  readonly metrics: Readonly<Record<string, { readonly metricName: string; readonly statistic: 'Maximum' | 'Sum' }>>;
  /** In seconds. */
  readonly period: number;
  readonly evaluationPeriods: number;
}

export type AddFix = Readonly<
  | {
      kind: 'add-dead-letter-queue';
      queue: PartName;
      /** Undefined when the queue's type is not known. */
      fifo?: boolean;
      maxReceiveCount: number;
      /** Of the new queue, in seconds. */
      retention: number;
      alarm: AdvisedAlarm;
      /** Where the queue's function puts its asynchronous failures, which is no help to the queue. */
      functionFailuresArn?: string;
    }
  | {
      kind: 'add-delivery-dead-letter-queue';
      route: PartName;
      of: 'subscription' | 'producer';
      /** A FIFO topic's subscription takes a dead-letter queue of its own queue's type. */
      fifo?: boolean;
      retention: number;
      alarm: AdvisedAlarm;
    }
  | { kind: 'add-alarm'; queue: PartName; condition: AdvisedAlarm }
  | { kind: 'add-math-alarm'; queue: PartName; condition: AdvisedMathAlarm }
  | { kind: 'replace-alarm-condition'; alarm: PartName; queue: PartName; condition: AdvisedAlarm }
  | { kind: 'add-alarm-action'; alarm: PartName }
  | { kind: 'add-subscriber'; topic: PartName }
>;

/** Something that a policy names. It may lie outside the templates. */
export interface Grantable {
  readonly arn: string;
  readonly label: string;
}

export interface PolicyHolder extends Grantable {
  readonly kind: 'queue' | 'topic';
}

export type GrantFix = Readonly<
  | { kind: 'grant-to-role'; roleArn?: string; actions: readonly string[]; resource: Grantable }
  | { kind: 'grant-key-to-role'; roleArn: string; actions: readonly string[]; key: Grantable }
  /** The grantee is a service, or else a role. */
  | { kind: 'grant-in-key-policy'; service?: string; roleArn?: string; actions: readonly string[]; key: Grantable }
  | (ServiceGrant & { kind: 'grant-to-service'; limitedTo: 'source' | 'account'; createsPolicy: boolean })
  /** The policy has a statement that is meant for the service, but does not cover the grant. */
  | (ServiceGrant & { kind: 'correct-service-grant' })
  | (ServiceGrant & { kind: 'replace-service-principal'; replaced: string })
  | { kind: 'deny-plain-http'; resource: PolicyHolder; action: string; createsPolicy: boolean }
>;

export interface ServiceGrant {
  readonly service: string;
  readonly action: string;
  readonly resource: PolicyHolder;
  /** The topic, rule, bucket or alarm on whose behalf the service calls. */
  readonly source: Grantable;
}

/** Gives one setting of the part at fault a value. */
export function setTo(setting: Setting, value: SettingValue, goal?: SetGoal): SetFix {
  return { kind: 'set', assignments: [{ setting, value }], goal };
}

/** Takes a setting from the part at fault. */
export function removeSetting(setting: SettingName, because?: RemovalCause): RemoveFix {
  return { kind: 'remove', setting, because };
}

export function manualStep(step: PlainStep | ManualStep): Fix {
  return typeof step === 'string' ? { kind: 'manual', step } : { kind: 'manual', ...step };
}

export function isAddition(fix: Fix): fix is AddFix {
  return fix.kind.startsWith('add-') || fix.kind === 'replace-alarm-condition';
}

export function isGrant(fix: Fix): fix is GrantFix {
  return !isAddition(fix) && !['set', 'remove', 'manual'].includes(fix.kind);
}
