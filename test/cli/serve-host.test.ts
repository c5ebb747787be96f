import { once } from 'node:events';
import { IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { endpointAt } from '../../src/wire/hosts';
import { serve } from '../support/serve';

const SHOP = join(__dirname, '../docs/serve/shop.template.json');
const signedWith = (key: string, service = 'sqs') => ({
  authorization: `AWS4-HMAC-SHA256 Credential=${key}/20300101/us-east-1/${service}/aws4_request, Signature=0`,
});
const RECEIVE = '/000000000000/orders?Action=ReceiveMessage';
let stop: (() => Promise<unknown>) | undefined;
afterEach(async () => {
  delete process.env.CDK_SAFE_QUEUES_TOKEN;
  await stop?.();
  stop = undefined;
});

async function served(...args: string[]) {
  const server = await serve(SHOP, '--format', 'json', ...args);
  stop = server.stop;
  const ready = JSON.parse(server.banner.match(/^\{.*/m)![0]);
  async function call(method: string, path: string, headers: Record<string, string> = {}) {
    const sent = request(ready.endpoint + path, { method, headers: { host: 'queues:4566', ...headers } }).end();
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    return { status: response.statusCode, body: await text(response) };
  }
  return { ready, call };
}

test('without --host there is no token, and only the names of this machine are answered', async () => {
  const { ready, call } = await served();
  expect(ready.token).toBeUndefined();
  expect(await call('GET', '/health', { host: 'localhost' })).toEqual({ status: 200, body: '{"status":"ok"}\n' });
  expect((await call('GET', '/health')).status).toBe(403);
});

test('with --host, queue URLs and the links in an envelope name the host that the caller used', async () => {
  const { ready, call } = await served('--host', '127.0.0.2');
  expect(ready.endpoint).toMatch(/^http:\/\/127\.0\.0\.2:/);
  expect((await call('GET', '/health')).status).toBe(200);
  const signed = signedWith(ready.token);
  expect((await call('POST', '/?Action=ListQueues', signed)).body).toContain('http://queues:4566/000000000000/orders');

  const { topics, queues } = ready;
  const dead = queues.find(({ label }) => label === 'DeadLetters');
  const sns = (query: string) => call('POST', `/?TopicArn=${topics[0].arn}&${query}`, signedWith(ready.token, 'sns'));
  const Policy = JSON.stringify({ Statement: [{ Effect: 'Allow', Principal: '*', Action: 'sqs:*', Resource: '*' }] });
  const path = new URL(dead.url).pathname;
  await call(
    'POST',
    `${path}?Action=SetQueueAttributes&Attribute.Name=Policy&Attribute.Value=${encodeURI(Policy)}`,
    signed,
  );
  await sns(`Action=Subscribe&Protocol=sqs&Endpoint=${dead.arn}`);
  await sns('Action=Publish&Message=sold');
  expect((await call('POST', `${path}?Action=ReceiveMessage`, signed)).body).toContain(
    'http://queues:4566/?Action=Unsubscribe',
  );
});

test('with --host, the control API needs the printed token', async () => {
  const { ready, call } = await served('--host', '127.0.0.2');
  const withToken = (token: string) => call('GET', '/_control/state', { authorization: `Bearer ${token}` });
  expect((await call('POST', '/_control/reset')).status).toBe(401);
  expect((await call('GET', `/_control/state?token=${ready.token}`)).status).toBe(401);
  expect((await withToken(`${ready.token}0`)).status).toBe(401);
  expect(await withToken(ready.token)).toEqual({ status: 200, body: expect.stringContaining('http://queues:4566/') });
});

test('the environment can fix the token', async () => {
  process.env.CDK_SAFE_QUEUES_TOKEN = 'known-to-the-tests';
  expect((await served('--host', '127.0.0.2')).ready.token).toBe('known-to-the-tests');
});

test("with --host, AWS's APIs need the token as the access key ID", async () => {
  const { ready, call } = await served('--host', '127.0.0.2');
  const signed = signedWith(ready.token);
  for (const method of ['POST', 'GET']) {
    expect((await call(method, RECEIVE, signed)).status).toBe(200);
    for (const key of ['test', `${ready.token}0`]) {
      const refusal = { status: 403, body: expect.stringContaining('AWS_ACCESS_KEY_ID') };
      expect(await call(method, RECEIVE, signedWith(key))).toEqual(refusal);
    }
  }
  expect((await call('POST', RECEIVE)).status).toBe(403);
  expect((await call('POST', '/_labels')).status).toBe(401);
  expect((await call('POST', RECEIVE, { ...signed, origin: 'http://queues:4566' })).status).toBe(403);
  expect((await call('POST', RECEIVE, { ...signed, host: 'queues/<b>' })).status).toBe(403);
});

test('with --host, a presigned URL needs the token too', async () => {
  const { ready, call } = await served('--host', '127.0.0.2');
  const presigned = (key: string) => `/files/a?X-Amz-Credential=${key}%2F20300101%2Fus-east-1%2Fs3%2Faws4_request`;
  expect((await call('GET', presigned('test'))).body).toContain('AccessDenied');
  expect((await call('GET', presigned(ready.token))).body).toContain('NotEmulated');
});

test("with --host, an envelope's link needs no token, and is no way to another call", async () => {
  const { ready, call } = await served('--host', '127.0.0.2');
  const subscribe = `/?Action=Subscribe&Protocol=sqs&TopicArn=${ready.topics[0].arn}&Endpoint=${ready.queues[0].arn}`;
  const { body } = await call('POST', subscribe, signedWith(ready.token, 'sns'));
  const link = `/?Action=Unsubscribe&SubscriptionArn=${/<SubscriptionArn>([^<]+)/.exec(body)![1]}`;
  const listQueues = { 'x-amz-target': 'AmazonSQS.ListQueues' };
  expect((await call('GET', link, listQueues)).body).toContain('not emulated');
  expect((await call('GET', link, { ...listQueues, ...signedWith('test') })).status).toBe(403);
  expect((await call('GET', link)).status).toBe(200);
});

test('a name is refused as --host, and so is a token that a URL would change', async () => {
  await expect(serve('--host', 'queues')).rejects.toThrow('Give an IP address of this machine');
  process.env.CDK_SAFE_QUEUES_TOKEN = 'a&b';
  await expect(serve('--host', '127.0.0.2')).rejects.toThrow('CDK_SAFE_QUEUES_TOKEN may hold only');
});

test.each([
  ['0.0.0.0', 'http://127.0.0.1:1'],
  ['::', 'http://[::1]:1'],
])('a server on %s prints an endpoint that can be called', (address, endpoint) => {
  expect(endpointAt({ address, port: 1 })).toBe(endpoint);
});
