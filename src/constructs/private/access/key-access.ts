import {
  Annotations,
  aws_iam as iam,
  aws_kms as kms,
  aws_lambda as lambda,
  aws_sqs as sqs,
  CfnResource,
  Stack,
} from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { roleOfSchedule } from './eventbridge-senders';
import { FAILURE_QUEUE_SETTINGS } from '../../../aws/failure-queues';
import { deadLetterUsersOf } from '../queue/dead-letter-users';
import { referencedResources } from '../synthesis/tokens';

const S3 = 's3.amazonaws.com';
const KEY_USE = ['kms:Decrypt', 'kms:GenerateDataKey*'];

/**
 * Lets a service encrypt with the key on behalf of an account.
 * Naming the topic, bucket or alarm instead would form a cycle whenever that resource depends on the same key.
 */
export function allowKeyUse(scope: IConstruct, key: kms.IKey, service: string, account: string): void {
  const { statementAdded } = key.addToResourcePolicy(
    new iam.PolicyStatement({
      principals: [new iam.ServicePrincipal(service)],
      actions: KEY_USE,
      resources: ['*'],
      conditions: { StringEquals: { 'aws:SourceAccount': account } },
    }),
    true,
  );
  if (statementAdded) return;
  Annotations.of(scope).addWarningV2(
    'cdk-safe-queues:importedKey',
    `The key ${key.node.path} is imported, so its policy cannot be changed here. ` +
      `Nothing is delivered unless it allows kms:Decrypt and kms:GenerateDataKey* to ${service}.`,
  );
}

/** Lets whatever sends its failures to the queue use the queue's key. CDK grants it only the queue itself. */
export function admitFailureSenders(queue: sqs.Queue, key: kms.IKey): void {
  for (const sender of deadLetterUsersOf(queue)) {
    const { service } = FAILURE_QUEUE_SETTINGS[sender.cfnResourceType];
    if (service) allowKeyUse(queue, key, service, Stack.of(sender).account);
    const role = sendingRoleOf(sender);
    if (role) key.grant(role, ...KEY_USE);
  }
}

/** Functions and schedules write their failures as a role. */
function sendingRoleOf(sender: CfnResource): iam.IGrantable | undefined {
  if (sender.cfnResourceType === 'AWS::Lambda::Function') {
    return sender.node.scope instanceof lambda.Function ? sender.node.scope : undefined;
  }
  return sender.cfnResourceType === 'AWS::Scheduler::Schedule' ? roleOfSchedule(sender) : undefined;
}

/**
 * Widens a grant to S3 for one bucket into a grant for that bucket's account. A key policy that named the bucket would
 * form a cycle whenever the key also encrypts that bucket.
 */
export function withoutBucketReference(scope: IConstruct, grantee: iam.IGrantable): iam.IGrantable {
  const principal = grantee.grantPrincipal;
  if (!(principal instanceof iam.ServicePrincipal) || principal.service !== S3) return grantee;
  const [bucket] = referencedResources(scope, principal.policyFragment.conditions);
  if (!bucket) return grantee;
  const conditions = { StringEquals: { 'aws:SourceAccount': Stack.of(bucket).account } };
  return new iam.ServicePrincipal(S3, { conditions });
}
