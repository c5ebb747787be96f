import { aws_sqs as sqs } from 'aws-cdk-lib';
import { EVENTBRIDGE_PRINCIPAL, targetsSendingTo } from './eventbridge-senders';
import { JsonStatement } from './policies';
import { resolveLazy } from '../synthesis/tokens';

/**
 * For a rule that sends to a queue with a customer key, CDK admits EventBridge with no condition, unless a feature flag
 * is on. This limits that grant to the queue's account, since a rule in another account has to send as a role. Any
 * other statement is returned as it is.
 *
 * The key's grant stays open. It lets nobody send, and EventBridge could not reach a topic under the same key if the
 * grant named a source.
 */
export function withSourceAccount(queue: sqs.Queue, statement: JsonStatement): JsonStatement {
  const { Effect, Principal, Condition } = statement;
  if (!queue.encryptionMasterKey || Effect !== 'Allow' || Condition) return statement;
  if (resolveLazy(queue, Principal?.Service) !== EVENTBRIDGE_PRINCIPAL) return statement;
  if (!targetsSendingTo(queue).some(({ via }) => via === 'rule')) return statement;
  return { ...statement, Condition: { StringEquals: { 'aws:SourceAccount': queue.stack.account } } };
}
