import { addressedTopic, requiredParameter } from './address';
import {
  withSubscribeWording,
  withAttributes,
  DEFAULT_ATTRIBUTES,
  readSubscriptionAttributes,
  SubscriptionAttributes,
} from './subscription-attributes';
import { endpointOf, saveSubscription, SubscriptionRecord, subscriptionRecordsOf } from './subscription-record';
import { parseArn } from '../../aws/arn';
import { AwsError } from '../../aws/errors';
import { isUrlEndpoint, schemeAndHost } from '../../aws/sns/endpoint-url';
import { invalidParameter } from '../../aws/sns/message';
import { Secret } from '../../common/secret';
import { DeliveryPath } from '../../emulator/routes/path';
import { EmulatedTopic } from '../../emulator/sns/topic';
import { Actions, callerArn, Context } from '../context';
import { text, textMap } from '../input';

interface Protocol {
  readonly needsConfirmation?: boolean;
  /** What SNS's error says of an endpoint that does not suit the protocol. */
  readonly errorText: string;
  accepts(endpoint: string): boolean;
}

const EMAIL: Protocol = {
  needsConfirmation: true,
  accepts: (endpoint) => /^[^@\s]+@[^@\s]+$/.test(endpoint),
  errorText: 'Email address',
};
const PROTOCOLS = new Map<string, Protocol>([
  ['sqs', arnProtocol('sqs', 'SQS endpoint ARN')],
  ['lambda', arnProtocol('lambda', 'Lambda endpoint ARN')],
  ['firehose', arnProtocol('firehose', 'Firehose endpoint ARN')],
  ['application', arnProtocol('sns', 'Application endpoint arn invalid')],
  ['http', urlProtocol('http')],
  ['https', urlProtocol('https')],
  ['email', EMAIL],
  ['email-json', EMAIL],
  ['sms', { accepts: isPhoneNumber, errorText: 'SMS endpoint' }],
]);

export const subscribeActions: Actions = {
  Subscribe(input, context) {
    const topic = addressedTopic(input, 'sns:Subscribe', context);
    const protocol = requiredParameter(input, 'Protocol');
    const endpoint = text(input.Endpoint, 'Endpoint') ?? '';
    validateEndpoint(topic, protocol, endpoint);
    const given = withSubscribeWording(() => readSubscriptionAttributes(textMap(input.Attributes, 'Attributes')));
    const existing = subscriptionRecordsOf(topic, context).find(
      ({ subscription }) => subscription.protocol === protocol && endpointOf(subscription) === endpoint,
    );
    if (existing && !hasAttributes(existing, given)) {
      throw invalidParameter('Attributes Reason: Subscription already exists with different attributes');
    }
    const { subscription, pending } =
      existing ?? subscribe(topic, protocol, endpoint, { ...DEFAULT_ATTRIBUTES, ...given }, context);
    const { httpSubscribers } = context.world;
    if (pending && httpSubscribers?.reaches(subscription)) {
      httpSubscribers.sendToken(subscription, 'SubscriptionConfirmation');
    }
    const wantsArn = input.ReturnSubscriptionArn === true || input.ReturnSubscriptionArn === 'true';
    return { SubscriptionArn: pending && !wantsArn ? 'pending confirmation' : subscription.arn };
  },
};

export function isPhoneNumber(value: string): boolean {
  return /^\+?\d+([./-]\d+)*$/.test(value);
}

function hasAttributes({ attributes }: SubscriptionRecord, given: Partial<SubscriptionAttributes>): boolean {
  return Object.entries(given).every(([name, value]) => attributes[name as keyof SubscriptionAttributes] === value);
}

function validateEndpoint(topic: EmulatedTopic, name: string, endpoint: string): void {
  const protocol = PROTOCOLS.get(name);
  if (!protocol) throw invalidParameter(`Amazon SNS does not support this protocol string: ${name}`);
  if (!protocol.accepts(endpoint)) {
    throw name === 'sms'
      ? new AwsError('InvalidParameter', `Invalid ${protocol.errorText}: ${endpoint}`)
      : invalidParameter(protocol.errorText);
  }
  if (topic.fifo && name !== 'sqs') throw invalidParameter(`Invalid protocol type: ${name}`);
  if (!topic.fifo && name === 'sqs' && endpoint.endsWith('.fifo')) {
    throw invalidParameter(
      'Invalid parameter: Endpoint Reason: FIFO SQS Queues can not be subscribed to standard SNS topics',
    );
  }
}

function subscribe(
  topic: EmulatedTopic,
  protocol: string,
  endpoint: string,
  attributes: SubscriptionAttributes,
  context: Context,
): SubscriptionRecord {
  const { world, topology } = context;
  const arn = `${topic.arn}:${world.ids.uuid()}`;
  const isUrl = isUrlEndpoint(protocol, endpoint);
  const targetArn = isUrl ? schemeAndHost(endpoint) : endpoint;
  const path: DeliveryPath = {
    id: arn,
    via: 'subscription',
    producerArn: topic.arn,
    producerLabel: topic.label,
    targetArn,
    targetLabel: world.queues.get(targetArn)?.label ?? topology.labelOf(targetArn),
    url: isUrl ? new Secret(endpoint) : undefined,
    caller: { kind: 'service', service: 'sns.amazonaws.com', sourceArn: topic.arn },
    outside: protocol !== 'sqs' && !world.functions.has(endpoint),
  };
  const subscription = withSubscribeWording(() =>
    withAttributes({ arn, protocol, path, rawDelivery: false }, attributes),
  );
  const record = {
    subscription,
    attributes,
    pending: PROTOCOLS.get(protocol)!.needsConfirmation ?? false,
    principal: callerArn(context),
  };
  saveSubscription(topic, record);
  return record;
}

function arnProtocol(service: string, errorText: string): Protocol {
  return { accepts: (endpoint) => parseArn(endpoint)?.service === service, errorText };
}

function urlProtocol(scheme: string): Protocol {
  return {
    needsConfirmation: true,
    accepts: (endpoint) => endpoint.startsWith(`${scheme}://`),
    errorText: 'Endpoint must match the specified protocol',
  };
}
