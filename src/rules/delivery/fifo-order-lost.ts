import { manualStep } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const fifoOrderLost = defineRule({
  id: 'fifo-order-lost',
  severity: 'info',
  impact: 'margin',
  summary: 'A standard queue subscribes to a FIFO topic',
  explanation: 'Its consumer may see messages out of order or twice.',
  on: ['route'],
  *judge(route, topology) {
    const topic = topology.find('topic', route.producerArn);
    const queue = topology.find('queue', route.targetArn);
    if (!topic || !queue || !known(topic.fifo) || known(queue.fifo)) return;
    yield {
      part: route,
      related: [topic, queue],
      aspect: queue.logicalId,
      reason:
        `${topic.label} is FIFO and ${queue.label} is standard, ` +
        'so its consumer may see messages out of order or twice.',
      fix: manualStep('use-fifo-queue'),
    };
  },
});
