import { isWithinBoundary } from './boundary';
import { Policy } from './policy';
import { evaluatePolicy, Evaluation } from './policy-evaluation';
import { hasAllowFor } from './policy-grants';
import { Caller, ConditionKeys, IamRequest, requestOf } from './policy-request';
import { globalPrincipal } from './service-principal';
import { Cause } from '../cause';
import { differIn } from '../location';
import { and, isKnown, or, Unknown, Value } from '../unknown';

export type { Caller };

export const ADMINISTRATOR: Caller = { kind: 'administrator' };

/** A queue or topic with what protects it. */
export interface Guarded {
  readonly arn: string;
  /** Undefined when none is set. A topic then has the default, which admits its own account's alarms. */
  readonly policy?: Policy;
  /** Set when code may give it another policy, and so admit a service that this one does not speak of. */
  readonly policySetByCode?: Cause;
  /** Undefined when no KMS key is involved. */
  readonly key?: Value<'aws-managed' | CustomerKey>;
  /** These two are for one call to another service: what it needs on the key, and what conditions can test in it. */
  readonly keyActions?: readonly string[];
  readonly conditionKeys?: ConditionKeys;
}

export interface CustomerKey {
  readonly arn: string;
  readonly policy: Policy;
  /** It is disabled or not symmetric, so it serves nobody. */
  readonly isUnusable?: boolean;
}

/** Why IAM does not let a caller do something. */
export interface Denial {
  /** `policy` is the queue's, the topic's or the role's. */
  readonly by: 'policy' | 'key' | 'aws-managed-key';
  /** The action that is denied, which for a key is a KMS action. */
  readonly action: string;
  /** A statement denies it, as opposed to none allowing it. */
  readonly explicit: boolean;
  /** The role's permissions boundary keeps out what its policies allow. That counts as explicit: no grant helps. */
  readonly byBoundary?: true;
  /** No policy is at fault: the key itself cannot be used. */
  readonly keyIsUnusable?: true;
}

export type Access = Value<'allowed' | Denial>;

export function isDenied(access: Access): access is Denial {
  return access !== 'allowed' && isKnown(access);
}

const KEY_USE = ['kms:GenerateDataKey', 'kms:Decrypt'];

const KEY_ACTIONS: Readonly<Record<string, readonly string[]>> = {
  'sqs:SendMessage': KEY_USE,
  'sns:Publish': KEY_USE,
  'sqs:ReceiveMessage': ['kms:Decrypt'],
};

/** What an action on a queue or topic needs on its key. */
export function keyActionsFor(action: string): readonly string[] {
  return KEY_ACTIONS[action] ?? [];
}

/** Whether AWS lets the caller do this to the queue or topic, and use its key for it. */
export function authorize(caller: Caller, action: string, resource: Guarded): Access {
  const keyActions = resource.keyActions ?? keyActionsFor(action);
  const results = [onResource(caller, action, resource), ...keyActions.map((each) => onKey(caller, each, resource))];
  // A certain denial outranks an unknown.
  return results.find(isDenied) ?? results.find((result) => result !== 'allowed') ?? 'allowed';
}

/** A denial in plain words. */
export function describeDenial({ by, action, explicit, byBoundary, keyIsUnusable }: Denial): string {
  if (byBoundary) return `the permissions boundary does not allow ${action}`;
  if (keyIsUnusable) return 'the key is disabled or not symmetric';
  if (by === 'aws-managed-key') return 'AWS services and other accounts cannot use an AWS-managed key';
  if (by === 'key') return explicit ? `${action} is denied on the key` : `nothing allows ${action} on the key`;
  return explicit ? `a policy denies ${action}` : `no policy allows ${action}`;
}

function onResource(caller: Caller, action: string, { arn, policy, policySetByCode, conditionKeys }: Guarded): Access {
  const isAlarm = caller.kind === 'service' && caller.service === 'cloudwatch.amazonaws.com';
  // A topic's default policy lets alarms publish.
  if (!policy && isAlarm && action === 'sns:Publish') return 'allowed';

  const request = withKeys(requestOf(caller, action, arn, arn), conditionKeys);
  const byResource = evaluatePolicy(policy ?? [], request);
  if (caller.kind === 'administrator') return decide('policy', action, true, byResource.denies);
  if (caller.kind === 'service') {
    const isLeftToCode = policySetByCode && !hasAllowFor(policy ?? [], globalPrincipal(caller.service));
    const byCode = isLeftToCode ? new Unknown(policySetByCode) : false;
    return decide('policy', action, or(byResource.allows, byCode), byResource.denies);
  }

  // Within an account, either policy can allow a role. Across accounts, both must.
  const byRole = evaluatePolicy(caller.policy, request);
  const allows = isInAnotherAccount(caller, arn)
    ? and(byRole.allows, admitsAccount(byResource))
    : or(byRole.allows, byResource.allows);
  const access = decide('policy', action, allows, or(byResource.denies, byRole.denies));
  if (!caller.boundary) return access;
  const ownGrants = isInAnotherAccount(caller, arn) ? [] : (policy ?? []);
  return bounded('policy', action, access, isWithinBoundary(caller.boundary, request, ownGrants));
}

function onKey(caller: Caller, action: string, { arn, key, conditionKeys }: Guarded): Access {
  if (isKnown(key) && typeof key === 'object' && key.isUnusable) {
    return { by: 'key', action, explicit: false, keyIsUnusable: true };
  }
  if (!key || caller.kind === 'administrator') return 'allowed';
  if (!isKnown(key)) return key;
  if (key === 'aws-managed') {
    const isShutOut = caller.kind === 'service' || isInAnotherAccount(caller, arn);
    return isShutOut ? { by: 'aws-managed-key', action, explicit: false } : 'allowed';
  }

  const request = withKeys(requestOf(caller, action, key.arn, arn), conditionKeys);
  // In a key policy, a statement that names no resource has no effect.
  const effective = key.policy.filter((statement) => !isKnown(statement) || statement.resources);
  const byKey = evaluatePolicy(effective, request);
  if (caller.kind === 'service') return decide('key', action, byKey.allows, byKey.denies);

  // Unlike other resources, a key honours IAM policies only where its own policy admits the account.
  const byRole = evaluatePolicy(caller.policy, request);
  const allows = isInAnotherAccount(caller, key.arn)
    ? and(byRole.allows, admitsAccount(byKey))
    : or(byKey.allows, and(byRole.allows, byKey.delegates));
  const access = decide('key', action, allows, or(byKey.denies, byRole.denies));
  if (!caller.boundary) return access;
  const ownGrants = isInAnotherAccount(caller, key.arn) ? [] : effective;
  return bounded('key', action, access, isWithinBoundary(caller.boundary, request, ownGrants));
}

function bounded(by: Denial['by'], action: string, access: Access, isWithin: Value<boolean>): Access {
  if (isDenied(access) || isWithin === true) return access;
  return isWithin === false ? { by, action, explicit: true, byBoundary: true } : isWithin;
}

function withKeys(request: IamRequest, keys: ConditionKeys | undefined): IamRequest {
  return keys ? { ...request, context: { ...request.context, ...keys } } : request;
}

function decide(by: Denial['by'], action: string, allows: Value<boolean>, denies: Value<boolean>): Access {
  if (denies === true || allows === false) return { by, action, explicit: denies === true };
  if (allows instanceof Unknown) return allows;
  return denies === false ? 'allowed' : denies;
}

function admitsAccount({ allows, delegates }: Evaluation): Value<boolean> {
  return or(allows, delegates);
}

function isInAnotherAccount(caller: Caller, arn: string): boolean {
  return caller.kind === 'role' && differIn('account', caller.arn, arn);
}
