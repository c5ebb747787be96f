import { manualStep } from '../../fixes';
import { defineRule } from '../rule';

export const bucketBeforePolicy = defineRule({
  id: 'bucket-before-policy',
  severity: 'warning',
  impact: 'broken',
  summary: 'A bucket does not wait for the policy that admits its notifications',
  explanation: 'S3 tests the destination at once, so a first deploy fails if the policy comes later.',
  yieldsTo: ['destination-denied', 'fifo-target-unsupported'],
  on: ['route'],
  *judge(route, topology) {
    const target = topology.queueOrTopic(route.targetArn);
    if (route.via !== 'bucket' || !route.createdAfter || !target) return;
    const policy = topology.policiesOf(target).at(-1);
    if (policy?.source.stack !== route.source.stack || route.createdAfter.includes(policy.logicalId)) return;
    yield {
      part: route,
      related: [policy, target],
      aspect: target.logicalId,
      reason:
        `${topology.labelOf(route.producerArn)} does not wait for ${policy.label}, ` +
        `so a first deploy fails whenever S3 tests ${target.label} before the policy is there.`,
      fix: manualStep({ step: 'wait-for-policy', policy }),
    };
  },
});
