import { deployErrorRule } from '../rule';

export const mappingRoleDenied = deployErrorRule({
  id: 'mapping-role-denied',
  on: ['mapping'],
  summary: 'The role of a function may not consume its queue',
  explanation:
    'Lambda refuses the event source mapping unless the role has sqs:ReceiveMessage, sqs:DeleteMessage and ' +
    'sqs:GetQueueAttributes.',
});
