import {
  App,
  aws_events as events,
  aws_events_targets as targets,
  aws_lambda_destinations as destinations,
  aws_sns as sns,
  aws_sqs as sqs,
  CfnCondition,
  CfnResource,
  Duration,
  Fn,
  RemovalPolicies,
  RemovalPolicy,
  Stack,
  Stage,
  Tags,
} from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { EmailSubscription, SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import {
  arnOf,
  forThisAccount,
  keyGrants,
  logicalId,
  newFunction,
  newStack,
  propsOf,
  propsOfType,
  resourceOf,
  resources,
  statementsOf,
  text,
  warnings,
} from './support';
import { QueueAlerts, SafeQueue, SafeQueueAdoption } from '../../src';
import { readTopology } from '../../src/template';

const childrenOf = (queue) => queue.node.children.map(({ node }) => node.id).sort();

function adopted(build, props = {}) {
  const stack = newStack();
  const built = build(stack);
  new SafeQueueAdoption(stack, 'Adoption', props);
  resources(stack);
  return built;
}

test('what a queue sets for itself is kept', () => {
  const own = {
    visibilityTimeout: Duration.seconds(45),
    retentionPeriod: Duration.days(2),
    removalPolicy: RemovalPolicy.RETAIN,
  };
  const queue = adopted((stack) => new sqs.Queue(stack, 'Orders', own), {
    retentionPeriod: Duration.days(7),
    maxReceiveCount: 9,
  });
  expect(propsOf(queue)).toMatchObject({
    VisibilityTimeout: 45,
    MessageRetentionPeriod: 172_800,
    RedrivePolicy: { maxReceiveCount: 9 },
  });
  expect([queue, queue.deadLetterQueue.queue].map((each) => resourceOf(each).DeletionPolicy)).toEqual([
    'Retain',
    'Retain',
  ]);
});

test('a queue that is retained except on rollback stays so, whatever the adoption says', () => {
  const removalPolicy = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
  const queue = adopted((stack) => new sqs.Queue(stack, 'Orders', { removalPolicy }), {
    removalPolicy: RemovalPolicy.DESTROY,
  });
  expect(resourceOf(queue).DeletionPolicy).toBe('RetainExceptOnCreate');
});

test.each([
  ['an object', (policy) => policy],
  ['JSON text', (policy) => JSON.stringify(policy)],
])('a redrive policy that is set on the CfnQueue, as %s, is kept, and its target alarmed', (_, write) => {
  const [orders, failures] = adopted((stack) => {
    const queues = ['Orders', 'Failures'].map((id) => new sqs.Queue(stack, id));
    queues[0].node.defaultChild.redrivePolicy = write({ deadLetterTargetArn: queues[1].queueArn, maxReceiveCount: 5 });
    return queues;
  });
  expect(childrenOf(orders)).not.toContain('DeadLetterQueue');
  expect(childrenOf(failures)).toEqual(['DepthAlarm', 'GrowthAlarm', 'Resource']);
});

test('mappings are not edited', () => {
  const { stack } = adopted((scope) => {
    const worker = newFunction(scope, 'Worker', 10, { reservedConcurrentExecutions: 5 });
    worker.addEventSource(new SqsEventSource(new sqs.Queue(scope, 'Orders')));
    return worker;
  });
  expect(propsOfType(stack, 'AWS::Lambda::EventSourceMapping').map(Object.keys)).toEqual([
    ['EventSourceArn', 'FunctionName'],
  ]);
});

test.each([
  ['a queue', (stack, queue) => new sqs.Queue(stack, 'Orders', { deadLetterQueue: { queue, maxReceiveCount: 5 } })],
  ['a function', (stack, queue) => newFunction(stack, 'Worker', 10, { deadLetterQueue: queue })],
  [
    'an asynchronous invocation',
    (stack, queue) => newFunction(stack, 'Worker', 10, { onFailure: new destinations.SqsDestination(queue) }),
  ],
  [
    'a subscription',
    (stack, queue) =>
      new sns.Topic(stack, 'Events').addSubscription(
        new EmailSubscription('a@example.com', { deadLetterQueue: queue }),
      ),
  ],
  [
    'a rule',
    (stack, queue) =>
      new events.Rule(stack, 'Hourly', {
        schedule: events.Schedule.rate(Duration.hours(1)),
        targets: [new targets.LambdaFunction(newFunction(stack), { deadLetterQueue: queue })],
      }),
  ],
  [
    'a subscriber of an event bus',
    (stack, queue) =>
      new CfnResource(stack, 'Subscriber', {
        type: 'AWS::EventsV2::Subscriber',
        properties: { OnFailureConfiguration: { Arn: queue.queueArn } },
      }),
  ],
  [
    'a crawler',
    (stack, queue) =>
      new CfnResource(stack, 'Crawler', {
        type: 'AWS::Glue::Crawler',
        properties: { Targets: { S3Targets: [{ Path: 's3://logs' }, { DlqEventQueueArn: queue.queueArn }] } },
      }),
  ],
])('the dead-letter queue of %s gets a depth alarm, not a dead-letter queue', (_, use) => {
  const failures = adopted((stack) => {
    const queue = new sqs.Queue(stack, 'Failures');
    use(stack, queue);
    return queue;
  });
  expect(childrenOf(failures).filter((id) => id !== 'Policy')).toEqual(['DepthAlarm', 'GrowthAlarm', 'Resource']);
  expect(propsOf(failures).MessageRetentionPeriod).toBe(1_209_600);
});

test('a dead-letter queue that a function drains is alarmed on what it receives too', () => {
  const failures = adopted((stack) => {
    const queue = newFunction(stack, 'Worker', 10, { deadLetterQueueEnabled: true }).deadLetterQueue;
    newFunction(stack, 'Archiver').addEventSource(new SqsEventSource(queue));
    return queue;
  });
  const { Metrics } = propsOf(failures.node.findChild('DepthAlarm'));
  expect(Metrics.flatMap(({ MetricStat }) => MetricStat?.Metric.MetricName ?? [])).toEqual([
    'ApproximateNumberOfMessagesVisible',
    'NumberOfMessagesReceived',
  ]);
});

test('the replay command asks for a destination where dead letters do not record their source', () => {
  const failures = adopted(
    (stack) => newFunction(stack, 'Worker', 10, { deadLetterQueueEnabled: true }).deadLetterQueue,
  );
  expect(text(propsOf(failures.node.findChild('DepthAlarm')).AlarmDescription)).toMatch(/--fallback-to QUEUE$/);
});

test.each([
  [14, 14],
  [7, 6],
  [2, 4],
])('a queue whose dead-letter queue keeps %i days keeps %i', (deadLetterDays, days) => {
  const [failures, orders] = adopted((stack) => {
    const queue = new sqs.Queue(stack, 'Failures', { retentionPeriod: Duration.days(deadLetterDays) });
    return [queue, new sqs.Queue(stack, 'Orders', { deadLetterQueue: { queue, maxReceiveCount: 5 } })];
  });
  expect([failures, orders].map((queue) => propsOf(queue).MessageRetentionPeriod / 86_400)).toEqual([
    deadLetterDays,
    days,
  ]);
});

describe('an SNS subscription', () => {
  const subscribed = (queue, props = {}) => ({
    queue,
    subscription: new sns.Topic(queue.stack, 'Events').addSubscription(new SqsSubscription(queue, props)),
  });
  const failuresOf = (subscription) => propsOf(subscription).RedrivePolicy?.deadLetterTargetArn;

  test("gets the queue's new dead-letter queue, which first admits the topic, to its key too", () => {
    const { queue, subscription } = adopted((stack) =>
      subscribed(new sqs.Queue(stack, 'Orders', { encryption: sqs.QueueEncryption.KMS })),
    );
    const failures = queue.deadLetterQueue.queue;
    expect(failuresOf(subscription)).toEqual(arnOf(failures));
    expect(statementsOf(failures)[0].Condition).toEqual({
      ArnEquals: { 'aws:SourceArn': propsOf(subscription).TopicArn },
    });
    expect(resourceOf(subscription).DependsOn).toContain(logicalId(failures.node.findChild('Policy')));
    expect(keyGrants(queue.encryptionMasterKey, 'sns.amazonaws.com')).toContainEqual(
      expect.objectContaining({ Condition: forThisAccount }),
    );
  });

  test("gets a queue of its own where the dead-letter queue is the user's, whose policy stays as it is", () => {
    const { queue, subscription } = adopted((stack) => {
      const deadLetterQueue = { queue: new sqs.Queue(stack, 'Failures'), maxReceiveCount: 5 };
      return subscribed(new sqs.Queue(stack, 'Orders', { deadLetterQueue }));
    });
    expect(failuresOf(subscription)).toEqual(arnOf(queue.node.findChild('DeliveryFailures')));
    expect(childrenOf(queue.deadLetterQueue.queue)).not.toContain('Policy');
  });

  test('keeps a dead-letter queue that it has', () => {
    const { queue, subscription } = adopted((stack) =>
      subscribed(new sqs.Queue(stack, 'Orders'), { deadLetterQueue: new sqs.Queue(stack, 'Own') }),
    );
    expect(failuresOf(subscription)).toEqual(arnOf(queue.stack.node.findChild('Own')));
  });

  test("in the topic's stack is admitted for the account, which closes no cycle", () => {
    const queue = adopted((stack) => {
      const orders = new sqs.Queue(stack, 'Orders');
      const topic = new sns.Topic(new Stack(stack.node.root, 'Topics'), 'Events');
      const protocol = sns.SubscriptionProtocol.SQS;
      new sns.Subscription(topic, 'Orders', { topic, protocol, endpoint: orders.queueArn });
      return orders;
    });
    expect(statementsOf(queue.deadLetterQueue.queue)[0].Condition).toEqual(forThisAccount);
  });

  test("in a stack that names no Region gets one when that is deployed in the topic's Region", () => {
    const stack = newStack();
    const topic = sns.Topic.fromTopicArn(stack, 'Events', 'arn:aws:sns:eu-west-1:111122223333:events');
    topic.addSubscription(new SqsSubscription(new sqs.Queue(stack, 'Orders')));
    new SafeQueueAdoption(stack, 'Adoption');
    const { directory } = (stack.node.root as App).synth();
    const deadLettersIn = (region) => readTopology([directory], { region }).all('route')[0].deadLetterArn;

    expect(deadLettersIn('eu-west-1')).toMatch(/^arn:aws:sqs:eu-west-1:.*OrdersDeadLetterQueue/);
    expect(deadLettersIn('us-east-1')).toBeUndefined();
    expect(warnings(stack)).toContainEqual(expect.stringContaining('only if its stack is deployed in eu-west-1'));
  });

  test('to a topic in another Region is left alone, with a warning', () => {
    const stack = new Stack(new App(), 'Shop', { env: { account: '111122223333', region: 'eu-west-1' } });
    const topic = sns.Topic.fromTopicArn(stack, 'Events', 'arn:aws:sns:us-east-1:111122223333:events');
    const subscription = topic.addSubscription(new SqsSubscription(new sqs.Queue(stack, 'Orders')));
    new SafeQueueAdoption(stack, 'Adoption');
    expect(failuresOf(subscription)).toBeUndefined();
    expect(warnings(stack)).toContainEqual(expect.stringContaining('the queue is in another account or Region'));
  });

  const importedTopic = (stack, region) =>
    sns.Topic.fromTopicArn(stack, 'Events', `arn:aws:sns:${region}:444455556666:events`);
  const subscribeByArn = (topic, endpoint) =>
    new sns.Subscription(topic.stack, 'Subscription', { topic, protocol: sns.SubscriptionProtocol.SQS, endpoint });

  test.each([
    [
      'SNS cannot use the key of the queue',
      (stack) => {
        const queue = new sqs.Queue(stack, 'Orders', { encryption: sqs.QueueEncryption.KMS_MANAGED });
        return subscribeByArn(new sns.Topic(stack, 'Events'), queue.queueArn);
      },
    ],
    [
      'the subscription is in another stack and knows the queue only by its name',
      (stack) => {
        new sqs.Queue(stack, 'Orders', { queueName: 'orders' });
        const topics = new Stack(stack.node.root, 'Topics');
        return subscribeByArn(
          new sns.Topic(topics, 'Events'),
          topics.formatArn({ service: 'sqs', resource: 'orders' }),
        );
      },
    ],
  ])('is left alone, with a warning, where %s', (obstacle, subscribe) => {
    const subscription = adopted(subscribe);
    expect(failuresOf(subscription)).toBeUndefined();
    expect(warnings(subscription.stack)).toContainEqual(expect.stringContaining(obstacle));
  });

  test.each([
    ['another account', 'arn:aws:sqs:eu-west-1:444455556666:orders'],
    ['another Region', 'arn:aws:sqs:us-east-1:111122223333:orders'],
  ])('of a queue with the same name in %s is not taken for its own', (_, endpoint) => {
    const stack = new Stack(new App(), 'Shop', { env: { account: '111122223333', region: 'eu-west-1' } });
    new SafeQueue(stack, 'Orders', { queueName: 'orders' });
    expect(failuresOf(subscribeByArn(new sns.Topic(stack, 'Events'), endpoint))).toBeUndefined();
  });

  test("to another account's topic opens the key of the queue for failed deliveries to that account", () => {
    const stack = new Stack(new App(), 'Shop', { env: { account: '111122223333', region: 'eu-west-1' } });
    const queue = new SafeQueue(stack, 'Orders', { encryption: sqs.QueueEncryption.KMS });
    subscribeByArn(importedTopic(stack, 'eu-west-1'), queue.queueArn);
    expect(keyGrants(queue.encryptionMasterKey, 'sns.amazonaws.com')).toContainEqual(
      expect.objectContaining({ Condition: { StringEquals: { 'aws:SourceAccount': '444455556666' } } }),
    );
  });

  test('from an opt-in Region is given no access that CDK did not give', () => {
    const stack = new Stack(new App(), 'Shop', { env: { account: '111122223333', region: 'eu-west-1' } });
    const queue = new SafeQueue(stack, 'Orders', { enforceSSL: true });
    subscribeByArn(importedTopic(stack, 'ap-east-1'), queue.queueArn);
    expect(statementsOf(queue).map(({ Effect }) => Effect)).toEqual(['Deny']);
  });

  test.each([
    ["the queue's condition names its topic", true, 'ArnEquals'],
    ['a condition of its own is admitted for the account, since its topic may not exist', false, 'StringEquals'],
  ])('under %s', (_, isShared, operator) => {
    const queue = adopted((stack) => {
      const { queue: orders, subscription } = subscribed(new sqs.Queue(stack, 'Orders'));
      const live = new CfnCondition(stack, 'Live', { expression: Fn.conditionEquals(stack.region, 'eu-west-1') });
      subscription.node.defaultChild.cfnOptions.condition = live;
      if (isShared) orders.node.defaultChild.cfnOptions.condition = live;
      return orders;
    });
    expect(Object.keys(statementsOf(queue.deadLetterQueue.queue)[0].Condition)).toEqual([operator]);
  });

  test.each([
    ['ap-east-1', 'eu-west-1', 'sns.ap-east-1.amazonaws.com'],
    ['eu-west-1', 'af-south-1', 'sns.af-south-1.amazonaws.com'],
  ])('from %s to %s admits %s, to the queue and its key', (topicRegion, region, Service) => {
    const stack = new Stack(new App(), 'Shop', { env: { account: '111122223333', region } });
    const topicArn = `arn:aws:sns:${topicRegion}:111122223333:events`;
    const queue = new sqs.Queue(stack, 'Orders', { encryption: sqs.QueueEncryption.KMS });
    sns.Topic.fromTopicArn(stack, 'Events', topicArn).addSubscription(new SqsSubscription(queue));
    new SafeQueueAdoption(stack, 'Adoption');

    const grantsIn = (statements) => statements.filter(({ Principal }) => Principal.Service === Service);
    expect(grantsIn(statementsOf(queue))).toMatchObject([{ Condition: { ArnEquals: { 'aws:SourceArn': topicArn } } }]);
    expect(grantsIn(resourceOf(queue.encryptionMasterKey).Properties.KeyPolicy.Statement)).not.toEqual([]);
  });
});

test('excluded queues and safe queues are left as they are', () => {
  const stack = newStack();
  const excluded = new sqs.Queue(stack, 'Failures');
  new sqs.Queue(stack, 'Orders', { deadLetterQueue: { queue: excluded, maxReceiveCount: 5 } });
  const safe = new SafeQueue(stack, 'Pings', { deadLettering: false, alarms: false, enforceSSL: false });
  new SafeQueueAdoption(stack, 'Adoption', { exclude: [excluded] });
  expect(resourceOf(excluded)).toEqual({
    Type: 'AWS::SQS::Queue',
    DeletionPolicy: 'Delete',
    UpdateReplacePolicy: 'Delete',
  });
  expect(childrenOf(safe)).toEqual(['Resource']);
});

test('alerts, tags, removal policies and defaults reach what it adds, in any order', () => {
  const app = new App();
  SafeQueue.setDefaults(app, { maxReceiveCount: 8 });
  const stack = new Stack(app, 'Shop');
  Tags.of(stack).add('team', 'billing');
  RemovalPolicies.of(stack).destroy();
  new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
  const queue = new sqs.Queue(stack, 'Orders');
  new SafeQueueAdoption(app, 'Adoption');

  expect(resourceOf(queue)).toMatchObject({
    DeletionPolicy: 'Delete',
    Properties: { RedrivePolicy: { maxReceiveCount: 8 } },
  });
  expect(resourceOf(queue.deadLetterQueue.queue)).toMatchObject({
    DeletionPolicy: 'Delete',
    Properties: { Tags: [{ Key: 'team', Value: 'billing' }] },
  });
  expect(propsOfType(stack, 'AWS::CloudWatch::Alarm').map(({ AlarmActions }) => AlarmActions.length)).toEqual([
    1, 1, 1,
  ]);
});

test('a queue in a stage that it cannot reach fails instead of being passed over', () => {
  const app = new App();
  new sqs.Queue(new Stack(new Stage(app, 'Prod'), 'Shop'), 'Orders');
  new SafeQueueAdoption(app, 'Adoption');
  expect(() => app.synth()).toThrow('Prod/Shop/Orders is in a stage of its own');
});
