import { readKeyEncryption } from './queues';
import { numberedItems, route } from './route';
import { parseArn } from '../../../aws/arn';
import { SNS } from '../../../aws/limits';
import { differIn } from '../../../aws/location';
import { isUrlEndpoint, schemeAndHost } from '../../../aws/sns/endpoint-url';
import { SNS_PRINCIPAL, snsPrincipalBetween } from '../../../aws/sns/principal';
import { hasPlaceholder, Unknown, Value } from '../../../aws/unknown';
import { Secret } from '../../../common/secret';
import { Part, Subscription, Topic } from '../../../topology';
import { digest, isFields } from '../../values';
import { Entry } from '../catalog';
import { ReadContext, Readers } from '../context';
import { Property, whenKnown } from '../property';

export const TOPIC_READERS: Readers = {
  'AWS::SNS::Topic': (entry, context) => [readTopic(entry, context), ...readInlineSubscriptions(entry, context)],
  'AWS::SNS::Subscription': (entry, context) => [
    readSubscription(entry.part, entry.properties.at('TopicArn').text(), entry.properties, entry, context),
  ],
  'AWS::Chatbot::SlackChannelConfiguration': readChatChannel,
  'AWS::Chatbot::MicrosoftTeamsChannelConfiguration': readChatChannel,
};

function readTopic(entry: Entry, { catalog, mentions, switches }: ReadContext): Topic {
  const { properties } = entry;
  return {
    ...mentions.resourceOf(entry),
    kind: 'topic',
    named: entry.named,
    switchedOff: switches.subscriptionTo(entry),
    fifo: properties.at('FifoTopic').boolean(false),
    contentBasedDeduplication: properties.at('ContentBasedDeduplication').boolean(false),
    throughputScope: properties.at('FifoThroughputScope').word('Topic'),
    signatureVersion: properties.at('SignatureVersion').word('1'),
    displayName: properties.at('DisplayName').word(''),
    protectsData: properties.at('DataProtectionPolicy').isSet,
    tags: properties.at('Tags').pairs('Key'),
    maximumMessageSize: properties.at('MaximumMessageSize').number(SNS.maximumMessageSize.default),
    encryption: readKeyEncryption(entry, catalog) ?? { kind: 'none' },
  };
}

function readInlineSubscriptions(entry: Entry, context: ReadContext): Subscription[] {
  const subscriptions = numberedItems(entry, entry.properties.at('Subscription'), 'Subscription', 'Subscription');
  return subscriptions.map(({ item, part }) => readSubscription(part, entry.arn, item, entry, context));
}

function readSubscription(
  part: Part,
  topicArn: string,
  properties: Property,
  entry: Entry,
  { catalog, functionPolicies }: ReadContext,
): Subscription {
  const protocol = properties.at('Protocol').text().toLowerCase();
  const endpoint = properties.at('Endpoint').text();
  const isUrl = isUrlEndpoint(protocol, endpoint);
  const targetArn = isUrl ? schemeAndHost(endpoint) : catalog.target(endpoint, entry);
  const subscription: Subscription = {
    ...route(part, 'subscription', {
      producerArn: topicArn,
      targetArn,
      sender: { service: principalFor(topicArn, targetArn, entry) },
      deadLetterArn: properties.at('RedrivePolicy').json().at('deadLetterTargetArn').optionalText(),
    }),
    arn: `${topicArn}:${part.logicalId}-${digest(part.id)}`,
    account: entry.environment.account,
    mayMissRegion: mayMissRegion(topicArn, properties, entry) || undefined,
    protocol,
    functionGuard: functionPolicies.guardOf(endpoint, entry),
    rawDelivery: properties.at('RawMessageDelivery').boolean(false),
    filterPolicy: readPattern(properties.at('FilterPolicy')),
    filterScope: properties.at('FilterPolicyScope').choice(['MessageAttributes', 'MessageBody'], 'MessageAttributes'),
  };
  if (!isUrl) return subscription;
  return { ...subscription, url: new Secret(endpoint), deliveryPolicy: readPattern(properties.at('DeliveryPolicy')) };
}

function mayMissRegion(topicArn: string, properties: Property, { type, stack, environment }: Entry): boolean {
  if (type !== 'AWS::SNS::Subscription' || stack.input.region !== undefined) return false;
  const topicRegion = parseArn(topicArn)?.region ?? environment.region;
  return topicRegion !== environment.region && !properties.at('Region').isSet;
}

/** The principal that SNS delivers as. It is the usual one unless both Regions are known and call for another. */
function principalFor(topicArn: string, targetArn: string, { stack }: Entry): string {
  const [topicRegion, targetRegion] = [topicArn, targetArn].map((arn) => parseArn(arn)?.region);
  const regionsAreKnown = stack.input.region !== undefined || differIn('region', topicArn, targetArn);
  if (!topicRegion || !targetRegion || !regionsAreKnown || hasPlaceholder(topicRegion + targetRegion)) {
    return SNS_PRINCIPAL;
  }
  return snsPrincipalBetween(topicRegion, targetRegion);
}

/** A chat channel subscribes itself to its topics. */
function readChatChannel(entry: Entry, context: ReadContext): Subscription[] {
  const channelName = entry.properties.at('ConfigurationName').text();
  const subscription = new Property({ Protocol: 'chatbot', Endpoint: channelName }, 'Subscription');
  const topics = numberedItems(entry, entry.properties.at('SnsTopicArns'), 'Subscription', 'SnsTopicArns');
  return topics.map(({ item, part }) => readSubscription(part, item.text(), subscription, entry, context));
}

/** A filter policy or an event pattern. */
export function readPattern(pattern: Property): Value<object | undefined> {
  if (pattern.text() === '') return undefined;
  return whenKnown(pattern.json().whole(), (value) =>
    isFields(value) ? value : new Unknown({ kind: 'pattern-not-object' }),
  );
}
