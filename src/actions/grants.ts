/** Holds a handler's role to its calls on services other than SQS, SNS and EventBridge. */
import { denialMessage, kmsKeyNamed } from './access';
import { reportAssumption } from './call-reports';
import { callerLabel, Context, homeOf } from './context';
import { stateFor } from './state-for';
import { formatArn, parseArn } from '../aws/arn';
import { Cause } from '../aws/cause';
import { AwsError } from '../aws/errors';
import { Access, authorize, isDenied } from '../aws/iam/access';
import { ConditionKeys } from '../aws/iam/policy-request';
import { isKnown, placeholder } from '../aws/unknown';
import { Emulator } from '../emulator/emulator';
import { StoredResource } from '../topology/storage';

/** Stands for a resource that cannot be told from the call. Only a grant on `*` is then certain to cover it. */
export const UNTOLD_RESOURCE = placeholder('Resource');

/** The services whose error for a denial is not `AccessDeniedException`. */
const PLAIN_DENIALS = ['s3', 'cloudwatch', 'ses'];

/** One permission that a call needs. */
export interface Need {
  readonly action: string;
  readonly arn: string;
  /** What the templates say of the resource, if it is in them. */
  readonly declared?: Pick<StoredResource, 'policy' | 'keyArn'>;
  /** What the call needs on the resource's customer key. */
  readonly keyActions?: readonly string[];
  readonly conditionKeys?: ConditionKeys;
}

/** Each caller's undecided actions, so that a million object keys do not make a million caveats. */
const undecided = stateFor((_world: Emulator) => new Set<string>());

/** Throws the service's own error unless the caller may do this. What cannot be decided is allowed, with a caveat. */
export function requireGrant(need: Need, context: Context): void {
  const error = denialOf(need, context);
  if (error) throw error;
}

export function denialOf(need: Need, context: Context): AwsError | undefined {
  const access = accessTo(need, context);
  if (isDenied(access)) {
    const code = PLAIN_DENIALS.includes(need.action.split(':')[0]) ? 'AccessDenied' : 'AccessDeniedException';
    const resource = access.by === 'key' ? need.declared!.keyArn! : need.arn;
    return new AwsError(code, denialMessage(access, resource === UNTOLD_RESOURCE ? '*' : resource, context));
  }
  if (!isKnown(access)) {
    assumeAccess(need.action, need.arn === UNTOLD_RESOURCE ? { kind: 'untold-resource' } : access.cause, context);
  }
  return undefined;
}

/** What IAM decides. It records nothing. */
export function accessTo({ action, arn, declared, keyActions, conditionKeys }: Need, context: Context): Access {
  const { caller, topology } = context;
  if (caller.kind !== 'role') return 'allowed';
  // A bucket's ARN has no Region and no account.
  const region = parseArn(arn)?.region || context.region;
  const account = parseArn(arn)?.account || callerHome(context).account;
  const service = action.split(':')[0];
  return authorize(caller, action, {
    arn,
    policy: declared?.policy,
    key: kmsKeyNamed(declared?.keyArn, topology),
    keyActions,
    conditionKeys: {
      'aws:requestedregion': region,
      'aws:resourceaccount': account,
      's3:resourceaccount': account,
      'kms:viaservice': `${service}.${region}.amazonaws.com`,
      ...conditionKeys,
    },
  });
}

export function assumeAccess(action: string, because: Cause, context: Context): void {
  const key = `${callerLabel(context)} ${action} ${because.kind}`;
  if (undecided(context.world).has(key)) return;
  undecided(context.world).add(key);
  reportAssumption({ kind: 'access-assumed', action, because }, context);
}

/** The ARN of a resource that the caller names by its bare name. */
export function arnForCaller(service: string, resource: string, context: Context): string {
  return formatArn({ ...callerHome(context), service, region: context.region, resource });
}

export function callerHome({ caller, topology }: Context): { readonly partition: string; readonly account: string } {
  return (caller.kind === 'role' ? parseArn(caller.arn) : undefined) ?? homeOf(topology);
}
