import { manualStep } from '../../fixes';
import { recipientArnOf } from '../../topology';
import { known } from '../../topology/fault';
import { isOn } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const reservedConcurrencyZero = defineRule({
  id: 'reserved-concurrency-zero',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A consuming function has a reserved concurrency of zero',
  explanation:
    'Lambda keeps polling but throttles every invocation, so messages use up their receives without running. To ' +
    'pause a consumer, disable its event source mapping.',
  on: ['mapping', 'pipe'],
  *judge(consumer, topology) {
    const fn = topology.find('function', recipientArnOf(consumer));
    if (!fn || !isOn(consumer) || known(fn.reservedConcurrency) !== 0) return;
    yield {
      part: fn,
      setting: 'function.reservedConcurrency',
      related: [consumer, topology.find('queue', consumer.queueArn)],
      reason:
        `The reserved concurrency of ${fn.label} is 0, ` +
        `so every invocation is throttled and nothing from ${topology.labelOf(consumer.queueArn)} is processed.`,
      fix: manualStep('free-concurrency'),
    };
  },
});
