import { aws_iam as iam, aws_kms as kms, Duration, Token } from 'aws-cdk-lib';
import { arnOf, newFunction, newStack, propsOf, propsOfType, resources } from './support';
import { PriorityQueue, QueueAlerts, SafeQueue } from '../../src';
import { drill } from '../../src/testing';

const capsIn = (stack) =>
  propsOfType(stack, 'AWS::Lambda::EventSourceMapping').map(({ ScalingConfig }) => ScalingConfig.MaximumConcurrency);

function consumed(options, reservedConcurrentExecutions?) {
  const stack = newStack();
  new PriorityQueue(stack, 'Jobs').addLambdaConsumer(
    newFunction(stack, 'Worker', 10, { reservedConcurrentExecutions }),
    options,
  );
  return stack;
}

test('its logical IDs are fixed', () => {
  expect(
    Object.keys(resources(consumed({})))
      .filter((id) => /Jobs/.test(id))
      .sort(),
  ).toEqual([
    'JobsHigh153ADAC2',
    'JobsHighAgeAlarm3E996992',
    'JobsHighDeadLetterQueueAC3C2E95',
    'JobsHighDeadLetterQueueDepthAlarm41B973FE',
    'JobsHighDeadLetterQueueGrowthAlarmB49A135F',
    'JobsHighDeadLetterQueuePolicyDF81FD4F',
    'JobsHighPolicy5E88FEBE',
    'JobsLow269B8514',
    'JobsLowAgeAlarm7C60A378',
    'JobsLowDeadLetterQueue1ACA941B',
    'JobsLowDeadLetterQueueDepthAlarmD5077367',
    'JobsLowDeadLetterQueueGrowthAlarm0ADF15AF',
    'JobsLowDeadLetterQueuePolicyBEF60520',
    'JobsLowPolicy446F3374',
    'WorkerSqsEventSourceShopJobsHigh72E82A912320D21F',
    'WorkerSqsEventSourceShopJobsLow988CE5858390EF61',
  ]);
});

test("shared settings reach both queues, and each queue's own win", () => {
  const stack = newStack();
  const key = new kms.Key(stack, 'Key');
  const { high, low } = new PriorityQueue(stack, 'Jobs', {
    processingTime: Duration.seconds(20),
    encryptionMasterKey: key,
    retryFor: Duration.minutes(10),
    high: { maxReceiveCount: 7 },
  });

  expect(propsOf(high)).toMatchObject({
    VisibilityTimeout: 60,
    KmsMasterKeyId: arnOf(key),
    RedrivePolicy: { maxReceiveCount: 7 },
  });
  expect(propsOf(low)).toMatchObject({
    VisibilityTimeout: 60,
    KmsMasterKeyId: arnOf(key),
    RedrivePolicy: { maxReceiveCount: 11 },
  });
});

test.each([
  [{}, undefined, [80, 20]],
  [{ maxConcurrency: 20 }, undefined, [16, 4]],
  [{ maxConcurrency: 100, highWeight: 9 }, undefined, [90, 10]],
  [{ maxConcurrency: 4 }, undefined, [2, 2]],
  [{}, 5, [3, 2]],
  [{}, 51, [41, 10]],
])('%j with a reserved concurrency of %s is split as %j', (options, reserved, caps) => {
  expect(capsIn(consumed(options, reserved))).toEqual(caps);
});

test('a third queue on the same function keeps its share of the reservation', () => {
  const stack = consumed({}, 30);
  new SafeQueue(stack, 'Other').addLambdaConsumer(stack.node.findChild('Worker'));
  expect(capsIn(stack)).toEqual([16, 4, 10]);
});

test.each([
  [{ maxConcurrency: 3 }, undefined, '[Shop/Jobs] maxConcurrency is 3'],
  [{ highWeight: 0 }, undefined, '[Shop/Jobs] highWeight is 0'],
  [{ provisionedPollerConfig: { minimumPollers: 2, maximumPollers: 4 } }, undefined, 'there is none to split'],
  [{}, 3, 'Raise it to 4'],
])('%j with a reserved concurrency of %s fails synthesis', (options, reserved, message) => {
  expect(() => resources(consumed(options, reserved))).toThrow(message);
});

test('a FIFO queue fails synthesis', () => {
  expect(() => new PriorityQueue(newStack(), 'Jobs', { low: { fifo: true } })).toThrow(
    '[Shop/Jobs] Shop/Jobs/Low is a FIFO queue',
  );
});

test('with a function or a worker, it passes the checks and the drills', async () => {
  const stack = consumed({}, 10);
  const role = (id) => new iam.Role(stack, id, { assumedBy: new iam.ServicePrincipal('ecs-tasks.amazonaws.com') });
  const polled = new PriorityQueue(stack, 'Polled', {
    processingTime: Duration.seconds(30),
    encryptionMasterKey: new kms.Key(stack, 'Key'),
  });
  polled.grantConsumeMessages(role('Consumer'));
  polled.grantSendMessages(role('Producer'));
  new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });

  const grants = propsOfType(stack, 'AWS::IAM::Policy').flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  const queuesFor = (action) => grants.filter(({ Action }) => Action.includes(action)).map(({ Resource }) => Resource);
  expect(queuesFor('sqs:SendMessage')).toEqual([arnOf(polled.high), arnOf(polled.low)]);
  expect(queuesFor('sqs:ReceiveMessage')).toEqual(expect.arrayContaining([arnOf(polled.high), arnOf(polled.low)]));
  expect(stack).toPassQueueChecks({ failOn: 'warning' });
  const { problems, results } = await drill(stack);
  expect(problems).toEqual([]);
  expect(results).toHaveLength(4 * 6);
});

test.each([
  [{ highWeight: Token.asNumber({ Ref: 'Weight' }) }, 'highWeight is a token'],
  [{ maxConcurrency: Token.asNumber({ Ref: 'Most' }) }, 'maxConcurrency is a token'],
])('a split that is not known at synthesis fails (%#)', (options, message) => {
  expect(() => consumed(options)).toThrow(message);
});
