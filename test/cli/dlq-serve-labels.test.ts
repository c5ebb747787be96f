import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cli } from '../support/cli';
import { arnOf, resource } from '../support/emulator';
import { serve } from '../support/serve';

const queueAt = (path: string, properties: object) => ({
  ...resource('SQS::Queue', properties),
  Metadata: { 'aws:cdk:path': `Shop/${path}/Resource` },
});
const Resources = {
  Orders1A2B: queueAt('Orders', { RedrivePolicy: { deadLetterTargetArn: arnOf('Dead3C4D'), maxReceiveCount: 5 } }),
  Dead3C4D: queueAt('Orders/DeadLetterQueue', { QueueName: 'orders-dead' }),
  Refunds5E6F: queueAt('Refunds', { QueueName: 'refunds' }),
  Other7A8B: queueAt('Other', { QueueName: 'Refunds' }),
};
const folder = mkdtempSync(join(tmpdir(), 'dlq-labels-'));
let server: Awaited<ReturnType<typeof serve>>;
const dlq = (...args: string[]) => cli('dlq', ...args, '--endpoint-url', server.endpoint, '--region', 'us-east-1');

beforeAll(async () => {
  writeFileSync(join(folder, 'shop.json'), JSON.stringify({ Resources }));
  server = await serve(join(folder, 'shop.json'), '--host', '127.0.0.2', '--speed', '1000');
  process.env.AWS_ACCESS_KEY_ID = server.environment.AWS_ACCESS_KEY_ID;
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

test.each([
  ['Orders/DeadLetterQueue', 'orders-dead'],
  ['Orders', 'orders-dead'],
  ['Refunds', 'Refunds'],
])('dlq takes %s to mean the queue named %s', async (given, name) => {
  expect(server.banner).toContain(`  ${given} `);
  const { exitCode, stdout, stderr } = await dlq('peek', given);
  expect([exitCode, stdout + stderr]).toEqual([0, expect.stringContaining(name)]);
});

test('dlq list shows the labels, and adds them to its JSON', async () => {
  expect((await dlq('list')).stdout).toMatch(/0 {2}Orders\/DeadLetterQueue {2}Orders$/m);
  expect(JSON.parse((await dlq('list', '--format', 'json')).stdout).deadLetterQueues).toMatchObject([
    { name: 'orders-dead', label: 'Orders/DeadLetterQueue' },
  ]);
});

test('a label that serve does not know is refused with those that it does', async () => {
  expect(await dlq('peek', 'Orders/Dead')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Orders/DeadLetterQueue'),
  });
});
