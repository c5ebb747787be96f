import { effectiveSubscriptionPolicy, normalizeSubscriptionPolicy } from './delivery-policy';
import { DEFAULT_ATTRIBUTES, SubscriptionAttributes } from './subscription-attributes';
import { topicAttributes } from './topic-attributes';
import { parseArn } from '../../aws/arn';
import { knownOr } from '../../aws/unknown';
import { MINUTE } from '../../common/duration';
import { EmulatedSubscription } from '../../emulator/sns/subscription';
import { EmulatedTopic } from '../../emulator/sns/topic';
import { World } from '../../emulator/world';
import { Topology } from '../../topology';
import { Context } from '../context';
import { stateFor } from '../state-for';

/** SNS answers with stars in place of the password of an HTTPS endpoint. */
const PASSWORD_IN_URL = /(?<=^https?:\/\/[^/:@]*:)[^/]+(?=@)/;

/** A subscription with what the API knows about it. */
export interface SubscriptionRecord {
  readonly subscription: EmulatedSubscription;
  readonly attributes: SubscriptionAttributes;
  /** It waits for a confirmation, which only an HTTP subscriber that `serve` posts to can give. */
  readonly pending: boolean;
  /** It was confirmed without `AuthenticateOnUnsubscribe`. */
  readonly unauthenticated?: boolean;
  /** Who subscribed. Undefined for a template's subscription. */
  readonly principal?: string;
}

export interface TopicSubscription {
  readonly topic: EmulatedTopic;
  readonly record: SubscriptionRecord;
}

/** By ARN, the subscriptions of topics that were deleted within the last minute. SNS still describes them. */
export const subscriptionsOfDeletedTopics = stateFor<World, Map<string, TopicSubscription>>(() => new Map());

/** A subscription from a template has no record here until the API changes it. */
const records = new WeakMap<EmulatedSubscription, SubscriptionRecord>();

export function saveSubscription(topic: EmulatedTopic, record: SubscriptionRecord): void {
  records.set(record.subscription, record);
  topic.subscriptions.set(record.subscription.arn, record.subscription);
}

export function subscriptionRecordsOf(topic: EmulatedTopic, { topology }: Context): SubscriptionRecord[] {
  return [...topic.subscriptions.values()].map((subscription) => subscriptionRecordOf(subscription, topology));
}

export function subscriptionRecordOf(subscription: EmulatedSubscription, topology: Topology): SubscriptionRecord {
  const saved = records.get(subscription);
  return saved ?? { subscription, attributes: declaredAttributes(subscription, topology), pending: false };
}

/** Call this when a topic is deleted. */
export function keepSubscriptionsReadable(topic: EmulatedTopic, context: Context): void {
  const orphans = subscriptionsOfDeletedTopics(context.world);
  for (const record of subscriptionRecordsOf(topic, context)) {
    const { arn } = record.subscription;
    orphans.set(arn, { topic, record });
    context.world.clock.after(MINUTE, () => orphans.delete(arn));
  }
}

/** The endpoint as it was subscribed. It may be a secret, so it is only for the API's own answers. */
export function endpointOf({ path }: EmulatedSubscription): string {
  return path.url?.reveal() ?? path.targetArn;
}

/** A subscription as `ListSubscriptions` shows it. */
export function listingOf({ subscription, pending }: SubscriptionRecord): Record<string, string> {
  const { arn, protocol, path } = subscription;
  return {
    SubscriptionArn: pending ? 'PendingConfirmation' : arn,
    Owner: parseArn(path.producerArn)!.account,
    Protocol: protocol,
    Endpoint: endpointOf(subscription).replace(PASSWORD_IN_URL, '****'),
    TopicArn: path.producerArn,
  };
}

export function allAttributesOf({ topic, record }: TopicSubscription): Record<string, string> {
  const { subscription, attributes, pending, principal } = record;
  const isHttp = subscription.protocol.startsWith('http');
  const policy = effectiveSubscriptionPolicy(attributes.DeliveryPolicy, topicAttributes(topic).get('DeliveryPolicy'));
  const shown = {
    ...attributes,
    FilterPolicyScope: attributes.FilterPolicy && attributes.FilterPolicyScope,
    EffectiveDeliveryPolicy: isHttp ? JSON.stringify(policy) : '',
    SubscriptionPrincipal: principal ?? '',
  };
  return {
    ...listingOf(record),
    ...Object.fromEntries(Object.entries(shown).filter(([, value]) => value !== '')),
    SubscriptionArn: subscription.arn,
    PendingConfirmation: String(pending),
    ConfirmationWasAuthenticated: String(!pending && !record.unauthenticated),
  };
}

function declaredAttributes(
  { arn, rawDelivery, path: { deadLetterArn } }: EmulatedSubscription,
  topology: Topology,
): SubscriptionAttributes {
  const route = topology.find('route', arn);
  const declared = route?.via === 'subscription' ? route : undefined;
  const deliveryPolicy = knownOr(declared?.deliveryPolicy, undefined);
  return {
    ...DEFAULT_ATTRIBUTES,
    DeliveryPolicy: deliveryPolicy ? normalizeSubscriptionPolicy(JSON.stringify(deliveryPolicy)) : '',
    RawMessageDelivery: String(rawDelivery),
    FilterPolicy: JSON.stringify(knownOr(declared?.filterPolicy, undefined)) ?? '',
    FilterPolicyScope: knownOr(declared?.filterScope, undefined) ?? DEFAULT_ATTRIBUTES.FilterPolicyScope,
    RedrivePolicy: deadLetterArn ? JSON.stringify({ deadLetterTargetArn: deadLetterArn }) : '',
  };
}
