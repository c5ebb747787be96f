import { arn, changes, handler, mapping, queue, ROLE } from './stacks';
import { diff } from '../../src/diff';
import { topologyOf } from '../../src/template';

const exporting = (name: string, Resources: object) => ({
  Resources,
  Outputs: { Arn: { Value: arn(name), Export: { Name: 'shared' } } },
});
const IMPORTED = { 'Fn::ImportValue': 'shared' };

/** The mapping lies with the function, whose stack therefore follows the queue's. */
function queueFirst(VisibilityTimeout: number, Timeout: unknown) {
  return topologyOf([
    { name: 'Queues', template: exporting('Orders', { Orders: queue({ VisibilityTimeout }) }) },
    {
      name: 'Workers',
      template: { Resources: { Role: ROLE, Handler: handler({ Timeout }), Mapping: mapping(IMPORTED) } },
    },
  ]);
}

function functionFirst(VisibilityTimeout: number, Timeout: number) {
  return topologyOf([
    { name: 'Workers', template: exporting('Handler', { Role: ROLE, Handler: handler({ Timeout }) }) },
    {
      name: 'Queues',
      template: {
        Resources: {
          Orders: queue({ VisibilityTimeout }),
          Mapping: mapping(arn('Orders'), { FunctionName: IMPORTED }),
        },
      },
    },
  ]);
}

const hazards = (before, after) =>
  diff(before, after, { drills: false }).changes.filter(({ kind }) => kind === 'deployment');

test('visibility that drops below the timeout of a function deployed later is unsafe between two sound ends', () => {
  expect(hazards(queueFirst(1800, 300), queueFirst(60, 10))).toMatchObject([
    {
      effect: 'unsafe',
      message: expect.stringContaining(
        'The visibility timeout of Orders drops to 1 min, below the 5 min timeout of Handler, ' +
          'whose stack Workers is deployed later.',
      ),
    },
  ]);
});

test('raising both is safe in that order, and so is a drop to the old timeout', () => {
  expect(hazards(queueFirst(60, 10), queueFirst(1800, 300))).toEqual([]);
  expect(hazards(queueFirst(1800, 300), queueFirst(300, 50))).toEqual([]);
});

test('a timeout that is not known is not said to be too long', () => {
  expect(hazards(queueFirst(1800, { 'Fn::ImportValue': 'timeout' }), queueFirst(60, 10))).toEqual([]);
});

test('when the function is deployed first, it is raising both that is unsafe', () => {
  expect(hazards(functionFirst(60, 10), functionFirst(1800, 300))).toMatchObject([
    { message: expect.stringContaining('whose stack Queues is deployed later') },
  ]);
  expect(hazards(functionFirst(1800, 300), functionFirst(60, 10))).toEqual([]);
});

test('deleting the key under a backlog is unsafe, unless the key is retained', () => {
  const encrypted = (attributes: object) => ({
    Key: { Type: 'AWS::KMS::Key', ...attributes },
    Orders: queue({ KmsMasterKeyId: arn('Key') }),
  });
  expect(changes(encrypted({}), { Orders: queue() }, 'deployment')).toEqual([
    expect.stringMatching(/^unsafe: The key Key is deleted/),
  ]);
  expect(changes(encrypted({ DeletionPolicy: 'Retain' }), { Orders: queue() }, 'deployment')).toEqual([]);
});

test('changing the key is unsafe unless the consumer may still use the old one', () => {
  const app = (key: string, usable: string[]) => {
    const Statement = [
      { Effect: 'Allow', Action: 'sqs:*', Resource: '*' },
      { Effect: 'Allow', Action: 'kms:Decrypt', Resource: usable.map(arn) },
    ];
    return {
      Old: { Type: 'AWS::KMS::Key' },
      New: { Type: 'AWS::KMS::Key' },
      Orders: queue({ KmsMasterKeyId: arn(key) }),
      Role: {
        Type: 'AWS::IAM::Role',
        Properties: { Policies: [{ PolicyName: 'Read', PolicyDocument: { Statement } }] },
      },
      Handler: handler(),
      Mapping: mapping(arn('Orders')),
    };
  };
  expect(changes(app('Old', ['Old']), app('New', ['New']), 'deployment')).toEqual([
    expect.stringMatching(/^unsafe: Mapping may not use the old key Old/),
  ]);
  expect(changes(app('Old', ['Old']), app('New', ['Old', 'New']), 'deployment')).toEqual([]);
});

describe('an export that another stack imports', () => {
  const app = (queues: object, isImported = true) =>
    topologyOf([
      { name: 'Queues', template: queues },
      { name: 'Workers', template: { Resources: isImported ? { Mapping: mapping(IMPORTED) } : { Role: ROLE } } },
    ]);
  const orders = (properties = {}) => exporting('Orders', { Orders: queue(properties) });

  test('cannot change', () => {
    expect(hazards(app(orders()), app(orders({ QueueName: 'orders' })))).toMatchObject([
      { effect: 'unsafe', message: expect.stringMatching(/Queues fails for as long as Workers imports .* changes\.$/) },
    ]);
  });

  test('cannot go together with its import', () => {
    expect(hazards(app(orders()), app({ Resources: { Orders: queue() } }, false))).toMatchObject([
      { effect: 'unsafe', message: expect.stringContaining('that export of Orders is removed') },
    ]);
  });

  test('can go after its import', () => {
    expect(hazards(app(orders()), app(orders(), false))).toEqual([]);
    expect(hazards(app(orders(), false), app({ Resources: { Orders: queue() } }, false))).toEqual([]);
  });
});
