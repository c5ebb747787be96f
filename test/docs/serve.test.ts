import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { patternOf, servePage } from './served-commands';
import { serve } from '../support/serve';

const { text: page, commands, outputs } = servePage('guides/serve.md');
const [banner, log] = outputs;
const [plain, rough, watching, exposed] = commands;
const folder = mkdtempSync(join(tmpdir(), 'serve-docs-'));
const template = join(folder, 'cdk.out/shop.template.json');
beforeEach(() => cpSync(join(__dirname, 'serve/shop.template.json'), template));

let server: Awaited<ReturnType<typeof serve>>;
async function start([path, ...options]: string[]) {
  server = await serve(join(folder, path), ...options);
  jest.replaceProperty(process, 'env', { ...process.env, ...server.environment });
}
afterEach(async () => {
  jest.restoreAllMocks();
  await server.stop();
});
afterAll(() => rmSync(folder, { recursive: true }));

test('serve prints what the page shows, and an SDK needs only that environment', async () => {
  await start(plain);
  expect(server.banner.replaceAll(server.endpoint, 'http://127.0.0.1:4566')).toMatch(patternOf(banner));
  const sqs = new SQS();
  const { QueueUrl } = await sqs.getQueueUrl({ QueueName: 'orders' });
  await sqs.sendMessage({ QueueUrl, MessageBody: '{"order":1}' });
  expect((await sqs.receiveMessage({ QueueUrl })).Messages).toMatchObject([{ Body: '{"order":1}' }]);
});

test('at speed and under chaos, a dead letter and its alarm are logged as the page shows', async () => {
  await start(rough);
  const sqs = new SQS();
  const { QueueUrl } = await sqs.getQueueUrl({ QueueName: 'orders' });
  await sqs.sendMessage({ QueueUrl, MessageBody: 'poison' });
  while ((await sqs.receiveMessage({ QueueUrl, VisibilityTimeout: 0, WaitTimeSeconds: 1 })).Messages);
  const general = (text: string) =>
    text
      .replace(/^\d{4}-[\d-]+T[\d:]+Z/gm, 'TIME')
      .replace(/[\da-f-]{36}/g, 'ID')
      .trim()
      .split('\n');
  expect(general(await server.printed(/went to ALARM/))).toEqual(expect.arrayContaining(general(log)));
});

test('with --watch, an edit goes live and the messages stay', async () => {
  await start(watching);
  const sqs = new SQS();
  const { QueueUrl } = await sqs.getQueueUrl({ QueueName: 'orders-dead' });
  await sqs.sendMessage({ QueueUrl, MessageBody: 'kept' });
  writeFileSync(template, readFileSync(template, 'utf8').replace('"sales"', '"refunds"'));
  await server.printed(/Reloaded/);
  expect((await sqs.receiveMessage({ QueueUrl })).Messages).toMatchObject([{ Body: 'kept' }]);
});

test('with --host, every call needs the token, except the health check', async () => {
  const [, token] = /^CDK_SAFE_QUEUES_TOKEN=(\S+)/m.exec(page)!;
  jest.replaceProperty(process, 'env', { ...process.env, CDK_SAFE_QUEUES_TOKEN: token });
  // A test listens on loopback only.
  await start(exposed.map((word) => word.replace('0.0.0.0', '127.0.0.1')));
  const statusOf = async (path: string, headers = {}) => (await fetch(server.endpoint + path, { headers })).status;
  expect(await statusOf('/health')).toBe(200);
  expect(await statusOf('/_control/state')).toBe(401);
  expect(await statusOf('/_control/state', { authorization: `Bearer ${token}` })).toBe(200);

  const listWith = (accessKeyId: string) =>
    new SQS({ credentials: { accessKeyId, secretAccessKey: 'test' } }).listQueues();
  const [, accessKey] = /^AWS_ACCESS_KEY_ID=(\S+)/m.exec(page)!;
  expect((await listWith(accessKey)).QueueUrls).toHaveLength(2);
  await expect(listWith('test')).rejects.toThrow('needs the token');
});
