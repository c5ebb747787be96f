import { Duration } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { BackoffRedrive, SafeQueue } from '../../../src';
import { newStack } from '../../constructs/support';
import { topologyFrom } from '../../support/topology';
import { stillServer } from '../support/emulator';
import { scratchFile } from '../support/files';
import { deny } from '../support/proxy';
import { createQueue } from '../support/queues';

const stack = newStack();
new BackoffRedrive(stack, 'Backoff', {
  queue: new SafeQueue(stack, 'Jobs'),
  rounds: 2,
  initialDelay: Duration.minutes(1),
});
const template = Template.fromStack(stack).toJSON();
const text = (StringValue: string) => ({ DataType: 'String', StringValue });

/** The synthesized stack, with a message that its function parked, and one that SQS moved on from the waiting queue. */
async function parked() {
  const world = await stillServer(topologyFrom(template));
  const queues = [...world.server.emulator.queues.values()];
  const [dlq, waiting] = [/DeadLetter/, /Waiting/].map((pattern) => queues.find(({ arn }) => pattern.test(arn)));
  const work = queues.find((queue) => queue !== dlq && queue !== waiting);
  dlq.send({ body: 'parked', attributes: { tenant: text('acme') } });
  dlq.send({ body: 'stuck', attributes: { tenant: text('acme'), 'cdk-safe-queues.round': text('2@1700000000') } });
  world.proxy.fault = async ({ forward }) => {
    const reply = await forward();
    const stuck = reply.body.Messages?.find(({ Body }) => Body === 'stuck');
    if (stuck) stuck.Attributes.DeadLetterQueueSourceArn = waiting.arn;
    return reply;
  };
  return { ...world, queues: { work, waiting, dlq } };
}

test('given the work queue, peek looks at the parked messages, not at those that wait', async () => {
  const { run, queues } = await parked();
  expect(JSON.parse((await run('peek', queues.work.arn, '--format', 'json')).stdout)).toMatchObject({
    queue: queues.dlq.arn,
    read: 2,
  });
});

test.each(['work', 'dlq'])(
  'a replay that names the %s queue returns messages to the work queue, with all their rounds',
  async (named) => {
    const { run, queues } = await parked();
    expect((await run('replay', queues[named].arn, '--yes')).exitCode).toBe(0);
    const arrived = queues.work
      .receive({ max: 10 })
      .map(({ message }) => [message.content.body, message.content.attributes]);
    expect(arrived).toEqual([
      ['parked', { tenant: text('acme') }],
      ['stuck', { tenant: text('acme') }],
    ]);
    expect([queues.waiting.size, queues.dlq.size]).toEqual([0, 0]);
  },
);

test('an export goes back to the work queue, and to another only if the user says so', async () => {
  const { run, sqs, queues } = await parked();
  const other = await createQueue(sqs, 'other');
  const file = scratchFile();
  await run('export', queues.work.arn, file, '--drain', '--yes');
  expect((await run('import', other.name, file, '--yes')).stderr).toContain(`2 messages in ${file} failed in`);
  expect((await run('import', queues.work.arn, file, '--yes')).exitCode).toBe(0);
  expect([queues.work.size, await other.takeBodies()]).toEqual([2, []]);
});

test('--to takes parked messages, since only the work queue feeds their DLQ', async () => {
  const { run, sqs, queues } = await parked();
  const other = await createQueue(sqs, 'other');
  expect((await run('replay', queues.dlq.arn, '--to', other.name, '--yes')).exitCode).toBe(0);
  expect([queues.dlq.size, await other.takeBodies()]).toEqual([0, ['parked', 'stuck']]);
});

test('the waiting queue is not taken for a DLQ to purge', async () => {
  const { run, queues } = await parked();
  expect(await run('purge', queues.waiting.arn, '--no-save', '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not known to be a DLQ'),
  });
});

test.each([
  ['ListQueueTags', 'dlq'],
  ['ListDeadLetterSourceQueues', 'work'],
])('a role without sqs:%s can still peek, given the %s queue', async (action, named) => {
  const { run, proxy, queues } = await parked();
  proxy.fault = deny(action);
  expect(JSON.parse((await run('peek', queues[named].arn, '--format', 'json')).stdout)).toMatchObject({
    queue: queues.dlq.arn,
    read: 2,
  });
});

test('a role that cannot tell the waiting queue from a DLQ purges neither', async () => {
  const { run, proxy, calls, queues } = await parked();
  proxy.fault = deny('ListQueueTags');
  expect(await run('purge', queues.work.arn, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Missing permission sqs:ListQueueTags'),
  });
  expect(calls('PurgeQueue')).toEqual([]);
});
