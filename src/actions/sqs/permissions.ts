import { addressedQueue, requiredText } from './address';
import { readChange } from './attribute-changes';
import { applyChanges } from './attributes';
import { recordOf } from './record';
import { AwsError } from '../../aws/errors';
import { invalidValue, missingParameter } from '../../aws/sqs/message';
import { Actions } from '../context';
import { texts } from '../input';
import { grantStatement, statementsInText, withStatements } from '../policy-document';

const MAX_ACTIONS = 7;
const GRANTABLE = [
  '*',
  'ChangeMessageVisibility',
  'DeleteMessage',
  'GetQueueAttributes',
  'GetQueueUrl',
  'ListDeadLetterSourceQueues',
  'PurgeQueue',
  'ReceiveMessage',
  'SendMessage',
];

export const queuePermissionActions: Actions = {
  AddPermission(input, context) {
    const queue = addressedQueue(input, 'sqs:AddPermission', context);
    const label = requiredText(input.Label, 'Label');
    const accounts = texts(input.AWSAccountIds, 'AWSAccountIds');
    const actions = texts(input.Actions, 'Actions');
    validateGrant(label, accounts, actions);
    const { policy } = recordOf(queue);
    const statements = statementsInText(policy);
    if (statements.some(({ Sid }) => Sid === label)) throw invalidValue('Label', label, 'Already exists.');
    const granted = grantStatement({
      label,
      accounts,
      actions: actions.map((action) => `SQS:${action}`),
      arn: queue.arn,
    });
    const document = policy ?? JSON.stringify({ Version: '2008-10-17', Id: `${queue.arn}/SQSDefaultPolicy` });
    const edited = withStatements(document, [...statements, granted]);
    applyChanges(queue, readChange('Policy', edited, queue, context), context);
    return {};
  },

  RemovePermission(input, context) {
    const queue = addressedQueue(input, 'sqs:RemovePermission', context);
    const label = requiredText(input.Label, 'Label');
    const { policy } = recordOf(queue);
    const statements = statementsInText(policy);
    const kept = statements.filter(({ Sid }) => Sid !== label);
    if (kept.length === statements.length) throw invalidValue('Label', label, "can't find label.");
    applyChanges(queue, { policy: kept.length > 0 ? withStatements(policy!, kept) : undefined }, context);
    return {};
  },
};

function validateGrant(label: string, accounts: readonly string[], actions: readonly string[]): void {
  if (!/^[\w-]{1,80}$/.test(label)) {
    throw invalidValue(
      'Label',
      label,
      'Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length.',
    );
  }
  if (accounts.length === 0) throw missingParameter('AWSAccountIds');
  if (actions.length === 0) throw missingParameter('Actions');
  if (actions.length > MAX_ACTIONS) {
    throw new AwsError('OverLimit', `${actions.length} Actions were found, maximum allowed is ${MAX_ACTIONS}.`);
  }
  const reserved = actions.find((action) => !GRANTABLE.includes(action));
  if (reserved !== undefined) {
    throw invalidValue('ActionName', `SQS:${reserved}`, 'Only the queue owner is allowed to invoke this action.');
  }
}
