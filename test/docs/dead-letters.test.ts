import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, Stack } from 'aws-cdk-lib';
import { Code, Function, Runtime } from 'aws-cdk-lib/aws-lambda';
import { SafeQueue } from 'cdk-safe-queues';
import { emulate } from 'cdk-safe-queues/testing';
import { incident } from '../dlq/support/emulator';
import { scratchFile, scratchFolder } from '../dlq/support/files';
import { bodiesIn, spawnCli } from '../dlq/support/world';

const PAGE = readFileSync(join(__dirname, '../../docs/guides/dead-letters.md'), 'utf8');
const blocks = (language: string) =>
  [...PAGE.matchAll(new RegExp(`\`\`\`${language}\n([^\`]*)\`\`\``, 'g'))].map(([, block]) => block.trimEnd());

const FAILURES = [
  ...Array(12).fill('{"type":"order","amount":5}'),
  ...Array(2).fill('{"type":"refund","amount":"5"}'),
  '{oops',
];

test('the commands on the page work, one after another', async () => {
  const { work, dlq, proxy, run } = await incident(FAILURES, { name: 'orders' });
  const cwd = scratchFolder();
  expect((await run('peek', 'orders')).stdout).toContain(blocks('text')[0]);

  for (const block of blocks('sh')) {
    for (const line of block.split('\n')) {
      const args = line.replaceAll("'", '').split(' ').slice(2);
      const confirmed = args[1] === 'peek' ? args : [...args, '--yes'];
      const { result } = spawnCli(confirmed, { cwd, env: { ...process.env, AWS_ENDPOINT_URL: proxy.url } });
      expect({ line, ...(await result) }).toMatchObject({ line, exitCode: 0 });
    }
    await work.failAll();
  }
  expect(new Set(bodiesIn(join(cwd, 'discarded.jsonl')))).toEqual(new Set(FAILURES));
  expect(await dlq.counts()).toEqual({ visible: 0, hidden: 0 });
});

test('an export reproduces the incident with the real handler', async () => {
  const file = scratchFile();
  const { dlq, run } = await incident(FAILURES);
  await run('export', dlq.name, file);
  const stack = new Stack();
  const orders = new SafeQueue(stack, 'Orders');
  const fn = new Function(stack, 'Handler', {
    runtime: Runtime.NODEJS_22_X,
    handler: 'index.handler',
    code: Code.fromInline('//'),
  });
  orders.addLambdaConsumer(fn, { batchSize: 1 });
  const handler = async ({ Records }) => void JSON.parse(Records[0].body);

  const aws = emulate(stack);
  aws.function(fn).handle(handler);
  aws.queue(orders).sendExport(file);
  await aws.advance(Duration.hours(1));
  expect(aws.queue(orders)).toHaveDeadLettered(1);
});
