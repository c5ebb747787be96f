import { formatArn, parseArn } from '../../aws/arn';
import { differIn } from '../../aws/location';
import { standInAccountIn } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { defineRule } from '../rule';

export const subscriptionUnconfirmed = defineRule({
  id: 'subscription-unconfirmed',
  severity: 'warning',
  impact: 'broken',
  summary: 'A stack subscribes a queue in another account',
  explanation: 'SNS delivers nothing until the owner of the queue confirms the subscription.',
  on: ['route'],
  *judge(route, topology) {
    if (route.via !== 'subscription' || route.protocol !== 'sqs') return;
    const queueArn = parseArn(route.targetArn);
    if (!queueArn) return;
    // A stack that declares the topic, and spells out an account for the queue, is taken to mean another one.
    const isForeignToOwnTopic =
      topology.find('topic', route.producerArn)?.source.stack === route.source.stack &&
      standInAccountIn(route.account) !== undefined &&
      /^\d{12}$/.test(queueArn.account) &&
      !standInAccountIn(queueArn.account);
    const subscriberArn = formatArn({ ...queueArn, account: route.account });
    if (!isForeignToOwnTopic && !differIn('account', route.targetArn, subscriberArn)) return;
    yield {
      part: route,
      related: [topology.find('queue', route.targetArn)],
      reason:
        `The stack subscribes ${topology.labelOf(route.targetArn)}. Unless it is deployed in the account ` +
        `${queueArn.account}, nothing is delivered until the subscription is confirmed by hand.`,
      fix: manualStep('subscribe-as-owner'),
    };
  },
});
