import { newFunction, newStack } from './support';
import { BackoffRedrive, QueueAlerts, SafeQueue } from '../../src';
import { emulate } from '../../src/testing';

function build(queueProps = {}, backoffProps = {}) {
  const stack = newStack();
  const consumer = newFunction(stack);
  const queue = new SafeQueue(stack, 'Jobs', queueProps);
  queue.addLambdaConsumer(consumer);
  new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
  return {
    stack,
    consumer,
    queue,
    alarm: new BackoffRedrive(stack, 'Backoff', { queue, ...backoffProps }).failingConsumerAlarm,
  };
}

const { stack, consumer, queue, alarm } = build();

/** Sends what `bodiesAt` gives for each minute, to a consumer that fails the body `bad`. */
async function run(minutes, bodiesAt) {
  const aws = emulate(stack);
  aws.function(consumer).handle(async ({ Records }) => ({
    batchItemFailures: Records.filter(({ body }) => body === 'bad').map(({ messageId }) => ({
      itemIdentifier: messageId,
    })),
  }));
  for (let minute = 0; minute < minutes; minute++) {
    for (const body of bodiesAt(minute)) aws.queue(queue).send(body);
    await aws.advance(60);
  }
  return aws;
}

test.each([
  ['steady traffic', () => ['bad']],
  ['three messages', (minute) => (minute === 0 ? Array(3).fill('bad') : [])],
  ['one burst', (minute) => (minute === 0 ? Array(20).fill('bad') : [])],
])('a consumer that fails all of %s pages within 15 minutes', async (_, bodiesAt) => {
  expect((await run(15, bodiesAt)).alarm(alarm)).toHavePaged('on-call@example.com');
});

test('a consumer that breaks after working pages within 15 minutes', async () => {
  expect((await run(60 + 15, (minute) => [minute < 60 ? 'good' : 'bad'])).alarm(alarm)).toHavePaged(
    'on-call@example.com',
  );
});

test.each([
  ['one bad message and its duplicate on an idle queue', (minute) => (minute === 0 ? ['bad', 'bad'] : [])],
  ['many bad messages among good ones', (minute) => (minute % 10 === 0 ? ['good', 'bad', 'bad'] : [])],
])('%s page nobody before they are parked', async (_, bodiesAt) => {
  expect(await run(90, bodiesAt)).not.toHavePaged();
});

test("it is the queue's own alarm, unless the queue has none", () => {
  expect(alarm).toBe(queue.ageAlarm);
  expect(build({ alarms: false }, { alarmOnFailingConsumer: true }).alarm.node.path).toBe(
    'Shop/Backoff/FailingConsumerAlarm',
  );
});

test('with it turned off, a failing consumer pages nobody while the rounds last', async () => {
  const quiet = build({}, { alarmOnFailingConsumer: false });
  const aws = emulate(quiet.stack);
  aws.function(quiet.consumer).handle({ fails: () => true });
  for (let minute = 0; minute < 60; minute++) {
    aws.queue(quiet.queue).send('job');
    await aws.advance(60);
  }
  expect(aws).not.toHavePaged();
});

test('it can be turned off, alone or with the alarms of the queue', () => {
  expect([build({}, { alarmOnFailingConsumer: false }).alarm, build({ alarms: false }).alarm]).toEqual([
    undefined,
    undefined,
  ]);
});
