import { aws_kms as kms, aws_sqs as sqs, CfnParameter, Duration, Stack } from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { arnOf, logicalId, newFunction, newStack, propsOf, propsOfType, resourceOf, resources } from './support';
import { BackoffRedrive, IdempotencyTable, SafeQueue } from '../../src';

const variablesOf = (fn) => propsOf(fn).Environment.Variables;
const grantsIn = (stack) => propsOfType(stack, 'AWS::IAM::Policy')[0].PolicyDocument.Statement;

test('the table keeps its logical ID, has the attributes that Powertools expects, and outlives its stack', () => {
  const stack = newStack();
  const { table } = new IdempotencyTable(stack, 'Charges');

  expect(Object.keys(resources(stack))).toEqual(['ChargesTableF916B627']);
  expect(resourceOf(table)).toMatchObject({
    DeletionPolicy: 'Retain',
    Properties: {
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
      TimeToLiveSpecification: { AttributeName: 'expiration', Enabled: true },
      BillingMode: 'PAY_PER_REQUEST',
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
    },
  });
});

test('a function is told the table, the expiry and its prefix, and may touch only single items', () => {
  const stack = newStack();
  const [charges, fn] = [new IdempotencyTable(stack, 'Charges'), newFunction(stack)];
  charges.addFunction(fn);

  expect(variablesOf(fn)).toEqual({
    IDEMPOTENCY_TABLE_NAME: { Ref: logicalId(charges.table) },
    IDEMPOTENCY_EXPIRES_AFTER_SECONDS: String(3 * 1_209_600),
    IDEMPOTENCY_KEY_PREFIX: 'Shop/Worker',
  });
  const [{ Action, Resource }] = grantsIn(stack);
  expect([...Action].sort()).toEqual([
    'dynamodb:DeleteItem',
    'dynamodb:GetItem',
    'dynamodb:PutItem',
    'dynamodb:UpdateItem',
  ]);
  expect([Resource].flat()).toContainEqual(arnOf(charges.table));
});

test('functions that share a table have their own prefixes, unless given one', () => {
  const stack = newStack();
  const charges = new IdempotencyTable(stack, 'Charges');
  const functions = ['Charge', 'Mail', 'Refund'].map((id) => newFunction(stack, id));
  functions.forEach((fn, index) => charges.addFunction(fn, index === 2 ? { keyPrefix: 'refunds' } : {}));

  expect(functions.map((fn) => variablesOf(fn).IDEMPOTENCY_KEY_PREFIX)).toEqual([
    'Shop/Charge',
    'Shop/Mail',
    'refunds',
  ]);
});

test("the function may use the table's customer key", () => {
  const stack = newStack();
  const encryptionKey = new kms.Key(stack, 'Key');
  new IdempotencyTable(stack, 'Charges', { encryptionKey }).addFunction(newFunction(stack));

  expect(grantsIn(stack)).toContainEqual(
    expect.objectContaining({ Action: expect.arrayContaining(['kms:Decrypt']), Resource: arnOf(encryptionKey) }),
  );
});

describe('an expiry that ends while the queue still delivers', () => {
  function synthesize(makeQueue, expiresAfter) {
    const stack = newStack();
    const fn = newFunction(stack);
    new IdempotencyTable(stack, 'Charges', { expiresAfter }).addFunction(fn);
    fn.addEventSource(new SqsEventSource(makeQueue(new Stack(stack.node.root, 'Queues'))));
    return resources(stack);
  }

  test('fails synthesis, and one that covers 31 deliveries a minute apart passes', () => {
    const safe = (stack) => new SafeQueue(stack, 'Orders');
    expect(() => synthesize(safe, Duration.minutes(4))).toThrow(
      '[Shop/Charges] expiresAfter is 4 min, but Queues/Orders can deliver a message again for 31 min',
    );
    expect(() => synthesize(safe, Duration.minutes(31))).not.toThrow();
  });

  test('is not guessed at where the visibility timeout is a parameter', () => {
    function unknown(stack) {
      const visibilityTimeout = Duration.seconds(new CfnParameter(stack, 'Seconds', { type: 'Number' }).valueAsNumber);
      return new SafeQueue(stack, 'Orders', { visibilityTimeout });
    }
    expect(() => synthesize(unknown, Duration.seconds(1))).not.toThrow();
  });

  test('is refused while the rounds of a backoff go on', () => {
    function withBackoff(stack) {
      const queue = new SafeQueue(stack, 'Orders');
      new BackoffRedrive(stack, 'Backoff', { queue });
      return queue;
    }
    expect(() => synthesize(withBackoff, Duration.minutes(10))).toThrow(
      'expiresAfter is 10 min, but Queues/Orders can deliver',
    );
    expect(() => synthesize(withBackoff, undefined)).not.toThrow();
  });

  test('is measured against retention where nothing is dead-lettered', () => {
    expect(() => synthesize((stack) => new sqs.Queue(stack, 'Orders'), Duration.days(1))).toThrow('again for 4 d');
  });
});

test.each([
  ['is 0 s', () => Duration.seconds(0)],
  ['is 1.5 s', () => Duration.millis(1500)],
  ['is a token', (stack) => Duration.seconds(new CfnParameter(stack, 'Expiry', { type: 'Number' }).valueAsNumber)],
])('an expiry that %s fails synthesis', (problem, expiry) => {
  const stack = newStack();
  expect(() => new IdempotencyTable(stack, 'Charges', { expiresAfter: expiry(stack) })).toThrow(
    `[Shop/Charges] expiresAfter ${problem}`,
  );
});

test('a second table for one function fails synthesis, and so does a blank prefix', () => {
  const stack = newStack();
  const [charges, fn] = [new IdempotencyTable(stack, 'Charges'), newFunction(stack)];
  expect(() => charges.addFunction(fn, { keyPrefix: ' ' })).toThrow('keyPrefix is blank');
  charges.addFunction(fn);
  expect(() => new IdempotencyTable(stack, 'Refunds').addFunction(fn)).toThrow('Shop/Worker already uses Shop/Charges');
});
