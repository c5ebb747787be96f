import { normalizeSubscriptionPolicy } from './delivery-policy';
import { parseArn } from '../../aws/arn';
import { InvalidSnsParameter } from '../../aws/errors';
import { compileFilterPolicy, FilterScope } from '../../aws/patterns';
import { invalidParameter } from '../../aws/sns/message';
import { RAW_PROTOCOLS } from '../../aws/sns/protocols';
import { isJsonObject, parseJson } from '../../common/json';
import { EmulatedSubscription } from '../../emulator/sns/subscription';
import { parseFlag } from '../input';
import { notEmulated } from '../not-emulated';

/** What a caller may set on a subscription. An empty value means that it is not set. */
export interface SubscriptionAttributes {
  readonly RawMessageDelivery: string;
  readonly FilterPolicyScope: string;
  readonly FilterPolicy: string;
  readonly RedrivePolicy: string;
  readonly DeliveryPolicy: string;
  readonly SubscriptionRoleArn: string;
}

export const DEFAULT_ATTRIBUTES: SubscriptionAttributes = {
  RawMessageDelivery: 'false',
  FilterPolicyScope: 'MessageAttributes',
  FilterPolicy: '',
  RedrivePolicy: '',
  DeliveryPolicy: '',
  SubscriptionRoleArn: '',
};

/** The given attributes, as SNS keeps them. */
export function readSubscriptionAttributes(given: ReadonlyMap<string, string>): Partial<SubscriptionAttributes> {
  return Object.fromEntries([...given].map(([name, value]) => [name, normalize(name, value)]));
}

/** The subscription as these attributes make it behave. Throws when SNS refuses them. */
export function withAttributes(
  subscription: EmulatedSubscription,
  attributes: SubscriptionAttributes,
): EmulatedSubscription {
  const { protocol, path } = subscription;
  const { FilterPolicy, FilterPolicyScope, RawMessageDelivery, RedrivePolicy } = attributes;
  const rawDelivery = RawMessageDelivery === 'true';
  if (rawDelivery && !RAW_PROTOCOLS.includes(protocol)) {
    throw invalidParameter(`Delivery protocol [${protocol}] does not support raw message delivery.`);
  }
  const deadLetterArn = RedrivePolicy ? deadLetterArnOf(RedrivePolicy, path.targetArn) : undefined;
  const filterScope = FilterPolicyScope as FilterScope;
  return {
    ...subscription,
    rawDelivery,
    accepts: FilterPolicy ? compileFilterPolicy(json('FilterPolicy', FilterPolicy), filterScope) : undefined,
    filterScope,
    path: deadLetterArn === path.deadLetterArn ? path : { ...path, deadLetterArn, deadLetterOutside: false },
  };
}

/** `Subscribe` words the errors of `SetSubscriptionAttributes` a little differently. */
export function withSubscribeWording<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InvalidSnsParameter ? new InvalidSnsParameter(`Attributes Reason: ${error.detail}`) : error;
  }
}

function normalize(name: string, value: string): string {
  if (name === 'ReplayPolicy') throw notEmulated('Replay from an archive');
  if (!Object.hasOwn(DEFAULT_ATTRIBUTES, name)) throw invalidParameter('AttributeName');
  if (name === 'FilterPolicyScope' && value !== 'MessageBody' && value !== 'MessageAttributes') {
    throw invalidParameter(`${name}: Invalid value [${value}]. Please use either MessageBody or MessageAttributes`);
  }
  if (name === 'DeliveryPolicy') return value && normalizeSubscriptionPolicy(value);
  if (name !== 'RawMessageDelivery') return value;
  const raw = parseFlag(value);
  if (raw === undefined) throw invalidParameter(`${name}: Invalid value [${value}]. Must be true or false.`);
  return String(raw);
}

function deadLetterArnOf(redrivePolicy: string, endpoint: string): string {
  const policy = json('RedrivePolicy', redrivePolicy);
  const arn = isJsonObject(policy) ? policy.deadLetterTargetArn : undefined;
  if (typeof arn !== 'string' || parseArn(arn)?.service !== 'sqs') {
    throw invalidParameter('RedrivePolicy: deadLetterTargetArn is an invalid arn');
  }
  if (endpoint.endsWith('.fifo') && !arn.endsWith('.fifo')) {
    throw invalidParameter('RedrivePolicy: must use a FIFO queue as DLQ for a FIFO Subscription to a FIFO Topic.');
  }
  return arn;
}

function json(name: string, value: string): unknown {
  const parsed = parseJson(value);
  if (parsed === undefined) throw invalidParameter(`${name}: failed to parse JSON.`);
  return parsed;
}
