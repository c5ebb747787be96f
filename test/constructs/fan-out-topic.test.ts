import {
  App,
  aws_kms as kms,
  aws_sns as sns,
  aws_sqs as sqs,
  CfnCondition,
  CfnParameter,
  Fn,
  Stack,
} from 'aws-cdk-lib';
import { SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import {
  arnOf,
  forThisAccount,
  keyGrants,
  logicalId,
  newStack,
  propsOf,
  propsOfType,
  resourceOf,
  resources,
  statementsOf,
  text,
  tlsOnly,
  warnings,
} from './support';
import { FanOutTopic, FifoWorkQueue, SafeQueue } from '../../src';

const NAME_THE_TOPIC_IN_KEYS = { '@aws-cdk/aws-sns-subscriptions:restrictSqsDescryption': true };
const subscriptionsIn = (stack) => propsOfType(stack, 'AWS::SNS::Subscription');
const only = (value) => sns.SubscriptionFilter.stringFilter({ allowlist: [value] });

test('a queue and its dead-letter queue admit the topic before the subscription is made', () => {
  const stack = newStack();
  const topic = new FanOutTopic(stack, 'Invoices');
  const queue = new SafeQueue(stack, 'Pdf');
  const subscription = topic.subscribeQueue(queue);
  const both = [queue, queue.deadLetterQueue.queue];

  expect(propsOf(subscription)).toEqual({
    Protocol: 'sqs',
    TopicArn: { Ref: logicalId(topic) },
    Endpoint: arnOf(queue),
    RedrivePolicy: { deadLetterTargetArn: arnOf(both[1]) },
  });
  expect(resourceOf(subscription).DependsOn.sort()).toEqual(
    both.map((each) => logicalId(each.node.findChild('Policy'))).sort(),
  );
  for (const each of both) {
    expect(statementsOf(each)).toEqual([
      {
        Effect: 'Allow',
        Principal: { Service: 'sns.amazonaws.com' },
        Action: 'sqs:SendMessage',
        Resource: arnOf(each),
        Condition: { ArnEquals: { 'aws:SourceArn': { Ref: logicalId(topic) } } },
      },
      tlsOnly(arnOf(each)),
    ]);
  }
});

test('the replay command names the queue, because a failed delivery does not record it', () => {
  const queue = new FanOutTopic(newStack(), 'Invoices').addQueue('Pdf');
  expect(text(propsOf(queue.deadLetterAlarm).AlarmDescription)).toContain(`--fallback-to \${${logicalId(queue)}}`);
});

test('the topic accepts only TLS, and alarms on a message that reached no dead-letter queue', () => {
  const topic = new FanOutTopic(newStack(), 'Invoices');
  expect(statementsOf(topic)).toMatchObject([
    { Effect: 'Deny', Condition: { Bool: { 'aws:SecureTransport': 'false' } } },
    { Effect: 'Allow', Sid: '__default_statement_ID' },
  ]);
  expect(propsOf(topic.lostDeliveriesAlarm)).toMatchObject({
    MetricName: 'NumberOfNotificationsFailedToRedriveToDlq',
    Statistic: 'Sum',
    Threshold: 0,
  });
});

test('filters and raw delivery reach the subscription', () => {
  const stack = newStack();
  const topic = new FanOutTopic(stack, 'Invoices');
  topic.addQueue('Email', { filterPolicy: { delivery: only('email') }, rawMessageDelivery: true });
  topic.addQueue('Export', {
    filterPolicyWithMessageBody: {
      customer: sns.FilterOrPolicy.policy({ country: sns.FilterOrPolicy.filter(only('NO')) }),
    },
  });
  expect(subscriptionsIn(stack)).toMatchObject([
    { FilterPolicy: { delivery: ['email'] }, RawMessageDelivery: true },
    { FilterPolicy: { customer: { country: ['NO'] } }, FilterPolicyScope: 'MessageBody' },
  ]);
});

test('a FIFO topic makes FIFO work queues, and standard ones on request', () => {
  const topic = new FanOutTopic(newStack(), 'Invoices', { fifo: true });
  const [ordered, unordered] = [topic.addQueue('Ledger'), topic.addQueue('Audit', { fifo: false })];
  expect(ordered).toBeInstanceOf(FifoWorkQueue);
  expect([ordered, unordered].map((queue) => propsOf(queue.deadLetterQueue.queue).FifoQueue)).toEqual([
    true,
    undefined,
  ]);
});

describe('existing queues', () => {
  test.each([
    ['a plain queue', (stack) => new sqs.Queue(stack, 'Pdf')],
    [
      'a queue whose dead-letter queue may be shared',
      (stack) =>
        new SafeQueue(stack, 'Pdf', { deadLetterQueue: { queue: new sqs.Queue(stack, 'Shared'), maxReceiveCount: 5 } }),
    ],
    [
      'an imported queue',
      (stack) => sqs.Queue.fromQueueArn(stack, 'Pdf', stack.formatArn({ service: 'sqs', resource: 'pdf' })),
    ],
  ])('%s gets one alarmed queue for the failed deliveries of all its topics', (_, makeQueue) => {
    const stack = newStack();
    const queue = makeQueue(stack);
    for (const id of ['Invoices', 'Credits']) new FanOutTopic(stack, id).subscribeQueue(queue);
    const failures = queue.node.findChild('DeliveryFailures');
    expect(subscriptionsIn(stack).map(({ RedrivePolicy }) => RedrivePolicy.deadLetterTargetArn)).toEqual([
      arnOf(failures),
      arnOf(failures),
    ]);
    expect(propsOf(failures).MessageRetentionPeriod).toBe(1_209_600);
    expect(propsOf(failures.node.findChild('DepthAlarm')).Threshold).toBe(0);
  });

  test('an imported queue gets a warning that its policy must admit the topic', () => {
    const stack = newStack();
    new FanOutTopic(stack, 'Invoices').subscribeQueue(
      sqs.Queue.fromQueueArn(stack, 'Pdf', stack.formatArn({ service: 'sqs', resource: 'pdf' })),
    );
    expect(warnings(stack)).toContainEqual(
      expect.stringContaining('allows sqs:SendMessage to sns.amazonaws.com for Shop/Invoices'),
    );
  });

  test('moving from Topic and SqsSubscription keeps every logical ID', () => {
    const [before, after] = [newStack(), newStack()];
    new sns.Topic(before, 'Invoices').addSubscription(new SqsSubscription(new sqs.Queue(before, 'Pdf')));
    new FanOutTopic(after, 'Invoices').subscribeQueue(new SafeQueue(after, 'Pdf'));
    expect(Object.keys(resources(after))).toEqual(expect.arrayContaining(Object.keys(resources(before))));
  });
});

describe('other Regions and accounts', () => {
  const HOME = { account: '111122223333', region: 'eu-west-1' };

  function apart(env) {
    const app = new App();
    const topic = new FanOutTopic(new Stack(app, 'Topics', { env: HOME }), 'Invoices', { topicName: 'invoices' });
    return { topic, away: new Stack(app, 'Queues', { env: { ...HOME, ...env } }) };
  }

  test.each([
    ['a queue', (stack) => new SafeQueue(stack, 'Pdf')],
    ['an imported queue', (stack) => sqs.Queue.fromQueueArn(stack, 'Pdf', 'arn:aws:sqs:us-east-1:111122223333:pdf')],
  ])('%s in another Region subscribes in that of the topic, where its failed deliveries must go', (_, makeQueue) => {
    const { topic, away } = apart({ region: 'us-east-1' });
    const queue = makeQueue(away);
    expect(() => topic.subscribeQueue(queue)).toThrow('Give a deliveryDeadLetterQueue in eu-west-1.');
    expect(() => topic.subscribeQueue(queue, { deliveryDeadLetterQueue: new sqs.Queue(away, 'Near') })).toThrow(
      'Use a dead-letter queue in 111122223333/eu-west-1.',
    );

    topic.subscribeQueue(queue, {
      deliveryDeadLetterQueue: new sqs.Queue(topic.stack, 'Failures', { queueName: 'failures' }),
    });
    expect(subscriptionsIn(away)).toMatchObject([{ Region: 'eu-west-1' }]);
    expect(away.dependencies).toEqual([topic.stack]);
  });

  test('the topic lets the account of the queue subscribe queues', () => {
    const { topic, away } = apart({ account: '444455556666' });
    topic.subscribeQueue(new SafeQueue(away, 'Pdf'));
    const { Principal, Resource, Condition } = statementsOf(topic).find(({ Action }) => Action === 'sns:Subscribe');
    expect(Resource).toEqual({ Ref: logicalId(topic) });
    expect(text(Principal.AWS)).toMatch(/:iam::444455556666:root$/);
    expect(Condition).toEqual({ StringEquals: { 'sns:Protocol': 'sqs' } });
  });

  test("a queue in the topic's account needs no such statement", () => {
    const { topic, away } = apart({});
    topic.subscribeQueue(new SafeQueue(away, 'Pdf'));
    expect(statementsOf(topic).map(({ Action }) => Action)).not.toContain('sns:Subscribe');
  });

  test('failed deliveries to an imported queue are not encrypted with a key from its Region', () => {
    const { topic } = apart({});
    const queue = sqs.Queue.fromQueueAttributes(topic.stack, 'Pdf', {
      queueArn: 'arn:aws:sqs:us-east-1:111122223333:pdf',
      keyArn: 'arn:aws:kms:us-east-1:111122223333:key/1234',
    });
    topic.subscribeQueue(queue);
    expect(propsOf(queue.node.findChild('DeliveryFailures')).SqsManagedSseEnabled).toBe(true);
  });
});

describe('customer keys', () => {
  const SNS_MAY_ENCRYPT = [
    expect.objectContaining({ Action: ['kms:Decrypt', 'kms:GenerateDataKey*'], Condition: forThisAccount }),
  ];

  test('one key serves the topic, the queue and its dead-letter queue without a cycle', () => {
    const stack = newStack(NAME_THE_TOPIC_IN_KEYS);
    const key = new kms.Key(stack, 'Key');
    new FanOutTopic(stack, 'Invoices', { masterKey: key }).addQueue('Pdf', { encryptionMasterKey: key });
    expect(keyGrants(key, 'sns.amazonaws.com')).toEqual(SNS_MAY_ENCRYPT);
  });

  test('key, topic and queue may each have their own stack', () => {
    const app = new App({ context: NAME_THE_TOPIC_IN_KEYS });
    const [keys, topics, queues] = ['Keys', 'Topics', 'Queues'].map((id) => new Stack(app, id));
    const key = new kms.Key(keys, 'Key');
    new FanOutTopic(topics, 'Invoices', { masterKey: key }).subscribeQueue(
      new SafeQueue(queues, 'Pdf', { encryptionMasterKey: key }),
    );
    expect(keyGrants(key, 'sns.amazonaws.com')).toEqual(SNS_MAY_ENCRYPT);
    expect([keys.dependencies, topics.dependencies]).toEqual([[], [keys]]);
  });

  test('a dead-letter queue with a key of its own admits SNS to it', () => {
    const stack = newStack();
    const failures = new sqs.Queue(stack, 'Failures', { encryption: sqs.QueueEncryption.KMS });
    new FanOutTopic(stack, 'Invoices').addQueue('Pdf', { deliveryDeadLetterQueue: failures });
    expect(keyGrants(failures.encryptionMasterKey, 'sns.amazonaws.com')).toEqual(SNS_MAY_ENCRYPT);
  });

  test('an imported key gets a warning with the grant that it needs', () => {
    const stack = newStack();
    const key = kms.Key.fromKeyArn(
      stack,
      'Key',
      stack.formatArn({ service: 'kms', resource: 'key', resourceName: '1234' }),
    );
    new FanOutTopic(stack, 'Invoices').addQueue('Pdf', { encryptionMasterKey: key });
    expect(warnings(stack)).toContainEqual(
      expect.stringContaining('kms:Decrypt and kms:GenerateDataKey* to sns.amazonaws.com'),
    );
  });
});

test.each([
  [{ fifo: true }, 'Shop/Invoices is a standard topic'],
  [{ encryption: sqs.QueueEncryption.KMS_MANAGED }, 'encryption is KMS_MANAGED'],
  [
    { filterPolicy: { kind: only('a') }, filterPolicyWithMessageBody: { kind: sns.FilterOrPolicy.filter(only('a')) } },
    'filterPolicy and filterPolicyWithMessageBody',
  ],
  [
    { filterPolicy: { total: sns.SubscriptionFilter.numericFilter({ between: { start: 9, stop: 1 } }) } },
    'SNS rejects the filter policy {"total"',
  ],
  [
    { filterPolicy: { kind: sns.SubscriptionFilter.stringFilter({ allowlist: [] }) } },
    'SNS rejects the filter policy {"kind":[]}',
  ],
])('subscription %# fails at synthesis, naming the queue', (props, problem) => {
  const add = () => new FanOutTopic(newStack(), 'Invoices').addQueue('Pdf', props);
  expect(add).toThrow('[Shop/Invoices/Pdf] ');
  expect(add).toThrow(problem);
});

test('a topic name that SNS would reject fails', () => {
  expect(() => new FanOutTopic(newStack(), 'Invoices', { topicName: 'new invoices' })).toThrow(
    '[Shop/Invoices] topicName "new invoices" is not a valid name.',
  );
});

test('a second subscription of a queue to one topic fails', () => {
  const topic = new FanOutTopic(newStack(), 'Invoices');
  const queue = topic.addQueue('Pdf');
  expect(() => topic.subscribeQueue(queue)).toThrow('The queue already subscribes to Shop/Invoices.');
});

test('a filter is left to SNS if it holds a parameter', () => {
  const stack = newStack();
  const stop = new CfnParameter(stack, 'Most', { type: 'Number' }).valueAsNumber;
  const filterPolicy = { total: sns.SubscriptionFilter.numericFilter({ between: { start: 1, stop } }) };
  new FanOutTopic(stack, 'Invoices').addQueue('Pdf', { filterPolicy });
  expect(subscriptionsIn(stack)[0].FilterPolicy).toEqual({ total: [{ numeric: ['>=', 1, '<=', { Ref: 'Most' }] }] });
});

test('a topic without alarms and TLS is a plain topic', () => {
  const { stack } = new FanOutTopic(newStack(), 'Invoices', { alarms: false, enforceSSL: false });
  expect(Object.values(resources(stack)).map(({ Type }) => Type)).toEqual(['AWS::SNS::Topic']);
});

test('the policy and the alarm of a conditional topic share its condition', () => {
  const { stack, node } = new FanOutTopic(newStack(), 'Invoices');
  node.defaultChild.cfnOptions.condition = new CfnCondition(stack, 'Live', {
    expression: Fn.conditionEquals(stack.region, 'eu-west-1'),
  });
  expect(Object.values(resources(stack)).map(({ Condition }) => Condition)).toEqual(['Live', 'Live', 'Live']);
});
