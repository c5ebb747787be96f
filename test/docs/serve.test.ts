import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SQS } from '@aws-sdk/client-sqs';
import { serve } from '../support/serve';

const page = readFileSync(join(__dirname, '../../docs/guides/serve.md'), 'utf8');
const blocks = [...page.matchAll(/```text\n(.*?)```/gs)].map(([, block]) => block);
const [banner, log] = [/^Serving/, /moved to DeadLetters/].map((sign) => blocks.find((block) => sign.test(block))!);
const [plain, rough] = [...page.matchAll(/^npx cdk-safe-queues serve (cdk\.out.*)$/gm)].map(([, args]) =>
  args.split(' '),
);
const folder = mkdtempSync(join(tmpdir(), 'serve-docs-'));
cpSync(join(__dirname, 'serve/shop.template.json'), join(folder, 'cdk.out/shop.template.json'));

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
  expect(
    server.banner.replaceAll(server.endpoint, 'http://127.0.0.1:4566').replace(join(folder, 'cdk.out'), 'cdk.out'),
  ).toBe(banner);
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
