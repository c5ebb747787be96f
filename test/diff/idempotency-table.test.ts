import { arn, changes, handler, mapping, queue, ROLE } from './stacks';

const TABLE = { Type: 'AWS::DynamoDB::Table' };

/** Both queues are always there, and one function reads one of them. */
function shop(functionId: string, queueId: string, tableId: string) {
  const Variables = { IDEMPOTENCY_KEY_PREFIX: functionId, IDEMPOTENCY_TABLE_NAME: { Ref: tableId } };
  return {
    Role: ROLE,
    Mails: queue(),
    Bills: queue(),
    [tableId]: TABLE,
    [functionId]: handler({ Environment: { Variables } }),
    [`${functionId}Mapping`]: mapping(arn(queueId), { FunctionName: { Ref: functionId } }),
  };
}

test('a function that is given another table forgets its finished work', () => {
  expect(changes(shop('Mailer', 'Mails', 'Done'), shop('Mailer', 'Mails', 'Finished'), 'setting')).toEqual([
    expect.stringMatching(/^unsafe: IDEMPOTENCY_TABLE_NAME of Mailer: .*Done.* → .*Finished.*\. It forgets all/),
  ]);
});

test('a new function on another queue is not taken for a removed one that shared its table', () => {
  expect(changes(shop('Mailer', 'Mails', 'Done'), shop('Biller', 'Bills', 'Done'), 'setting')).toEqual([]);
});
