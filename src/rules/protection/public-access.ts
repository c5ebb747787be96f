import { grantsEveryone, unlimitedGrants } from './source-limits';
import { Unknown } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { defineRule } from '../rule';

export const publicAccess = defineRule({
  id: 'public-access',
  severity: 'error',
  impact: 'broken',
  summary: 'A queue or topic policy admits anyone',
  explanation:
    'An Allow for "*" or with NotPrincipal is open to every AWS account, unless a condition limits the caller.',
  on: ['policy'],
  *judge(part, topology) {
    yield* part.policy.filter((statement) => statement instanceof Unknown);
    const open = unlimitedGrants(part).filter(grantsEveryone);
    if (open.length === 0) return;
    const actions = new Set(
      open.flatMap(({ actions: { values, negated } }) => (negated ? ['nearly every action'] : values)),
    );
    const targets = part.targetArns.map((arn) => topology.labelOf(arn)).join(', ');
    yield {
      part,
      setting: 'policy.document',
      related: part.targetArns.map((arn) => topology.queueOrTopic(arn)),
      reason: `${targets} is public: the policy allows anyone, in any account, ${[...actions].join(', ')}.`,
      fix: manualStep('name-principals'),
    };
  },
});
