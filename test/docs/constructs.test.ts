import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Duration, Stack } from 'aws-cdk-lib';
import { Rule } from 'aws-cdk-lib/aws-events';
import { SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { SqsDestination } from 'aws-cdk-lib/aws-s3-notifications';
import { SubscriptionFilter } from 'aws-cdk-lib/aws-sns';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { FanOutTopic, FifoWorkQueue, QueueAlerts, QueueDashboard, SafeQueue } from 'cdk-safe-queues';
import { newFunction, propsOf, propsOfType, resources, statementsOf, warnings } from '../constructs/support';

let app, stack, worker;
beforeEach(() => {
  app = new App();
  stack = new Stack(app, 'Shop');
  worker = newFunction(stack, 'Worker', 45);
});

test('a queue with a consumer and alerts synthesizes without a warning', () => {
  const orders = new SafeQueue(stack, 'Orders');
  orders.addLambdaConsumer(worker);
  new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });

  expect(propsOf(orders).VisibilityTimeout).toBe(270);
  expect(warnings(stack)).toEqual([]);
});

test('the polling queue hides a message for 120 s and delivers it 31 times', () => {
  new SafeQueue(stack, 'Reports', { processingTime: Duration.seconds(40), retryFor: Duration.hours(1) });

  expect(propsOfType(stack, 'AWS::SQS::Queue')[0]).toMatchObject({
    VisibilityTimeout: 120,
    RedrivePolicy: { maxReceiveCount: 31 },
  });
});

test.each([
  [7, 6],
  [3, 4],
])('a dead-letter queue that keeps %i days leaves the work queue %i', (kept, days) => {
  const queue = new Queue(stack, 'Failures', { retentionPeriod: Duration.days(kept) });
  const orders = new SafeQueue(stack, 'Orders', { deadLetterQueue: { queue, maxReceiveCount: 5 } });

  expect(propsOf(orders).MessageRetentionPeriod).toBe(Duration.days(days).toSeconds());
});

test('a bucket and a rule feed a queue with a customer key', () => {
  const key = new Key(stack, 'Key');
  const bucket = new Bucket(stack, 'Bucket', { encryptionKey: key });
  const rule = new Rule(stack, 'Rule', { eventPattern: { source: ['shop'] } });

  const uploads = new SafeQueue(stack, 'Uploads', { encryptionMasterKey: key });
  bucket.addObjectCreatedNotification(new SqsDestination(uploads));
  rule.addTarget(new SqsQueue(uploads));

  expect(statementsOf(uploads).map(({ Principal }) => Principal.Service)).toEqual([
    's3.amazonaws.com',
    'events.amazonaws.com',
    undefined,
  ]);
  expect(statementsOf(uploads.deadLetterQueue.queue)[0].Principal.Service).toBe('events.amazonaws.com');
});

test('the error on the page is the one that synthesis gives', () => {
  const [shown] = /^\[Shop\/Orders\].*/m.exec(readFileSync(join(__dirname, '../../docs/guides/constructs.md'), 'utf8'));
  new SafeQueue(stack, 'Orders', { visibilityTimeout: Duration.seconds(30) }).addLambdaConsumer(worker);
  expect(() => resources(stack)).toThrow(shown);
});

test('the FIFO consumer takes one message at a time', () => {
  new FifoWorkQueue(stack, 'Ledger').addLambdaConsumer(worker);

  expect(propsOfType(stack, 'AWS::Lambda::EventSourceMapping')).toMatchObject([{ BatchSize: 1 }]);
});

test('both subscriptions have a dead-letter queue', () => {
  const existingQueue = new Queue(stack, 'Email');

  const invoices = new FanOutTopic(stack, 'Invoices');
  invoices.addQueue('Pdf', { rawMessageDelivery: true }).addLambdaConsumer(worker);
  invoices.subscribeQueue(existingQueue, {
    filterPolicy: { delivery: SubscriptionFilter.stringFilter({ allowlist: ['email'] }) },
  });

  expect(propsOfType(stack, 'AWS::SNS::Subscription')).toMatchObject(
    Array(2).fill({ RedrivePolicy: expect.anything() }),
  );
});

test('one dashboard holds 124 queues', () => {
  for (let index = 0; index < 124; index++) {
    new SafeQueue(stack, `Queue${index}`, { deadLettering: false, enforceSSL: false });
  }

  new QueueDashboard(stack, 'Dashboard');

  expect(propsOfType(stack, 'AWS::CloudWatch::Dashboard')).toHaveLength(1);
});
