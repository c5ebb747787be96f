import { CLOUDFORMATION } from './cloudformation';
import { Setting } from '../setting';

/** What an event calls the properties that it renames. */
export const SAM_EVENT = CLOUDFORMATION.with({
  'mapping.queue': 'Queue',
  'subscription.topic': 'Topic',
  'producer.pattern': 'Pattern',
});

/** An `SNS` event passes on only these, and keeps the batch size under `SqsSubscription`. */
export const SNS_EVENT_PATHS: Readonly<Partial<Record<Setting, string>>> = {
  'subscription.topic': 'Topic',
  'subscription.region': 'Region',
  'subscription.filterPolicy': 'FilterPolicy',
  'subscription.filterScope': 'FilterPolicyScope',
  'subscription.deadLetterQueue': 'RedrivePolicy',
  'poller.batchSize': 'SqsSubscription.BatchSize',
};
