import { join } from 'node:path';
import { aws_lambda as lambda, Duration } from 'aws-cdk-lib';
import { SafeQueue } from 'cdk-safe-queues';
import { emulate, Emulation } from 'cdk-safe-queues/testing';
import { POLLS_JOBS, project, QUEUE, samFunction, samTemplate } from '../runtimes/project';
import { newStack } from '../support/stacks';

const FULFIL = `exports.handler = async ({ Records }) => {
  for (const { body } of Records) console.log('shipping', JSON.parse(body).id);
};`;

const stack = newStack();
const fulfil = new lambda.Function(stack, 'Fulfil', {
  runtime: lambda.Runtime.NODEJS_22_X,
  handler: 'index.handler',
  code: lambda.Code.fromInline(FULFIL),
  timeout: Duration.minutes(1),
});
const orders = new SafeQueue(stack, 'Orders');
orders.addLambdaConsumer(fulfil, { batchSize: 1 });

const samApp = (files, properties = {}) =>
  join(
    project({
      'template.json': samTemplate({ Jobs: QUEUE, Fn: samFunction({ ...POLLS_JOBS, ...properties }) }),
      ...files,
    }),
    'template.json',
  );
const PID = { 'src/index.mjs': 'export const handler = async () => process.pid;' };
const pidOf = (aws: Emulation) => aws.function('Fn').invoke<number>();

async function endOf(pid: number) {
  for (;;) {
    try {
      process.kill(pid, 0);
    } catch {
      return 'ended';
    }
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

test("a stack's own code runs, and its logs and errors are in the stories", async () => {
  const aws = emulate(stack, { handlers: 'auto' });
  const good = aws.queue(orders).send({ id: 1 });
  const bad = aws.queue(orders).send('{bad json');
  await aws.advance(Duration.hours(2));

  expect(aws.queue(orders)).toHaveProcessed([{ id: 1 }]);
  expect(aws.function(fulfil).logs).toEqual(['shipping 1']);
  expect(aws.queue(orders)).toHaveDeadLettered(1);
  expect(good.story()).toContain('shipping 1');
  expect(bad.story()).toMatch(/Fulfil threw: .*JSON/);
  expect(aws.notChecked).toEqual([]);
});

test('handle overrides one function, and can give it its own code back', async () => {
  const aws = emulate(samApp(PID), { handlers: 'auto' });
  aws.function('Fn').handle(() => process.pid);
  expect(await pidOf(aws)).toBe(process.pid);
  aws.function('Fn').handle('auto');
  expect(await pidOf(aws)).not.toBe(process.pid);
});

test('one function can run its own code, with variables from the test', async () => {
  const fn = emulate(samApp({ 'src/index.js': 'exports.handler = async () => process.env.STAGE' })).function('Fn');
  fn.handle('auto', { environment: { STAGE: 'test' } });
  expect(await fn.invoke()).toBe('test');
});

test('an emulation that is never closed loses its processes to the next, and can still go on', async () => {
  const template = samApp(PID);
  const [first, second] = [emulate(template, { handlers: 'auto' }), emulate(template, { handlers: 'auto' })];
  const firstPid = await pidOf(first);
  expect(await pidOf(first)).toBe(firstPid);
  await pidOf(second);
  expect(await endOf(firstPid)).toBe('ended');

  const laterPid = await pidOf(first);
  await first.close();
  expect(() => process.kill(laterPid, 0)).toThrow('ESRCH');
});

test("Jest's fake timers do not stop it", async () => {
  const aws = emulate(samApp(PID), { handlers: 'auto' });
  jest.useFakeTimers();
  try {
    expect(await pidOf(aws)).toBeGreaterThan(0);
  } finally {
    jest.useRealTimers();
  }
});

test('batches take turns, so the order of a run never depends on which process is quicker', async () => {
  const code = `exports.handler = async ({ Records: [{ body }] }) => {
    await new Promise((resolve) => setTimeout(resolve, Number(body)));
    console.log(body);
  };`;
  const aws = emulate(samApp({ 'src/index.js': code }), { handlers: 'auto' });
  for (const milliseconds of ['600', '1', '50']) aws.queue('Jobs').send(milliseconds);
  await aws.advance(1);
  expect(aws.function('Fn').logs).toEqual(['600', '1', '50']);
  expect(aws.queue('Jobs')).toHaveProcessed(['600', '1', '50']);
});

describe('code that cannot run', () => {
  const inS3 = () => samApp({}, { CodeUri: 's3://bucket/key.zip' });

  test('is listed with its remedy, and fails the test that needs it', async () => {
    const aws = emulate(inS3(), { handlers: 'auto' });
    expect(aws.notChecked).toEqual([{ resource: 'Fn', reason: expect.stringContaining('before it was packaged') }]);
    expect(() => expect(aws.queue('Jobs')).toBeDrained()).toThrow('its code cannot run');
    aws.queue('Jobs').send('job');
    await expect(aws.advance(1)).rejects.toThrow('The code of Fn cannot run. Its code is in S3.');
  });

  test('is no longer listed once the test has given other code', () => {
    const aws = emulate(inS3(), { handlers: 'auto' });
    aws.function('Fn').handle();
    expect(aws.notChecked).toEqual([]);
  });

  test('does not poll under allowNotChecked', async () => {
    const aws = emulate(inS3(), { handlers: 'auto', allowNotChecked: true });
    aws.queue('Jobs').send('job');
    await aws.advance(60);
    expect(aws.queue('Jobs').messages).toMatchObject([{ receiveCount: 0 }]);
  });
});

test.each([
  ["require('no-such-library')", 'no-such-library'],
  ["throw new Error('TABLE is not set')", 'TABLE is not set'],
  ["console.error('no licence'); process.exit(1)", 'exit status 1\nno licence'],
])('code that does not load fails the test, so that no poison test passes by it: %s', async (code, reason) => {
  const aws = emulate(samApp({ 'src/index.js': code }), { handlers: 'auto' });
  aws.queue('Jobs').send('job');
  await expect(aws.advance(3600)).rejects.toThrow(new RegExp(`The code of Fn could not be loaded: .*${reason}`));
});

test("a handler in the test's process has its logs recorded too", async () => {
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});
  const aws = emulate(stack);
  aws.function(fulfil).handle(() => console.log('shipping %d', 2));
  const order = aws.queue(orders).send({ id: 2 });
  await aws.advance(1);
  expect(aws.function(fulfil).logs).toEqual(['shipping 2']);
  expect(order.story()).toContain('shipping 2');
  expect(log).toHaveBeenCalledWith('shipping %d', 2);
  log.mockRestore();
});

test("an event's time agrees with the date of the process that gets it, unless the test gives a start", async () => {
  const code = 'exports.handler = async ({ Records }) => console.log(Date.now() - Records[0].attributes.SentTimestamp)';
  const ageUnder = async (start?: Date) => {
    const aws = emulate(samApp({ 'src/index.js': code }), { handlers: 'auto', start });
    aws.queue('Jobs').send('job');
    await aws.advance(1);
    return Number(aws.function('Fn').logs[0]);
  };
  const [age, hour] = [await ageUnder(), 3_600_000];
  expect(age >= 0 && age < hour).toBe(true);
  expect(await ageUnder(new Date(0))).toBeGreaterThan(hour);
});
