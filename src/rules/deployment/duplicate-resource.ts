import { deployErrorRule } from '../rule';

export const duplicateResource = deployErrorRule({
  id: 'duplicate-resource',
  on: ['queue', 'topic', 'mapping', 'route'],
  summary: 'A queue, topic, event source mapping or subscription is declared twice',
  explanation:
    'Names must be unique in an account and Region. Only one mapping or subscription may join the same two ' +
    'resources.',
});
