import { manualStep } from '../../fixes';
import { known } from '../../topology/fault';
import { omitsDeduplicationId } from '../../topology/producers';
import { defineRule } from '../rule';

export const fifoSendRejected = defineRule({
  id: 'fifo-send-rejected',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A service integration sends to a FIFO queue or topic without the required IDs',
  explanation:
    'Every send fails. A message needs a group ID, and a deduplication ID unless deduplication is content-based. An ' +
    'IoT rule can send neither.',
  on: ['route'],
  *judge(route, topology) {
    const target = topology.queueOrTopic(route.targetArn);
    if (!target || (route.via !== 'other' && route.via !== 'pipe') || !known(target.fifo)) return;
    const rejects = (id: string): string =>
      `${route.label} sends no ${id} to ${target.label}, which is FIFO and so rejects every message.`;
    const common = { part: route, related: [target], aspect: target.logicalId };
    if (route.messageGroupId === undefined) {
      yield { ...common, reason: rejects('MessageGroupId'), fix: manualStep('send-message-group') };
    } else if (omitsDeduplicationId(route) && !known(target.contentBasedDeduplication)) {
      yield { ...common, reason: rejects('MessageDeduplicationId'), fix: manualStep('send-deduplication-id') };
    }
  },
});
