import { changes, DAY, queue, RETAINED, watchedQueue } from './stacks';
import { diff } from '../../src/diff';
import { topologyOf } from '../../src/template';

const lifecycle = (before: object, after: object) => changes(before, after, 'deleted', 'replaced', 'added');
const OTHER = { Other: queue({ MessageRetentionPeriod: DAY }) };

describe('a queue that leaves the template', () => {
  test('loses its messages', () => {
    expect(lifecycle({ Orders: queue(), ...OTHER }, OTHER)).toEqual([
      'unsafe: Orders is deleted and its messages are lost.',
    ]);
  });

  test.each(['Retain', 'RetainExceptOnCreate'])('leaves them behind under %s', (DeletionPolicy) => {
    expect(lifecycle({ Orders: queue({}, { DeletionPolicy }), ...OTHER }, OTHER)).toEqual([
      'unsafe: Orders is removed from its stack and its messages are left behind in the old queue, ' +
        'where they expire within 4 d.',
    ]);
  });

  test('is not saved by UpdateReplacePolicy', () => {
    expect(lifecycle({ Orders: queue({}, { UpdateReplacePolicy: 'Retain' }), ...OTHER }, OTHER)).toEqual([
      expect.stringContaining('are lost'),
    ]);
  });

  test('may be deleted by a condition that cannot be resolved', () => {
    const template = (attributes: object) => ({
      Parameters: { Stage: { Type: 'String' } },
      Conditions: { Live: { 'Fn::Equals': [{ Ref: 'Stage' }, 'live'] } },
      Resources: { Orders: queue({}, attributes) },
    });
    expect(lifecycle(template({}), template({ Condition: 'Live' }))).toEqual([
      expect.stringMatching(/^unsafe: Orders may be deleted.*Stage/),
    ]);
  });
});

describe('replacement', () => {
  test.each([
    [{ QueueName: 'a' }, { QueueName: 'b' }, 'Its name changes from a to b.'],
    [{}, { QueueName: 'b' }, 'Its name changes from a generated one to b.'],
    [{ QueueName: 'a' }, {}, 'Its name changes from a to a generated one.'],
    [{}, { FifoQueue: true }, 'Its type changes from standard to FIFO.'],
  ])('%j to %j replaces the queue', (before, after, cause) => {
    expect(lifecycle({ Orders: queue(before) }, { Orders: queue(after) })).toEqual([
      `unsafe: Orders is replaced and its messages are lost. ${cause}`,
    ]);
  });

  test('no other property does', () => {
    expect(
      lifecycle(
        { Orders: queue() },
        { Orders: queue({ VisibilityTimeout: 90, KmsMasterKeyId: 'alias/aws/sqs', DelaySeconds: 5 }, RETAINED) },
      ),
    ).toEqual([]);
  });

  test('a retained queue keeps its messages, but nothing reads them', () => {
    expect(lifecycle({ Orders: queue({}, RETAINED) }, { Orders: queue({ FifoQueue: true }, RETAINED) })).toEqual([
      expect.stringContaining('Orders is replaced and its messages are left behind'),
    ]);
  });

  test('a policy that comes with the replacement is not relied on', () => {
    expect(lifecycle({ Orders: queue() }, { Orders: queue({ FifoQueue: true }, RETAINED) })).toEqual([
      expect.stringContaining('may be lost'),
    ]);
  });

  test('a name with an unknown piece is the same while its expression is', () => {
    const template = (name: string) => ({
      Parameters: { Env: { Type: 'String' } },
      Resources: { Orders: queue({ QueueName: { 'Fn::Sub': name } }) },
    });
    expect(lifecycle(template('${Env}-orders'), template('${Env}-orders'))).toEqual([]);
    expect(lifecycle(template('${Env}-orders'), template('live-orders'))).toEqual([
      expect.stringMatching(/may be replaced.*from \$\{Env\}-orders to live-orders/),
    ]);
    expect(lifecycle({ Orders: queue() }, template('${Env}-orders'))).toEqual([
      expect.stringMatching(/is replaced.*from a generated one to \$\{Env\}-orders/),
    ]);
  });

  test('a replaced topic is worse, but holds no messages to lose', () => {
    const topic = (TopicName: string) => ({ Events: { Type: 'AWS::SNS::Topic', Properties: { TopicName } } });
    expect(lifecycle(topic('a'), topic('b'))).toEqual([expect.stringMatching(/^worse: Events is replaced/)]);
  });
});

describe('a changed logical ID', () => {
  test('is one replacement, under the old DeletionPolicy', () => {
    expect(lifecycle({ Orders: queue() }, { Purchases: queue({}, RETAINED) })).toEqual([
      'unsafe: Orders is replaced and its messages are lost. Its logical ID changes from Orders to Purchases.',
    ]);
  });

  test('fails the deployment when the name stays', () => {
    expect(
      lifecycle({ Orders: queue({ QueueName: 'orders' }) }, { Purchases: queue({ QueueName: 'orders' }) }),
    ).toEqual([expect.stringContaining('the deployment fails while the old queue holds the name orders')]);
  });

  test('takes the dead-letter queue along', () => {
    expect(lifecycle(watchedQueue('Orders'), watchedQueue('Purchases'))).toEqual([
      expect.stringContaining('from Orders to Purchases.'),
      expect.stringContaining('from OrdersDead to PurchasesDead.'),
    ]);
  });

  test('is not guessed among queues that look alike', () => {
    expect(lifecycle({ A: queue(), B: queue() }, { C: queue() })).toEqual([
      'unsafe: A is deleted and its messages are lost.',
      'unsafe: B is deleted and its messages are lost.',
      'neutral: C is a new queue.',
    ]);
  });
});

test('a queue that moves to another stack is replaced', () => {
  const app = (first: object, second: object) =>
    topologyOf([
      { name: 'Shop', template: { Resources: first } },
      { name: 'Shared', template: { Resources: second } },
    ]);
  const topic = { Events: { Type: 'AWS::SNS::Topic' } };
  expect(
    diff(app({ Orders: queue(), ...topic }, OTHER), app(topic, { Orders: queue(), ...OTHER }), { drills: false })
      .changes,
  ).toMatchObject([{ kind: 'replaced', message: expect.stringContaining('It moves from the stack Shop to Shared.') }]);
});

test('a stack that moves to another Region leaves its queue behind', () => {
  const template = { Resources: { Orders: queue({ QueueName: 'orders' }) } };
  const app = (region: string) => topologyOf([{ name: 'Shop', template }], { region });
  expect(diff(app('us-east-1'), app('eu-west-1'), { drills: false }).changes).toContainEqual(
    expect.objectContaining({
      kind: 'replaced',
      effect: 'unsafe',
      message: expect.stringMatching(/left behind.*moves to another account or Region/),
    }),
  );
});
