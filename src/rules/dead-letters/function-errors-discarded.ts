import { manualStep } from '../../fixes';
import { functionLeftUncovered } from '../../topology/failure-paths';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const functionErrorsDiscarded = defineRule({
  id: 'function-errors-discarded',
  severity: 'warning',
  impact: 'lost',
  drill: 'delivery',
  summary: "A dead-letter queue covers the delivery to a function, but not the function's own errors",
  explanation:
    'SNS and EventBridge are done once Lambda accepts an event. If the code keeps failing, Lambda discards the ' +
    'event, unless the function has its own failure destination.',
  on: ['route'],
  *judge(route, topology) {
    const fn = functionLeftUncovered(route, topology);
    if (!fn) return;
    const deadLetterArn = known(route.deadLetterArn)!;
    yield {
      part: fn,
      related: [route, topology.find('queue', deadLetterArn)],
      reason:
        `${topology.labelOf(deadLetterArn)} gets only what the ${route.via} cannot hand to Lambda. ` +
        `An event on which ${fn.label} fails is discarded.`,
      fix: manualStep('add-failure-destination'),
    };
  },
});
