import { isKnown } from '../../aws/unknown';
import { unmatchedPoller } from '../../topology/emissions/unmatched';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const filterNeverMatches = defineRule({
  id: 'filter-never-matches',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A filter asks for a field that no message has, so all are deleted',
  explanation:
    'A filter sees the SQS record, where the payload is under body. Without raw delivery, SNS wraps the payload in ' +
    'a string that filters cannot read.',
  on: ['mapping', 'pipe'],
  *judge(poller, topology) {
    if (known(poller.filters).length === 0) return;
    const unmatched = unmatchedPoller(poller, topology);
    if (unmatched) return yield unmatched;
    // What the body is depends on raw delivery.
    for (const route of topology.routesTo(poller.queueArn)) {
      if (route.via === 'subscription' && !isKnown(route.rawDelivery)) yield route.rawDelivery;
    }
  },
});
