import { deployErrorRule } from '../rule';

export const visibilityBelowTimeout = deployErrorRule({
  id: 'visibility-below-timeout',
  on: ['mapping'],
  summary: 'The visibility timeout is below the timeout of the consuming function',
  explanation:
    'Lambda refuses to create or update such an event source mapping. If a later change to the queue or function ' +
    'gets through, a slow batch is delivered again while it still runs.',
});
