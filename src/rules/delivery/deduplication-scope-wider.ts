import { knownOr } from '../../aws/unknown';
import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const deduplicationScopeWider = defineRule({
  id: 'deduplication-scope-wider',
  severity: 'error',
  impact: 'lost',
  summary: 'A FIFO topic deduplicates within a group, and its queue across all groups',
  explanation:
    'If messages in two groups share a deduplication ID, the topic accepts both and the queue drops the second.',
  restsOn: ['queue.deduplicationScope'],
  on: ['route'],
  *judge(route, topology) {
    const topic = topology.find('topic', route.producerArn);
    if (!topic || !known(topic.fifo) || known(topic.throughputScope) !== 'MessageGroup') return;
    for (const arn of [route.targetArn, knownOr(route.deadLetterArn, undefined)]) {
      const queue = arn === undefined ? undefined : topology.find('queue', arn);
      if (!queue || !known(queue.fifo) || known(queue.deduplicationScope) === 'messageGroup') continue;
      yield {
        part: queue,
        setting: 'queue.deduplicationScope',
        related: [route, topic],
        reason:
          `${topic.label} deduplicates within a message group and ${queue.label} across all groups, ` +
          'so of two messages that share an id in different groups, only one arrives.',
        fix: setTo('queue.deduplicationScope', 'messageGroup'),
      };
    }
  },
});
