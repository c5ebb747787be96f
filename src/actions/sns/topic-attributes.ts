import { normalizeDeliveryPolicy } from './delivery-policy';
import { parseArn } from '../../aws/arn';
import { inRange, SNS } from '../../aws/limits';
import { defaultTopicStatement } from '../../aws/sns/default-policy';
import { invalidParameter } from '../../aws/sns/message';
import { knownOr } from '../../aws/unknown';
import { isJsonObject, parseJson } from '../../common/json';
import { EmulatedTopic } from '../../emulator/sns/topic';
import { Topology } from '../../topology';
import { keyIdOf, kmsKeyNamed } from '../access';
import { parseFlag } from '../input';
import { parsePolicyText, policyText } from '../policy-document';
import { settingsFor } from '../state-for';

export const OUT_OF_SCOPE = 'Policy statement action out of service scope!';

const ARCHIVE_DAYS = { min: 1, max: 365 };
const FIFO_ONLY = ['ContentBasedDeduplication', 'FifoThroughputScope', 'ArchivePolicy'];
/** The attributes for logging deliveries. They are stored as they come. */
const FEEDBACK =
  /^(HTTP|Application|Firehose|Lambda|SQS)(SuccessFeedbackRoleArn|SuccessFeedbackSampleRate|FailureFeedbackRoleArn)$/;

/** Each gives the value as SNS keeps it, or undefined when SNS refuses it. An empty value removes the attribute. */
const NORMALIZERS = new Map<string, (value: string) => string | undefined>([
  ['DisplayName', (value) => (/^\P{Cc}{0,100}$/u.test(value) ? value : undefined)],
  ['Policy', normalizePolicy],
  ['DeliveryPolicy', (value) => value && normalizeDeliveryPolicy(value)],
  ['KmsMasterKeyId', (value) => value],
  ['ArchivePolicy', normalizeArchivePolicy],
  ['SignatureVersion', oneOf('1', '2')],
  ['TracingConfig', oneOf('PassThrough', 'Active')],
  ['FifoThroughputScope', oneOf('Topic', 'MessageGroup')],
  ['ContentBasedDeduplication', (value) => parseFlag(value)?.toString()],
  ['MaximumMessageSize', (value) => (inRange(Number(value), SNS.maximumMessageSize) ? value : undefined)],
]);

/** The attributes that were set or have a default. Change them through `setTopicAttribute`. */
export const topicAttributes = settingsFor((topic: EmulatedTopic): Map<string, string> => {
  const { arn, declared, fifo, settings, guard } = topic;
  const encryption = guard.key && knownOr(declared?.encryption, undefined);
  const initial = {
    DisplayName: knownOr(declared?.displayName, undefined) ?? '',
    Policy: guard.policy ? policyText(guard.policy) : defaultPolicy(arn),
    KmsMasterKeyId: encryption && keyIdOf(encryption, 'sns'),
    FifoTopic: fifo ? 'true' : undefined,
    ContentBasedDeduplication: fifo ? String(settings.contentBasedDeduplication) : undefined,
    FifoThroughputScope: settings.throughputScope === 'Topic' ? undefined : settings.throughputScope,
    SignatureVersion: settings.signatureVersion === '1' ? undefined : settings.signatureVersion,
    MaximumMessageSize:
      settings.maximumMessageSize === SNS.maximumMessageSize.default ? undefined : String(settings.maximumMessageSize),
  };
  return new Map(Object.entries(initial).filter((entry): entry is [string, string] => entry[1] !== undefined));
});

/** The value as SNS keeps it. Throws when SNS refuses it. */
export function normalizeTopicAttribute(name: string, value: string, fifo: boolean): string {
  if (FEEDBACK.test(name)) return value;
  const normalize = NORMALIZERS.get(name);
  if (!normalize || (!fifo && FIFO_ONLY.includes(name))) throw invalidParameter('AttributeName');
  const normalized = normalize(value);
  if (normalized === undefined) throw invalidParameter(`${name}: Invalid value [${value}]`);
  return normalized;
}

/** Stores a value from `normalizeTopicAttribute`, and changes the topic's behaviour to match. */
export function setTopicAttribute(topic: EmulatedTopic, name: string, value: string, topology: Topology): void {
  const attributes = topicAttributes(topic);
  if (value === '' && name !== 'DisplayName') attributes.delete(name);
  else attributes.set(name, value);
  if (name === 'Policy') topic.guard = { ...topic.guard, policy: parsePolicyText(value) };
  if (name === 'KmsMasterKeyId') topic.guard = { ...topic.guard, key: kmsKeyNamed(value, topology) };
  if (name === 'ContentBasedDeduplication') {
    topic.settings = { ...topic.settings, contentBasedDeduplication: value === 'true' };
  }
  if (name === 'FifoThroughputScope') topic.settings = { ...topic.settings, throughputScope: value };
  if (name === 'SignatureVersion') topic.settings = { ...topic.settings, signatureVersion: value };
  if (name === 'MaximumMessageSize') topic.settings = { ...topic.settings, maximumMessageSize: Number(value) };
}

function normalizePolicy(value: string): string {
  if (!parsePolicyText(value)) throw invalidParameter('Policy Error: null');
  if (/"sns:\*"/i.test(value)) throw invalidParameter(OUT_OF_SCOPE);
  return value;
}

/** An empty policy turns the archive off. */
function normalizeArchivePolicy(value: string): string | undefined {
  const policy = value ? parseJson(value) : {};
  if (!isJsonObject(policy)) return undefined;
  if (Object.keys(policy).length === 0) return '';
  return inRange(Number(policy.MessageRetentionPeriod), ARCHIVE_DAYS) ? value : undefined;
}

function oneOf(...choices: string[]): (value: string) => string | undefined {
  return (value) => choices.find((choice) => choice === value);
}

function defaultPolicy(arn: string): string {
  return JSON.stringify({
    Version: '2008-10-17',
    Id: '__default_policy_ID',
    Statement: [defaultTopicStatement(arn, parseArn(arn)?.account)],
  });
}
