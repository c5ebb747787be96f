import { addressedQueue } from './address';
import {
  AttributeChanges,
  readChanges,
  rejectFifoAttribute,
  SETTABLE_ATTRIBUTES,
  unknownAttribute,
} from './attribute-changes';
import { recordOf } from './record';
import { missingParameter } from '../../aws/sqs/message';
import { RedriveAllowSettings } from '../../aws/sqs/settings';
import { MINUTE } from '../../common/duration';
import { EmulatedQueue } from '../../emulator/sqs/queue';
import { kmsKeyNamed } from '../access';
import { Actions, Context } from '../context';
import { textMap, texts } from '../input';
import { parsePolicyText } from '../policy-document';

/** AWS says that a change takes up to this long to spread. It was seen to lag only for the deduplication scope. */
const SCOPE_CHANGE_DELAY = MINUTE;

export const attributeActions: Actions = {
  GetQueueAttributes(input, context) {
    const queue = addressedQueue(input, 'sqs:GetQueueAttributes', context);
    const names = texts(input.AttributeNames, 'AttributeNames');
    const all = attributesOf(queue, context);
    for (const name of names) {
      if (!queue.fifo) rejectFifoAttribute(name);
      if (name !== 'All' && !Object.hasOwn(all, name) && !SETTABLE_ATTRIBUTES.includes(name)) {
        throw unknownAttribute(name);
      }
    }
    const wanted = Object.entries(all)
      .filter(([name, value]) => value !== undefined && (names.includes('All') || names.includes(name)))
      .map(([name, value]) => [name, String(value)]);
    return wanted.length > 0 ? { Attributes: Object.fromEntries(wanted) } : {};
  },

  SetQueueAttributes(input, context) {
    const queue = addressedQueue(input, 'sqs:SetQueueAttributes', context);
    const attributes = textMap(input.Attributes, 'Attributes');
    if (attributes.size === 0) throw missingParameter('Attribute.Name');
    const current = settableAttributesOf(queue);
    const { deduplicationScope, ...changes } = readChanges(attributes, queue, current, context);
    applyChanges(queue, changes, context);
    if (deduplicationScope !== undefined) {
      recordOf(queue).deduplicationScope = deduplicationScope;
      context.world.clock.after(SCOPE_CHANGE_DELAY, () => queue.configure({ deduplicationScope }));
    }
    return {};
  },
};

/** Everything that can be set, as it stands. */
export function settableAttributesOf(queue: EmulatedQueue): AttributeChanges {
  const record = recordOf(queue);
  const { policy, redriveAllow, keyId, dataKeyReuse, serviceManagedEncryption } = record;
  const deduplicationScope = record.deduplicationScope ?? queue.settings.deduplicationScope;
  return { ...queue.settings, policy, redriveAllow, keyId, dataKeyReuse, serviceManagedEncryption, deduplicationScope };
}

export function applyChanges(queue: EmulatedQueue, changes: AttributeChanges, { world, topology }: Context): void {
  const { policy, redriveAllow, keyId, dataKeyReuse, serviceManagedEncryption, ...settings } = changes;
  const record = recordOf(queue);
  queue.configure(settings);
  record.modifiedAt = world.clock.now;
  record.dataKeyReuse = dataKeyReuse ?? record.dataKeyReuse;
  record.serviceManagedEncryption = !keyId && (serviceManagedEncryption ?? record.serviceManagedEncryption);
  if ('redriveAllow' in changes) record.redriveAllow = redriveAllow;
  if ('policy' in changes) {
    record.policy = policy;
    queue.guard = { ...queue.guard, policy: policy === undefined ? undefined : parsePolicyText(policy) };
  }
  if ('keyId' in changes || serviceManagedEncryption) {
    record.keyId = keyId;
    queue.guard = { ...queue.guard, key: kmsKeyNamed(keyId, topology) };
  }
}

function attributesOf(queue: EmulatedQueue, context: Context): Record<string, string | number | boolean | undefined> {
  const settings = settableAttributesOf(queue);
  const { redrive, redriveAllow, keyId } = settings;
  const unixSeconds = (time: number): number => Math.floor((context.world.clock.epoch + time) / 1000);
  return {
    QueueArn: queue.arn,
    ApproximateNumberOfMessages: queue.store.visible,
    ApproximateNumberOfMessagesNotVisible: queue.store.inFlight,
    ApproximateNumberOfMessagesDelayed: queue.store.delayed,
    CreatedTimestamp: unixSeconds(queue.createdAt),
    LastModifiedTimestamp: unixSeconds(recordOf(queue).modifiedAt),
    VisibilityTimeout: settings.visibilityTimeout,
    MaximumMessageSize: settings.maximumMessageSize,
    MessageRetentionPeriod: settings.retention,
    DelaySeconds: settings.delay,
    ReceiveMessageWaitTimeSeconds: settings.receiveWaitTime,
    Policy: settings.policy,
    RedrivePolicy:
      redrive && JSON.stringify({ deadLetterTargetArn: redrive.targetArn, maxReceiveCount: redrive.maxReceiveCount }),
    RedriveAllowPolicy: redriveAllow && writeRedriveAllow(redriveAllow),
    KmsMasterKeyId: keyId,
    KmsDataKeyReusePeriodSeconds: keyId && settings.dataKeyReuse,
    SqsManagedSseEnabled: settings.serviceManagedEncryption,
    ...(queue.fifo && {
      FifoQueue: true,
      ContentBasedDeduplication: settings.contentBasedDeduplication,
      DeduplicationScope: settings.deduplicationScope,
      FifoThroughputLimit: settings.fifoThroughputLimit,
    }),
  };
}

function writeRedriveAllow({ permission, sourceArns }: RedriveAllowSettings): string {
  return JSON.stringify({
    redrivePermission: permission,
    sourceQueueArns: permission === 'byQueue' ? sourceArns : undefined,
  });
}
