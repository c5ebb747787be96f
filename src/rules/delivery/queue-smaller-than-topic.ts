import { removeSetting } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const queueSmallerThanTopic = defineRule({
  id: 'queue-smaller-than-topic',
  severity: 'warning',
  impact: 'lost',
  summary: 'A topic accepts larger messages than its queue does',
  explanation: 'The publish succeeds, but the queue rejects the message and SNS does not retry.',
  on: ['route'],
  *judge(route, topology) {
    const topic = topology.find('topic', route.producerArn);
    const queue = topology.find('queue', route.targetArn);
    if (!topic || !queue || known(queue.maximumMessageSize) >= known(topic.maximumMessageSize)) return;
    yield {
      part: queue,
      setting: 'queue.maximumMessageSize',
      related: [route, topic],
      reason:
        `${topic.label} accepts ${topic.maximumMessageSize} bytes ` +
        `and ${queue.label} only ${queue.maximumMessageSize}, so a larger message never reaches the queue.`,
      fix: removeSetting('queue.maximumMessageSize', 'smaller-than-topic'),
    };
  },
});
