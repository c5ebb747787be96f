import { setTo } from '../../fixes';
import { isEventBridgeTarget } from '../../topology';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const producerDisabled = defineRule({
  id: 'producer-disabled',
  severity: 'warning',
  impact: 'broken',
  summary: 'A rule or schedule that feeds a queue or topic is disabled',
  explanation: "EventBridge does not keep the missed events, and the queue's alarms notice nothing.",
  on: ['route'],
  *judge(route, topology) {
    const target = topology.queueOrTopic(route.targetArn);
    if (!target || !isEventBridgeTarget(route) || known(route.enabled)) return;
    yield {
      part: route,
      related: [target],
      reason:
        `The ${route.via} is disabled, so nothing from it reaches ${target.label}, ` +
        'and what it misses is not sent later.',
      fix: setTo('producer.enabled', true),
    };
  },
});
