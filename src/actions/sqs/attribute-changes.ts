import { recordOf } from './record';
import { parseArn } from '../../aws/arn';
import { AwsError } from '../../aws/errors';
import { inRange, SQS } from '../../aws/limits';
import { invalidValue } from '../../aws/sqs/message';
import { admitsSource, deadLetterProblems, queueProblems, RedriveAllowSettings } from '../../aws/sqs/settings';
import { isJsonObject, parseJson } from '../../common/json';
import { EmulatedQueueSettings } from '../../emulator/sqs/settings';
import { CLOUDFORMATION, describeReason } from '../../fixes';
import { Context } from '../context';
import { parseFlag } from '../input';
import { parsePolicyText } from '../policy-document';

/** What a request sets. A key whose value is undefined removes that attribute. */
export interface AttributeChanges extends Partial<EmulatedQueueSettings> {
  readonly dataKeyReuse?: number;
  readonly policy?: string;
  readonly redriveAllow?: RedriveAllowSettings;
  readonly keyId?: string;
  readonly serviceManagedEncryption?: boolean;
}

/** The queue that the attributes are for, which may not exist yet. */
export interface QueueIdentity {
  readonly arn: string;
  readonly fifo: boolean;
}

type Reader = (value: string, name: string, queue: QueueIdentity, context: Context) => AttributeChanges;

const READERS = new Map<string, Reader>(
  Object.entries<Reader>({
    VisibilityTimeout: (value) => ({ visibilityTimeout: wholeNumber(value) }),
    MessageRetentionPeriod: (value) => ({ retention: wholeNumber(value) }),
    DelaySeconds: (value) => ({ delay: wholeNumber(value) }),
    ReceiveMessageWaitTimeSeconds: (value) => ({ receiveWaitTime: wholeNumber(value) }),
    MaximumMessageSize: (value) => ({ maximumMessageSize: wholeNumber(value) }),
    KmsDataKeyReusePeriodSeconds: (value) => ({ dataKeyReuse: wholeNumber(value) }),
    KmsMasterKeyId: (value) => ({ keyId: value || undefined }),
    SqsManagedSseEnabled: (value, name) => ({ serviceManagedEncryption: flag(value, name) }),
    ContentBasedDeduplication: (value, name) => ({ contentBasedDeduplication: flag(value, name) }),
    DeduplicationScope: (value) => ({ deduplicationScope: value }),
    FifoThroughputLimit: (value) => ({ fifoThroughputLimit: value }),
    RedrivePolicy: (value, _, queue, context) => ({
      redrive: value ? readRedrive(value, queue, context) : undefined,
    }),
    RedriveAllowPolicy: (value, name) => ({ redriveAllow: value ? readRedriveAllow(value, name) : undefined }),
    Policy: (value, name) => {
      if (value && !parsePolicyText(value)) throw invalidAttribute(name);
      return { policy: value || undefined };
    },
    FifoQueue: (value, name) => {
      if (!flag(value, name)) throw invalidAttribute(name, 'Modifying queue type is not supported.');
      return {};
    },
  }),
);

export const SETTABLE_ATTRIBUTES = [...READERS.keys()];

export function readChange(name: string, value: string, queue: QueueIdentity, context: Context): AttributeChanges {
  const read = READERS.get(name);
  if (!read) throw unknownAttribute(name);
  if (!queue.fifo) rejectFifoAttribute(name);
  const change = read(value, name, queue, context);
  if (queueProblems(change).length > 0) throw invalidAttribute(name);
  return change;
}

/** Validates each attribute, and then how they go with each other and with the queue's `current` ones. */
export function readChanges(
  attributes: ReadonlyMap<string, string>,
  queue: QueueIdentity,
  current: AttributeChanges,
  context: Context,
): AttributeChanges {
  const changes: AttributeChanges = {};
  for (const [name, value] of attributes) Object.assign(changes, readChange(name, value, queue, context));
  if (changes.keyId && changes.serviceManagedEncryption) {
    throw new AwsError(
      'InvalidAttributeName',
      'You can use one type of server-side encryption (SSE) at one time. You can either enable KMS SSE or SQS SSE.',
    );
  }
  const { deduplicationScope, fifoThroughputLimit } = { ...current, ...changes };
  const [problem] = queueProblems({ deduplicationScope, fifoThroughputLimit });
  if (problem) {
    // CloudFormation names a queue's properties after the attributes of SQS.
    throw invalidAttribute(CLOUDFORMATION.pathOf(problem.setting), describeReason(problem.reason, CLOUDFORMATION));
  }
  return changes;
}

/** Throws SQS's error if the attribute is one that only a FIFO queue has. */
export function rejectFifoAttribute(name: string): void {
  if (name === 'FifoQueue' || name === 'ContentBasedDeduplication') throw unknownAttribute(name);
  if (name === 'DeduplicationScope' || name === 'FifoThroughputLimit') {
    throw new AwsError('InvalidAttributeName', `You can specify the ${name} only when FifoQueue is set to true.`);
  }
}

export function unknownAttribute(name: string): AwsError {
  return new AwsError('InvalidAttributeName', `Unknown Attribute ${name}.`);
}

function readRedrive(value: string, source: QueueIdentity, { world }: Context): EmulatedQueueSettings['redrive'] {
  const invalidPolicy = (reason: string): AwsError => invalidValue('RedrivePolicy', value, reason);
  const policy = parseJson(value);
  if (!isJsonObject(policy)) throw invalidPolicy('Redrive policy is not a valid JSON map.');
  const missing = ['deadLetterTargetArn', 'maxReceiveCount'].find((name) => policy[name] === undefined);
  if (missing) throw invalidPolicy(`Redrive policy does not contain mandatory attribute: ${missing}.`);
  const targetArn = scalar(policy.deadLetterTargetArn);
  const count = scalar(policy.maxReceiveCount);
  const maxReceiveCount = wholeNumber(count);
  if (!inRange(maxReceiveCount, SQS.maxReceiveCount)) {
    const { max } = SQS.maxReceiveCount;
    throw invalidPolicy(
      `Invalid value for maxReceiveCount: ${count}, valid values are from 1 to ${max} both inclusive.`,
    );
  }
  if (parseArn(targetArn)?.service !== 'sqs') throw invalidPolicy('Invalid value for deadLetterTargetArn.');
  const target = world.queues.get(targetArn);
  if (!target) throw invalidPolicy('Dead letter target does not exist.');
  const [problem] = deadLetterProblems(source, target);
  if (problem) throw invalidPolicy(problem.reason);
  if (!admitsSource(recordOf(target).redriveAllow, source.arn)) {
    throw invalidPolicy(`Queue ${source.arn} does not have permission to use ${targetArn} as a dead-letter queue.`);
  }
  return { targetArn, maxReceiveCount };
}

function readRedriveAllow(value: string, name: string): RedriveAllowSettings {
  const policy = parseJson(value);
  if (!isJsonObject(policy)) throw invalidAttribute(name);
  return {
    permission: scalar(policy.redrivePermission),
    sourceArns: [policy.sourceQueueArns ?? []].flat().map(scalar),
  };
}

function scalar(value: unknown): string {
  return typeof value === 'object' ? '' : String(value);
}

/** `NaN` for any other text, which no range admits. */
function wholeNumber(value: string): number {
  return /^\d+$/.test(value) ? Number(value) : NaN;
}

function flag(value: string, name: string): boolean {
  const parsed = parseFlag(value);
  if (parsed === undefined) throw invalidAttribute(name);
  return parsed;
}

function invalidAttribute(name: string, reason?: string): AwsError {
  const explanation = reason ? ` Reason: ${reason}` : '';
  return new AwsError('InvalidAttributeValue', `Invalid value for the parameter ${name}.${explanation}`);
}
