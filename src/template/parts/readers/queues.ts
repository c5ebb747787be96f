import { queueUrl } from '../../../aws/arn';
import { SQS } from '../../../aws/limits';
import { hasPlaceholder, isKnown, Unknown, Value } from '../../../aws/unknown';
import { Encryption, Queue, Redrive, RedriveAllow } from '../../../topology';
import { inProduction } from '../../resolve/production';
import { fieldsOf } from '../../values';
import { Catalog, Entry } from '../catalog';
import { ReadContext, Readers } from '../context';
import { SafeQueueMetadata } from '../metadata';
import { excerptOf, Property, whenKnown } from '../property';

/** The count that SQS documents as its default, although it refuses to deploy a policy without one. */
const DEFAULT_MAX_RECEIVE_COUNT = 10;

/** An ARN, an alias, or the id of a key in one Region or in several. */
const KEY_NAME = /^(arn:|alias\/|mrk-|[\da-f]{8}-)/i;

export const QUEUE_READERS: Readers = {
  'AWS::SQS::Queue': (entry, context) => [readQueue(entry, context)],
};

function readQueue(entry: Entry, { catalog, mentions, switches }: ReadContext): Queue {
  const { properties, environment, stack, declaration } = entry;
  const redrive = readRedrive(properties.at('RedrivePolicy').json());
  return {
    ...mentions.resourceOf(entry),
    kind: 'queue',
    url: queueUrl({ ...environment, service: 'sqs', resource: entry.name }),
    named: entry.named,
    namePattern: entry.namePattern,
    nameIsExported: mentions.exportsNameOf(entry),
    switchedOff: switches.alarmOn(entry),
    fifo: properties.at('FifoQueue').boolean(false),
    visibilityTimeout: properties.at('VisibilityTimeout').number(SQS.visibilityTimeout.default),
    retention: properties.at('MessageRetentionPeriod').number(SQS.retention.default),
    delay: properties.at('DelaySeconds').number(SQS.delay.default),
    receiveWaitTime: properties.at('ReceiveMessageWaitTimeSeconds').number(SQS.receiveWaitTime.default),
    maximumMessageSize: properties.at('MaximumMessageSize').number(SQS.maximumMessageSize.default),
    dataKeyReuse: properties.at('KmsDataKeyReusePeriodSeconds').number(SQS.dataKeyReuse.default),
    contentBasedDeduplication: properties.at('ContentBasedDeduplication').boolean(undefined),
    deduplicationScope: properties.at('DeduplicationScope').word(undefined),
    fifoThroughputLimit: properties.at('FifoThroughputLimit').word(undefined),
    redrive,
    ...(redrive === undefined && redrivesInProduction(entry) && { redrivesOnlyInProduction: true }),
    redriveAllow: readRedriveAllow(properties.at('RedriveAllowPolicy').json()),
    encryption: readKeyEncryption(entry, catalog) ?? readSqsManagedEncryption(properties),
    retainedOnDelete: isRetained(entry, 'DeletionPolicy'),
    retainedOnReplace: isRetained(entry, 'UpdateReplacePolicy'),
    tags: properties.at('Tags').pairs('Key'),
    metadata: new SafeQueueMetadata(stack, declaration.body.Metadata, declaration.origin.path).ofQueue(),
    takesFailuresOf: mentions.failureOwnerOf(entry)?.part.label,
  };
}

/** The encryption of a queue or topic that names a key. Undefined if it names none. */
export function readKeyEncryption(entry: Entry, catalog: Catalog): Value<Encryption> | undefined {
  const key = entry.properties.at('KmsMasterKeyId').optionalText();
  if (typeof key !== 'string') return key;
  if (/(^|:)alias\/aws\//.test(key)) return { kind: 'aws-managed' };
  const keyArn = catalog.keyArn(key, entry);
  const mayNameKey = KEY_NAME.test(key) || hasPlaceholder(key) || catalog.find(keyArn) !== undefined;
  return mayNameKey ? { kind: 'customer', keyArn } : { kind: 'customer', keyArn, malformed: excerptOf(key) };
}

function readSqsManagedEncryption(properties: Property): Value<Encryption> {
  const enabled = properties.at('SqsManagedSseEnabled').boolean(true);
  if (!isKnown(enabled)) return enabled;
  return { kind: enabled ? 'service-managed' : 'none' };
}

export function isRetained({ body }: Entry, attribute: 'DeletionPolicy' | 'UpdateReplacePolicy'): Value<boolean> {
  return whenKnown(new Property(body[attribute], attribute).word('Delete'), (policy) => policy.startsWith('Retain'));
}

function readRedrive(policy: Property): Value<Redrive | undefined> {
  if (policy.unknown) return policy.unknown;
  if (isEmpty(policy)) return undefined;
  const targetArn = policy.at('deadLetterTargetArn').text();
  if (targetArn === '') return new Unknown({ kind: 'redrive-without-target' });
  return { targetArn, maxReceiveCount: policy.at('maxReceiveCount').number(DEFAULT_MAX_RECEIVE_COUNT) };
}

function redrivesInProduction({ stack, declaration }: Entry): boolean {
  const isWritten = fieldsOf(declaration.body.Properties).RedrivePolicy !== undefined;
  const production = isWritten ? inProduction(stack) : undefined;
  if (!production) return false;
  const redrive = readRedrive(new Property(production.property(declaration, 'RedrivePolicy'), 'RedrivePolicy').json());
  return redrive !== undefined && isKnown(redrive);
}

function readRedriveAllow(policy: Property): Value<RedriveAllow | undefined> {
  if (isEmpty(policy)) return undefined;
  const permission = policy.at('redrivePermission').choice(['allowAll', 'denyAll', 'byQueue'], 'allowAll');
  if (!isKnown(permission)) return permission;
  return { permission, sourceArns: policy.at('sourceQueueArns').itemTexts() };
}

function isEmpty(policy: Property): boolean {
  return ['', '{}'].includes(policy.text());
}
