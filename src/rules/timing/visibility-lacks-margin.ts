import { consumerTimes, raiseVisibility, slowest } from './consumer-times';
import { Unknown } from '../../aws/unknown';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const visibilityLacksMargin = defineRule({
  id: 'visibility-lacks-margin',
  severity: 'warning',
  impact: 'margin',
  drill: 'slow',
  summary: 'The visibility timeout leaves no room for retries',
  explanation:
    'A throttled batch can reappear and be processed twice. AWS advises six times the function timeout, plus the ' +
    'batching window. For a polling worker, the rule adds the time to process two more messages.',
  yieldsTo: ['visibility-below-timeout', 'visibility-below-processing-time'],
  restsOn: ['queue.visibilityTimeout', 'poller.batchingWindow'],
  on: ['queue'],
  *judge(queue, topology) {
    const times = consumerTimes(queue, topology);
    yield* times.filter((time) => time instanceof Unknown);
    if (times.length === 0 && !queue.metadata.heartbeat && !holdsFailures(queue, topology)) {
      yield new Unknown({ kind: 'no-processing-time', hasConsumer: topology.consumersOf(queue).length > 0 });
    }
    const time = slowest(times, ({ advised }) => advised);
    if (!time || known(queue.visibilityTimeout) >= time.advised) return;
    yield {
      part: queue,
      setting: 'queue.visibilityTimeout',
      related: time.related,
      reason:
        `The visibility timeout of ${queue.label} is ${queue.visibilityTimeout} s, but ${time.basis}, ` +
        `which calls for ${time.advised} s. ` +
        'A throttled or delayed batch can reappear and be processed twice.',
      fix: raiseVisibility(times),
    };
  },
});
