import { deployErrorRule } from '../rule';

export const invalidSetting = deployErrorRule({
  id: 'invalid-setting',
  on: ['queue', 'topic', 'mapping', 'pipe', 'route', 'alarm', 'policy', 'function'],
  summary: 'A resource has a value that AWS rejects',
  explanation:
    'CloudFormation fails the deploy. Typical causes are a number out of range, a FIFO setting on a standard queue, ' +
    'a URL in place of an ARN, and a misspelt property.',
});
