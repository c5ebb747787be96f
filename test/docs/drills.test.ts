import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BatchProcessor, EventType, processPartialResponse } from '@aws-lambda-powertools/batch';
import { Stage } from 'aws-cdk-lib';
import { Code, Function, Runtime } from 'aws-cdk-lib/aws-lambda';
import { QueueAlerts, SafeQueue } from 'cdk-safe-queues';
import { drill } from 'cdk-safe-queues/testing';
import { DRILL_NAMES } from '../../src/drills';
import { cli } from '../support/cli';
import { newFunction, newStack } from '../support/stacks';

const page = readFileSync(join(__dirname, '../../docs/guides/drills.md'), 'utf8');
const blocks = (language) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
const commands = blocks('sh').flatMap((block) => block.trim().split('\n'));
const run = (command) =>
  cli(
    ...command
      .replace(/ > .*/, '')
      .split(' ')
      .slice(2)
      .map((arg) => (arg === 'template.yaml' ? join(__dirname, 'drills', arg) : arg)),
  );

test('the first command prints what the page shows, and the others run', async () => {
  const results = [];
  for (const command of commands.filter((each) => !each.includes('--handlers'))) results.push(await run(command));

  const [shown] = blocks('text');
  expect(results[0].stdout.slice(0, shown.length)).toBe(shown);
  expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 1, 0, 1, 1, 1]);
  for (const { stdout } of results) expect(stdout).toContain('Orders');
});

test('the commands with --handlers run the code', async () => {
  const shop = newStack();
  const code = Code.fromInline(`exports.handler = async ({ Records }) => ({
    batchItemFailures: Records
      .filter(({ body }) => !/^[{].*[}]$/.test(body))
      .map(({ messageId }) => ({ itemIdentifier: messageId })),
  });`);
  const fn = new Function(shop, 'Fulfil', { code, handler: 'index.handler', runtime: Runtime.NODEJS_22_X });
  new SafeQueue(shop, 'Orders').addLambdaConsumer(fn);
  new QueueAlerts(shop, 'Alerts', { emails: ['on-call@example.com'] });
  const assembly = Stage.of(shop)!.synth().directory;
  writeFileSync(join(assembly, 'dead-letters.jsonl'), '{"orderId":1}\n{"orderId":2}\n');

  for (const command of commands.filter((each) => each.includes('--handlers'))) {
    const located = command.replace('cdk.out', assembly).replace('=', `=${assembly}/`);
    expect(await run(located)).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/✓ Orders: poison/) });
  }
  expect.assertions(2);
}, 180_000);

test('the page has a section for every drill', () => {
  expect(page.match(/(?<=^### ).*/gm)).toEqual(DRILL_NAMES);
});

const stack = newStack();
const orders = new SafeQueue(stack, 'Orders');
orders.addLambdaConsumer(newFunction(stack, 'Fulfil'));
new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });

const shipped = new Set();
const ship = jest.fn((orderId) => shipped.add(orderId));

async function fulfil({ body }) {
  const { orderId } = JSON.parse(body);
  if (!shipped.has(orderId)) ship(orderId);
}

const handler = (event, context) =>
  processPartialResponse(event, fulfil, new BatchProcessor(EventType.SQS), { context });

test('the handler survives every drill', async () => {
  const { problems } = await drill(stack, {
    queue: orders,
    handler,
    message: (n) => ({ orderId: n }),
    sideEffects: () => ship.mock.calls,
  });

  expect(problems).toEqual([]);
});
