import { topicArn } from './support/account';
import { arnOf, consumerOf, queue, ref, topic } from './support/templates';
import { accountWith, assemblyOf } from './support/world';

test.each([
  [{ SqsManagedSseEnabled: 'false' }, true],
  [{ SqsManagedSseEnabled: 'true' }, false],
  [{ SqsManagedSseEnabled: 'false', KmsMasterKeyId: 'alias/other' }, false],
])('check finds a live queue with %j unencrypted: %s', async (attributes, isFound) => {
  const { json } = await accountWith({
    stacks: { shop: { template: { Resources: { Orders: queue() } } } },
    queues: { 'shop-Orders-X1': attributes },
  });

  const { findings } = await json('check', '--deployed', 'shop');

  expect(findings.some(({ rule }) => rule === 'encryption-off')).toBe(isFound);
});

describe("diff, when it overwrites a topic's default statement", () => {
  const statement = {
    Effect: 'Allow',
    Principal: { AWS: '*' },
    Action: 'SNS:Publish',
    Resource: topicArn('shop-News-X1'),
  };
  const byDefault = {
    ...statement,
    Sid: '__default_statement_ID',
    Condition: { StringEquals: { 'AWS:SourceOwner': '111122223333' } },
  };

  test.each([
    ['is as SNS made it', {}, 0],
    ['was opened to a bucket', { Condition: { ArnLike: { 'aws:SourceArn': 'arn:aws:s3:::uploads' } } }, 1],
    ['was given to another account', { Principal: { AWS: '444455556666' }, Condition: undefined }, 1],
  ])('that %s, reports what is lost', async (_, edit, lost) => {
    const { json } = await accountWith({
      stacks: { shop: { template: { Resources: { News: topic() } } } },
      topics: {
        'shop-News-X1': { attributes: { Policy: JSON.stringify({ Statement: [{ ...byDefault, ...edit }] }) } },
      },
    });
    const PolicyDocument = { Statement: [{ ...statement, Principal: { AWS: '777788889999' } }] };
    const Policy = { Type: 'AWS::SNS::TopicPolicy', Properties: { Topics: [ref('News')], PolicyDocument } };
    const app = assemblyOf({ shop: { template: { Resources: { News: topic(), Policy } } } });

    const { changes } = await json('diff', '--deployed', app, '--no-drills');

    expect(changes.filter(({ kind }) => kind === 'overwritten')).toHaveLength(lost);
  });
});

test('diff takes the deployed table of an idempotent function for the one in the app', async () => {
  const consumer = consumerOf(arnOf('Orders'));
  const Variables = { IDEMPOTENCY_KEY_PREFIX: 'orders', IDEMPOTENCY_TABLE_NAME: ref('Done') };
  const Keeper = { Type: 'AWS::Lambda::Function', Properties: { Environment: { Variables } } };
  const template = {
    Resources: {
      Orders: queue({ VisibilityTimeout: 360 }),
      ...consumer,
      Keeper,
      Done: { Type: 'AWS::DynamoDB::Table' },
    },
  };
  const { json } = await accountWith({ stacks: { shop: { template } } });

  expect((await json('diff', '--deployed', assemblyOf({ shop: { template } }), '--no-drills')).changes).toEqual([]);
});
