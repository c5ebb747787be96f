import { deployErrorRule } from '../rule';

export const destinationDenied = deployErrorRule({
  id: 'destination-denied',
  on: ['route'],
  summary: 'A bucket or function may not write to its destination',
  explanation:
    'S3 and Lambda test their access when a destination is configured, so the deploy fails. S3 can never use an AWS ' +
    'managed key.',
});
