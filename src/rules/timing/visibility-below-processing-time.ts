import { consumerTimes, raiseVisibility, slowest } from './consumer-times';
import { manualStep } from '../../fixes';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const visibilityBelowProcessingTime = defineRule({
  id: 'visibility-below-processing-time',
  severity: 'error',
  impact: 'lost',
  drill: 'slow',
  summary: 'Messages become visible again while a consumer still holds them',
  explanation:
    'They are then processed twice. The visibility timeout must cover the batching window plus the work. If it ' +
    'covers only the work, this is a warning.',
  yieldsTo: ['visibility-below-timeout'],
  restsOn: ['queue.visibilityTimeout', 'poller.batchingWindow'],
  on: ['queue'],
  *judge(queue, topology) {
    const times = consumerTimes(queue, topology);
    const time = slowest(times, ({ work, window }) => work + window);
    const visibility = known(queue.visibilityTimeout);
    if (!time && visibility === 0 && !queue.metadata.heartbeat && !holdsFailures(queue, topology)) {
      yield {
        part: queue,
        setting: 'queue.visibilityTimeout',
        reason:
          `The visibility timeout of ${queue.label} is 0 s, ` +
          'so a message is handed to other consumers while the first still works on it.',
        fix: manualStep('cover-unknown-processing'),
      };
    }
    if (!time || visibility >= time.work + time.window) return;
    // Lambda has been documented to extend the timeout during the batching window, so that gap is only a warning.
    const coversWork = visibility >= slowest(times, ({ work }) => work)!.work;
    yield {
      part: queue,
      setting: 'queue.visibilityTimeout',
      related: time.related,
      severity: coversWork ? 'warning' : 'error',
      impact: coversWork ? 'margin' : 'lost',
      reason:
        `The visibility timeout of ${queue.label} is ${visibility} s, but ${time.basis}. ` +
        'A message can be delivered again while it is still in hand, and processed twice.',
      fix: raiseVisibility(times),
    };
  },
});
