import { callerArn, Context } from './context';
import { AwsError } from '../aws/errors';
import { Denial, describeDenial, Guarded } from '../aws/iam/access';
import { Unknown } from '../aws/unknown';
import { Encryption, Topology } from '../topology';

/** For each service, the error codes for a denial by a policy and for one by a key. */
const CODES: Readonly<Record<string, readonly [byPolicy: string, byKey: string]>> = {
  sqs: ['AccessDenied', 'KmsAccessDenied'],
  sns: ['AuthorizationError', 'KMSAccessDenied'],
  events: ['AccessDeniedException', 'AccessDeniedException'],
};

/** Throws the service's own error unless the caller may do this. */
export function requireAccess(action: string, guard: Guarded, context: Context): void {
  const denial = context.world.denial(context.caller, action, guard);
  if (!denial) return;
  const [byPolicy, byKey] = CODES[action.split(':')[0]];
  throw new AwsError(denial.by === 'policy' ? byPolicy : byKey, denialMessage(denial, guard.arn, context));
}

export function denialMessage(denial: Denial, resource: string, context: Context): string {
  return (
    `User: ${callerArn(context)} is not authorized to perform: ${denial.action} on resource: ${resource} ` +
    `because ${describeDenial(denial)}`
  );
}

/** The key behind a `KmsMasterKeyId` attribute. */
export function kmsKeyNamed(keyId: string | undefined, topology: Topology): Guarded['key'] {
  if (!keyId) return undefined;
  if (/(^|:)alias\/aws\//.test(keyId)) return 'aws-managed';
  const key = topology.all('key').find(({ arn }) => arn === keyId || arn.endsWith(`/${keyId}`));
  return key ?? new Unknown({ kind: 'outside', target: { type: 'key', name: keyId } });
}

/** A template's encryption as a `KmsMasterKeyId` attribute. */
export function keyIdOf(encryption: Encryption, service: 'sqs' | 'sns'): string | undefined {
  if (encryption.kind === 'customer') return encryption.keyArn;
  return encryption.kind === 'aws-managed' ? `alias/aws/${service}` : undefined;
}
