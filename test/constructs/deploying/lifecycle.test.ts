import { aws_sqs as sqs, RemovalPolicy } from 'aws-cdk-lib';
import { APPS, templateOf } from './apps';
import { Account } from './cloudformation';
import { BackoffRedrive, SafeQueue, SafeQueueAdoption } from '../../../src';

const HOLD_DATA = ['AWS::SQS::Queue', 'AWS::KMS::Key', 'AWS::DynamoDB::Table'];
const holdsData = ({ type }) => HOLD_DATA.includes(type);
/** The plain queue that a topic subscribes is not ours. */
const isOurs = ({ physicalId }) => !physicalId.startsWith('LegacyFA07BB5D');
const lostFrom = (account, resources) => resources.filter(({ physicalId }) => !account.live.has(physicalId));

describe.each(Object.entries(APPS))('%s', (_, build) => {
  const template = templateOf(build);

  test('a rollback of its creation keeps what may hold messages, and the next attempt deploys', () => {
    const account = new Account();
    const created = account.deployAndRollBack(template).filter(holdsData).filter(isOurs);
    expect(created).not.toEqual([]);
    expect(lostFrom(account, created)).toEqual([]);
    // The manual's step for a named queue: move its messages out, and delete it.
    account.live.delete('orders');
    expect(() => account.deploy(template)).not.toThrow();
  });

  test('its removal keeps every message, and leaves no grant on what stays', () => {
    const account = new Account().deploy(template);
    const stores = [...account.live.values()].filter(holdsData).filter(isOurs);
    account.destroy();
    expect(lostFrom(account, stores)).toEqual([]);
    expect(stores.flatMap(({ policy = [] }) => policy).filter(({ Effect }) => Effect === 'Allow')).toEqual([]);
  });
});

test('after its removal an app deploys again, unless a retained queue holds the name', () => {
  const again = (template) => () => new Account().deploy(template).destroy().deploy(template);
  expect(again(templateOf(APPS['backoff-redrive']))).not.toThrow();
  expect(again(templateOf(APPS['named-queue-with-key']))).toThrow('orders already exists');
});

describe.each([
  ['no removal policy', undefined],
  ['RETAIN_ON_UPDATE_OR_DELETE', RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE],
])('a live, named queue with %s', (_, removalPolicy) => {
  const props = { queueName: 'orders', removalPolicy };
  const live = templateOf((stack) => new sqs.Queue(stack, 'Orders', props));

  test.each([
    ['a dead-letter queue', 1, (stack) => new SafeQueue(stack, 'Orders', props)],
    ['a key', 2, (stack) => new SafeQueue(stack, 'Orders', { ...props, encryption: sqs.QueueEncryption.KMS })],
    [
      'a waiting queue',
      2,
      (stack) => new BackoffRedrive(stack, 'Backoff', { queue: new SafeQueue(stack, 'Orders', props) }),
    ],
    [
      'an adoption',
      1,
      (stack) => {
        new sqs.Queue(stack, 'Orders', props);
        new SafeQueueAdoption(stack, 'Adoption');
      },
    ],
  ])('the rollback of an update that added %s loses nothing', (_added, count, build) => {
    const account = new Account().deploy(live);
    const created = account.deployAndRollBack(templateOf(build)).filter(holdsData);
    expect(created).toHaveLength(count);
    expect(lostFrom(account, created)).toEqual([]);
    expect(() => account.deploy(templateOf(build))).not.toThrow();
  });
});

describe.each([
  ['a queue', (stack, props) => new SafeQueue(stack, 'Orders', props)],
  [
    'an adopted queue',
    (stack, props) => {
      new sqs.Queue(stack, 'Orders', props);
      new SafeQueueAdoption(stack, 'Adoption');
    },
  ],
  [
    "a user's dead-letter queue",
    (stack, props) => {
      const queue = new sqs.Queue(stack, 'Failures', props);
      new SafeQueue(stack, 'Orders', { deadLetterQueue: { queue, maxReceiveCount: 5 } });
    },
  ],
])('%s with a name, whose creation is rolled back', (_, build) => {
  function retryWith(removalPolicy) {
    const template = templateOf((stack) => build(stack, { queueName: 'named', removalPolicy }));
    const account = new Account();
    account.deployAndRollBack(template);
    return () => account.deploy(template);
  }

  test('is kept, so the next attempt is refused', () => {
    expect(retryWith(undefined)).toThrow('named already exists');
  });

  test('gives its name back under RETAIN_ON_UPDATE_OR_DELETE', () => {
    expect(retryWith(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE)).not.toThrow();
  });
});
