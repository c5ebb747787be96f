import { MINUTE } from '../../../src/common/duration';
import { modelledHandler } from '../../../src/emulator';
import { allowService, arnOf, emulated, policy, resource } from '../../support/emulator';

type Run = ReturnType<typeof emulated>;

const DIMENSIONS: Record<string, string> = {
  'AWS/SQS': 'QueueName',
  'AWS/SNS': 'TopicName',
  'AWS/Lambda': 'FunctionName',
  'AWS/Events': 'RuleName',
};

/** What each of the metrics has published for the second minute, in which `act` runs. */
function published(
  namespace: string,
  names: string[],
  act: (run: Run) => unknown,
  resources: Record<string, object> = {},
) {
  const run = emulated({
    Queue: resource('SQS::Queue', { VisibilityTimeout: 600 }),
    Topic: resource('SNS::Topic', { TopicName: 'news' }),
    ...resources,
  });
  const dimensions = { [DIMENSIONS[namespace]]: namespace === 'AWS/SQS' ? run.queue().name : 'news' };
  const sources = names.map((metricName) =>
    run.emulator.metrics.sourceOf({ namespace, metricName, dimensions } as never, run.queue())!,
  );
  run.clock.advance(MINUTE + 10);
  act(run);
  run.clock.advance(2 * MINUTE);
  return sources.map((source, index) => {
    const values: number[] = [];
    source.collect(names[index], 2, values);
    return values;
  });
}

test('a message that is sent on the stroke of a minute counts in the next, whichever timer was set first', () => {
  const sendAtEndOfMinute = ({ clock, queue }: Run) => {
    clock.after(MINUTE - 10, () => queue().send({ body: 'late' }));
    queue().send({ body: 'in time' });
  };
  expect(published('AWS/SQS', ['NumberOfMessagesSent'], sendAtEndOfMinute)).toEqual([[1]]);
});

test('SentMessageSize has a sample for each message, attributes included, and none without one', () => {
  const send = ({ queue }: Run) => [
    queue().send({ body: 'café' }),
    queue().send({ body: 'x', attributes: { a: { DataType: 'String', StringValue: 'b' } } }),
  ];
  expect([
    published('AWS/SQS', ['SentMessageSize'], send),
    published('AWS/SQS', ['SentMessageSize'], () => {}),
  ]).toEqual([[[5, 9]], [[]]]);
});

test('the counters include repeated deletes and empty receives', () => {
  const names = [
    'NumberOfMessagesSent',
    'NumberOfMessagesReceived',
    'NumberOfMessagesDeleted',
    'NumberOfEmptyReceives',
  ];
  expect(
    published('AWS/SQS', names, ({ queue }) => {
      queue().send({ body: 'job' });
      const [delivery] = [...queue().receive({ visibilityTimeout: 0 }), ...queue().receive()];
      for (let times = 0; times < 3; times++) queue().delete(delivery);
      queue().poll({}, () => {});
    }),
  ).toEqual([[1], [2], [3], [1]]);
});

test('a fair queue counts its noisy groups, and reports the others apart', () => {
  const gauges = [
    'ApproximateNumberOfMessagesVisible',
    'ApproximateNumberOfMessagesNotVisible',
    'ApproximateNumberOfMessagesDelayed',
    'ApproximateAgeOfOldestMessage',
  ];
  const names = ['ApproximateNumberOfNoisyGroups', ...gauges, ...gauges.map((name) => `${name}InQuietGroups`)];
  expect(
    published('AWS/SQS', names, ({ queue, clock }) => {
      for (let count = 0; count < 40; count++) queue().send({ body: 'flood', groupId: 'noisy' });
      queue().send({ body: 'flood', groupId: 'noisy', delay: 900 });
      queue().receive({ max: 30 });
      clock.advance(20);
      for (const delay of [0, 0, 0, 900, 900, 900]) queue().send({ body: 'job', groupId: 'quiet', delay });
      queue().receive();
    }).flat(),
  ).toEqual([1, 12, 31, 4, 50, 2, 1, 3, 30]);
});

test.each([
  [
    'MessageAttributes',
    'MessageAttributes',
    { body: 'x', attributes: { kind: { DataType: 'String', StringValue: 'order' } } },
  ],
  ['NoMessageAttributes', 'MessageAttributes', { body: 'x' }],
  [
    'InvalidAttributes',
    'MessageAttributes',
    { body: 'x', attributes: { kind: { DataType: 'String.Array', StringValue: '[refund' } } },
  ],
  ['MessageBody', 'MessageBody', { body: '{"kind":"order"}' }],
  ['InvalidMessageBody', 'MessageBody', { body: 'refund' }],
])('a message that is filtered out counts under %s alone, and in the total', (cause, FilterPolicyScope, message) => {
  const causes = ['MessageAttributes', 'NoMessageAttributes', 'InvalidAttributes', 'MessageBody', 'InvalidMessageBody'];
  const names = ['', ...causes.map((each) => `-${each}`)].map((ending) => `NumberOfNotificationsFilteredOut${ending}`);
  const Subscription = resource('SNS::Subscription', {
    TopicArn: { Ref: 'Topic' },
    Protocol: 'email',
    Endpoint: 'refunds@example.com',
    FilterPolicy: { kind: ['refund'] },
    FilterPolicyScope,
  });
  expect(published('AWS/SNS', names, ({ topic }) => topic().publish(message), { Subscription }).flat()).toEqual([
    1,
    ...causes.map((each) => Number(each === cause)),
  ]);
});

test('a FIFO queue counts its duplicates and its groups in flight', () => {
  const Queue = resource('SQS::Queue', { FifoQueue: true, VisibilityTimeout: 600 });
  expect(
    published(
      'AWS/SQS',
      ['NumberOfDeduplicatedSentMessages', 'ApproximateNumberOfGroupsWithInflightMessages'],
      ({ queue }) => {
        for (const id of ['a1', 'a1', 'a2', 'b1']) queue().send({ body: id, groupId: id[0], deduplicationId: id });
        queue().receive({ max: 10 });
      },
      { Queue },
    ),
  ).toEqual([[1], [2]]);
});

test('a function counts invocations, errors and throttles apart', () => {
  const Function = resource('Lambda::Function', { FunctionName: 'news', ReservedConcurrentExecutions: 3 });
  expect(
    published(
      'AWS/Lambda',
      ['Invocations', 'Errors', 'Throttles'],
      ({ fn }) => {
        for (const duration of [1, 1, 60, 1, 1]) {
          fn().handle(modelledHandler({ duration }));
          fn().invoke({ event: () => ({}) }, () => {});
        }
      },
      { Function },
    ),
  ).toEqual([[3], [1], [2]]);
});

describe.each([
  ['is delivered', ['Queue'], true, [1, 0, 0, 0]],
  ['is dead-lettered', ['Dlq'], true, [0, 1, 1, 0]],
  ['is refused by the dead-letter queue too', [], true, [0, 1, 0, 1]],
  ['has no dead-letter queue', [], false, [0, 1, 0, 0]],
])('when a message %s', (_, admitting, hasDlq, [delivered, ...failures]) => {
  const around = (service: string) => ({
    Dlq: resource('SQS::Queue'),
    Grant: resource('SQS::QueuePolicy', {
      Queues: admitting.map((Ref) => ({ Ref })),
      PolicyDocument: policy(allowService(service, 'sqs:SendMessage')),
    }),
  });

  test('its topic counts it', () => {
    const names = ['Delivered', 'Failed', 'RedrivenToDlq', 'FailedToRedriveToDlq'].map(
      (name) => `NumberOfNotifications${name}`,
    );
    const redrive = hasDlq && { RedrivePolicy: { deadLetterTargetArn: arnOf('Dlq') } };
    const Subscription = resource('SNS::Subscription', {
      TopicArn: { Ref: 'Topic' },
      Protocol: 'sqs',
      Endpoint: arnOf('Queue'),
      ...redrive,
    });
    expect(
      published('AWS/SNS', ['NumberOfMessagesPublished', ...names], ({ topic }) => topic().publish({ body: 'x' }), {
        ...around('sns'),
        Subscription,
      }).flat(),
    ).toEqual([1, delivered, ...failures]);
  });

  test('its rule counts it', () => {
    const names = ['Invocations', 'FailedInvocations', 'InvocationsSentToDlq', 'InvocationsFailedToBeSentToDlq'];
    const Targets = [{ Id: 'queue', Arn: arnOf('Queue'), ...(hasDlq && { DeadLetterConfig: { Arn: arnOf('Dlq') } }) }];
    const Rule = resource('Events::Rule', { Name: 'news', EventPattern: { source: ['shop'] }, Targets });
    expect(
      published('AWS/Events', names, ({ emulator }) => emulator.eventRules.put('default', { source: 'shop' }), {
        ...around('events'),
        Rule,
      }).flat(),
    ).toEqual([1, ...failures]);
  });
});
