import fc from 'fast-check';
import { ApiResponse } from '../../src/aws/http';
import { handleRequest } from '../../src/wire';
import { newQueue } from '../actions/clients';

const QUEUE_PATH = '/000000000000/work';
const HEADERS = {
  'content-type': 'application/x-www-form-urlencoded; charset=utf-8',
  authorization: 'AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/sqs/aws4_request, Signature=0',
};

async function queried() {
  const queue = await newQueue();
  function post(form: string, url = QUEUE_PATH, headers: Record<string, string> = HEADERS) {
    const { status, body } = handleRequest(queue.emulator, { method: 'POST', url, headers, body: form }) as ApiResponse;
    return { status, xml: body.toString() };
  }
  return { ...queue, post };
}

test("a message sent to a queue's URL is the one that the JSON protocol receives", async () => {
  const { post, receive } = await queried();
  const attribute = 'MessageAttribute.1.Name=a.b&MessageAttribute.1.Value.DataType=String';
  post(`Action=SendMessage&MessageBody=a+%2B%26b&DelaySeconds=0&${attribute}&MessageAttribute.1.Value.StringValue=c`);
  expect(await receive({ MessageAttributeNames: ['All'] })).toMatchObject([
    { Body: 'a +&b', MessageAttributes: { 'a.b': { DataType: 'String', StringValue: 'c' } } },
  ]);
});

test('a body stays text in the XML, and an empty receive has an empty result', async () => {
  const { post } = await queried();
  post(`Action=SendMessage&MessageBody=${encodeURIComponent('</Body>&"\r')}`);
  expect(post('Action=ReceiveMessage').xml).toContain('<Body>&lt;/Body&gt;&amp;&quot;&#xD;</Body>');
  expect(post('Action=ReceiveMessage').xml).toContain('<ReceiveMessageResult/>');
});

test('entries keep the order of their numbers, and each has a result named after the action', async () => {
  const { post } = await queried();
  const entry = (number: number) =>
    ['Id', 'MessageBody'].map((field) => `SendMessageBatchRequestEntry.${number}.${field}=m${number}`).join('&');
  const { xml } = post(`Action=SendMessageBatch&${[10, 2, 1].map(entry).join('&')}`);
  expect(xml.match(/(?<=<SendMessageBatchResultEntry><Id>)\w+/g)).toEqual(['m1', 'm2', 'm10']);
});

test('an only item needs no number, and an action without output has no result', async () => {
  const { post } = await queried();
  expect(post('Action=SetQueueAttributes&Attribute.Name=DelaySeconds&Attribute.Value=7').xml).not.toContain('Result');
  expect(post('Action=GetQueueAttributes&AttributeName=DelaySeconds').xml).toContain(
    '<GetQueueAttributesResult><Attribute><Name>DelaySeconds</Name><Value>7</Value></Attribute></',
  );
});

test("an unsigned call at a queue's URL is for SQS", async () => {
  const { post } = await queried();
  expect(post('', `${QUEUE_PATH}?Action=PurgeQueue`, {}).xml).toContain('<PurgeQueueResponse ');
});

test.each([
  ['Action=PurgeQueue&QueueUrl=absent', 400, /NonExistentQueue<\/Code>.* for this wsdl version\.<\/Message><Detail\/>/],
  ['Action=ListQueues', 400, /InvalidAction.*The action ListQueues is not valid for this endpoint\./],
  ['Action=toString', 400, /InvalidAction/],
  ['Action=ReceiveMessage&WaitTimeSeconds=soon', 400, /InvalidParameterValue.*WaitTimeSeconds/],
  ['Action=TagQueue&Tag.1.Value=x', 400, /MalformedQueryString.*Each Tag needs a Key/],
  ['Action=SendMessageBatch&Entries=', 400, /at least one SendMessageBatchRequestEntry in the request/],
  ['Action=DeleteMessageBatch', 400, /at least one DeleteMessageBatchRequestEntry in the request/],
  ['Action=ChangeMessageVisibilityBatch', 400, /at least one ChangeMessageVisibilityBatchRequestEntry in/],
  ['', 404, /^<UnknownOperationException\/>$/],
])('"%s" is refused', async (form, status, xml) => {
  expect((await queried()).post(form)).toEqual({ status, xml: expect.stringMatching(xml) });
});

test('whatever a form holds, the answer is a success or a refusal', async () => {
  const { post } = await queried();
  const actions = ['SendMessage', 'SendMessageBatch', 'ReceiveMessage', 'TagQueue', 'SetQueueAttributes'];
  const lists = ['SendMessageBatchRequestEntry', 'MessageAttribute', 'Attribute', 'AttributeName', 'Tag'];
  const part = fc.constantFrom(...lists, '1', 'Name', 'Key', 'Value', 'Id', 'MessageBody', 'member', '__proto__');
  const parameter = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => `${parts.join('.')}=1`);
  fc.assert(
    fc.property(fc.constantFrom(...actions), fc.array(parameter), (action, parameters) => {
      expect([200, 400]).toContain(post([`Action=${action}`, ...parameters].join('&')).status);
    }),
    { seed: 3, numRuns: 500 },
  );
});
