import {
  App,
  aws_kms as kms,
  aws_sns as sns,
  aws_sqs as sqs,
  CfnCondition,
  Duration,
  Fn,
  RemovalPolicies,
  RemovalPolicy,
  Stack,
  Tags,
} from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import {
  arnOf,
  logicalId,
  newFunction,
  newStack,
  propsOf,
  propsOfType,
  resourceOf,
  resources,
  statementsOf,
  text,
  tlsOnly,
} from './support';
import { FifoWorkQueue, SafeQueue } from '../../src';

const FOURTEEN_DAYS = 1_209_600;
const deadLetterQueueOf = (queue) => queue.deadLetterQueue.queue;
const removalOf = (construct) => [resourceOf(construct).DeletionPolicy, resourceOf(construct).UpdateReplacePolicy];

describe('defaults', () => {
  test('a queue long-polls, is encrypted, keeps messages for 14 days and retries for 30 minutes', () => {
    const queue = new SafeQueue(newStack(), 'Orders');
    const shared = {
      MessageRetentionPeriod: FOURTEEN_DAYS,
      ReceiveMessageWaitTimeSeconds: 20,
      SqsManagedSseEnabled: true,
    };
    expect(propsOf(deadLetterQueueOf(queue))).toEqual(shared);
    expect(propsOf(queue)).toEqual({
      ...shared,
      VisibilityTimeout: 300,
      RedrivePolicy: { deadLetterTargetArn: arnOf(deadLetterQueueOf(queue)), maxReceiveCount: 7 },
    });
  });

  test('every default can be overridden', () => {
    const stack = newStack();
    new SafeQueue(stack, 'Orders', {
      visibilityTimeout: Duration.seconds(0),
      retentionPeriod: Duration.hours(1),
      receiveMessageWaitTime: Duration.seconds(0),
      encryption: sqs.QueueEncryption.UNENCRYPTED,
      removalPolicy: RemovalPolicy.DESTROY,
      enforceSSL: false,
      deadLettering: false,
      alarms: false,
    });
    expect(Object.values(resources(stack))).toEqual([
      {
        Type: 'AWS::SQS::Queue',
        Properties: {
          VisibilityTimeout: 0,
          MessageRetentionPeriod: 3600,
          ReceiveMessageWaitTimeSeconds: 0,
          SqsManagedSseEnabled: false,
        },
        DeletionPolicy: 'Delete',
        UpdateReplacePolicy: 'Delete',
      },
    ]);
  });

  test('what is added to a conditional queue shares its condition', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { alarmOnNewDeadLetters: true });
    (queue.node.defaultChild as sqs.CfnQueue).cfnOptions.condition = new CfnCondition(stack, 'IsProd', {
      expression: Fn.conditionEquals(stack.region, 'eu-west-1'),
    });
    expect(Object.values(resources(stack)).map(({ Condition }) => Condition)).toEqual(Array(6).fill('IsProd'));
  });

  test('tags reach the dead-letter queue and the alarms', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    Tags.of(stack).add('team', 'billing');
    for (const child of [deadLetterQueueOf(queue), queue.ageAlarm]) {
      expect(propsOf(child).Tags).toEqual([{ Key: 'team', Value: 'billing' }]);
    }
  });
});

describe('defaults set once', () => {
  test('the nearest scope wins, and props win over all', () => {
    const app = new App();
    SafeQueue.setDefaults(app, {
      retentionPeriod: Duration.days(7),
      retryFor: Duration.hours(1),
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const stack = new Stack(app, 'Shop');
    SafeQueue.setDefaults(stack, { retentionPeriod: Duration.days(3) });
    const inherits = new FifoWorkQueue(stack, 'Inherits');
    const overrides = new SafeQueue(stack, 'Overrides', { maxReceiveCount: 7, retentionPeriod: undefined });

    expect(propsOf(inherits)).toMatchObject({
      MessageRetentionPeriod: 3 * 86_400,
      RedrivePolicy: { maxReceiveCount: 13 },
    });
    expect(propsOf(overrides)).toMatchObject({
      MessageRetentionPeriod: 3 * 86_400,
      RedrivePolicy: { maxReceiveCount: 7 },
    });
    expect(propsOf(deadLetterQueueOf(inherits)).MessageRetentionPeriod).toBe(FOURTEEN_DAYS);
    expect(removalOf(deadLetterQueueOf(inherits))).toEqual(['Delete', 'Delete']);
  });

  test('a second call for one scope adds to the first', () => {
    const stack = newStack();
    SafeQueue.setDefaults(stack, { maxReceiveCount: 8 });
    SafeQueue.setDefaults(stack, { retentionPeriod: Duration.days(2) });
    const queue = new SafeQueue(stack, 'Orders');
    expect(propsOf(queue)).toMatchObject({ MessageRetentionPeriod: 172_800, RedrivePolicy: { maxReceiveCount: 8 } });
    expect(propsOf(deadLetterQueueOf(queue)).MessageRetentionPeriod).toBe(FOURTEEN_DAYS);
  });

  test('deadLettering: false overrides default retries, and leaves a subscription as it is', () => {
    const stack = newStack();
    SafeQueue.setDefaults(stack, { maxReceiveCount: 8 });
    const queue = new SafeQueue(stack, 'Orders', { deadLettering: false });
    new sns.Topic(stack, 'Events').addSubscription(new SqsSubscription(queue));
    expect(JSON.stringify(resources(stack))).not.toContain('RedrivePolicy');
  });

  test('defaults that come after a queue fail synthesis', () => {
    const stack = newStack();
    new SafeQueue(stack, 'Orders');
    expect(() => SafeQueue.setDefaults(stack, { maxReceiveCount: 9 })).toThrow(
      'Shop/Orders already exists and would miss these defaults.',
    );
  });
});

describe('removal', () => {
  const family = (queue) => [queue, deadLetterQueueOf(queue), queue.encryptionMasterKey].map(removalOf);

  test.each([
    [{}, 'Retain'],
    [{ queueName: 'orders' }, 'Retain'],
    [{ queueName: 'orders', removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE }, 'RetainExceptOnCreate'],
  ])('a queue with %j has the deletion policy %s, and what it creates is retained', (props, deletion) => {
    expect(family(new SafeQueue(newStack(), 'Orders', { ...props, encryption: sqs.QueueEncryption.KMS }))).toEqual([
      [deletion, 'Retain'],
      ['Retain', 'Retain'],
      ['Retain', 'Retain'],
    ]);
  });

  test.each([
    ['applyRemovalPolicy', (queue) => queue.applyRemovalPolicy(RemovalPolicy.DESTROY)],
    ['RemovalPolicies', (queue) => RemovalPolicies.of(queue.stack).destroy()],
  ])('all three follow %s', (_, destroy) => {
    const queue = new SafeQueue(newStack(), 'Orders', { encryption: sqs.QueueEncryption.KMS });
    destroy(queue);
    expect(family(queue)).toEqual(Array(3).fill(['Delete', 'Delete']));
  });

  test('a key that was passed in keeps its own policy, and also encrypts the dead-letter queue', () => {
    const stack = newStack();
    const key = new kms.Key(stack, 'Key');
    const queue = new SafeQueue(stack, 'Orders', { encryptionMasterKey: key, removalPolicy: RemovalPolicy.DESTROY });
    expect(removalOf(key)).toEqual(['Retain', 'Retain']);
    expect(propsOf(deadLetterQueueOf(queue)).KmsMasterKeyId).toEqual(arnOf(key));
  });
});

describe('dead-letter queues', () => {
  test.each([
    { fifo: true },
    { queueName: 'orders.fifo' },
    { contentBasedDeduplication: true },
    { deduplicationScope: sqs.DeduplicationScope.QUEUE },
    { fifoThroughputLimit: sqs.FifoThroughputLimit.PER_QUEUE },
  ])('a queue that is FIFO through %j gets an unnamed FIFO one', (props) => {
    const deadLetters = propsOf(deadLetterQueueOf(new SafeQueue(newStack(), 'Orders', props)));
    expect([deadLetters.FifoQueue, deadLetters.QueueName]).toEqual([true, undefined]);
  });

  test('a short-lived FIFO one does not shorten retention, since a FIFO message starts its age anew there', () => {
    const stack = newStack();
    const failures = new sqs.Queue(stack, 'Failures', { fifo: true, retentionPeriod: Duration.days(7) });
    const queue = new FifoWorkQueue(stack, 'Ledger', { deadLetterQueue: { queue: failures, maxReceiveCount: 5 } });
    expect(propsOf(queue).MessageRetentionPeriod).toBe(FOURTEEN_DAYS);
  });

  test('a shared one is protected and alarmed once', () => {
    const stack = newStack();
    const shared = new sqs.Queue(stack, 'Failures');
    const [first, second] = ['Orders', 'Refunds'].map(
      (id) => new SafeQueue(stack, id, { deadLetterQueue: { queue: shared, maxReceiveCount: 5 } }),
    );
    expect(first.deadLetterAlarm).toBe(second.deadLetterAlarm);
    expect(propsOfType(stack, 'AWS::CloudWatch::Alarm')).toHaveLength(4);
    expect(propsOf(shared).MessageRetentionPeriod).toBe(1_209_600);
  });

  test('an imported one is alarmed', () => {
    const stack = newStack();
    const imported = sqs.Queue.fromQueueArn(stack, 'Failures', 'arn:aws:sqs:eu-west-1:111122223333:failures');
    const queue = new SafeQueue(stack, 'Orders', { deadLetterQueue: { queue: imported, maxReceiveCount: 5 } });
    expect(propsOf(queue.deadLetterAlarm).Dimensions).toEqual([{ Name: 'QueueName', Value: 'failures' }]);
  });

  test.each([
    [false, 1],
    [true, 0],
  ])('a SafeQueue that takes dead letters is alarmed on depth unless it has a consumer (%s)', (consumed, alarms) => {
    const stack = newStack();
    const retries = new SafeQueue(stack, 'Retries', { deadLettering: false });
    new SafeQueue(stack, 'Orders', { deadLetterQueue: { queue: retries, maxReceiveCount: 5 } });
    if (consumed) retries.addLambdaConsumer(newFunction(stack));
    expect(propsOfType(stack, 'AWS::CloudWatch::Alarm').filter(({ MetricName }) => MetricName)).toHaveLength(alarms);
  });
});

describe('TLS only', () => {
  const ownStatement = (queue) => ({
    Effect: 'Allow',
    Principal: { AWS: `arn:aws:iam::${Fn.importValue('Partner')}:root` },
    Action: 'sqs:SendMessage',
    Resource: queue.queueArn,
  });

  test('the statement joins a policy written as plain JSON', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { deadLettering: false });
    new sqs.CfnQueuePolicy(stack, 'Own', {
      queues: [queue.queueUrl],
      policyDocument: { Statement: ownStatement(queue) },
    });
    expect(propsOfType(stack, 'AWS::SQS::QueuePolicy').map(({ PolicyDocument }) => PolicyDocument.Statement)).toEqual([
      [stack.resolve(ownStatement(queue)), tlsOnly(arnOf(queue))],
    ]);
  });

  test('the statement joins a policy in another stack', () => {
    const app = new App();
    const [queues, access] = [new Stack(app, 'Queues'), new Stack(app, 'Access')];
    const queue = new SafeQueue(queues, 'Orders', { deadLettering: false });
    const policy = new sqs.CfnQueuePolicy(access, 'Own', {
      queues: [queue.queueUrl],
      policyDocument: { Statement: [ownStatement(queue)] },
    });
    expect(propsOfType(queues, 'AWS::SQS::QueuePolicy')).toEqual([]);
    expect(propsOf(policy).PolicyDocument.Statement.map(({ Effect }) => Effect)).toEqual(['Allow', 'Deny']);
  });

  test('the statement joins an inline policy, which a second policy would erase', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { deadLettering: false });
    const policy = new sqs.CfnQueueInlinePolicy(stack, 'Own', {
      queue: queue.queueUrl,
      policyDocument: { Statement: [ownStatement(queue)] },
    });
    expect(propsOfType(stack, 'AWS::SQS::QueuePolicy')).toEqual([]);
    expect(propsOf(policy).PolicyDocument.Statement.map(({ Effect }) => Effect)).toEqual(['Allow', 'Deny']);
  });

  test('a policy of several queues gets one statement with one resource, as SQS requires', () => {
    const stack = newStack({ '@aws-cdk/aws-iam:minimizePolicies': true });
    const policy = new sqs.QueuePolicy(stack, 'Own', {
      queues: ['Orders', 'Refunds'].map((id) => new SafeQueue(stack, id)),
    });
    expect(propsOf(policy).PolicyDocument.Statement).toEqual([tlsOnly('*')]);
  });

  test('a queue is completed though the first one was removed from the app', () => {
    const stack = newStack();
    const [, queue] = ['Scratch', 'Orders'].map((id) => new SafeQueue(stack, id));
    stack.node.tryRemoveChild('Scratch');
    expect(statementsOf(deadLetterQueueOf(queue))).toEqual([tlsOnly(arnOf(deadLetterQueueOf(queue)))]);
  });

  test('a policy that is chosen at deployment cannot be joined, and fails', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    new sqs.CfnQueuePolicy(stack, 'Own', {
      queues: [queue.queueUrl],
      policyDocument: Fn.conditionIf('IsProd', { Statement: [ownStatement(queue)] }, {}),
    });
    expect(() => resources(stack)).toThrow('[Shop/Own] policyDocument does not list its statements plainly');
  });

  test.each([
    [RemovalPolicy.RETAIN, 'Retain'],
    [RemovalPolicy.DESTROY, undefined],
  ])('a policy that only requires TLS lives as long as its queue: %s', (removalPolicy, deletionPolicy) => {
    const queue = new SafeQueue(newStack(), 'Orders', { enforceSSL: true, removalPolicy });
    expect(resourceOf(queue.node.findChild('Policy')).DeletionPolicy).toBe(deletionPolicy);
  });

  test('enforceSSL: true gives one statement, not two', () => {
    const queue = new SafeQueue(newStack(), 'Orders', { enforceSSL: true });
    expect(statementsOf(queue)).toEqual([tlsOnly(arnOf(queue))]);
  });

  test('two policies for one queue fail, naming both', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { enforceSSL: true });
    new sqs.CfnQueuePolicy(stack, 'Own', {
      queues: [queue.queueUrl],
      policyDocument: { Statement: [ownStatement(queue)] },
    });
    expect(() => resources(stack)).toThrow(
      /\[Shop\/Orders\] Shop\/Orders\/Policy\/Resource and Shop\/Own each set the whole policy.*addToResourcePolicy/,
    );
  });
});

describe('alarms', () => {
  test('the age alarm reads four metrics of the queue, and an idle queue is healthy', () => {
    const queue = new SafeQueue(newStack(), 'Orders');
    const { Metrics, ...others } = propsOf(queue.ageAlarm);
    expect(others).toEqual({
      AlarmDescription: expect.stringMatching(/Shop\/Orders has stopped.*deleted, not dead-lettered/),
      EvaluationPeriods: 4,
      ComparisonOperator: 'GreaterThanThreshold',
      Threshold: 0,
      TreatMissingData: 'notBreaching',
    });
    const ofTheQueue = [{ Name: 'QueueName', Value: { 'Fn::GetAtt': [logicalId(queue), 'QueueName'] } }];
    expect(Metrics.slice(1).map(({ MetricStat }) => MetricStat.Metric.Dimensions)).toEqual(Array(4).fill(ofTheQueue));
  });

  test('an alarm on metric math returns exactly one series, as CloudWatch requires', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    newFunction(stack, 'Archiver').addEventSource(new SqsEventSource(deadLetterQueueOf(queue)));
    const returnedBy = (alarm) => propsOf(alarm).Metrics.filter(({ ReturnData }) => ReturnData !== false);
    for (const alarm of [queue.ageAlarm, queue.deadLetterAlarm]) {
      expect(returnedBy(alarm)).toEqual([expect.objectContaining({ Expression: expect.anything() })]);
    }
  });

  test('the dead-letter alarm fires on one visible message and shows the commands to run', () => {
    const queue = new SafeQueue(newStack(), 'Orders');
    const alarm = propsOf(queue.deadLetterAlarm);
    const arn = `\${${logicalId(deadLetterQueueOf(queue))}}`;
    expect(alarm).toMatchObject({
      MetricName: 'ApproximateNumberOfMessagesVisible',
      Statistic: 'Maximum',
      Threshold: 0,
      EvaluationPeriods: 1,
    });
    expect(text(alarm.AlarmDescription)).toContain(`npx cdk-safe-queues dlq peek ${arn} `);
    expect(text(alarm.AlarmDescription)).toContain(`npx cdk-safe-queues dlq replay ${arn}`);
  });

  test('a very long construct path leaves the descriptions within 1,024 characters', () => {
    const queue = new SafeQueue(newStack(), 'Orders'.repeat(200));
    expect(propsOf(queue.ageAlarm).AlarmDescription.length).toBeLessThan(1024);
  });
});

describe('FifoWorkQueue', () => {
  const fifoProps = (props) => {
    const { FifoQueue, DeduplicationScope, FifoThroughputLimit, ContentBasedDeduplication } = propsOf(
      new FifoWorkQueue(newStack(), 'Ledger', props),
    );
    return { FifoQueue, DeduplicationScope, FifoThroughputLimit, ContentBasedDeduplication };
  };

  test('high throughput is on and content deduplication is off', () => {
    expect(fifoProps({})).toEqual({
      FifoQueue: true,
      DeduplicationScope: 'messageGroup',
      FifoThroughputLimit: 'perMessageGroupId',
    });
  });

  test('either throughput prop turns the default off', () => {
    expect(fifoProps({ deduplicationScope: sqs.DeduplicationScope.QUEUE })).toEqual({
      FifoQueue: true,
      DeduplicationScope: 'queue',
    });
    expect(fifoProps({ fifoThroughputLimit: sqs.FifoThroughputLimit.PER_QUEUE })).toEqual({
      FifoQueue: true,
      FifoThroughputLimit: 'perQueue',
    });
  });

  test('it cannot be made standard', () => {
    expect(() => fifoProps({ fifo: false })).toThrow('[Shop/Ledger] fifo is false');
  });
});
