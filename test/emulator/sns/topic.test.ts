import { describeUndelivered } from '../../../src/emulator';
import { allowService, arnOf, emulated, mayInvoke, policy, resource } from '../../support/emulator';

const ATTRIBUTES = {
  size: { DataType: 'Number', StringValue: '2' },
  seal: { DataType: 'Binary', BinaryValue: 'AQI=' },
};
const TYPED = { size: { Type: 'Number', Value: '2' }, seal: { Type: 'Binary', Value: 'AQI=' } };
const FIFO = { FifoTopic: true, TopicName: 'news.fifo', ContentBasedDeduplication: true };

function subscribed(subscription: object = {}, topic: object = {}, queue: object = {}) {
  const run = emulated({
    Topic: resource('SNS::Topic', topic),
    Queue: resource('SQS::Queue', queue),
    Function: resource('Lambda::Function'),
    Permission: mayInvoke('sns', 'Function'),
    Grant: resource('SQS::QueuePolicy', {
      Queues: [{ Ref: 'Queue' }],
      PolicyDocument: policy(allowService('sns', 'sqs:SendMessage')),
    }),
    Subscription: resource('SNS::Subscription', {
      TopicArn: { Ref: 'Topic' },
      Protocol: 'sqs',
      Endpoint: arnOf('Queue'),
      ...subscription,
    }),
  });
  return { ...run, held: () => run.queue().store.list() };
}

test('an envelope has the publisher’s id, subject and attributes, and the SQS message has none', () => {
  const run = subscribed();
  const serial = run.topic().publish({ body: 'invoice', subject: 'March', attributes: ATTRIBUTES });
  const [{ body, details }] = run.held();
  expect([JSON.parse(body), details.attributes]).toEqual([
    {
      Type: 'Notification',
      MessageId: run.emulator.ids.uuid(serial),
      TopicArn: run.topic().arn,
      Subject: 'March',
      Message: 'invoice',
      Timestamp: '2030-01-01T00:00:00.000Z',
      SignatureVersion: '1',
      Signature: expect.any(String),
      SigningCertURL: expect.stringMatching(/^https:..sns.us-east-1.amazonaws.com.*pem$/),
      UnsubscribeURL: expect.stringContaining('Action=Unsubscribe'),
      MessageAttributes: TYPED,
    },
    undefined,
  ]);
});

test('a function gets the same in a record', () => {
  const run = subscribed({ Protocol: 'lambda', Endpoint: arnOf('Function') });
  run.fn().handle(() => {});
  run.topic().publish({ body: 'invoice', attributes: ATTRIBUTES });
  run.clock.advance(0);
  expect(run.events('invoked')[0].invocation.event()).toMatchObject({
    Records: [
      {
        EventSource: 'aws:sns',
        EventVersion: '1.0',
        Sns: { Type: 'Notification', Subject: null, Message: 'invoice', MessageAttributes: TYPED },
      },
    ],
  });
});

test.each([
  [{ RawMessageDelivery: true }, 'for queues'],
  [{ Protocol: 'email', Endpoint: 'billing@example.com' }, 'invoice'],
  [{ Protocol: 'sms', Endpoint: '+15555550100' }, 'invoice'],
  [{ Protocol: 'https', Endpoint: 'https://example.com' }, expect.stringContaining('"Message":"invoice"')],
])('a subscription with %j gets its own form of the message', (subscription, body) => {
  const run = subscribed(subscription);
  run.topic().publish({ body: 'invoice', bodies: { sqs: 'for queues' } });
  expect(run.events('delivered')).toMatchObject([{ content: { body }, outside: 'Protocol' in subscription }]);
});

test.each([
  ['Topic', ['a']],
  ['MessageGroup', ['a', 'b']],
])('a FIFO topic deduplicates within the %s', (FifoThroughputScope, groups) => {
  const run = subscribed({}, { ...FIFO, FifoThroughputScope }, { FifoQueue: true, DeduplicationScope: 'messageGroup' });
  const serials = ['a', 'a', 'b'].map((groupId) => run.topic().publish({ body: 'invoice', groupId }));
  expect([run.held().map(({ groupId }) => groupId), new Set(serials).size, run.events('published').length]).toEqual([
    groups,
    groups.length,
    groups.length,
  ]);
  expect(Object.keys(JSON.parse(run.held()[0].body))).toEqual([
    'Type',
    'MessageId',
    'SequenceNumber',
    'TopicArn',
    'Message',
    'Timestamp',
    'UnsubscribeURL',
  ]);
});

test('a FIFO topic needs a group, which a standard queue does not get', () => {
  const run = subscribed({}, FIFO);
  expect(() => run.topic().publish({ body: 'invoice' })).toThrow('MessageGroupId');
  run.topic().publish({ body: 'invoice', groupId: 'a' });
  expect(run.held().map(({ groupId, deduplicationId }) => [groupId, deduplicationId])).toEqual([
    [undefined, undefined],
  ]);
});

test('an envelope that is too large for the queue is lost, with the reason', () => {
  const run = subscribed({}, {}, { MaximumMessageSize: 1024 });
  run.topic().publish({ body: 'x'.repeat(1000) });
  expect(run.events('dropped').map(describeUndelivered)).toEqual([
    expect.stringMatching(/^Queue refuses it: .*1024 bytes.*no dead-letter queue$/),
  ]);
});
