import {
  App,
  aws_ecs as ecs,
  aws_iam as iam,
  aws_sns as sns,
  aws_sns_subscriptions as subscriptions,
  aws_sqs as sqs,
  Duration,
  Stack,
} from 'aws-cdk-lib';
import {
  BackoffRedrive,
  FanOutTopic,
  FargateWorker,
  FifoWorkQueue,
  IdempotencyTable,
  PriorityQueue,
  QueueAlerts,
  QueueDashboard,
  SafeQueue,
  SafeQueueAdoption,
} from 'cdk-safe-queues';
import { newFunction } from '../../support/stacks';

const PARTNER = '444455556666';

export const admitPartner = (queue) =>
  new iam.PolicyStatement({
    principals: [new iam.AccountPrincipal(PARTNER)],
    actions: ['sqs:SendMessage'],
    resources: [queue.queueArn],
  });

export function ownPolicy(queue) {
  const policy = new sqs.QueuePolicy(queue.stack, 'Access', { queues: [queue] });
  policy.document.addStatements(admitPartner(queue));
  return policy;
}

/** Every construct in use. `fixtures/` holds what the first release synthesized for each, so these must not change. */
export const APPS = {
  'safe-queue': (stack) => new SafeQueue(stack, 'Orders').addLambdaConsumer(newFunction(stack, 'Worker')),
  'named-queue-with-key': (stack) =>
    new SafeQueue(stack, 'Orders', { queueName: 'orders', encryption: sqs.QueueEncryption.KMS }),
  'queue-with-grant': (stack) => {
    const queue = new SafeQueue(stack, 'Orders');
    queue.addToResourcePolicy(admitPartner(queue));
  },
  'queue-with-own-policy': (stack) => ownPolicy(new SafeQueue(stack, 'Orders')),
  'own-dead-letter-queue': (stack) =>
    new SafeQueue(stack, 'Orders', {
      deadLetterQueue: { queue: new sqs.Queue(stack, 'Failures'), maxReceiveCount: 5 },
    }),
  'fifo-work-queue': (stack) => new FifoWorkQueue(stack, 'Ledger'),
  'fan-out-topic': (stack) => {
    const topic = new FanOutTopic(stack, 'Invoices');
    topic.addQueue('Pdf');
    topic.subscribeQueue(new sqs.Queue(stack, 'Legacy'));
  },
  'priority-queue': (stack) => new PriorityQueue(stack, 'Jobs').addLambdaConsumer(newFunction(stack, 'Worker')),
  'backoff-redrive': (stack) => new BackoffRedrive(stack, 'Backoff', { queue: new SafeQueue(stack, 'Orders') }),
  'idempotency-table': (stack) => new IdempotencyTable(stack, 'Charges').addFunction(newFunction(stack, 'Worker')),
  'fargate-worker': (stack) =>
    new FargateWorker(stack, 'Worker', {
      queue: new SafeQueue(stack, 'Jobs', { processingTime: Duration.seconds(30) }),
      cluster: new ecs.Cluster(stack, 'Cluster'),
      image: ecs.ContainerImage.fromRegistry('worker'),
    }),
  adoption: (stack) => {
    new sns.Topic(stack, 'Events').addSubscription(new subscriptions.SqsSubscription(new sqs.Queue(stack, 'Orders')));
    new sqs.Queue(stack, 'Refunds');
    new SafeQueueAdoption(stack, 'Adoption');
  },
  'alerts-and-dashboard': (stack) => {
    new SafeQueue(stack, 'Orders');
    new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
    new QueueDashboard(stack, 'Dashboard');
  },
};

export function templateOf(build) {
  const app = new App();
  build(new Stack(app, 'Shop'));
  return app.synth().getStackByName('Shop').template;
}
