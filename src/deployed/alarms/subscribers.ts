/** Gives alarm topics the subscribers that they really have. No live endpoint is kept: any of them may be a secret. */
import { notifiedArns } from './outside-topics';
import { parseArn } from '../../aws/arn';
import { SNS_PRINCIPAL } from '../../aws/sns/principal';
import { hasPlaceholder, isKnown, Unknown, Value } from '../../aws/unknown';
import { parseJson } from '../../common/json';
import type { SdkOutput } from '../../dlq/sdk';
import { inParallel } from '../../dlq/sqs/concurrency';
import { route } from '../../template/parts/readers/route';
import { fieldsOf } from '../../template/values';
import { AnyPart, Subscription, Topic, Topology } from '../../topology';
import { Account, GENTLE_CONCURRENCY, isAbsent, Subject } from '../account';
import { AddressOf } from '../physical-ids';

type LiveSubscription = NonNullable<SdkOutput<'ListSubscriptionsByTopic'>['Subscriptions']>[number];

/** What takes the place of a part. */
type Replacements = Map<AnyPart, readonly AnyPart[]>;

export async function withLiveSubscribers(
  account: Account,
  topology: Topology,
  addressOf: AddressOf,
): Promise<Topology> {
  const topics = notifiedArns(topology).flatMap((arn) => topology.find('topic', arn) ?? []);
  const replacements: Replacements = new Map();
  const read = async (topic: Topic): Promise<void> => {
    const declared = topology.routesFrom(topic.arn).filter((each) => each.via === 'subscription');
    for (const [part, parts] of await liveParts(account, topic, declared, addressOf(topic))) {
      replacements.set(part, parts);
    }
  };
  await inParallel(topics, read, GENTLE_CONCURRENCY);
  return topology.withChanges(({ parts, facts }) => ({
    parts: parts.flatMap((part) => replacements.get(part) ?? part),
    facts,
  }));
}

async function liveParts(
  account: Account,
  topic: Topic,
  declared: readonly Subscription[],
  arn: Value<string>,
): Promise<Replacements> {
  const subject = { name: `the topic ${topic.label}`, region: parseArn(topic.arn)!.region };
  const listed = isKnown(arn)
    ? await account.list('ListSubscriptionsByTopic', subject, { TopicArn: arn }, (page) => page.Subscriptions)
    : arn;
  const exists = !isKnown(arn) || !isAbsent(listed);
  const live = exists ? listed : [];
  if (!isKnown(live)) return new Map([[topic, [{ ...topic, live }]]]);

  // One that is pending or deleted has a word in place of its ARN.
  const undeclared = new Set(live.filter(({ SubscriptionArn }) => SubscriptionArn?.startsWith('arn:')));
  const pending = live.filter(
    ({ SubscriptionArn = '' }) => /pending/i.test(SubscriptionArn) && !parseArn(SubscriptionArn),
  );
  const replacements: Replacements = new Map();
  for (const subscription of declared) {
    const match = [...undeclared].find((each) => isSame(subscription, each));
    if (match) undeclared.delete(match);
    else replacements.set(subscription, []);
  }
  const hearsAll = (each: Subscription): boolean =>
    !replacements.has(each) && each.filterPolicy === undefined && !each.conditional;
  const added = declared.some(hearsAll) ? [] : await bestListener(account, topic, subject, undeclared);
  if (!isKnown(added)) return replacements.set(topic, [{ ...topic, live: added }]);
  return replacements.set(topic, [{ ...topic, live: { pending: pending.length, exists } }, ...added]);
}

/** An endpoint that the template leaves unknown could be any of its protocol. */
function isSame({ protocol, targetArn, url }: Subscription, { Protocol, Endpoint }: LiveSubscription): boolean {
  const endpoint = url?.reveal() ?? targetArn;
  return protocol === Protocol && (endpoint === Endpoint || hasPlaceholder(endpoint));
}

/** One subscriber that hears every alarm is enough. An alarm has no attributes, so a filter on those keeps it out. */
async function bestListener(
  account: Account,
  topic: Topic,
  subject: Subject,
  subscriptions: Iterable<LiveSubscription>,
): Promise<Value<Subscription[]>> {
  let uncertain: Unknown | undefined;
  for (const { SubscriptionArn, Protocol = '' } of subscriptions) {
    const reply = await account.read('GetSubscriptionAttributes', subject, { SubscriptionArn });
    if (isAbsent(reply)) continue;
    if (!isKnown(reply)) return reply;
    const { FilterPolicy = '', FilterPolicyScope, PendingConfirmation } = reply.Attributes ?? {};
    if (PendingConfirmation === 'true') continue;
    if (Object.keys(fieldsOf(parseJson(FilterPolicy))).length === 0) return [subscriberOf(topic, Protocol)];
    if (FilterPolicyScope === 'MessageBody') uncertain = new Unknown({ kind: 'live-body-filter' });
  }
  return uncertain ?? [];
}

/** No template declares it, so it gets a protocol of which no rule asks anything. */
function subscriberOf(topic: Topic, protocol: string): Subscription {
  const { id, logicalId, label, source, arn } = topic;
  const part = { id: `${id}/Subscriber`, logicalId, label: `${label}/Subscriber`, source, waivers: [] };
  const ends = {
    producerArn: arn,
    targetArn: `a subscriber of ${label} (${protocol})`,
    sender: { service: SNS_PRINCIPAL },
  };
  return {
    ...route(part, 'subscription', ends),
    arn: `${arn}:live`,
    account: parseArn(arn)!.account,
    protocol: 'live',
    rawDelivery: false,
    filterPolicy: undefined,
    filterScope: 'MessageAttributes',
  };
}
