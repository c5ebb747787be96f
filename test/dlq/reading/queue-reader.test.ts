import { QueueReader, QueueReaderOptions } from '../../../src/dlq/reading/queue-reader';
import { numbered } from '../support/queues';

const [BEFORE, START, AFTER] = ['08:00', '09:00', '10:00'].map((time) => `2027-01-01T${time}:00.000Z`);

type ReadOptions = Partial<QueueReaderOptions> & { fifo?: boolean; counted?: number };

afterEach(() => jest.restoreAllMocks());

const message = (id: string, fields = {}) => ({ id, handle: id, body: id, groupId: id[0], sentAt: BEFORE, ...fields });

/** Reads a queue that gives these batches, and takes ten seconds over each. At the start it counts `counted`. */
async function read(
  batches: ReturnType<typeof message>[][],
  { fifo = false, counted = batches.flat().length, ...options }: ReadOptions = {},
) {
  let now = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => now);
  const held = new Set<string>();
  const receives = { underWay: 0, mostAtOnce: 0 };
  const queue = {
    url: 'queue',
    fifo,
    sqs: { retries: new Map(), batch: async () => {} },
    async receive() {
      receives.mostAtOnce = Math.max(receives.mostAtOnce, ++receives.underWay);
      await new Promise(setImmediate);
      receives.underWay--;
      now += 10_000;
      const batch = batches.shift() ?? [];
      for (const { id } of batch) held.add(id);
      return batch;
    },
    async count() {
      const visible = batches.flat().length;
      return { visible, inFlight: held.size, total: visible + held.size };
    },
  };
  const context = { visibility: 30, signal: new AbortController().signal, progress() {}, warn() {} };
  const countsAtStart = { visible: counted, inFlight: 0, total: counted, countedAt: START };
  const reader = new QueueReader(queue as never, context, { countsAtStart, waitForInFlight: true, ...options });
  const ids: string[] = [];
  const result = await reader.readAll((messages) => void ids.push(...messages.map(({ id }) => id)));
  return { ...result, ids, mostAtOnce: receives.mostAtOnce };
}

describe('a slow run goes on while it reads messages that were there at the start', () => {
  test('as the count shows, though their clock is ahead', async () => {
    const batches = numbered(5).map((id) => [message(id, { sentAt: AFTER })]);
    expect(await read(batches, { maxWorkers: 1 })).toMatchObject({ stopReason: 'finished', ids: numbered(5) });
  });

  test('as their time of sending shows, though the count lags and new ones come between them', async () => {
    const batches = numbered(5).map((id) => [message(id), message(`new-${id}`, { sentAt: AFTER })]);
    expect(await read(batches, { counted: 1, maxWorkers: 1 })).toMatchObject({ stopReason: 'finished', read: 10 });
  });
});

test('it stops once only new messages come, and says how many of those are left', async () => {
  const batches = numbered(5).map((id) => [message(id, { sentAt: AFTER })]);
  expect(await read(batches, { counted: 1, maxWorkers: 1 })).toMatchObject({
    stopReason: 'still-arriving',
    read: 2,
    unread: 3,
  });
});

test('on FIFO nothing overtakes a message that is held but not read, and what waits counts as unread', async () => {
  const batch = ['a0', 'a1', 'a2', 'b0'].map((id) => message(id));
  expect(await read([batch], { fifo: true, isNewArrival: ({ id }) => id === 'a1' })).toMatchObject({
    stopReason: 'fifo-groups-held',
    ids: ['a0', 'b0'],
    newArrivals: 1,
    unread: 1,
  });
});

test('a FIFO queue that was read to its end is finished, though its messages are still held', async () => {
  expect(await read([[message('a0')]], { fifo: true })).toMatchObject({ stopReason: 'finished', unread: 0 });
});

test('batches of 10 MiB are received only two at a time', async () => {
  const body = 'x'.repeat(1024 * 1024);
  const batches = numbered(12).map((batch) => numbered(10, `${batch}-`).map((id) => message(id, { body })));
  expect(await read(batches)).toMatchObject({ read: 120, mostAtOnce: 2 });
});
