import { NEW_DEAD_LETTER_QUEUE } from './advice';
import { nameInArn, parseArn } from '../../aws/arn';
import { knownOr, showPlaceholders } from '../../aws/unknown';
import { isEventBridgeTarget } from '../../topology';
import { alarmActionArns } from '../../topology/alerting/audience';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const noDeliveryDlq = defineRule({
  id: 'no-delivery-dlq',
  severity: 'warning',
  impact: 'lost',
  drill: 'delivery',
  summary: 'A subscription, rule or schedule discards what it cannot deliver to a queue',
  explanation:
    "SNS and EventBridge do not retry when a queue refuses a message or is gone. The queue's own dead-letter queue " +
    'never sees it.',
  on: ['route'],
  *judge(route, topology) {
    const isSubscription = route.via === 'subscription';
    if (!isSubscription && !isEventBridgeTarget(route)) return;
    const targetsQueue = parseArn(route.targetArn)?.service === 'sqs' || (isSubscription && route.protocol === 'sqs');
    if (!targetsQueue || alarmActionArns(topology).has(route.producerArn)) return;
    const deadLetterArn = known(route.deadLetterArn);
    if (deadLetterArn && deadLetterArn !== route.targetArn) return;
    const queue = topology.find('queue', route.targetArn);
    yield {
      part: route,
      related: [queue],
      aspect: queue?.logicalId ?? showPlaceholders(nameInArn(route.targetArn)),
      reason:
        `The ${route.via} has no ${deadLetterArn ? 'separate ' : ''}dead-letter queue, ` +
        `so a message that cannot be delivered to ${topology.labelOf(route.targetArn)} is discarded.`,
      fix: {
        kind: 'add-delivery-dead-letter-queue',
        route,
        of: isSubscription ? 'subscription' : 'producer',
        fifo: isSubscription && queue !== undefined && knownOr(queue.fifo, false),
        ...NEW_DEAD_LETTER_QUEUE,
      },
    };
  },
});
