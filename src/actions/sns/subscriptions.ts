import { addressedTopic, arnParameter, requiredParameter, topicsInRegion } from './address';
import { snsPage } from './pages';
import { withAttributes, readSubscriptionAttributes } from './subscription-attributes';
import {
  allAttributesOf,
  TopicSubscription,
  subscriptionsOfDeletedTopics,
  saveSubscription,
  subscriptionRecordsOf,
  listingOf,
} from './subscription-record';
import { AwsError } from '../../aws/errors';
import { invalidParameter } from '../../aws/sns/message';
import { JsonObject } from '../../common/json';
import { EmulatedTopic } from '../../emulator/sns/topic';
import { requireAccess } from '../access';
import { Actions, Context, localArn } from '../context';
import { text } from '../input';

export const subscriptionActions: Actions = {
  Unsubscribe(input, context) {
    const found = findSubscription(input, 'sns:Unsubscribe', context);
    if (!found) return {};
    const { subscription, pending } = found.record;
    const { httpSubscribers } = context.world;
    found.topic.subscriptions.delete(subscription.arn);
    if (!pending && httpSubscribers?.reaches(subscription)) {
      httpSubscribers.sendToken(subscription, 'UnsubscribeConfirmation');
    }
    return {};
  },

  GetSubscriptionAttributes(input, context) {
    const action = 'sns:GetSubscriptionAttributes';
    const arn = text(input.SubscriptionArn, 'SubscriptionArn') ?? '';
    const orphan = subscriptionsOfDeletedTopics(context.world).get(arn);
    if (orphan) requireAccess(action, orphan.topic.guard, context);
    return { Attributes: allAttributesOf(orphan ?? addressedSubscription(input, action, context)) };
  },

  SetSubscriptionAttributes(input, context) {
    const { topic, record } = addressedSubscription(input, 'sns:SetSubscriptionAttributes', context);
    const name = requiredParameter(input, 'AttributeName');
    const value = text(input.AttributeValue, 'AttributeValue') ?? '';
    const attributes = { ...record.attributes, ...readSubscriptionAttributes(new Map([[name, value]])) };
    saveSubscription(topic, { ...record, attributes, subscription: withAttributes(record.subscription, attributes) });
    return {};
  },

  ListSubscriptions(input, context) {
    requireAccess('sns:ListSubscriptions', { arn: localArn('sns', '*', context) }, context);
    return list(topicsInRegion(context), input, context);
  },

  ListSubscriptionsByTopic(input, context) {
    return list([addressedTopic(input, 'sns:ListSubscriptionsByTopic', context)], input, context);
  },
};

function list(topics: readonly EmulatedTopic[], input: JsonObject, context: Context): object {
  const all = topics.flatMap((topic) => subscriptionRecordsOf(topic, context));
  const { items, nextToken } = snsPage(all, ({ subscription }) => subscription.arn, input);
  return { Subscriptions: items.map(listingOf), NextToken: nextToken };
}

function addressedSubscription(input: JsonObject, action: string, context: Context): TopicSubscription {
  const found = findSubscription(input, action, context);
  if (!found) throw new AwsError('NotFound', 'Subscription does not exist');
  return found;
}

function findSubscription(input: JsonObject, action: string, context: Context): TopicSubscription | undefined {
  const arn = arnParameter({ SubscriptionArn: input.SubscriptionArn || undefined }, 'SubscriptionArn');
  if (arn.split(':').length < 7) throw invalidParameter('SubscriptionId');
  const topicArn = arn.slice(0, arn.lastIndexOf(':'));
  const topic = context.world.topics.get(topicArn);
  const record = topic && subscriptionRecordsOf(topic, context).find(({ subscription }) => subscription.arn === arn);
  if (!record) return undefined;
  requireAccess(action, topic.guard, context);
  return { topic, record };
}
