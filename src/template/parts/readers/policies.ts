import { isRetained } from './queues';
import { parsePolicy } from '../../../aws/iam/policy';
import { isKnown, replacePlaceholders } from '../../../aws/unknown';
import { Key, ResourcePolicy, Role } from '../../../topology';
import { arnIn } from '../../resolve/arns';
import { Entry } from '../catalog';
import { ReadContext, Readers } from '../context';
import { readPolicyDocument } from '../policy-document';

export const POLICY_READERS: Readers = {
  'AWS::SQS::QueuePolicy': (entry, { catalog }) => [
    readResourcePolicy(entry, 'Queues', (url) => catalog.queueArn(url, entry)),
  ],
  'AWS::SQS::QueueInlinePolicy': (entry, { catalog }) => [
    readResourcePolicy(entry, 'Queue', (url) => catalog.queueArn(url, entry)),
  ],
  'AWS::SNS::TopicPolicy': (entry) => [readResourcePolicy(entry, 'Topics', (arn) => arn)],
  'AWS::SNS::TopicInlinePolicy': (entry) => [readResourcePolicy(entry, 'TopicArn', (arn) => arn)],
  'AWS::IAM::Role': readRole,
  'AWS::IAM::User': readRole,
  'AWS::KMS::Key': readKey,
  'AWS::KMS::ReplicaKey': readKey,
};

function readResourcePolicy(entry: Entry, property: string, arnOfTarget: (text: string) => string): ResourcePolicy {
  const { part, properties } = entry;
  const targets = properties
    .at(property)
    .alternatives()
    .flatMap((list) => list.items())
    .flatMap((target) => target.alternatives());
  return {
    ...part,
    kind: 'policy',
    targetArns: targets.map((target) => arnOfTarget(target.text())),
    policy: readPolicyDocument(properties.at('PolicyDocument')),
    bytes: leastBytesOf(properties.at('PolicyDocument').json().value),
    retainedOnDelete: isRetained(entry, 'DeletionPolicy'),
  };
}

/** The size of a policy document, counting nothing for what is unknown. */
function leastBytesOf(document: unknown): number {
  const json = JSON.stringify(document ?? '', (_, value: unknown) => (isKnown(value) ? value : ''));
  return Buffer.byteLength(replacePlaceholders(json, () => ''));
}

function readRole(entry: Entry, { mentions, permissions }: ReadContext): Role[] {
  const nameIsExported = mentions.exportsNameOf(entry) || undefined;
  const [policy, boundary] = [permissions.policyOf(entry), permissions.boundaryOf(entry)];
  return [{ ...mentions.resourceOf(entry), kind: 'role', nameIsExported, policy, boundary }];
}

/** KMS gives a key without a policy one that leaves every decision to the account's IAM policies. */
function readKey(entry: Entry, { mentions }: ReadContext): Key[] {
  const written = entry.properties.at('KeyPolicy');
  const byDefault = {
    Statement: {
      Effect: 'Allow',
      Principal: { AWS: arnIn(entry.environment, 'iam', 'root') },
      Action: 'kms:*',
      Resource: '*',
    },
  };
  return [
    {
      ...mentions.resourceOf(entry),
      kind: 'key',
      policy: written.isSet ? readPolicyDocument(written) : parsePolicy(byDefault),
      retainedOnDelete: isRetained(entry, 'DeletionPolicy') !== false,
      enabled: entry.properties.at('Enabled').boolean(true),
      spec: entry.properties.at('KeySpec').word('SYMMETRIC_DEFAULT'),
    },
  ];
}
