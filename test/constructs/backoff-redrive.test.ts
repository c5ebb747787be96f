import { aws_sqs as sqs, CfnCondition, CfnParameter, Duration, Fn, RemovalPolicy, Stack, Token } from 'aws-cdk-lib';
import { arnOf, logicalId, newFunction, newStack, propsOf, resourceOf, resources, text } from './support';
import {
  BackoffRedrive,
  FanOutTopic,
  FifoWorkQueue,
  QueueAlerts,
  QueueDashboard,
  SafeQueue,
  SafeQueueAdoption,
} from '../../src';
import { drill } from '../../src/testing';

function build(props = {}, queueProps = {}, stack = newStack()) {
  const queue = new SafeQueue(stack, 'Jobs', queueProps);
  return { stack, queue, backoff: new BackoffRedrive(stack, 'Backoff', { queue, ...props }) };
}

test('it keeps the logical IDs of the queue, and its own are fixed', () => {
  const before = Object.keys(resources(new SafeQueue(newStack(), 'Jobs').stack));
  const after = Object.keys(resources(build().stack));

  expect(after).toEqual(expect.arrayContaining(before));
  expect(after.filter((id) => !before.includes(id)).sort()).toEqual([
    'BackoffHandler79F4AAF2',
    'BackoffHandlerServiceRole454BB836',
    'BackoffHandlerServiceRoleDefaultPolicyE5F63E91',
    'BackoffHandlerSqsEventSourceShopBackoffWaiting2426033217DB68BC',
    'BackoffWaiting9C824FA0',
    'BackoffWaitingAgeAlarm0064A45E',
    'BackoffWaitingPolicyAE0FFB4C',
  ]);
});

test('failures go through the waiting queue, which allows five receives more than they bring along', () => {
  const { queue, backoff } = build({}, { processingTime: Duration.seconds(40), retryFor: Duration.hours(1) });

  expect(propsOf(queue).RedrivePolicy).toEqual({
    deadLetterTargetArn: arnOf(backoff.waitingQueue),
    maxReceiveCount: 31,
  });
  expect(propsOf(backoff.waitingQueue).RedrivePolicy).toEqual({
    deadLetterTargetArn: arnOf(backoff.deadLetterQueue),
    maxReceiveCount: 36,
  });
  expect(text(propsOf(queue.deadLetterAlarm).AlarmDescription)).toMatch(
    /dlq replay \$\{JobsDeadLetterQueue8CC426EE\}$/,
  );
});

test('the default schedule is in the metadata of the waiting queue', () => {
  expect(resourceOf(build().backoff.waitingQueue).Metadata['cdk-safe-queues']).toEqual({
    backoff: { rounds: 5, initialDelaySeconds: 300, multiplier: 2, maxDelaySeconds: 43200 },
  });
});

test('the function is told its queues, the schedule and the largest message that the queue takes', () => {
  const { queue, backoff } = build({ rounds: 3 }, { maxMessageSizeBytes: 2048 });
  const { Handler, Environment } = propsOf(backoff.handler);
  const { BACKOFF, ...urls } = Environment.Variables;

  expect(Handler).toBe('index.handler');
  expect(JSON.parse(BACKOFF)).toMatchObject({ rounds: 3, initialDelaySeconds: 300, maximumMessageSize: 2048 });
  expect(urls).toEqual({
    WORK_QUEUE_URL: { Ref: logicalId(queue) },
    WAITING_QUEUE_URL: { Ref: logicalId(backoff.waitingQueue) },
    DEAD_LETTER_QUEUE_URL: { Ref: logicalId(backoff.deadLetterQueue) },
  });
});

test('an imported dead-letter queue may be where messages rest', () => {
  const stack = newStack();
  const failures = sqs.Queue.fromQueueArn(stack, 'Failures', 'arn:aws:sqs:us-east-1:111122223333:failures');
  const { backoff } = build({}, { deadLetterQueue: { queue: failures, maxReceiveCount: 5 } }, stack);
  expect(propsOf(backoff.waitingQueue).RedrivePolicy.deadLetterTargetArn).toBe(failures.queueArn);
});

test.each([{ rounds: 14, initialDelay: Duration.days(1) }, { initialDelay: Duration.seconds(1) }])(
  'a schedule may start at one second and add up to 14 days (%#)',
  (props) => {
    expect(() => build(props)).not.toThrow();
  },
);

test('every queue made for a queue follows a removal policy that is applied to it later', () => {
  const stack = newStack();
  const { queue, backoff } = build({}, { removalPolicy: RemovalPolicy.DESTROY }, stack);
  const sharing = new SafeQueue(stack, 'Sharing', {
    removalPolicy: RemovalPolicy.DESTROY,
    deadLetterQueue: { queue: new sqs.Queue(stack, 'Shared'), maxReceiveCount: 5 },
  });
  new FanOutTopic(stack, 'News').subscribeQueue(sharing);
  for (const each of [queue, sharing]) each.applyRemovalPolicy(RemovalPolicy.RETAIN);

  const made = [backoff.waitingQueue, backoff.deadLetterQueue, sharing.node.findChild('DeliveryFailures')];
  expect(made.map((each) => resourceOf(each).DeletionPolicy)).toEqual(['Retain', 'Retain', 'Retain']);
});

test('the waiting queue has the key and the removal policy of the queue, but always 14 days of retention', () => {
  const stack = newStack();
  SafeQueue.setDefaults(stack, { retentionPeriod: Duration.days(1), retryFor: Duration.hours(1) });
  const { queue, backoff } = build(
    {},
    { encryption: sqs.QueueEncryption.KMS, removalPolicy: RemovalPolicy.DESTROY },
    stack,
  );

  expect(resourceOf(backoff.waitingQueue)).toMatchObject({
    DeletionPolicy: 'Delete',
    Properties: { KmsMasterKeyId: arnOf(queue.encryptionMasterKey), MessageRetentionPeriod: 1209600 },
  });
});

test('all of it shares the condition of the queue', () => {
  const { stack, queue } = build();
  queue.node.defaultChild.cfnOptions.condition = new CfnCondition(stack, 'Live', {
    expression: Fn.conditionEquals(stack.region, 'eu-west-1'),
  });

  expect(new Set(Object.values(resources(stack)).map(({ Condition }) => Condition))).toEqual(new Set(['Live']));
});

test('every variant passes the checks and the drills', async () => {
  const stack = newStack();
  const queues = [
    new SafeQueue(stack, 'Plain'),
    new SafeQueue(stack, 'Secret', { encryption: sqs.QueueEncryption.KMS, deliveryDelay: Duration.minutes(15) }),
    new SafeQueue(stack, 'Own', {
      deadLetterQueue: { queue: new sqs.Queue(new Stack(stack.node.root, 'Ops'), 'Failures'), maxReceiveCount: 5 },
    }),
    new FanOutTopic(stack, 'News').addQueue('Mail'),
  ];
  for (const queue of queues) {
    queue.addLambdaConsumer(newFunction(stack, `${queue.node.id}Function`));
    new BackoffRedrive(stack, `${queue.node.id}Backoff`, { queue });
  }
  new BackoffRedrive(stack, 'Longest', {
    queue: new SafeQueue(stack, 'Polled', { processingTime: Duration.minutes(2) }),
    rounds: 3,
    initialDelay: Duration.days(4),
  });
  new QueueAlerts(stack.node.root, 'Alerts', {
    topic: new QueueAlerts(new Stack(stack.node.root, 'Pager'), 'Alerts', { emails: ['on-call@example.com'] }).topic,
  });
  new QueueDashboard(stack, 'Dashboard');

  expect(stack).toPassQueueChecks({ failOn: 'warning' });
  const { problems, results } = await drill(stack);
  expect(problems).toEqual([]);
  expect(results).toHaveLength(5 * 6);
});

describe('synthesis fails for', () => {
  const on = (queueOf) => () => {
    const stack = newStack();
    new BackoffRedrive(stack, 'Backoff', { queue: queueOf(stack) });
    resources(stack);
  };
  const into = (queue) => ({ deadLetterQueue: { queue, maxReceiveCount: 5 } });

  test.each([
    ['a FIFO queue', (stack) => new FifoWorkQueue(stack, 'Ledger'), '[Shop/Backoff] Shop/Ledger is a FIFO queue'],
    ['a plain queue', (stack) => new sqs.Queue(stack, 'Jobs'), 'is not a SafeQueue'],
    [
      'an imported queue',
      (stack) => sqs.Queue.fromQueueArn(stack, 'Jobs', 'arn:aws:sqs:us-east-1:111122223333:jobs'),
      'is not a SafeQueue',
    ],
    [
      'a redrive policy that is set on the CfnQueue',
      (stack) => {
        const queue = new sqs.Queue(stack, 'Jobs');
        const deadLetterTargetArn = new sqs.Queue(stack, 'Failures').queueArn;
        queue.node.defaultChild.redrivePolicy = { deadLetterTargetArn, maxReceiveCount: 5 };
        new SafeQueueAdoption(stack, 'Adoption');
        return queue;
      },
      'Give it as the deadLetterQueue prop',
    ],
    [
      'a queue without a dead-letter queue',
      (stack) => new SafeQueue(stack, 'Jobs', { deadLettering: false }),
      'has no dead-letter queue',
    ],
    [
      'a queue in another stack',
      (stack) => new SafeQueue(new Stack(stack.node.root, 'Other'), 'Jobs'),
      'Create this in Other',
    ],
    [
      'a second backoff',
      (stack) =>
        new BackoffRedrive(stack, 'First', { queue: new SafeQueue(stack, 'Jobs') }) && stack.node.findChild('Jobs'),
      'already has a BackoffRedrive',
    ],
    [
      'a shared dead-letter queue',
      (stack) => new SafeQueue(stack, 'Jobs', into(new SafeQueue(stack, 'Mail').deadLetterQueue.queue)),
      'also serves Shop/Mail',
    ],
    [
      'a dead-letter queue that lists its sources',
      (stack) => {
        const sourceQueues = [sqs.Queue.fromQueueArn(stack, 'Source', 'arn:aws:sqs:us-east-1:111122223333:jobs')];
        return new SafeQueue(
          stack,
          'Jobs',
          into(new sqs.Queue(stack, 'Failures', { redriveAllowPolicy: { sourceQueues } })),
        );
      },
      'does not admit the waiting queue',
    ],
  ])('%s', (_, queueOf, message) => {
    expect(on(queueOf)).toThrow(message);
  });

  test.each([
    [{ rounds: 0 }, 'rounds is 0'],
    [{ rounds: 2.5 }, 'rounds is 2.5'],
    [{ rounds: NaN }, 'rounds is NaN'],
    [{ multiplier: 0.5 }, 'multiplier is 0.5'],
    [{ initialDelay: Duration.seconds(0) }, 'initialDelay is 0 s'],
    [{ maxDelay: Duration.seconds(0) }, 'maxDelay is 0 s'],
    [{ maxDelay: Duration.seconds(Token.asNumber({ Ref: 'Longest' })) }, 'maxDelay is a token'],
    [{ initialDelay: Duration.hours(2), maxDelay: Duration.hours(1) }, 'maxDelay is 1 h, below initialDelay (2 h)'],
    [{ rounds: 15, initialDelay: Duration.days(1) }, 'The delays add up to 15 d'],
    [{ rounds: new CfnParameter(newStack(), 'Rounds', { type: 'Number' }).valueAsNumber }, 'rounds is a token'],
  ])('a schedule that cannot work (%#)', (props, message) => {
    expect(() => build(props)).toThrow(message);
  });
});
