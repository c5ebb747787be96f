import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stillServer } from '../support/emulator';
import { scratchFile } from '../support/files';
import { createQueue, numbered, redriveTo } from '../support/queues';

const PAGE = readFileSync(join(__dirname, '../../../docs/guides/dead-letters.md'), 'utf8');
const BODIES = ['order', 'invoice', 'undelivered'];

/** The manual's table: the arguments of `replay`, and where each of the three bodies then is. */
const DOCUMENTED = [...PAGE.matchAll(/^\| `((?:shared-dlq|orders)[^`]*)` \| (.*) \|$/gm)].map(([, line, cells]) => ({
  line,
  places: cells.split(' | ').map((cell) => (cell === 'Stay' ? 'shared-dlq' : /`(.*)`/.exec(cell)[1])),
}));

const FURTHER = [
  { line: 'shared-dlq --to other', places: ['shared-dlq', 'shared-dlq', 'other'] },
  { line: 'orders --to orders', places: ['orders', 'shared-dlq', 'orders'] },
  { line: 'orders --to other --any-source', places: ['other', 'shared-dlq', 'other'] },
  { line: 'orders --to other --fallback-to invoices', places: ['other', 'shared-dlq', 'invoices'] },
];

async function sharedDlq() {
  const world = await stillServer();
  const dlq = await createQueue(world.sqs, 'shared-dlq');
  const orders = await createQueue(world.sqs, 'orders', redriveTo(dlq));
  const invoices = await createQueue(world.sqs, 'invoices', redriveTo(dlq));
  const other = await createQueue(world.sqs, 'other');
  await orders.send(['order']).then(orders.failAll);
  await invoices.send(['invoice']).then(invoices.failAll);
  await dlq.send(['undelivered']);
  const placesOf = async (bodies: string[]) => {
    const found = [];
    for (const queue of [dlq, orders, invoices, other]) {
      for (const body of await queue.takeBodies()) found.push({ body, place: queue.name });
    }
    return bodies.flatMap((wanted) => found.filter(({ body }) => body === wanted).map(({ place }) => place));
  };
  return { ...world, dlq, orders, invoices, other, placesOf };
}

test('the manual has its table of routes', () => {
  expect(DOCUMENTED).toHaveLength(6);
});

test.concurrent.each([...DOCUMENTED, ...FURTHER])('replay $line leaves them in $places', async ({ line, places }) => {
  const { run, placesOf } = await sharedDlq();
  await run('replay', ...line.split(' '), '--yes');
  expect(await placesOf(BODIES)).toEqual(places);
});

const FROM_TOPIC = { ArnEquals: { 'aws:SourceArn': 'arn:aws:sns:us-east-1:000000000000:events' } };
const ADMISSIONS = [{ Principal: { Service: 'sns.amazonaws.com' } }, { Principal: '*', Condition: FROM_TOPIC }];

/** Only `invoices` still has `shared-dlq` as its DLQ. `admission` lets a topic send to it too. */
async function dlqOfInvoices(admission?: object) {
  const world = await sharedDlq();
  const { sqs, dlq, orders } = world;
  await sqs.setQueueAttributes({ QueueUrl: orders.url, Attributes: { RedrivePolicy: '' } });
  if (admission) {
    const Statement = [{ Effect: 'Allow', Action: 'sqs:SendMessage', Resource: dlq.arn, ...admission }];
    await sqs.setQueueAttributes({ QueueUrl: dlq.url, Attributes: { Policy: JSON.stringify({ Statement }) } });
  }
  return world;
}

test.concurrent('--to takes the messages of the only queue that feeds the named DLQ', async () => {
  const { dlq, run, placesOf } = await dlqOfInvoices();
  const { stderr } = await run('replay', dlq.name, '--to', 'other', '--yes');
  expect(stderr).toMatch(/Only +those from invoices, and those with no source/);
  expect(await placesOf(BODIES)).toEqual(['shared-dlq', 'other', 'other']);
});

test.concurrent.each(ADMISSIONS)('what a topic left stays, if it is admitted by %j', async (admission) => {
  const { dlq, run, placesOf } = await dlqOfInvoices(admission);
  expect((await run('replay', dlq.name, '--yes')).exitCode).toBe(1);
  expect(await placesOf(BODIES)).toEqual(['orders', 'invoices', 'shared-dlq']);
});

test.concurrent("a function's failure record does not go to the queue that shares its destination", async () => {
  const { dlq, run, placesOf } = await dlqOfInvoices();
  const functionArn = 'arn:aws:lambda:us-east-1:000000000000:function:resize:$LATEST';
  const record = JSON.stringify({ version: '1.0', requestContext: { functionArn, condition: 'RetriesExhausted' } });
  await dlq.send([record]);
  expect((await run('replay', dlq.name, '--yes')).exitCode).toBe(1);
  expect(await placesOf([record, 'undelivered'])).toEqual(['shared-dlq', 'invoices']);
});

test.concurrent.each([
  ['orders --to other', 'those from orders'],
  ['orders --to orders', 'those from orders, and those with no source'],
  ['orders --to other --any-source', 'those from orders, and those with no source'],
])('the plan of replay %s says that it takes %s', async (line, taken) => {
  const { run } = await sharedDlq();
  expect((await run('replay', ...line.split(' '), '--dry-run')).stderr).toMatch(new RegExp(`^Only +${taken}$`, 'm'));
});

test.concurrent.each(ADMISSIONS)(
  "an alarm's --to leaves the messages of a queue that shares a topic's DLQ",
  async (admission) => {
    const { dlq, orders, run, placesOf } = await dlqOfInvoices(admission);
    expect(await run('replay', dlq.arn, '--to', orders.arn, '--yes')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/1 message: they belong to invoices.*--fallback-to.*--any-source/),
    });
    expect(await placesOf(BODIES)).toEqual(['orders', 'shared-dlq', 'orders']);
  },
);

test.concurrent('--to leaves the messages of a queue that no longer uses the DLQ', async () => {
  const { invoices, sqs, run, placesOf } = await sharedDlq();
  await sqs.setQueueAttributes({ QueueUrl: invoices.url, Attributes: { RedrivePolicy: '' } });
  await run('replay', 'orders', '--to', 'other', '--yes');
  expect(await placesOf(BODIES)).toEqual(['other', 'shared-dlq', 'other']);
});

test.concurrent.each(['--to', '--fallback-to'])('%s leaves an event that was meant for another queue', async (flag) => {
  const { dlq, orders, invoices, run, placesOf } = await sharedDlq();
  await dlq.send(
    [orders, invoices].map(({ name, arn }) => ({
      MessageBody: `for ${name}`,
      MessageAttributes: { TARGET_ARN: { DataType: 'String', StringValue: arn } },
    })),
  );
  const { stderr } = await run('replay', dlq.name, flag, 'orders', '--yes');
  expect(stderr).toContain('give --fallback-to invoices');
  expect(await placesOf(['for orders', 'for invoices'])).toEqual(['orders', 'shared-dlq']);
});

test.concurrent('import refuses an event that was meant for another queue', async () => {
  const { invoices, run, placesOf } = await sharedDlq();
  const attributes = { TARGET_ARN: { DataType: 'String', StringValue: invoices.arn } };
  const file = scratchFile(JSON.stringify({ version: 1, body: 'event', attributes }));
  expect((await run('import', 'orders', file, '--yes')).exitCode).toBe(2);
  expect((await run('import', 'invoices', file, '--yes')).exitCode).toBe(0);
  expect(await placesOf(['event'])).toEqual(['invoices']);
});

test.concurrent('messages that --to leaves do not use up a limit', async () => {
  const { dlq, other, run } = await sharedDlq();
  await dlq.send(numbered(5));
  await run('replay', dlq.name, '--to', 'other', '--limit', '2', '--yes');
  expect(await other.takeBodies()).toEqual(['undelivered', 'm0']);
});

test.concurrent.each([
  ['--any-source', 'needs --to'],
  ['--to orders --to other', 'only once'],
  ['--fallback-to orders --fallback-to other', 'only once'],
  ['--contains order --contains invoice', 'only once'],
  ['--filter {"a":[1]} --filter {"b":[1]}', 'only once'],
  ['--fallback-to shared-dlq', 'itself'],
])('replay %s is refused', async (flags, cause) => {
  const { run, calls } = await sharedDlq();
  expect(await run('replay', 'shared-dlq', ...flags.split(' '), '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
  expect([calls('ReceiveMessage'), calls('StartMessageMoveTask')]).toEqual([[], []]);
});
