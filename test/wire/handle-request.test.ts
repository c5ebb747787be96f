import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { QueueDoesNotExist } from '@aws-sdk/client-sqs';
import fc from 'fast-check';
import { ApiResponse } from '../../src/aws/http';
import { Emulator } from '../../src/emulator';
import { handleRequest } from '../../src/wire';
import { emulatorRequestHandler, clientsOf, newQueue } from '../actions/clients';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
const signedFor = (service: string) => ({
  authorization: `AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/${service}/aws4_request, Signature=0`,
});
const post = (emulator: Emulator, headers: Record<string, string>, body: string, url = '/') =>
  handleRequest(emulator, { method: 'POST', url, headers, body }) as ApiResponse;

test('an SDK throws its own error classes', async () => {
  await expect(clientsOf(new Emulator()).sqs.getQueueUrl({ QueueName: 'absent' })).rejects.toBeInstanceOf(
    QueueDoesNotExist,
  );
});

test('another action or service is said not to be emulated', async () => {
  const emulator = new Emulator();
  const { sns, events } = clientsOf(emulator);
  const dynamo = new DynamoDB({ requestHandler: emulatorRequestHandler(emulator) });
  await expect(sns.listPlatformApplications({})).rejects.toThrow('sns:ListPlatformApplications is not emulated.');
  await expect(events.listRules({})).rejects.toThrow('events:ListRules is not emulated.');
  await expect(dynamo.listBackups({})).rejects.toMatchObject({
    name: 'NotEmulated',
    message: expect.stringMatching(/^dynamodb:ListBackups is not/),
  });
});

test.each([
  ['S3', signedFor('s3'), /^<Error><Code>NotEmulated<\/Code>/],
  ['a REST service', signedFor('lambda'), /"message":"lambda POST \/ is not emulated/],
  ['CBOR', { 'smithy-protocol': 'rpc-v2-cbor' }, /__type.*NotEmulated.*message.*is not emulated/s],
])('%s is refused in a form that its clients read', (_, headers, expected) => {
  const { status, body } = post(new Emulator(), headers, 'Action=ListQueues');
  expect([status, body.toString()]).toEqual([400, expect.stringMatching(expected)]);
});

test('query parameters may be in the URL, and text stays text in the XML', () => {
  const { body } = post(new Emulator(), {}, '', '/?Action=Publish&Version=2010-03-31&PhoneNumber=%3Cb%3E%26%00');
  expect(body).toContain('Reason: &lt;b&gt;&amp;\uFFFD is not valid');
});

test('a trace header on the request travels with the message', async () => {
  const { emulator, receive } = await newQueue();
  post(
    emulator,
    { 'x-amz-target': 'AmazonSQS.SendMessage', 'x-amzn-trace-id': 'Root=1-2-3' },
    '{"QueueUrl":"work","MessageBody":"x"}',
  );
  expect(await receive({ MessageSystemAttributeNames: ['AWSTraceHeader'] })).toMatchObject([
    { Attributes: { AWSTraceHeader: 'Root=1-2-3' } },
  ]);
});

describe('whatever a request holds, the answer is a success or a refusal', () => {
  const runs = { seed: 9, numRuns: 1500 };
  const awkward = fc.constantFrom(
    '__proto__',
    'constructor',
    'toString',
    'All',
    '{"toString":1}',
    '{"Statement":[{"Effect":"Allow","Action":{"toString":1}}]}',
    '',
  );

  test('in JSON', async () => {
    const { emulator } = await newQueue();
    const names = fc.constantFrom(
      'MessageBody',
      'Entries',
      'Id',
      'Attributes',
      'MessageAttributes',
      'DataType',
      'Policy',
      'RedrivePolicy',
      'AttributeNames',
      'ReceiptHandle',
      'VisibilityTimeout',
      'Tags',
      'Label',
      'Actions',
      'MaxResults',
      'NextToken',
      'TaskHandle',
      'Time',
      'Detail',
      'toString',
    );
    const { members } = fc.letrec((tie) => ({
      members: fc.dictionary(names, tie('value'), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 3 },
        awkward,
        fc.jsonValue({ maxDepth: 0 }),
        tie('members'),
        fc.array(tie('members'), { maxLength: 2 }),
      ),
    }));
    const actions = [
      'SendMessage',
      'SendMessageBatch',
      'ReceiveMessage',
      'DeleteMessageBatch',
      'ChangeMessageVisibility',
      'GetQueueAttributes',
      'SetQueueAttributes',
      'TagQueue',
      'AddPermission',
      'ListQueues',
      'CancelMessageMoveTask',
      'constructor',
    ];
    const target = fc.constantFrom('AWSEvents.PutEvents', ...actions.map((action) => `AmazonSQS.${action}`));
    fc.assert(
      fc.property(target, members, (name, input) => {
        expect(
          post(emulator, { 'x-amz-target': name }, JSON.stringify({ QueueUrl: 'work', ...(input as object) })).status,
        ).toBeLessThan(500);
      }),
      runs,
    );
  });

  test('in a form', async () => {
    const emulator = new Emulator();
    const { TopicArn } = await clientsOf(emulator).sns.createTopic({ Name: 'news' });
    const part = fc.constantFrom(
      'Message',
      'MessageAttributes',
      'Attributes',
      'Tags',
      'entry',
      'member',
      '1',
      'key',
      'Name',
      'Value',
      'toString',
      '__proto__',
      'ReturnSubscriptionArn',
    );
    const name = fc.oneof(
      fc.constantFrom('Attributes.entry.1.key.toString', 'ReturnSubscriptionArn.toString'),
      fc.array(part, { minLength: 1, maxLength: 5 }).map((parts) => parts.join('.')),
    );
    const action = fc.constantFrom(
      'Publish',
      'PublishBatch',
      'CreateTopic',
      'Subscribe',
      'SetTopicAttributes',
      'TagResource',
    );
    fc.assert(
      fc.property(action, fc.array(fc.tuple(name, awkward), { maxLength: 5 }), (Action, parameters) => {
        const form = new URLSearchParams([
          ...Object.entries({ Action, TopicArn: TopicArn!, Protocol: 'sms', Endpoint: '+1555' }),
          ...parameters,
        ]);
        expect(post(emulator, { ...FORM, ...signedFor('sns') }, form.toString()).status).toBeLessThan(500);
      }),
      runs,
    );
  });
});
