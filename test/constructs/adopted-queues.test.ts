import { aws_ecs as ecs, aws_sqs as sqs, Duration, RemovalPolicy, Stack, Tags } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { arnOf, newStack, propsOf, resourceOf, resources } from './support';
import { BackoffRedrive, FargateWorker, QueueAlerts, SafeQueue, SafeQueueAdoption } from '../../src';

const JOB = { processingTime: Duration.seconds(40), messagesPerReceive: 2 };
const UNPROTECTED = 'is not a SafeQueue, and no SafeQueueAdoption protects it';

const adopt = (scope, props = {}) => new SafeQueueAdoption(scope, 'Adoption', props);
const addBackoff = (queue) => new BackoffRedrive(queue.stack, 'Backoff', { queue });

function addWorker(queue, props = {}, id = 'Worker') {
  const cluster = queue.stack.node.tryFindChild('Cluster') ?? new ecs.Cluster(queue.stack, 'Cluster');
  const image = ecs.ContainerImage.fromRegistry('worker');
  return new FargateWorker(queue.stack, id, { queue, cluster, image, ...props });
}

function templateOf(build) {
  const stack = newStack();
  Tags.of(stack).add('team', 'shop');
  new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
  build(stack);
  return resources(stack);
}

describe('an adopted queue with a backoff and a worker gives the template of a SafeQueue', () => {
  const steps = {
    adoption: (queue) => adopt(queue.stack),
    backoff: addBackoff,
    worker: (queue) => addWorker(queue, JOB),
    read: (queue) => queue.stack.node.findChild('Backoff').deadLetterQueue,
  };
  let expected;
  beforeAll(() => {
    expected = templateOf((stack) => {
      const queue = new SafeQueue(stack, 'Jobs', JOB);
      addBackoff(queue);
      addWorker(queue);
    });
  });

  test.each([
    'adoption backoff worker',
    'backoff adoption worker',
    'worker backoff adoption',
    'adoption backoff read worker',
    'worker backoff adoption read',
  ])('in the order: %s', (order) => {
    const template = templateOf((stack) => {
      const queue = new sqs.Queue(stack, 'Jobs');
      for (const step of order.split(' ')) steps[step](queue);
    });
    expect(template).toEqual(expected);
  });
});

describe.each([
  ['Backoff', addBackoff],
  ['Worker', (queue) => addWorker(queue, JOB)],
])('%s fails synthesis for a queue that', (id, add) => {
  test.each([
    ['nothing adopts', () => {}],
    ['is excluded', (queue) => adopt(queue.stack, { exclude: [queue] })],
    ["is outside the adoption's scope", (queue) => adopt(new Construct(queue.stack, 'Other'))],
    [
      'is adopted as a dead-letter queue',
      (queue) => {
        new sqs.Queue(queue.stack, 'Source', { deadLetterQueue: { queue, maxReceiveCount: 5 } });
        adopt(queue.stack);
      },
    ],
  ])('%s', (_, arrange) => {
    const queue = new sqs.Queue(newStack(), 'Jobs');
    add(queue);
    arrange(queue);
    expect(() => resources(queue.stack)).toThrow(`[Shop/${id}] Shop/Jobs ${UNPROTECTED}`);
  });
});

test("a backoff keeps the queue's own dead-letter queue, and follows its removal policy and the adoption's", () => {
  const stack = newStack();
  const failures = new sqs.Queue(stack, 'Failures');
  const deadLetterQueue = { queue: failures, maxReceiveCount: 3 };
  SafeQueue.setDefaults(stack, { removalPolicy: RemovalPolicy.DESTROY });
  const queue = new sqs.Queue(stack, 'Jobs', { deadLetterQueue, removalPolicy: RemovalPolicy.RETAIN });
  const backoff = addBackoff(queue);
  adopt(stack, { alarms: false });

  expect(propsOf(queue).RedrivePolicy).toEqual({
    deadLetterTargetArn: arnOf(backoff.waitingQueue),
    maxReceiveCount: 3,
  });
  expect(backoff.deadLetterQueue).toBe(failures);
  expect(resourceOf(backoff.waitingQueue).DeletionPolicy).toBe('Retain');
  expect(backoff.failingConsumerAlarm).toBeUndefined();
});

test("a backoff's properties cannot be read before the adoption exists", () => {
  const backoff = addBackoff(new sqs.Queue(newStack(), 'Jobs'));
  expect(() => backoff.handler).toThrow('Create a SafeQueueAdoption for that queue before reading them');
});

test("reading a backoff's properties does not adopt a queue outside the adoption's scope", () => {
  const queue = new sqs.Queue(newStack(), 'Jobs');
  adopt(new Stack(queue.stack.node.root, 'Other'));
  expect(() => addBackoff(queue).handler).toThrow('Create a SafeQueueAdoption for that queue');
});

test('a second backoff for an adopted queue fails synthesis', () => {
  const queue = new sqs.Queue(newStack(), 'Jobs');
  addBackoff(queue);
  new BackoffRedrive(queue.stack, 'Second', { queue });
  adopt(queue.stack);
  expect(() => resources(queue.stack)).toThrow('already has a BackoffRedrive');
});

test("a worker's job that outlasts the queue's own visibility timeout fails synthesis", () => {
  const queue = new sqs.Queue(newStack(), 'Jobs', { visibilityTimeout: Duration.seconds(60) });
  addWorker(queue, JOB);
  adopt(queue.stack);
  expect(() => resources(queue.stack)).toThrow('so the job would run twice');
});

test('the queue and its workers must agree on the job', () => {
  const queue = new SafeQueue(newStack(), 'Jobs', JOB);
  addWorker(queue, { ...JOB, heartbeat: false });
  expect(() => addWorker(queue, { processingTime: Duration.seconds(10) }, 'Other')).toThrow('make them equal');
  expect(() => addWorker(queue, { heartbeat: true }, 'Third')).toThrow('Set processingTime too');
});

test.each([
  ['processingTime', Duration.seconds(20)],
  ['messagesPerReceive', 2],
  ['heartbeat', true],
])('a worker that differs only in %s disagrees', (prop, value) => {
  const queue = new SafeQueue(newStack(), 'Jobs', { processingTime: Duration.seconds(10) });
  expect(() => addWorker(queue, { processingTime: Duration.seconds(10), [prop]: value })).toThrow('make them equal');
});

test('a worker for an imported queue fails synthesis', () => {
  const queue = sqs.Queue.fromQueueArn(newStack(), 'Jobs', 'arn:aws:sqs:us-east-1:111122223333:jobs');
  expect(() => addWorker(queue, JOB)).toThrow('Shop/Jobs is not a SafeQueue');
});
