import fs from 'node:fs';
import { join } from 'node:path';
import { incident } from '../support/emulator';
import { scratchFile, scratchFolder } from '../support/files';
import { deny } from '../support/proxy';
import { grouped, numbered, redriveTo, sorted } from '../support/queues';
import { bodiesIn } from '../support/world';

afterEach(() => jest.restoreAllMocks());

test.each([
  ['purge'],
  ['replay'],
  ['export', scratchFile(), '--drain'],
  ['import', scratchFile('{"version":1,"body":"a"}\n'.repeat(3))],
])('%s shows the account, Region, queue and count, and changes nothing unconfirmed', async (command, ...args) => {
  const { dlq, run, answer, proxy } = await incident(numbered(3));
  const plan = new RegExp(
    `Account +${dlq.arn.split(':')[4]}\nRegion +us-east-1.*\nQueue +${dlq.name}.*\nMessages +(about )?3`,
  );
  const unattended = await run(command, dlq.name, ...args);
  expect(unattended).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(plan) });
  expect(unattended.stderr).toContain('Add --yes');
  expect(await answer(['', ''], command, dlq.name, ...args)).toMatchObject({
    exitCode: 1,
    screen: expect.stringContaining('Nothing was changed'),
  });
  expect(proxy.calls.filter(({ action }) => !/^(Get|List)/.test(action))).toEqual([]);
});

test('purge offers an export, and empties the DLQ, not the work queue that was named', async () => {
  const { work, dlq, answer } = await incident(numbered(3));
  await work.send(['live']);
  const { exitCode, screen } = await answer(['n', 'y'], 'purge', work.name);
  expect(exitCode).toBe(0);
  expect(screen).toMatch(/Save them to .*\.jsonl first\?.*Delete about 3 messages from .* for good, and any that/);
  expect([await work.takeBodies(), await dlq.takeBodies()]).toEqual([['live'], []]);
});

test('under --yes a purge saves first', async () => {
  const { work, dlq, shell, calls } = await incident(numbered(3));
  const cwd = scratchFolder();
  expect((await shell('"$@"', ['purge', work.name, '--yes'], { cwd })).exitCode).toBe(0);
  expect(fs.readdirSync(cwd).flatMap((name) => bodiesIn(join(cwd, name)))).toEqual(numbered(3));
  expect([await dlq.takeBodies(), calls('PurgeQueue')]).toEqual([[], []]);
});

test.each([[['--yes']], [['--no-save', '--yes']], [['--export', scratchFile(), '--yes']], [[]]])(
  'purge %j refuses a queue that is not known to be a DLQ',
  async (flags) => {
    const { queue, answer } = await incident([]);
    const live = await queue();
    await live.send(['pending']);
    expect(await answer(['y', 'y'], 'purge', live.name, ...flags)).toMatchObject({
      exitCode: 2,
      screen: expect.stringContaining('add --this-queue'),
    });
    expect(await live.takeBodies()).toEqual(['pending']);
  },
);

test('a role that may not ask whether the queue is a DLQ must say that it is the one', async () => {
  const { dlq, run, proxy } = await incident(['a']);
  const file = scratchFile();
  proxy.fault = deny('ListDeadLetterSourceQueues');
  expect((await run('purge', dlq.name, '--export', file, '--yes')).exitCode).toBe(2);
  expect((await run('purge', dlq.name, '--export', file, '--this-queue', '--yes')).exitCode).toBe(0);
  expect([bodiesIn(file), await dlq.takeBodies()]).toEqual([['a'], []]);
});

test.each([
  [['--this-queue'], 'leave out --this-queue'],
  [['--no-save'], 'whichever queue it came from'],
  [['--export', scratchFile(), '--no-save'], 'cannot be used with'],
])('purge of a work queue with %j could mean two things, and deletes nothing', async (flags, cause) => {
  const { work, dlq, run } = await incident(['dead']);
  await work.send(['live']);
  expect(await run('purge', work.name, ...flags, '--yes')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
  expect([await work.takeBodies(), await dlq.takeBodies()]).toEqual([['live'], ['dead']]);
});

test('a purge in the name of a work queue leaves the messages of a queue that once shared the DLQ', async () => {
  const { work, dlq, sqs, queue, run } = await incident(['own']);
  const former = await queue(redriveTo(dlq));
  await former.send(['foreign']).then(former.failAll);
  await sqs.deleteQueue({ QueueUrl: former.url });
  const MessageAttributes = { TARGET_ARN: { DataType: 'String', StringValue: former.arn } };
  await dlq.send([{ MessageBody: 'foreign event', MessageAttributes }]);
  const file = scratchFile();
  expect(await run('purge', work.name, '--export', file, '--yes')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Left 2 messages that failed in another queue'),
  });
  expect([bodiesIn(file), await dlq.takeBodies()]).toEqual([['own'], ['foreign', 'foreign event']]);
});

test('a second purge within a minute says why it must wait', async () => {
  const { dlq, run } = await incident(['a']);
  await run('purge', dlq.name, '--no-save', '--yes');
  expect(await run('purge', dlq.name, '--no-save', '--yes')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('one purge a minute'),
  });
});

test('a purge whose reply was lost is not repeated, and may have happened', async () => {
  const { dlq, run, proxy, calls } = await incident(['a']);
  proxy.fault = ({ action, forward }) => (action === 'PurgeQueue' ? forward().then(() => 'drop' as const) : undefined);
  expect(await run('purge', dlq.name, '--no-save', '--yes')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('may have happened'),
  });
  expect(calls('PurgeQueue')).toHaveLength(1);
});

test('purge with an export saves every message, even on FIFO, and never calls PurgeQueue', async () => {
  const { dlq, run, calls } = await incident(grouped(numbered(25, 'a')), { fifo: true });
  const file = scratchFile();
  expect((await run('purge', dlq.name, '--export', file, '--yes')).exitCode).toBe(0);
  expect(bodiesIn(file)).toEqual(numbered(25, 'a'));
  expect(await dlq.counts()).toEqual({ visible: 0, hidden: 0 });
  expect(calls('PurgeQueue')).toEqual([]);
});

test.each([
  [
    'fills up',
    () =>
      jest.spyOn(fs, 'appendFileSync').mockImplementation(() => {
        throw new Error('ENOSPC');
      }),
  ],
  ['fails to sync', () => jest.spyOn(fs, 'fdatasync').mockImplementation((_, done) => done(new Error('EIO')))],
])('purge deletes nothing when the disk %s', async (_, breakDisk) => {
  const { dlq, run } = await incident(numbered(30));
  const file = scratchFile();
  breakDisk();
  expect(await run('purge', dlq.name, '--export', file, '--yes')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`Cannot write ${file}`),
  });
  expect(sorted(await dlq.takeBodies())).toEqual(sorted(numbered(30)));
});

test.each([['purge'], ['export', scratchFile(), '--drain']])(
  '%s does not empty a shared DLQ in the name of one of its sources',
  async (command, ...args) => {
    const { work, dlq, queue, run } = await incident(['a']);
    await queue(redriveTo(dlq));
    expect(await run(command, work.name, ...args, '--yes')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('other queues too'),
    });
    expect(await dlq.takeBodies()).toEqual(['a']);
  },
);
