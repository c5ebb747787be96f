import { confirmationActions } from './confirmation';
import { dataProtectionActions } from './data-protection';
import { topicPermissionActions } from './permissions';
import { publishActions } from './publish';
import { subscribeActions } from './subscribe';
import { subscriptionActions } from './subscriptions';
import { topicTagActions } from './tags';
import { topicActions } from './topics';
import { Actions } from '../context';

export const snsActions: Actions = {
  ...topicActions,
  ...topicTagActions,
  ...topicPermissionActions,
  ...dataProtectionActions,
  ...subscribeActions,
  ...confirmationActions,
  ...subscriptionActions,
  ...publishActions,
};
