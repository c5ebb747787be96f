import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SQSClient } from '@aws-sdk/client-sqs';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { fill, world } from './support';
import { runPriorityWorker } from '../../src/worker';

const orderOf = ({ started }) => started.map(({ priority }) => priority[0]).join('');

test.each([
  [undefined, 'hhhhlhhhhlhlll'],
  [2, 'hhlhhlhhlhhlhl'],
])('with a weight of %s, the order is %s', async (highWeight, order) => {
  const { aws, high, low, state, start } = world();
  fill(low, 5);
  fill(high, 9);
  start({ highWeight });
  await aws.advance(60);

  expect(orderOf(state)).toBe(order);
});

test.each([1, 7, 25])(
  'with %s slots and no end of high messages, low gets a fifth of the jobs',
  async (concurrency) => {
    const { aws, high, low, state, start } = world();
    fill(high, 400);
    fill(low, 400);
    start({ concurrency });
    await aws.advanceUntil(() => state.started.length >= 200);

    expect(state.started.filter(({ priority }) => priority === 'low').length / state.started.length).toBeCloseTo(
      0.2,
      1,
    );
  },
);

test.each(['high', 'low'])('the %s queue alone gets all the capacity', async (name) => {
  const { aws, start, [name]: queue } = world();
  fill(queue, 100);
  start({ concurrency: 5 });

  expect(await aws.advanceUntil(() => queue.depth === 0)).toBeLessThan(21);
});

test('a steady trickle of high messages leaves the spare capacity to low', async () => {
  const { aws, high, low, start } = world();
  fill(low, 100);
  start({ concurrency: 20 });
  for (let tick = 0; tick < 80; tick++) {
    high.send('urgent');
    await aws.advance(0.2);
  }

  expect(low).toBeDrained();
});

test('an idle worker long-polls, and starts a message of either class at once', async () => {
  const { aws, high, low, sqs, state, start } = world();
  const receive = jest.spyOn(sqs, 'receiveMessage');
  start();
  await aws.advance(190);
  expect(receive).toHaveBeenCalledTimes(20);

  low.send('a');
  await aws.advance(5);
  high.send('b');
  await aws.advance(5);
  expect(state.started.map(({ waited }) => waited)).toEqual([0, 0]);
});

test('under any arrivals, each message is done once, and never more than the concurrency at a time', async () => {
  const arrivals = fc.array(
    fc.record({
      name: fc.constantFrom('high', 'low'),
      count: fc.integer({ min: 1, max: 12 }),
      gap: fc.constantFrom(0, 0.1, 0.5, 3),
    }),
    { maxLength: 8 },
  );
  await fc.assert(
    fc.asyncProperty(arrivals, fc.integer({ min: 1, max: 12 }), async (waves, concurrency) => {
      const { aws, state, start, ...queues } = world();
      let [running, most] = [0, 0];
      const job = async () => {
        most = Math.max(most, ++running);
        await sleep(1000);
        running--;
      };
      start({ concurrency, job });
      for (const { name, count, gap } of waves) {
        fill(queues[name], count);
        await aws.advance(gap);
      }
      await aws.advanceUntil(() => queues.high.depth + queues.low.depth === 0);

      expect(state.started).toHaveLength(waves.reduce((sum, { count }) => sum + count, 0));
      expect(most).toBeLessThanOrEqual(concurrency);
    }),
    { seed: 6, numRuns: 15 },
  );
});

test('a job that throws is reported and dead-lettered, and the worker carries on', async () => {
  const { aws, high, low, state, start } = world();
  high.send('{bad json');
  low.send({ id: 1 });
  start({ job: ({ Body }) => JSON.parse(Body) });
  await aws.advance(60);

  expect(high).toHaveDeadLettered(['{bad json']);
  expect(low).toHaveProcessed([{ id: 1 }]);
  expect(state.errors).toEqual(Array(5).fill(expect.stringMatching(/^high: .*JSON/)));
});

test('a queue that cannot be read is tried every 5 s, and the other is still served', async () => {
  const { aws, high, low, state, start } = world();
  fill(low, 10);
  start({ highQueueUrl: `${high.url}-gone` });
  await aws.advance(19);

  expect(low).toHaveProcessed(10);
  expect(state.errors).toHaveLength(4);
});

test('a stop lets the running job finish, and hands back a message that had not begun', async () => {
  const { aws, high, low, state, start } = world();
  const stop = new AbortController();
  low.send('running');
  start({ signal: stop.signal });
  await aws.advance(0.5);
  high.send('held');
  await aws.advance(0.1);
  aws.run(() => stop.abort());
  await aws.advance(1);

  expect(state.stoppedAt).toBeCloseTo(1.1);
  expect(low).toHaveProcessed(['running']);
  expect(high.receive().map(({ body, receiveCount }) => [body, receiveCount])).toEqual([['held', 2]]);
});

describe('a job of 10 s, under a visibility timeout of 3 s', () => {
  const job = () => sleep(10_000);

  test('runs once, and so does one that waits for its slot, although another worker is idle', async () => {
    const { aws, high, low, state, start } = world();
    low.send('running');
    start({ job });
    await aws.advance(0.5);
    high.send('waiting');
    await aws.advance(0.5);
    start({ job });
    await aws.advance(60);

    expect(orderOf(state)).toBe('lh');
    expect(low).toHaveProcessed(['running']);
    expect(high).toHaveProcessed(['waiting']);
    expect(state.errors).toEqual([]);
  });

  test('comes again within one visibility timeout of its failure', async () => {
    const { aws, high, state, start } = world();
    high.send('bad');
    start({ concurrency: 2, job: () => job().then(() => Promise.reject(new Error('failed'))) });
    await aws.advance(14);

    expect(state.started.map(({ at }) => at > 10 && at <= 13)).toEqual([false, true]);
  });

  test('runs once although one extension fails', async () => {
    const { aws, high, sqs, state, start } = world();
    jest.spyOn(sqs, 'changeMessageVisibility').mockRejectedValueOnce(new Error('throttled'));
    high.send('long');
    start({ concurrency: 2, job });
    await aws.advance(60);

    expect(orderOf(state)).toBe('h');
    expect(state.errors).toEqual(['high: throttled']);
  });

  test('runs once after an earlier message failed to read the timeout, which the next ones share', async () => {
    const { aws, high, sqs, state, start } = world();
    const read = jest.spyOn(sqs, 'getQueueAttributes').mockRejectedValueOnce(new Error('throttled'));
    start({ concurrency: 2, job: ({ Body }) => Body === 'long' && job() });
    for (const body of ['short', 'long', 'long']) {
      high.send(body);
      await aws.advance(20);
    }

    expect(orderOf(state)).toBe('hhh');
    expect(state.errors).toEqual(['high: throttled']);
    expect(read).toHaveBeenCalledTimes(2);
  });

  test('runs once although the timeout was longer when the worker started', async () => {
    const { aws, high, sqs, state, start } = world();
    jest.spyOn(sqs, 'getQueueAttributes').mockResolvedValueOnce({ Attributes: { VisibilityTimeout: '300' } } as never);
    start({ concurrency: 2, job: ({ Body }) => Body === 'long' && job() });
    for (const body of ['short', 'long']) {
      high.send(body);
      await aws.advance(90);
    }

    expect(orderOf(state)).toBe('hh');
  });
});

test('a read of the visibility timeout that never answers does not hold up a finished job', async () => {
  const { aws, high, sqs, start } = world();
  jest.spyOn(sqs, 'getQueueAttributes').mockReturnValue(new Promise(() => {}) as never);
  fill(high, 2);
  start();
  await aws.advance(3);

  expect(high).toBeDrained();
});

test.each([
  [{ sqs: new SQSClient() }, 'Pass new SQS(), not new SQSClient()'],
  [{ highQueueUrl: undefined }, 'highQueueUrl is undefined'],
  [{ lowQueueUrl: 'arn:aws:sqs:us-east-1:111122223333:low' }, "Pass the queue's URL"],
  [{ lowQueueUrl: 'http://127.0.0.1:9/1/low.fifo' }, 'lowQueueUrl is a FIFO queue'],
  [{ lowQueueUrl: 'http://127.0.0.1:9/1/high' }, 'are the same'],
  [{ handle: undefined }, 'handle is not a function'],
  [{ concurency: 2 }, 'has no option concurency'],
  [{ concurrency: 0 }, 'concurrency is 0'],
  [{ highWeight: '4' }, 'highWeight is "4"'],
])('a wrong option is refused (%#)', async (wrong, message) => {
  const options = {
    sqs: { receiveMessage: jest.fn() },
    highQueueUrl: 'http://127.0.0.1:9/1/high',
    lowQueueUrl: 'http://127.0.0.1:9/1/low',
    handle: jest.fn(),
  };
  await expect(runPriorityWorker({ ...options, ...wrong })).rejects.toThrow(message);
});

test('the subpath loads nothing but Node', () => {
  const entryPoints = [join(__dirname, '../../src/worker/index.ts')];
  const { metafile } = buildSync({
    entryPoints,
    bundle: true,
    platform: 'node',
    packages: 'external',
    write: false,
    metafile: true,
  });
  const loaded = Object.values(metafile.outputs)[0].imports.map(({ path }) => path);
  expect(new Set(loaded)).toEqual(new Set(['node:timers/promises']));
});

test('a job is given the attributes of its message', async () => {
  const { aws, high, start } = world();
  const job = jest.fn();
  high.send('order', { attributes: { tenant: 'north' } });
  start({ job });
  await aws.advance(5);

  expect(job.mock.calls).toMatchObject([[{ MessageAttributes: { tenant: { StringValue: 'north' } } }]]);
});

test('a worker that is stopped in its pause after a failed receive ends at once', async () => {
  const { aws, sqs, state, start } = world();
  const stop = new AbortController();
  jest.spyOn(sqs, 'receiveMessage').mockRejectedValue(new Error('throttled') as never);
  start({ signal: stop.signal });
  await aws.advance(1);
  stop.abort();
  await aws.advance(1);

  expect(state).toMatchObject({ stoppedAt: 1, errors: ['high: throttled', 'low: throttled'] });
});
