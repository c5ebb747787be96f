import { readFile } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { resultOf, shop } from './shop';

const spin = () => void setImmediate(spin);

test.each<[string, () => unknown, string]>([
  ['exits', () => process.exit(3), 'threw: Runtime exited: exit status 3'],
  ['exits with 0', () => process.exit(), 'threw: Runtime exited: exit status 0'],
  ['aborts', () => process.abort(), 'threw: Runtime exited: signal: aborted'],
  ['signals itself', () => process.kill(process.pid, 'SIGKILL'), 'threw: Runtime exited: signal: SIGKILL'],
  ['exits and catches the error', async () => (async () => process.exit(1))().catch(() => {}), 'exit status 1'],
  ['exits in a callback', () => new Promise(() => readFile(__filename, () => process.exit(1))), 'exit status 1'],
  ['throws in a callback', () => new Promise(() => readFile(__filename, () => JSON.parse(''))), 'threw: Unexpected'],
  ['throws an object without a prototype', () => Promise.reject(Object.create(null)), 'cannot be shown as text'],
  ['leaves a rejection floating', async () => void Promise.reject(new Error('adrift')), 'rejection: adrift'],
  ['loops on setImmediate', () => new Promise(spin), 'timed out'],
  [
    'awaits setImmediate for ever',
    async () => {
      for (;;) await nextTurn();
    },
    'timed out',
  ],
  ['never settles', () => new Promise(() => {}), 'timed out'],
])('a handler that %s fails its invocation, and the run goes on', async (_, misbehave, failure) => {
  const { aws, orders, fn } = shop({ ioLimit: 60 });
  fn.handle(({ Records: [{ body }] }) => (body === 'bad' ? misbehave() : undefined));
  const bad = orders.send('bad');
  await aws.advance(60);
  orders.send('good');
  await aws.advance(1);
  expect(bad.story()).toContain(failure);
  expect(orders).toHaveProcessed(['good']);
});

test('a handler that yields a thousand times takes no time', async () => {
  const remaining = await resultOf(async (_event, context) => {
    for (let turn = 0; turn < 1000; turn++) await nextTurn();
    return context.getRemainingTimeInMillis();
  });
  expect(remaining).toBe(30_000);
});

test("a worker's job that leaves a rejection floating has failed", async () => {
  const { aws } = shop();
  const shipments = aws.queue('Shipments');
  shipments.consume(async () => void Promise.reject(new Error('adrift')));
  const parcel = shipments.send('parcel');
  await aws.advance(1);
  expect(parcel.story()).toContain('Unhandled promise rejection: adrift');
  expect(shipments).not.toHaveProcessed();
});

test('a failed expectation that a handler leaves floating fails the test', async () => {
  const { aws, orders, fn } = shop();
  fn.handle(async () => void Promise.resolve().then(() => expect(1).toBe(2)));
  orders.send('order');
  await expect(aws.advance(1)).rejects.toThrow('toBe');
});

test('a program that exits with 0 has ended, and one that exits with 1 fails the test', async () => {
  const { aws } = shop();
  aws.run(() => process.exit(0));
  await aws.advance(1);
  aws.run(() => process.exit(1));
  await expect(aws.advance(1)).rejects.toThrow('exit status 1');
});

test('the clock waits for a loader whose work it cannot see', async () => {
  const { aws, orders, fn } = shop();
  const compiled = new Promise((resolve) => setTimeout(resolve, 400, { handler() {} }));
  fn.handle({ load: () => compiled });
  orders.send('order');
  await aws.advance(60);
  expect(orders).toHaveProcessed(1);
});

test('the clock waits for a WebAssembly compilation', async () => {
  const emptyModule = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  const { WebAssembly } = globalThis as any;
  const remaining = await resultOf((_event, context) =>
    WebAssembly.compile(emptyModule).then(context.getRemainingTimeInMillis),
  );
  expect(remaining).toBe(30_000);
});
