import { FIFO_SETTINGS } from '../../topology/deploy-errors/queues';
import { deployErrorRule } from '../rule';

export const dlqIncompatible = deployErrorRule({
  id: 'dlq-incompatible',
  yieldsTo: ['fifo-target-unsupported'],
  restsOn: FIFO_SETTINGS,
  on: ['queue', 'route'],
  summary: 'A dead-letter queue is of the wrong type, or in another account or Region',
  explanation:
    'The deploy fails. A FIFO queue needs a FIFO dead-letter queue. A standard queue or EventBridge target needs a ' +
    "standard one. A subscription's dead-letter queue belongs in the subscribing account and the topic's Region.",
});
