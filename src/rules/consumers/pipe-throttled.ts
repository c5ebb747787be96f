import { manualStep } from '../../fixes';
import { functionThrottling } from '../../topology/pace';
import { isOn } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const pipeThrottled = defineRule({
  id: 'pipe-throttled',
  severity: 'warning',
  impact: 'lost',
  drill: 'burst',
  summary: "A pipe can poll faster than its function's reserved concurrency allows",
  explanation:
    'A pipe has no concurrency limit. In a burst, throttles use up receives and dead-letter healthy messages.',
  on: ['pipe'],
  *judge(pipe, topology) {
    const fn = functionThrottling(pipe, topology);
    const queue = topology.find('queue', pipe.queueArn);
    if (!fn || !isOn(pipe) || !queue?.redrive) return;
    yield {
      part: pipe,
      related: [queue, fn],
      reason:
        `${fn.label} has a reserved concurrency of ${fn.reservedConcurrency}, and nothing holds ${pipe.label} to it. ` +
        `In a burst, throttles can park healthy messages of ${queue.label}.`,
      fix: manualStep('replace-pipe-or-free-concurrency'),
    };
  },
});
