import { deployErrorRule } from '../rule';

export const fifoTargetWithoutGroup = deployErrorRule({
  id: 'fifo-target-without-group',
  on: ['route'],
  summary: 'A rule or schedule targets a FIFO queue without a message group',
  explanation: 'The deploy fails unless the target sets SqsParameters.MessageGroupId.',
});
