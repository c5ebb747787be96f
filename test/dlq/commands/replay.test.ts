import { incident } from '../support/emulator';
import { deny, failEntries, refusal } from '../support/proxy';
import { numbered, redriveTo, sorted } from '../support/queues';

const SEND_AND_DELETE = ['--no-move-task', '--yes'];

test.concurrent.each([
  [['--filter', '{"amount":[{"numeric":[">",10]}]}'], ['{"amount":20}']],
  [
    ['--contains', 'amount'],
    ['{"amount":20}', '{"amount":5}'],
  ],
  [
    ['--attribute', 'tenant=a=b'],
    ['{"amount":5}', 'plain'],
  ],
  [['--attribute', 'tenant=a=b', '--contains', 'amount'], ['{"amount":5}']],
  [['--id', 'unknown'], []],
])('replay %j sends only what matches, and releases the rest', async (filter, expected) => {
  const MessageAttributes = { tenant: { DataType: 'String', StringValue: 'a=b' } };
  const { work, dlq, run } = await incident([
    '{"amount":20}',
    { MessageBody: '{"amount":5}', MessageAttributes },
    { MessageBody: 'plain', MessageAttributes },
  ]);
  expect((await run('replay', work.name, ...filter, '--yes')).exitCode).toBe(0);
  expect(sorted(await work.takeBodies())).toEqual(sorted(expected));
  expect(await dlq.counts()).toEqual({ visible: 3 - expected.length, hidden: 0 });
});

test.concurrent.each([
  ['--filter', '{"a":1}'],
  ['--filter', 'a'],
  ['--contains', ''],
  ['--attribute', 'a'],
  ['--limit', '0'],
  ['--rate', '1.5'],
])('%s "%s" is refused before any call', async (option, value) => {
  const { dlq, run, proxy } = await incident([]);
  expect(await run('replay', dlq.name, option, value, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(option),
  });
  expect(proxy.calls).toEqual([]);
});

test.concurrent.each([[[]], [['--contains', 'm']]])('a limit is exact, with filter %j', async (filter) => {
  const { work, dlq, run } = await incident(numbered(200));
  expect(await run('replay', dlq.name, '--limit', '37', ...filter, '--yes')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('163 messages are left'),
  });
  expect([await work.counts(), await dlq.counts()]).toEqual([
    { visible: 37, hidden: 0 },
    { visible: 163, hidden: 0 },
  ]);
});

test.concurrent('a rate spreads the sends out', async () => {
  const { dlq, run, calls } = await incident(numbered(12));
  const started = performance.now();
  await run('replay', dlq.name, '--rate', '5', ...SEND_AND_DELETE);
  expect(
    calls('SendMessageBatch')
      .map(({ input }) => input.Entries.length)
      .sort(),
  ).toEqual([2, 5, 5]);
  // The third batch waits two seconds, and a slow machine only adds to that.
  expect(performance.now() - started).toBeGreaterThan(1000);
});

test.concurrent('a count that lags behind does not cut the replay short', async () => {
  const { work, dlq, run, proxy } = await incident(numbered(120));
  proxy.fault = async ({ forward }) => {
    const reply = await forward();
    if (reply.body.Attributes) reply.body.Attributes.ApproximateNumberOfMessages = '0';
    return reply;
  };
  await run('replay', dlq.name, '--rate', '20', ...SEND_AND_DELETE);
  expect(await work.counts()).toEqual({ visible: 120, hidden: 0 });
});

test.concurrent('a dry run needs no confirmation, and moves nothing', async () => {
  const { work, dlq, run } = await incident(numbered(25));
  expect(await run('replay', dlq.name, '--contains', 'm1', '--dry-run')).toMatchObject({
    exitCode: 0,
    stdout: `Would replay 11 messages to ${work.name}.\nLeft 14 messages that did not match.\n`,
  });
  expect([await work.counts(), await dlq.counts()]).toEqual([
    { visible: 0, hidden: 0 },
    { visible: 25, hidden: 0 },
  ]);
});

test.concurrent(
  'from a shared DLQ each message returns to its own source, and naming one source replays only its own',
  async () => {
    const { work, dlq, queue, run } = await incident(['order']);
    const [invoices, emails] = [await queue(redriveTo(dlq)), await queue(redriveTo(dlq))];
    await Promise.all([invoices.send(['invoice']).then(invoices.failAll), emails.send(['email']).then(emails.failAll)]);
    await run('replay', invoices.name, '--yes');
    expect([await invoices.takeBodies(), await dlq.counts()]).toEqual([['invoice'], { visible: 2, hidden: 0 }]);
    await run('replay', dlq.name, ...SEND_AND_DELETE);
    expect([await work.takeBodies(), await emails.takeBodies()]).toEqual([['order'], ['email']]);
  },
);

test.concurrent('the DLQ of a subscription needs a destination, and is replayed without a move task', async () => {
  const { work, queue, run, calls } = await incident([]);
  const undelivered = await queue();
  await undelivered.send(['a']);
  expect(await run('replay', undelivered.name, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--fallback-to'),
  });
  expect((await run('replay', undelivered.name, '--to', work.name, '--this-queue', '--yes')).exitCode).toBe(0);
  expect(await work.takeBodies()).toEqual(['a']);
  expect(calls('StartMessageMoveTask')).toEqual([]);
});

test.concurrent(
  'a message with no recorded source goes to the only source, unless another service left it',
  async () => {
    const { work, dlq, run } = await incident(['dead-lettered']);
    await dlq.send([
      'imported',
      {
        MessageBody: 'from a rule',
        MessageAttributes: { TARGET_ARN: { DataType: 'String', StringValue: 'a function' } },
      },
    ]);
    expect(await run('replay', dlq.name, '--yes')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('1 message: no source is recorded'),
    });
    expect([await work.takeBodies(), await dlq.takeBodies()]).toEqual([['dead-lettered', 'imported'], ['from a rule']]);
  },
);

test.concurrent('a DLQ is never replayed into itself, nor a standard one into a FIFO queue', async () => {
  const { work, dlq, queue, run } = await incident(['a']);
  expect(await run('replay', work.name, '--to', dlq.url, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('itself'),
  });
  expect(await run('replay', work.name, '--to', (await queue({}, true)).name, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is FIFO'),
  });
});

test.concurrent('a message that fails again at once is sent once', async () => {
  const { work, dlq, run, proxy, calls } = await incident(numbered(40));
  proxy.fault = async ({ action }) => {
    if (action === 'DeleteMessageBatch') await work.failAll();
  };
  expect(await run('replay', dlq.name, ...SEND_AND_DELETE)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Left 40 messages that failed again'),
  });
  expect(calls('SendMessageBatch').flatMap(({ input }) => input.Entries)).toHaveLength(40);
  expect(await dlq.counts()).toEqual({ visible: 40, hidden: 0 });
});

test.concurrent('nor is it chased when its consumer parks it under a new id, though our clock is ahead', async () => {
  const { work, dlq, clock, run, proxy } = await incident(numbered(5), { secondsAfter: 1000 });
  const headers = { date: new Date(clock.timestamp - 500_000).toUTCString() };
  proxy.fault = async ({ action, forward }) => {
    if (action === 'DeleteMessageBatch') await dlq.send(await work.takeBodies());
    return { ...(await forward()), headers };
  };
  expect((await run('replay', dlq.name, ...SEND_AND_DELETE)).stdout).toMatch(/Replayed 5 messages.*\nLeft 5 messages/);
});

test.concurrent(
  'what the destination refuses stays in the DLQ, whether the entry or the whole batch failed',
  async () => {
    const { work, dlq, run, proxy } = await incident(numbered(10));
    proxy.fault = (call) => {
      if (call.action !== 'SendMessageBatch') return undefined;
      if (call.input.Entries.some(({ MessageBody }) => MessageBody === 'm3')) return refusal('InvalidMessageContents');
      return failEntries(call, ({ MessageBody }) => MessageBody === 'm7', true);
    };
    expect(await run('replay', dlq.name, ...SEND_AND_DELETE)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('refused them'),
    });
    expect([await work.counts(), sorted(await dlq.takeBodies())]).toEqual([{ visible: 8, hidden: 0 }, ['m3', 'm7']]);
  },
);

test.concurrent(
  'when the retry of a partly failed batch is refused whole, what was confirmed is not sent again',
  async () => {
    const { work, dlq, run, proxy, calls } = await incident(numbered(10));
    const isBad = ({ MessageBody }) => MessageBody === 'm3';
    proxy.fault = (call) => {
      if (call.action !== 'SendMessageBatch' || !call.input.Entries.some(isBad)) return undefined;
      return calls(call.action).length === 1 ? failEntries(call, isBad) : refusal('InvalidParameterValue');
    };
    await run('replay', dlq.name, ...SEND_AND_DELETE);
    expect([await work.counts(), await dlq.takeBodies()]).toEqual([{ visible: 9, hidden: 0 }, ['m3']]);
  },
);

test.concurrent('a role that may send but not delete duplicates one batch, and says so', async () => {
  const { work, dlq, run, proxy } = await incident([...numbered(10, 'other'), ...numbered(200, 'wanted')]);
  proxy.fault = deny('DeleteMessageBatch');
  expect((await run('replay', dlq.name, '--contains', 'wanted', '--yes')).stderr).toContain(
    `Sent but may still be in ${dlq.name}: 10 messages`,
  );
  expect([await work.counts(), await dlq.counts()]).toEqual([
    { visible: 10, hidden: 0 },
    { visible: 210, hidden: 0 },
  ]);
});

test.concurrent('messages that do not match do not count towards the limit', async () => {
  const { work, run } = await incident([...numbered(20, 'other'), ...numbered(5, 'wanted')]);
  await run('replay', work.name, '--contains', 'wanted', '--limit', '3', '--yes');
  expect(await work.takeBodies()).toEqual(Array(3).fill(expect.stringContaining('wanted')));
});

test.concurrent('on a standard queue, a refused message holds back none of those after it', async () => {
  const { work, dlq, run, proxy } = await incident(numbered(30));
  proxy.fault = (call) =>
    call.action === 'SendMessageBatch' ? failEntries(call, ({ MessageBody }) => MessageBody === 'm0', true) : undefined;
  await run('replay', dlq.name, ...SEND_AND_DELETE);
  expect([await work.counts(), await dlq.takeBodies()]).toEqual([{ visible: 29, hidden: 0 }, ['m0']]);
});

test.concurrent('a role that may not send is refused once, and not for each message', async () => {
  const { dlq, run, proxy, calls } = await incident(numbered(30));
  proxy.fault = deny('SendMessageBatch');
  expect((await run('replay', dlq.name, ...SEND_AND_DELETE)).stderr).toContain('Missing permission sqs:SendMessage on');
  expect([calls('SendMessageBatch').length, await dlq.counts()]).toEqual([1, { visible: 30, hidden: 0 }]);
});

test.concurrent('a message that the reply to its send leaves out is sent again before it is deleted', async () => {
  const { work, dlq, run, proxy, calls } = await incident(['a']);
  proxy.fault = ({ action }) =>
    action === 'SendMessageBatch' && calls(action).length === 1 ? { status: 200, body: {} } : undefined;
  expect((await run('replay', dlq.name, ...SEND_AND_DELETE)).exitCode).toBe(0);
  expect([await work.takeBodies(), await dlq.takeBodies()]).toEqual([['a'], []]);
});

test.concurrent('the messages of a source that is gone stay, and the others are replayed', async () => {
  const { work, dlq, queue, sqs, run } = await incident(['order']);
  const invoices = await queue(redriveTo(dlq));
  await invoices.send(['invoice']).then(invoices.failAll);
  await sqs.deleteQueue({ QueueUrl: invoices.url });
  expect(await run('replay', dlq.name, ...SEND_AND_DELETE)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`cannot reach ${invoices.name}`),
  });
  expect([await work.takeBodies(), await dlq.takeBodies()]).toEqual([['order'], ['invoice']]);
});

test.concurrent('a delayed message counts as one that is left', async () => {
  const { dlq, run } = await incident(numbered(3));
  await dlq.send([{ MessageBody: 'delayed', DelaySeconds: 900 }]);
  expect((await run('replay', dlq.name, '--limit', '1', '--yes')).stdout).toContain('About 3 messages are left');
});
