import { deployErrorRule } from '../rule';

export const invalidFilter = deployErrorRule({
  id: 'invalid-filter',
  on: ['mapping', 'pipe', 'route'],
  summary: 'A filter policy or event pattern is not valid',
  explanation:
    'The deploy fails. Each key takes a list, and an SNS policy may nest only when it filters the message body.',
});
