import { App, aws_iam as iam, aws_kms as kms, aws_sns as sns, aws_sqs as sqs, Stack } from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { newFunction, newStack, resources, synthesize, tlsOnly } from './support';
import { FanOutTopic, QueueAlerts, QueueDashboard, SafeQueue, SafeQueueAdoption } from '../../src';

const ORDERS = 'OrdersA9B65338';
const DEAD_LETTERS = 'OrdersDeadLetterQueueA73944CE';
const POLICY = 'OrdersPolicy95F4027F';
const DEAD_LETTER_POLICY = 'OrdersDeadLetterQueuePolicyBDB38C9A';
const SUBSCRIPTION = 'OrdersShopEventsDD9CF9FF6EE13CC6';
const AGE_ALARM = 'OrdersAgeAlarm84D3802F';
const DEAD_LETTER_RESOURCES = [
  DEAD_LETTERS,
  'OrdersDeadLetterQueueDepthAlarm361124E1',
  'OrdersDeadLetterQueueGrowthAlarm6EE6AB76',
  DEAD_LETTER_POLICY,
];
const ADDED = [...DEAD_LETTER_RESOURCES, AGE_ALARM];
const arn = (id) => ({ 'Fn::GetAtt': [id, 'Arn'] });

const stored = (id) => ({
  [`${id}.DeletionPolicy`]: 'Retain',
  [`${id}.UpdateReplacePolicy`]: 'Retain',
  [`${id}.Properties.MessageRetentionPeriod`]: 1_209_600,
  [`${id}.Properties.ReceiveMessageWaitTimeSeconds`]: 20,
});
const encrypted = (id) => ({ [`${id}.Properties.SqsManagedSseEnabled`]: true });
const excused = (id) => ({
  [`${id}.Metadata`]: { cdk_nag: { rules_to_suppress: [{ id: 'AwsSolutions-SQS4', reason: expect.any(String) }] } },
});
const visibility = (seconds) => ({ [`${ORDERS}.Properties.VisibilityTimeout`]: seconds });
const redrive = {
  [`${ORDERS}.Properties.RedrivePolicy`]: { deadLetterTargetArn: arn(DEAD_LETTERS), maxReceiveCount: 7 },
};
const KEYED_CHANGES = { ...stored(ORDERS), ...visibility(300), ...redrive };
const CHANGES = { ...KEYED_CHANGES, ...encrypted(ORDERS) };

const CASES = {
  named: {
    build: (stack, Queue) => new Queue(stack, 'Orders', { queueName: 'orders' }),
    added: ADDED,
    changed: { ...CHANGES, ...excused(ORDERS) },
  },
  'inferred-FIFO': {
    build: (stack, Queue) => new Queue(stack, 'Orders', { contentBasedDeduplication: true }),
    added: ADDED,
    changed: { ...CHANGES, ...excused(ORDERS) },
  },
  'customer-key': {
    build: (stack, Queue) => new Queue(stack, 'Orders', { encryptionMasterKey: new kms.Key(stack, 'Key') }),
    added: ADDED,
    changed: { ...KEYED_CHANGES, ...excused(ORDERS) },
  },
  'TLS-only': {
    build: (stack, Queue) => new Queue(stack, 'Orders', { enforceSSL: true }),
    added: ADDED,
    changed: { ...CHANGES, [`${POLICY}.DeletionPolicy`]: 'Retain', [`${POLICY}.UpdateReplacePolicy`]: 'Retain' },
  },
  'own-policy': {
    build: (stack, Queue) => {
      const queue = new Queue(stack, 'Orders');
      const statement = new iam.PolicyStatement({
        principals: [new iam.AccountPrincipal('111122223333')],
        actions: ['sqs:SendMessage'],
        resources: [queue.queueArn],
      });
      new sqs.QueuePolicy(stack, 'Access', { queues: [queue] }).document.addStatements(statement);
    },
    added: ADDED,
    changed: { ...CHANGES, 'Access9901B1FF.Properties.PolicyDocument.Statement.1': tlsOnly(arn(ORDERS)) },
  },
  'own-DLQ': {
    build: (stack, Queue) =>
      new Queue(stack, 'Orders', { deadLetterQueue: { queue: new sqs.Queue(stack, 'Failures'), maxReceiveCount: 8 } }),
    added: [AGE_ALARM, 'FailuresDepthAlarm6E8809E6', 'FailuresGrowthAlarm5641A596'],
    changed: {
      ...stored(ORDERS),
      ...encrypted(ORDERS),
      ...visibility(300),
      ...stored('Failures8A3E1A2F'),
      ...encrypted('Failures8A3E1A2F'),
      ...excused(ORDERS),
      ...excused('Failures8A3E1A2F'),
    },
  },
  subscribed: {
    build: (stack, Queue) =>
      new sns.Topic(stack, 'Events').addSubscription(new SqsSubscription(new Queue(stack, 'Orders'))),
    added: ADDED,
    changed: {
      ...CHANGES,
      [`${POLICY}.Properties.PolicyDocument.Statement.1`]: tlsOnly(arn(ORDERS)),
      [`${SUBSCRIPTION}.Properties.RedrivePolicy`]: { deadLetterTargetArn: arn(DEAD_LETTERS) },
      [`${SUBSCRIPTION}.DependsOn.0`]: DEAD_LETTER_POLICY,
      [`${SUBSCRIPTION}.DependsOn.1`]: POLICY,
    },
  },
  'cross-stack': {
    build: (stack, Queue) =>
      newFunction(new Stack(stack.node.root, 'Workers'), 'Worker', 20).addEventSource(
        new SqsEventSource(new Queue(stack, 'Orders')),
      ),
    added: ADDED,
    changed: {
      ...CHANGES,
      ...excused(ORDERS),
      ...visibility(120),
      [`${ORDERS}.Properties.RedrivePolicy`]: { deadLetterTargetArn: arn(DEAD_LETTERS), maxReceiveCount: 16 },
    },
  },
};

/** The resources and outputs of every stack, by logical ID. */
function deployed(build) {
  const app = new App();
  build(new Stack(app, 'Shop'));
  const entries = synthesize(app).flatMap(({ Resources, Outputs }) => Object.entries({ ...Resources, ...Outputs }));
  return Object.fromEntries(entries.map(([id, entry]) => [id, 'Type' in entry ? { Properties: {}, ...entry } : entry]));
}

/** The new value at each path that differs. */
function differences(before, after, path = []) {
  if (typeof before !== 'object' || typeof after !== 'object') return before === after ? [] : [[path.join('.'), after]];
  return Object.keys({ ...before, ...after }).flatMap((key) => differences(before[key], after[key], [...path, key]));
}

describe.each(Object.entries(CASES))('a live %s queue', (_, { build, added, changed }) => {
  const swapped = () => deployed((stack) => build(stack, SafeQueue));

  test('changing its class makes exactly these differences', () => {
    const before = deployed((stack) => build(stack, sqs.Queue));
    const all = differences(before, swapped());
    const isNew = ([path]) => !path.includes('.') && !(path in before);
    expect(
      all
        .filter(isNew)
        .map(([id]) => id)
        .sort(),
    ).toEqual([...added].sort());
    expect(Object.fromEntries(all.filter((each) => !isNew(each)))).toStrictEqual(changed);
  });

  test('adopting it gives the same templates', () => {
    expect(
      deployed((stack) => {
        new SafeQueueAdoption(stack, 'Adoption');
        build(stack, sqs.Queue);
      }),
    ).toEqual(swapped());
  });
});

test('every child keeps its logical ID', () => {
  const stack = newStack();
  new SafeQueue(stack, 'Orders', { encryption: sqs.QueueEncryption.KMS });
  const invoices = new FanOutTopic(stack, 'Invoices');
  invoices.addQueue('Pdf');
  invoices.subscribeQueue(new sqs.Queue(stack, 'Legacy'));
  new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
  new QueueDashboard(stack, 'Dashboard');
  expect(Object.keys(resources(stack)).sort()).toEqual([
    'AlertsTopicCF7C81C9',
    'AlertsTopicPolicyFF1F97BA',
    'AlertsTopiconcallexamplecomB766BC35',
    'Dashboard7A06DACF',
    'InvoicesF0222E8D',
    'InvoicesLostDeliveriesAlarm7341A0A5',
    'InvoicesPdfAE39FDE3',
    'InvoicesPdfAgeAlarm78A39628',
    'InvoicesPdfDeadLetterQueue66B8DCDF',
    'InvoicesPdfDeadLetterQueueDepthAlarm248B7019',
    'InvoicesPdfDeadLetterQueueGrowthAlarmFAF7E84C',
    'InvoicesPdfDeadLetterQueuePolicy0B0A0BD9',
    'InvoicesPdfPolicy2B9CB98B',
    'InvoicesPdfShopInvoices65B00AF7E1CE2800',
    'InvoicesPolicy38C96D29',
    'LegacyDeliveryFailures324A9640',
    'LegacyDeliveryFailuresDepthAlarmCC2C5BE2',
    'LegacyDeliveryFailuresGrowthAlarm106BA268',
    'LegacyDeliveryFailuresPolicyD653F513',
    'LegacyFA07BB5D',
    'LegacyPolicy8A4DDF15',
    'LegacyShopInvoices65B00AF718A538EA',
    'OrdersA9B65338',
    'OrdersAgeAlarm84D3802F',
    'OrdersDeadLetterQueueA73944CE',
    'OrdersDeadLetterQueueDepthAlarm361124E1',
    'OrdersDeadLetterQueueGrowthAlarm6EE6AB76',
    'OrdersDeadLetterQueuePolicyBDB38C9A',
    'OrdersKey6C690DD2',
  ]);
});
