import { App, aws_sqs as sqs, CfnParameter, Duration, Fn, Stack, Token } from 'aws-cdk-lib';
import { newFunction, newStack, resources } from './support';
import { SafeQueue } from '../../src';

const { seconds, minutes, hours, days } = Duration;

function errorOf(build, stack = newStack()) {
  try {
    build(stack);
    resources(stack);
  } catch (error) {
    return error.message;
  }
  return 'no error';
}

function expectSynthesisError(message, value, fix) {
  expect(message).toContain('[Shop/Orders] ');
  expect(message).toContain(value);
  expect(message).toContain(fix);
}

test.each([
  [{ visibilityTimeout: hours(13) }, 'visibilityTimeout is 46800', 'from 0 to 43200'],
  [{ visibilityTimeout: Duration.millis(1500) }, 'visibilityTimeout is 1.5', 'whole number'],
  [{ retentionPeriod: days(15) }, 'retentionPeriod is 1296000', 'from 60 to 1209600'],
  [{ deliveryDelay: minutes(16) }, 'deliveryDelay is 960', 'from 0 to 900'],
  [{ receiveMessageWaitTime: seconds(21) }, 'receiveMessageWaitTime is 21', 'from 0 to 20'],
  [{ maxMessageSizeBytes: 100 }, 'maxMessageSizeBytes is 100', 'from 1024'],
  [{ dataKeyReuse: seconds(5), encryption: sqs.QueueEncryption.KMS }, 'dataKeyReuse is 5', 'from 60'],
  [{ maxReceiveCount: 1001 }, 'maxReceiveCount is 1001', 'from 1 to 1000'],
  [{ maxReceiveCount: 0 }, 'maxReceiveCount is 0', 'from 1 to 1000'],
  [{ queueName: 'my orders' }, '"my orders"', 'letters, digits'],
  [{ queueName: 'orders', fifo: true }, '"orders"', 'Add .fifo'],
  [{ fifo: false, contentBasedDeduplication: true }, 'contentBasedDeduplication is set', 'make the queue FIFO'],
  [
    { fifoThroughputLimit: sqs.FifoThroughputLimit.PER_MESSAGE_GROUP_ID },
    'perMessageGroupId',
    'Set deduplicationScope to messageGroup',
  ],
  [{ maxReceiveCount: 3, retryFor: hours(1) }, 'maxReceiveCount (3) and retryFor (1 hour)', 'Keep one'],
  [{ retryFor: days(1), visibilityTimeout: seconds(30) }, '2881 deliveries', 'Lower retryFor'],
  [{ retryFor: hours(1), visibilityTimeout: seconds(0) }, 'retryFor is 1 h', 'Use maxReceiveCount'],
  [{ processingTime: hours(5) }, '15 h', 'heartbeat: true'],
  [{ processingTime: hours(13), heartbeat: true }, '13 h', 'Split the job'],
  [
    { processingTime: seconds(45), visibilityTimeout: seconds(30) },
    'visibilityTimeout is 30 s',
    'Remove visibilityTimeout',
  ],
  [{ processingTime: seconds(0) }, 'processingTime is 0 s', 'longer'],
  [{ processingTime: seconds(5), messagesPerReceive: 11 }, 'messagesPerReceive is 11', 'from 1 to 10'],
  [{ messagesPerReceive: 5 }, 'messagesPerReceive', 'Set processingTime'],
  [{ heartbeat: true }, 'heartbeat describes a polling worker', 'Set processingTime'],
  [{ maxReceiveCount: 3, deadLettering: false }, 'maxReceiveCount (3) and deadLettering: false', 'Keep one'],
  [
    { consumerTimeout: seconds(45), visibilityTimeout: seconds(30) },
    'below consumerTimeout (45 s)',
    'raise it to 4 min 30 s',
  ],
  [
    { retentionPeriod: minutes(25), visibilityTimeout: minutes(5), maxReceiveCount: 5 },
    'take 25 min',
    'Raise retentionPeriod',
  ],
  [
    { retentionPeriod: minutes(10), visibilityTimeout: minutes(5) },
    '5 deliveries 5 min apart take 25 min',
    'Raise retentionPeriod',
  ],
  [
    { retentionPeriod: minutes(5), deliveryDelay: minutes(5), deadLettering: false },
    'deliveryDelay is 5 min',
    'Raise retentionPeriod',
  ],
  [{ retentionPeriod: hours(1), maxMessageAge: hours(1) }, 'maxMessageAge is 1 h', 'Lower maxMessageAge'],
])('bad props %# fail with the path, the value and the fix', (props, value, fix) => {
  expectSynthesisError(
    errorOf((stack) => new SafeQueue(stack, 'Orders', props)),
    value,
    fix,
  );
});

test.each([
  [{ visibilityTimeout: seconds(30) }, {}, 'below the timeout of Shop/Worker (45 s)', 'Remove visibilityTimeout'],
  [{}, { batchSize: 11 }, 'batchSize is 11', 'Set maxBatchingWindow'],
  [{}, { batchSize: 11, maxBatchingWindow: seconds(0) }, 'batchSize is 11', 'Set maxBatchingWindow'],
  [{}, { maxConcurrency: 1 }, 'maxConcurrency is 1', 'from 2 to 1000'],
  [{ fifo: true }, { maxBatchingWindow: seconds(1) }, 'maxBatchingWindow is 1', 'Remove maxBatchingWindow'],
])('bad consumer %# fails with the path, the value and the fix', (props, options, value, fix) => {
  expectSynthesisError(
    errorOf((stack) =>
      new SafeQueue(stack, 'Orders', props).addLambdaConsumer(newFunction(stack, 'Worker', 45), options),
    ),
    value,
    fix,
  );
});

test.each([
  [{ fifo: true }, 'cannot have a FIFO dead-letter queue', 'Use a standard'],
  [{ retentionPeriod: minutes(20) }, 'Shop/Failures is 20 min', 'Remove that retentionPeriod'],
  [{ retentionPeriod: minutes(25) }, 'retries take 25 min', 'Remove that retentionPeriod'],
  [{ redriveAllowPolicy: { redrivePermission: sqs.RedrivePermission.DENY_ALL } }, 'denyAll', 'Remove that policy'],
])('unfit dead-letter queue %# fails with the path, the value and the fix', (props, value, fix) => {
  const build = (stack) =>
    new SafeQueue(stack, 'Orders', {
      deadLetterQueue: { queue: new sqs.Queue(stack, 'Failures', props), maxReceiveCount: 5 },
    });
  expectSynthesisError(errorOf(build), value, fix);
});

test.each([
  ['a job of the 12 hours that SQS can hide a message for', { processingTime: hours(12), heartbeat: true }],
  ['retries that take 1,000 deliveries', { retryFor: seconds(999 * 30), visibilityTimeout: seconds(30) }],
  ['an age beyond retention, without alarms', { retentionPeriod: hours(1), maxMessageAge: hours(2), alarms: false }],
  ['a FIFO name without fifo: true', { queueName: 'orders.fifo' }],
])('synthesis accepts %s', (_, props) => {
  expect(errorOf((stack) => new SafeQueue(stack, 'Orders', props))).toBe('no error');
});

test("an imported dead-letter queue's type is judged by its ARN, unless that is a token", () => {
  const failInto = (arn) => (stack) =>
    new SafeQueue(stack, 'Orders', {
      fifo: true,
      deadLetterQueue: { queue: sqs.Queue.fromQueueArn(stack, 'Failures', arn), maxReceiveCount: 5 },
    });
  expect(errorOf(failInto('arn:aws:sqs:us-east-1:111122223333:failures'))).toContain('cannot be the dead-letter queue');
  expect(errorOf(failInto(Fn.importValue('FailuresArn')))).toBe('no error');
});

test('a dead-letter queue of your own cannot be combined with retryFor', () => {
  const build = (stack) => {
    const deadLetterQueue = { queue: new sqs.Queue(stack, 'Failures'), maxReceiveCount: 5 };
    new SafeQueue(stack, 'Orders', { deadLetterQueue, retryFor: hours(1) });
  };
  expectSynthesisError(errorOf(build), 'retryFor (1 hour) and deadLetterQueue', 'Keep one');
});

test('a dead-letter queue in another Region fails synthesis', () => {
  const build = (stack) =>
    new SafeQueue(stack, 'Orders', {
      deadLetterQueue: {
        queue: sqs.Queue.fromQueueArn(stack, 'Failures', 'arn:aws:sqs:us-west-2:111122223333:failures'),
        maxReceiveCount: 5,
      },
    });
  expectSynthesisError(
    errorOf(build, new Stack(new App(), 'Shop', { env: { region: 'eu-west-1' } })),
    'us-west-2',
    "in the stack's account/eu-west-1",
  );
});

test('a token fails synthesis where other settings are derived from it', () => {
  const build = (stack) =>
    new SafeQueue(stack, 'Orders', {
      processingTime: seconds(new CfnParameter(stack, 'Time', { type: 'Number' }).valueAsNumber),
    });
  expectSynthesisError(errorOf(build), 'processingTime is a token', 'literal duration');
});

test('tokens are accepted wherever sqs.Queue accepts them', () => {
  const build = (stack) => {
    const number = new CfnParameter(stack, 'Number', { type: 'Number' }).valueAsNumber;
    const durations = {
      retentionPeriod: seconds(number),
      deliveryDelay: seconds(number),
      maxMessageAge: seconds(number),
    };
    new SafeQueue(stack, 'Orders', {
      ...durations,
      queueName: `${stack.stackId}-orders`,
      maxMessageSizeBytes: number,
      maxReceiveCount: number,
    });
  };
  expect(errorOf(build)).toBe('no error');
});

test('a token for messagesPerReceive is called one', () => {
  const props = { processingTime: Duration.seconds(5), messagesPerReceive: Token.asNumber({ Ref: 'Batch' }) };
  expect(() => new SafeQueue(newStack(), 'Orders', props)).toThrow('[Shop/Orders] messagesPerReceive is a token');
});

describe('an override of the age alarm', () => {
  const AT_LEAST = 'GreaterThanOrEqualToThreshold';
  const errorAfter = (override) =>
    errorOf((stack) => override(new SafeQueue(stack, 'Orders').ageAlarm.node.defaultChild));

  test.each([
    ['a property', (alarm) => (alarm.threshold = 3600)],
    ['a threshold that 1 only equals', (alarm) => (alarm.threshold = 1)],
    ['another operator', (alarm) => Object.assign(alarm, { threshold: 2, comparisonOperator: AT_LEAST })],
    ['a raw override', (alarm) => alarm.addPropertyOverride('Threshold', 3600)],
    ['a parameter', (alarm) => (alarm.threshold = new CfnParameter(alarm, 'Age', { type: 'Number' }).valueAsNumber)],
  ])('fails if it gives the threshold as an age, through %s', (_, override) => {
    expect(errorAfter(override)).toMatch(/\[Shop\/Orders\/AgeAlarm\] .*would never fire.*set maxMessageAge/);
  });

  test.each([
    ['its name', (alarm) => alarm.addPropertyOverride('AlarmName', 'orders')],
    [
      'a threshold that 1 reaches',
      (alarm) => {
        alarm.threshold = 1;
        alarm.addPropertyOverride('ComparisonOperator', AT_LEAST);
      },
    ],
    ['a threshold that 1 exceeds', (alarm) => (alarm.threshold = 0.5)],
    [
      'the metric as well',
      (alarm) => {
        alarm.metrics = undefined;
        Object.assign(alarm, { namespace: 'Shop', metricName: 'Lag', statistic: 'Maximum', period: 60, threshold: 9 });
      },
    ],
  ])('may set %s', (_, override) => {
    expect(errorAfter(override)).toBe('no error');
  });
});

test('each problem has a line of its own, which names the construct', () => {
  const props = { deliveryDelay: minutes(16), receiveMessageWaitTime: seconds(21) };
  expect(errorOf((stack) => new SafeQueue(stack, 'Orders', props)).split('\n')).toEqual([
    expect.stringMatching(/^\[Shop\/Orders\] deliveryDelay/),
    expect.stringMatching(/^\[Shop\/Orders\] receiveMessageWaitTime/),
  ]);
});
