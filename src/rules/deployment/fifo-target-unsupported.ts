import { deployErrorRule } from '../rule';

export const fifoTargetUnsupported = deployErrorRule({
  id: 'fifo-target-unsupported',
  on: ['route'],
  summary: 'A FIFO queue or topic is connected to something without FIFO support',
  explanation:
    'Standard topics, S3 notifications and Lambda destinations cannot send to one. A FIFO topic delivers only to ' +
    'queues.',
});
