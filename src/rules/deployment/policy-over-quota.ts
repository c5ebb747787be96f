import { deployErrorRule } from '../rule';

export const policyOverQuota = deployErrorRule({
  id: 'policy-over-quota',
  on: ['policy'],
  summary: 'A queue policy is larger than SQS allows',
  explanation:
    'SQS allows 8,192 bytes, 20 statements and 50 principals. The rule also limits each statement to 10 conditions ' +
    'and 7 actions. The usual cause is one statement for each of many topics.',
});
