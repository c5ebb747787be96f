import { unmatchedRoute } from '../../topology/emissions/unmatched';
import { feedsQueue } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const nothingMatches = defineRule({
  id: 'nothing-matches',
  severity: 'error',
  impact: 'broken',
  drill: 'delivery',
  summary: 'A subscription, rule or S3 notification matches nothing that its producer sends',
  explanation:
    'Nothing is delivered. Common causes are an asterisk meant as a wildcard, a filter on attributes that AWS does ' +
    'not send, and a bucket with EventBridge delivery off. This is a warning if code elsewhere could publish too.',
  on: ['route'],
  *judge(route, topology) {
    const target = topology.queueOrTopic(route.targetArn);
    if (!target || (target.kind === 'topic' && !feedsQueue(target, topology))) return;
    const unmatched = unmatchedRoute(route, topology);
    if (unmatched) yield unmatched;
  },
});
