import { fifoObstaclesTo } from '../../aws/fifo-senders';
import { manualStep } from '../../fixes';
import { isEventBridgeTarget } from '../../topology';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const fifoTargetWithoutDeduplication = defineRule({
  id: 'fifo-target-without-deduplication',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A rule or schedule targets a FIFO queue that lacks content-based deduplication',
  explanation: 'EventBridge cannot send a deduplication ID, so the queue rejects every message.',
  on: ['route'],
  *judge(route, topology) {
    const queue = topology.find('queue', route.targetArn);
    if (!queue || !isEventBridgeTarget(route)) return;
    if (!known(queue.fifo)) return;
    const contentBasedDeduplication = Boolean(known(queue.contentBasedDeduplication));
    if (!fifoObstaclesTo({ via: route.via, contentBasedDeduplication }).includes('no-deduplication-id')) return;
    yield {
      part: queue,
      setting: 'queue.contentBasedDeduplication',
      related: [route],
      reason:
        `${queue.label} is FIFO without content-based deduplication, ` +
        `and the ${route.via} ${route.label} cannot send a deduplication id, so every delivery is rejected.`,
      fix: manualStep('deduplicate-by-body'),
    };
  },
});
