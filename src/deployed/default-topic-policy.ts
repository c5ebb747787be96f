import { Statement } from '../aws/iam/policy';

const DEFAULT_SID = '__default_statement_ID';
const OWNER_KEYS = ['aws:sourceowner', 'aws:sourceaccount'];

/** Whether this is the statement that SNS gives every new topic. One that was edited by hand keeps its `Sid`. */
export function isDefaultTopicStatement({ sid, effect, principals, conditions }: Statement): boolean {
  const isForAnyone =
    Object.values(principals?.values ?? {})
      .flat()
      .join() === '*';
  const asksOnlyForOwner = conditions.every(({ key, values }) => OWNER_KEYS.includes(key) && values.length === 1);
  return sid === DEFAULT_SID && effect === 'Allow' && isForAnyone && conditions.length > 0 && asksOnlyForOwner;
}
