import { areRivalPolicies } from '../../aws/iam/rival-policies';
import { manualStep } from '../../fixes';
import { coexist, Part } from '../../topology';
import { defineRule } from '../rule';

export const multiplePolicies = defineRule({
  id: 'multiple-policies',
  severity: 'error',
  impact: 'broken',
  summary: 'Several policy resources target one queue or topic',
  explanation:
    'CloudFormation does not merge them. The last one written erases the others, and the order can change between ' +
    'deploys.',
  on: ['queue', 'topic'],
  *judge(resource, topology) {
    const policies = topology.policiesOf(resource);
    if (!areRivalPolicies(policies.map(({ policy }) => policy))) return;
    if (!anyTwoCoexist(policies)) return yield* policies.flatMap(({ conditional }) => conditional ?? []);
    const labels = policies.map(({ label }) => label).join(', ');
    yield {
      part: resource,
      related: policies,
      reason:
        `${resource.label} has ${policies.length} policies (${labels}), but keeps only the last one written. ` +
        'The grants and denials of the others are erased.',
      fix: manualStep('align-policies'),
    };
  },
});

function anyTwoCoexist(parts: readonly Part[]): boolean {
  return parts.some((first, index) => parts.slice(index + 1).some((second) => coexist(first, second) === true));
}
