import { deployErrorRule } from '../rule';

export const dlqRefusesSource = deployErrorRule({
  id: 'dlq-refuses-source',
  on: ['queue'],
  summary: 'The RedriveAllowPolicy of a dead-letter queue shuts out its source',
  explanation:
    'SQS rejects a RedrivePolicy whose target is denyAll, or byQueue without the source in its list. The deploy ' +
    'fails.',
});
