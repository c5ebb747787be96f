import { addDeadLetterQueue } from './advice';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const functionDlqUnused = defineRule({
  id: 'function-dlq-unused',
  severity: 'error',
  impact: 'lost',
  drill: 'poison',
  summary: 'The dead-letter queue is set on the function instead of its queue',
  explanation:
    'Lambda uses it only for asynchronous calls. Messages from SQS never reach it, and are retried until they ' +
    'expire.',
  on: ['mapping'],
  *judge(mapping, topology, objectivesOf) {
    const queue = topology.find('queue', mapping.queueArn);
    const route = topology.routesFrom(mapping.functionArn).find(({ via }) => via === 'on-failure');
    if (!queue || !route || known(queue.redrive) || holdsFailures(queue, topology)) return;
    yield {
      part: queue,
      related: [mapping, topology.find('function', mapping.functionArn)],
      reason:
        `${queue.label} has no dead-letter queue. ` +
        `${topology.labelOf(mapping.functionArn)} sends its failures to ${topology.labelOf(route.targetArn)}, ` +
        'but only for asynchronous calls, so a failing message is retried until it expires.',
      fix: { ...addDeadLetterQueue(queue, topology, objectivesOf(queue)), functionFailuresArn: route.targetArn },
    };
  },
});
