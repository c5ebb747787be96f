import { HeldMessages } from '../../../src/dlq/reading/held-messages';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Takes 200 messages a second for two minutes, over a link on which each call takes `latency`. */
async function holdMany(latency: number) {
  const returnsAt = new Map();
  let lapsed = 0;
  const batch = async (_action, _queue, holds, toEntry, { confirmed }) => {
    await new Promise((resolve) => setTimeout(resolve, latency));
    for (const hold of holds) {
      const { ReceiptHandle, VisibilityTimeout } = toEntry(hold);
      if (returnsAt.get(ReceiptHandle) < Date.now()) lapsed++;
      returnsAt.set(ReceiptHandle, Date.now() + VisibilityTimeout * 1000);
      confirmed(hold);
    }
  };
  const held = new HeldMessages({ url: 'queue', sqs: { batch } } as never, 30, (error) => {
    throw error;
  });
  for (let id = 0; id < 24_000; id++) {
    held.add({ id: `${id}`, handle: `${id}` } as never);
    held.spoolIfFull();
    returnsAt.set(`${id}`, Date.now() + 30_000);
    if (id % 200 === 0) await jest.advanceTimersByTimeAsync(1000);
  }
  const result = { lapsed, longestTimeout: held.longestTimeout };
  const released = held.releaseAll();
  await jest.runAllTimersAsync();
  return { ...result, stillHidden: await released };
}

test('on a usual link no message is hidden for longer than asked', async () => {
  expect(await holdMany(50)).toEqual({ lapsed: 0, longestTimeout: 30, stillHidden: 0 });
});

test('on a link too slow to renew them all in time, they are hidden for longer and none slips away', async () => {
  const { lapsed, longestTimeout } = await holdMany(1000);
  expect(lapsed).toBe(0);
  expect(longestTimeout).toBeGreaterThan(30);
});

test('a message is hidden anew once half of its timeout has passed, however many have come since', async () => {
  const batch = jest.fn(async (_action, _queue, holds) => holds);
  const held = new HeldMessages({ url: 'queue', sqs: { batch } } as never, 30, () => {});
  held.add({ id: 'first', handle: '1' } as never);
  await jest.advanceTimersByTimeAsync(12_000);
  held.add({ id: 'second', handle: '2' } as never);
  expect(batch).not.toHaveBeenCalled();

  await jest.advanceTimersByTimeAsync(6_000);
  expect(batch.mock.calls.map(([, , holds]) => holds.map(([id]) => id))).toEqual([['first', 'second']]);
  await held.releaseAll();
});
