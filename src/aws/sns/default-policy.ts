import { Statement } from '../iam/policy';

const DEFAULT_SID = '__default_statement_ID';
const OWNER_KEYS = ['aws:sourceowner', 'aws:sourceaccount'];

/** What SNS's default policy allows to the account that owns the topic. */
export const OWNER_ACTIONS = [
  'GetTopicAttributes',
  'SetTopicAttributes',
  'AddPermission',
  'RemovePermission',
  'DeleteTopic',
  'Subscribe',
  'ListSubscriptionsByTopic',
  'Publish',
];

/** The one statement of the policy that a topic has until it is given another. */
export function defaultTopicStatement(topicArn: string, account: string | undefined): object {
  return {
    Sid: DEFAULT_SID,
    Effect: 'Allow',
    Principal: { AWS: '*' },
    Action: OWNER_ACTIONS.map((action) => `SNS:${action}`),
    Resource: topicArn,
    Condition: { StringEquals: { 'AWS:SourceOwner': account } },
  };
}

/** Whether this is the statement that SNS gives every new topic. One that was edited by hand keeps its `Sid`. */
export function isDefaultTopicStatement({ sid, effect, principals, conditions }: Statement): boolean {
  const isForAnyone =
    Object.values(principals?.values ?? {})
      .flat()
      .join() === '*';
  const asksOnlyForOwner = conditions.every(({ key, values }) => OWNER_KEYS.includes(key) && values.length === 1);
  return sid === DEFAULT_SID && effect === 'Allow' && isForAnyone && conditions.length > 0 && asksOnlyForOwner;
}
