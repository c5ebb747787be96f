import { Policy } from './policy';
import { globalPrincipal } from './service-principal';
import { parseArn } from '../arn';
import { Value } from '../unknown';

export type Caller =
  /** Someone outside the stack, taken to be the account's administrator: only an explicit deny stops them. */
  | { readonly kind: 'administrator' }
  | { readonly kind: 'service'; readonly service: string; readonly sourceArn: string }
  | { readonly kind: 'role'; readonly arn: string; readonly policy: Policy; readonly boundary?: Policy };

export type Principal = { readonly service: string } | { readonly arn: string; readonly account: string };

/**
 * The values that conditions can test, by lower-case key. Undefined means that the request lacks the key.
 * A key that is not listed is one that we do not model.
 */
export type ConditionKeys = Readonly<Record<string, Value<string | undefined>>>;

type KnownKeys = Record<string, string | undefined>;

export interface IamRequest {
  readonly principal: Principal;
  readonly action: string;
  readonly resource: string;
  readonly context: ConditionKeys;
}

/** The request that IAM sees. `resource` is the queue or topic at `messagingArn`, or its key. */
export function requestOf(caller: Caller, action: string, resource: string, messagingArn: string): IamRequest {
  const { account = '', region = '', service = '' } = parseArn(messagingArn) ?? {};
  // The keys are added to the object in place, since spreading a dozen of them would be most of a request's cost.
  const withCommonKeys = (keys: KnownKeys): ConditionKeys => {
    keys['aws:securetransport'] = 'true';
    keys['aws:requestedregion'] = region;
    keys['aws:resourceaccount'] = account;
    return keys;
  };

  if (caller.kind === 'service') {
    const isOnKey = resource !== messagingArn;
    // EventBridge names no source when it uses the key of a topic.
    const hidesSource = isOnKey && service === 'sns' && caller.service === 'events.amazonaws.com';
    const source = hidesSource
      ? {}
      : { arn: caller.sourceArn, account: parseArn(caller.sourceArn)?.account || account };
    // AWS documents a Region's own principal only for the queue, so a key may admit either.
    const principal = { service: isOnKey ? globalPrincipal(caller.service) : caller.service };
    return { principal, action, resource, context: withCommonKeys(keysOfService(caller.service, source)) };
  }

  const arn = caller.kind === 'role' ? caller.arn : `arn:aws:iam::${account}:user/administrator`;
  const principal = { arn, account: parseArn(arn)?.account ?? account };
  const context = withCommonKeys(
    keysOfIdentity(principal.arn, principal.account, `${service}.${region}.amazonaws.com`),
  );
  return { principal, action, resource, context };
}

function keysOfIdentity(arn: string, account: string, viaService: string): KnownKeys {
  return {
    'aws:principalisawsservice': 'false',
    'aws:principalservicename': undefined,
    'aws:principalarn': arn,
    'aws:principalaccount': account,
    'aws:sourcearn': undefined,
    'aws:sourceaccount': undefined,
    'aws:sourceowner': account,
    'kms:calleraccount': account,
    'kms:viaservice': viaService,
  };
}

function keysOfService(service: string, source: { readonly arn?: string; readonly account?: string }): KnownKeys {
  const keys: KnownKeys = {
    'aws:principalisawsservice': 'true',
    'aws:principalservicename': service,
    'aws:principalarn': undefined,
    // A service belongs to no organization, and calls through none of its networks.
    'aws:principalorgid': undefined,
    'aws:principalorgpaths': undefined,
    'aws:sourcevpc': undefined,
    'aws:sourcevpce': undefined,
    'aws:sourcearn': source.arn,
    'aws:sourceaccount': source.account,
  };
  // Only some services send this deprecated key, which is why a topic's default policy admits alarms and not rules.
  if (service === 'cloudwatch.amazonaws.com') keys['aws:sourceowner'] = source.account;
  if (service === 'events.amazonaws.com') keys['aws:sourceowner'] = undefined;
  return keys;
}
