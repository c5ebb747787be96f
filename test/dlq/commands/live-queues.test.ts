import { incident } from '../support/emulator';
import { scratchFile } from '../support/files';
import { createQueue } from '../support/queues';
import { bodiesIn } from '../support/world';

test.each([
  ['export', () => [scratchFile(), '--drain']],
  ['replay', (to: string) => ['--to', to]],
  ['replay', (to: string) => ['--fallback-to', to]],
])('%s takes nothing from a queue that is not known to be a DLQ, without --this-queue', async (command, flagsFor) => {
  const { work, queue, run, calls } = await incident([]);
  const live = await queue();
  await live.send(['pending']);
  const line = [command, live.name, ...flagsFor(work.name), '--yes'];
  expect(await run(...line)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('add --this-queue') });
  expect(calls('ReceiveMessage')).toEqual([]);
  expect((await run(...line, '--this-queue')).exitCode).toBe(0);
  expect(await live.takeBodies()).toEqual([]);
});

test.each([
  ['alerts-dlq', 0],
  ['alerts_dead_letters', 0],
  ['Shop-SalesDeadLetterQueue1A2B3C4D-x7Kq2LmN9pQr', 0],
  ['Shop-OrdersDeliveryFailures1A2B3C4D-x7Kq2LmN9pQr', 0],
  ['Shop-OrdersTargetFailures1A2B3C4D-x7Kq2LmN9pQr', 0],
  ['DlqDemo-Orders1A2B3C4D-x7Kq2LmN9pQr', 2],
  ['dlq-reports', 2],
])('a drain of %s, which no queue names as its DLQ, exits with %i', async (name, exitCode) => {
  const { sqs, run } = await incident([]);
  await (await createQueue(sqs, name)).send(['a']);
  expect((await run('export', name, scratchFile(), '--drain', '--yes')).exitCode).toBe(exitCode);
});

test('any queue can be exported without a drain', async () => {
  const { queue, run } = await incident([]);
  const [live, file] = [await queue(), scratchFile()];
  await live.send(['pending']);
  await run('export', live.name, file);
  expect([bodiesIn(file), await live.takeBodies()]).toEqual([['pending'], ['pending']]);
});

test("export --this-queue saves a work queue's own messages, which can be imported again", async () => {
  const { work, dlq, run } = await incident(['dead']);
  const file = scratchFile();
  await work.send(['live']);

  expect((await run('export', work.name, file, '--drain', '--this-queue', '--yes')).exitCode).toBe(0);
  expect([bodiesIn(file), await work.takeBodies(), await dlq.takeBodies()]).toEqual([['live'], [], ['dead']]);

  expect((await run('import', work.name, file, '--yes')).exitCode).toBe(0);
  expect(await work.takeBodies()).toEqual(['live']);
});
