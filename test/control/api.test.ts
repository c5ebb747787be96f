import { SQS } from '@aws-sdk/client-sqs';
import { served } from './app';

let shop: Awaited<ReturnType<typeof served>>;
let sqs: SQS;

beforeEach(async () => {
  shop = await served();
  sqs = new SQS({ endpoint: shop.app.server.endpoint, region: 'us-east-1' });
});
afterEach(async () => {
  sqs.destroy();
  await shop.app.close();
});

test('a message that nobody deletes is parked, the alarm fires, and the story says so', async () => {
  const { id } = await shop.post('send', { queue: 'Orders', body: { order: 1 }, attributes: { tries: 3 } });
  const { url: QueueUrl } = await shop.queue('Orders');
  for (let receive = 0; receive < 3; receive++) {
    await sqs.receiveMessage({ QueueUrl });
    await shop.post('advance', { by: 30 });
  }
  expect(await shop.post('advance', { by: '1m' })).toMatchObject({ status: 200, elapsed: 150 });

  const { alarms, ledger } = await shop.request('state');
  expect(alarms).toMatchObject([{ label: 'DeadLetterAlarm', state: 'ALARM', firedAt: 120 }]);
  expect(ledger).toMatchObject({ deadLettered: 1, held: 1 });
  expect(await shop.queue('Orders')).toMatchObject({ visible: 0, ledger: { deadLettered: 1 } });
  expect((await shop.request('messages?queue=orders-dead')).messages).toMatchObject([
    { id, body: '{"order":1}', attributes: { tries: '3' }, receiveCount: 2, state: 'visible' },
  ]);
  expect(await shop.story(id)).toEqual([
    'Orders: sent',
    'Orders: received',
    'Orders: received again (receive 2)',
    'Orders: moved to DeadLetters after 2 receives',
  ]);
});

test('a story crosses hops, and the id of any hop finds it', async () => {
  const { id } = await shop.post('publish', { topic: 'Sales', body: 'sale' });
  const [queued] = (await shop.request('messages?queue=Orders')).messages;
  expect(queued.id).not.toBe(id);
  expect(await shop.story(id)).toEqual(['Sales: published', 'Orders: sent']);
  expect(await shop.story(queued.id)).toEqual(await shop.story(id));

  const event = await shop.post('put-event', { source: 'shop', detailType: 'Refund' });
  expect(await shop.story(event.id)).toEqual(['Orders: sent']);
});

test('a story says when it began before the history did', async () => {
  const { QueueUrl } = await sqs.getQueueUrl({ QueueName: 'orders' });
  const early = await sqs.sendMessage({ QueueUrl, MessageBody: 'early' });
  expect(await shop.request(`story?id=${early.MessageId}`)).toMatchObject({ complete: false, steps: [] });
  const late = await sqs.sendMessage({ QueueUrl, MessageBody: 'late' });
  expect(await shop.request(`story?id=${late.MessageId}`)).toMatchObject({ complete: true, steps: [{ at: 0 }] });
});

test('looking at messages does not receive them, and shows at most 100', async () => {
  const orders = [...shop.app.emulator.queues.values()].find(({ name }) => name === 'orders')!;
  for (let index = 0; index < 150; index++) orders.send({ body: `m${index}` });
  const { total, messages } = await shop.request('messages?queue=Orders');
  expect([total, messages.length, messages[0].body, messages[99].body]).toEqual([150, 100, 'm0', 'm99']);
  expect(await shop.queue('Orders')).toMatchObject({ visible: 150, inFlight: 0 });
});

test('a reset empties the queues, forgets what the API made, and answers a waiting long poll', async () => {
  await shop.post('send', { queue: 'Orders', body: 'old' });
  await shop.post('advance', { by: '1h' });
  const { QueueUrl } = await sqs.createQueue({ QueueName: 'scratch' });
  const scratch = [...shop.app.emulator.queues.values()].at(-1)!;
  const polling = sqs.receiveMessage({ QueueUrl, WaitTimeSeconds: 20 });
  while (scratch.waiters.size === 0) await shop.request('state');

  expect(await shop.post('reset')).toMatchObject({ status: 200, elapsed: 0 });
  expect((await polling).Messages).toBeUndefined();
  const { queues, ledger } = await shop.request('state');
  expect(queues.map(({ label }) => label).sort()).toEqual(['DeadLetters', 'Ledger', 'Orders']);
  expect(ledger).toMatchObject({ accepted: 0, held: 0 });
  expect((await sqs.getQueueUrl({ QueueName: 'orders' })).QueueUrl).toBe((await shop.queue('Orders')).url);
});

test('a queue is found by its URL, under whatever host the caller knows the server', async () => {
  const { pathname } = new URL((await shop.queue('Orders')).url);
  await shop.post('send', { queue: `http://emulator:4566${pathname}`, body: 'x' });
  expect(await shop.queue('Orders')).toMatchObject({ visible: 1 });
});

test('advances that overlap add up', async () => {
  await Promise.all([shop.post('advance', { by: '1d' }), shop.post('advance', { by: '30' })]);
  expect((await shop.request('state')).elapsed).toBe(86_430);
});

test.each([
  ['send', { queue: 'Odres', body: 'x' }, 404, /no queue called Odres\. Choose from: .*Orders/],
  ['send', { queue: 'Orders' }, 400, /send needs the field body/],
  ['send', { queue: 'Orders', body: 'x', groupid: 'a' }, 400, /no option groupid.*groupId/],
  ['send', { queue: 'Ledger', body: 'x' }, 400, /MessageGroupId.*Give the field groupId/],
  ['send', { queue: 'Orders', body: 'x', delay: 901 }, 400, /DelaySeconds/],
  ['send', { queue: 'Orders', body: 'x', attributes: { a: {} } }, 400, /The attribute a is \{\}/],
  ['send', ['Orders'], 400, /must be a JSON object/],
  ['put-event', { bus: 'other', source: 's', detailType: 't' }, 404, /no bus with a rule called other.*default/],
  ['advance', { by: -1 }, 400, /by is -1\. Give a number of seconds/],
  ['advance', { by: '29d' }, 400, /at most 28 days/],
  ['advance', { by: 'soon' }, 400, /by is "soon"/],
  ['consumer', { queue: 'Orders', mode: 'broken' }, 400, /Choose from: normal, stand-in, failing, stopped/],
  ['traffic', { perMinute: 1 }, 400, /either the field queue or the field topic/],
  ['traffic', { queue: 'Orders', perMinute: 1, body: '' }, 400, /MessageBody/],
  ['speed', { speed: -1 }, 400, /speed is -1/],
  ['speed', {}, 400, /speed needs the field speed/],
  ['state', {}, 405, /Use GET for state/],
  ['status', {}, 404, /Choose from: POST \/_control\/send/],
])('POST %s %j is refused with the cause', async (path, body, status, error) => {
  expect(await shop.post(path, body)).toEqual({ status, error: expect.stringMatching(error) });
});

test('an id that no message had is not found', async () => {
  expect(await shop.request('story?id=3527d0d6-940b-43f8-8d60-ae2ebf9e605d')).toMatchObject({ status: 404 });
});

test.each([{ origin: 'http://localhost:3000' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }])(
  'a request from another page (%j) can neither read nor drive it',
  async (headers) => {
    const body = JSON.stringify({ queue: 'Orders', body: 'x' });
    expect(await shop.request('send', { method: 'POST', body, headers })).toMatchObject({ status: 403 });
    expect(await shop.request('state', { headers })).toMatchObject({ status: 403 });
    expect(await shop.queue('Orders')).toMatchObject({ visible: 0 });
  },
);
