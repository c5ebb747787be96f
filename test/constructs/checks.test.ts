import {
  App,
  aws_events as events,
  aws_events_targets as targets,
  aws_kms as kms,
  aws_s3 as s3,
  aws_s3_notifications as notifications,
  aws_sns as sns,
  aws_sqs as sqs,
  Duration,
  NestedStack,
  Stack,
} from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { newFunction } from './support';
import { FanOutTopic, FifoWorkQueue, QueueAlerts, QueueDashboard, SafeQueue, SafeQueueAdoption } from '../../src';
import { check } from '../../src/rules';
import { readTopology } from '../../src/template';

const { KMS } = sqs.QueueEncryption;

function hourly(queue, props = {}) {
  const deadLetterQueue = new SafeQueue(queue.stack, 'Failures', { encryption: KMS, deadLettering: false });
  const target = new targets.SqsQueue(queue, { ...props, deadLetterQueue });
  new events.Rule(queue.stack, 'Hourly', { schedule: events.Schedule.rate(Duration.hours(1)), targets: [target] });
}

function consumed(queue, options = {}, functionProps = {}) {
  queue.addLambdaConsumer(newFunction(queue.stack, `${queue.node.id}Worker`, 30, functionProps), options);
  return queue;
}

const VARIANTS = {
  'a queue': (stack) => consumed(new SafeQueue(stack, 'Orders')),
  'a FIFO queue': (stack) => consumed(new FifoWorkQueue(stack, 'Ledger')),
  'a named, delayed queue': (stack) =>
    consumed(new SafeQueue(stack, 'Orders', { queueName: 'orders', deliveryDelay: Duration.minutes(15) })),
  'a customer key': (stack) => consumed(new SafeQueue(stack, 'Orders', { encryption: KMS })),
  'a batching window': (stack) =>
    consumed(new SafeQueue(stack, 'Orders'), { batchSize: 100, maxBatchingWindow: Duration.minutes(5) }),
  'reserved concurrency': (stack) => consumed(new SafeQueue(stack, 'Orders'), {}, { reservedConcurrentExecutions: 5 }),
  retryFor: (stack) => consumed(new SafeQueue(stack, 'Orders', { retryFor: Duration.hours(6) })),
  'retryFor on FIFO': (stack) => consumed(new FifoWorkQueue(stack, 'Ledger', { retryFor: Duration.hours(6) })),
  'a second page for new dead letters': (stack) =>
    consumed(new SafeQueue(stack, 'Orders', { alarmOnNewDeadLetters: true })),
  'a polling worker': (stack) =>
    new SafeQueue(stack, 'Jobs', { processingTime: Duration.seconds(40), messagesPerReceive: 10 }),
  'a heartbeat': (stack) => new FifoWorkQueue(stack, 'Jobs', { processingTime: Duration.hours(2), heartbeat: true }),
  'a function in another app': (stack) => new SafeQueue(stack, 'Orders', { consumerTimeout: Duration.minutes(2) }),
  'a function in another stack': (stack) =>
    new SafeQueue(stack, 'Orders').addLambdaConsumer(
      newFunction(new Stack(stack.node.root, 'Workers')).addAlias('live'),
    ),
  'a nested stack': (stack) => consumed(new SafeQueue(new NestedStack(stack, 'Nested'), 'Orders')),
  'a shared dead-letter queue': (stack) => {
    const deadLetterQueue = { queue: new sqs.Queue(stack, 'Failures'), maxReceiveCount: 5 };
    for (const id of ['Orders', 'Refunds']) consumed(new SafeQueue(stack, id, { deadLetterQueue }));
  },
  'a SafeQueue as dead-letter queue': (stack) =>
    consumed(
      new SafeQueue(stack, 'Orders', {
        deadLetterQueue: { queue: new SafeQueue(stack, 'Failures'), maxReceiveCount: 5 },
      }),
    ),
  'a topic': (stack) =>
    consumed(
      new FanOutTopic(stack, 'Invoices').addQueue('Pdf', {
        filterPolicy: { kind: sns.SubscriptionFilter.existsFilter() },
      }),
    ),
  'a FIFO topic': (stack) => {
    const topic = new FanOutTopic(stack, 'Entries', { fifo: true });
    consumed(topic.addQueue('Ledger'));
    consumed(topic.addQueue('Audit', { fifo: false }));
  },
  'a topic and a queue in two stacks with one key': (stack) => {
    const key = new kms.Key(stack, 'Key');
    const queue = consumed(new SafeQueue(new Stack(stack.node.root, 'Queues'), 'Pdf', { encryptionMasterKey: key }));
    new FanOutTopic(stack, 'Invoices', { masterKey: key }).subscribeQueue(queue, {
      deliveryDeadLetterQueue: new sqs.Queue(queue.stack, 'Failures', { encryption: KMS }),
    });
  },
  'a rule with a customer key': (stack) => hourly(consumed(new SafeQueue(stack, 'Orders', { encryption: KMS }))),
  'a rule into a FIFO queue': (stack) => {
    hourly(consumed(new FifoWorkQueue(stack, 'Ledger', { contentBasedDeduplication: true })), {
      messageGroupId: 'all',
    });
  },
  'a bucket that shares the key': (stack) => {
    const queue = consumed(new SafeQueue(stack, 'Orders', { encryption: KMS }));
    new s3.Bucket(stack, 'Uploads', { encryptionKey: queue.encryptionMasterKey }).addObjectCreatedNotification(
      new notifications.SqsDestination(queue),
    );
  },
  'an adopted queue with a dashboard': (stack) => {
    newFunction(stack).addEventSource(
      new SqsEventSource(new sqs.Queue(stack, 'Orders'), { reportBatchItemFailures: true }),
    );
    new SafeQueueAdoption(stack, 'Adoption');
    new QueueDashboard(stack, 'Dashboard');
  },
};

function faultsOf(build, topicProps = {}) {
  const app = new App();
  const ops = new Stack(app, 'Ops');
  const topic = new sns.Topic(ops, 'OnCall', { enforceSSL: true, masterKey: new kms.Key(ops, 'Key'), ...topicProps });
  topic.addSubscription(new EmailSubscription('on-call@example.com'));
  new QueueAlerts(app, 'Alerts', { topic });
  build(new Stack(app, 'Shop'));
  const { findings } = check(readTopology([app.synth().directory]));
  return findings.filter(({ severity }) => severity !== 'info').map(({ rule, message }) => `${rule}: ${message}`);
}

test.each(Object.entries(VARIANTS))('the rules find no fault with %s', (_, build) => {
  expect(faultsOf(build)).toEqual([]);
});

test.each([{ masterKey: undefined }, { enforceSSL: false }])('nor with an alert topic that has %j', (topicProps) => {
  expect(faultsOf(VARIANTS['a queue'], topicProps)).toEqual([]);
});

test('they do find fault with a plain queue in the same place', () => {
  expect(
    faultsOf((stack) => newFunction(stack).addEventSource(new SqsEventSource(new sqs.Queue(stack, 'Orders')))),
  ).not.toEqual([]);
});
