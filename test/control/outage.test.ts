import { SQS } from '@aws-sdk/client-sqs';
import { PAGED_SHOP, served, SHOP } from './app';
import { arnOf, mayInvoke, resource } from '../support/emulator';
import { topologyFrom } from '../support/topology';

let shop: Awaited<ReturnType<typeof served>>;
let sqs: SQS;

async function start(resources: object) {
  shop = await served(resources);
  sqs = new SQS({ endpoint: shop.app.server.endpoint, region: 'us-east-1' });
}
const setMode = (mode: string) => shop.post('consumer', { queue: 'Orders', mode });

afterEach(async () => {
  sqs.destroy();
  await shop.app.close();
});

describe('a function that a topic invokes', () => {
  const MAILER = {
    News: resource('SNS::Topic', { Subscription: [{ Protocol: 'lambda', Endpoint: arnOf('Mailer') }] }),
    Mailer: PAGED_SHOP.Billing,
    MailerPermission: mayInvoke('sns', 'Mailer'),
  };
  const switchTo = (mode: string) => shop.post('consumer', { function: 'Mailer', mode });
  const mailer = () => [...shop.app.emulator.functions.values()][0];
  async function publishAndWait() {
    const { id } = await shop.post('publish', { topic: 'News', body: 'hello' });
    await shop.post('advance', { by: '10m' });
    return id;
  }
  beforeEach(() => start(MAILER));

  test('fails three times when it is made to fail, and loses the event', async () => {
    await switchTo('failing');
    expect((await shop.story(await publishAndWait())).join()).toContain('it was made to fail');
    expect([mailer().invocations, mailer().asyncEvents.size]).toEqual([3, 0]);
  });

  test('keeps its events while it is stopped, and its own code then gets them', async () => {
    const handler = jest.fn(({ complete }) => complete({ kind: 'returned' }));
    mailer().handle(handler);
    await switchTo('stopped');
    await publishAndWait();
    expect(handler).not.toHaveBeenCalled();
    await switchTo('normal');
    await shop.post('advance', { by: '5m' });
    expect(handler).toHaveBeenCalledTimes(1);
  });

  test('stays stopped through a reload, with its events', async () => {
    await switchTo('stopped');
    await publishAndWait();
    await shop.app.reload(topologyFrom({ Resources: MAILER }), undefined, []);
    await shop.post('advance', { by: '5m' });
    expect((await shop.request('state')).functions).toMatchObject([{ label: 'Mailer', consumer: 'stopped' }]);
    expect([mailer().invocations, mailer().asyncEvents.size]).toEqual([0, 1]);
  });

  test('is named instead of a queue, and not beside one', async () => {
    for (const names of [{}, { queue: 'Orders', function: 'Mailer' }]) {
      expect(await shop.post('consumer', { ...names, mode: 'stopped' })).toMatchObject({ status: 400 });
    }
  });
});

describe.each([
  ['a function', PAGED_SHOP, 'Orders: failed: Billing (stand-in) threw: it was made to fail'],
  [
    'no consumer',
    { ...SHOP, Alerts: PAGED_SHOP.Alerts, DeadLetterAlarm: PAGED_SHOP.DeadLetterAlarm },
    'Orders: failed: Consumer (stand-in) could not process it',
  ],
])('with %s in the templates', (_, resources, failure) => {
  beforeEach(() => start(resources));

  test('a failing consumer parks a message and pages, and a replay recovers it', async () => {
    await setMode('failing');
    const { id } = await shop.post('send', { queue: 'Orders', body: 'order' });
    // Two receives of 30 s each park it after a minute, and the alarm sees that at the end of the second.
    expect(await shop.post('advance', { by: '1d', until: 'page' })).toMatchObject({
      elapsed: 120,
      page: { alarm: 'DeadLetterAlarm', text: 'notified Alerts (on-call@example.com)' },
    });
    expect(await shop.story(id)).toContain(failure);
    expect((await shop.request('events')).events).toMatchObject([
      { kind: 'change', resource: 'Orders' },
      { kind: 'problem', type: 'failed', count: 2, messageId: id },
      { kind: 'problem', type: 'dead-lettered', count: 1, at: 60 },
      { kind: 'alarm', state: 'ALARM' },
      { kind: 'page', resource: 'DeadLetterAlarm', at: 120 },
    ]);

    await setMode('stand-in');
    expect(await shop.post('replay', { queue: 'DeadLetters' })).toMatchObject({ messages: 1 });
    await shop.post('advance', { by: '5m' });
    expect(await shop.request('state')).toMatchObject({ ledger: { held: 0 }, alarms: [{ state: 'OK' }] });
    expect((await shop.story(id)).at(-2)).toMatch(/^Orders: processed by \w+ \(stand-in\)$/);
  });

  test('a stop keeps messages from a process of the user, whose long poll gets them on the resume', async () => {
    const { url: QueueUrl } = await shop.queue('Orders');
    await setMode('stopped');
    await shop.post('send', { queue: 'Orders', body: 'order' });
    expect((await sqs.receiveMessage({ QueueUrl })).Messages).toBeUndefined();
    const polling = sqs.receiveMessage({ QueueUrl, WaitTimeSeconds: 20 });
    const orders = [...shop.app.emulator.queues.values()].find(({ label }) => label === 'Orders')!;
    while (orders.waiters.size === 0) await shop.request('state');
    await shop.post('advance', { by: 10 });
    expect(await shop.queue('Orders')).toMatchObject({ consumer: 'stopped', visible: 1, oldestAge: 10 });
    await setMode('normal');
    expect((await polling).Messages).toMatchObject([{ Body: 'order' }]);
  });

  test('a fault and steady traffic outlast a reload, and end at a reset', async () => {
    await setMode('failing');
    await shop.post('traffic', { queue: 'Orders', perMinute: 1, body: 'order {{n}}' });
    await shop.post('advance', { by: 90 });
    await shop.app.reload(topologyFrom({ Resources: resources }), undefined, []);
    await shop.post('advance', { by: 100 });
    const { messages } = await shop.request('messages?queue=DeadLetters');
    expect(messages.map(({ body }) => body)).toEqual(['order 1', 'order 2', 'order 3']);

    await shop.post('reset');
    await shop.post('advance', { by: '1h' });
    expect(await shop.queue('Orders')).toMatchObject({ consumer: 'normal', ledger: { accepted: 0 } });
  });
});

test('an alarm that tells nobody is no page', async () => {
  await start({ ...PAGED_SHOP, Alerts: resource('SNS::Topic', {}) });
  await shop.post('send', { queue: 'DeadLetters', body: 'x' });
  expect(await shop.post('advance', { by: '1h', until: 'page' })).toMatchObject({ elapsed: 3600, page: null });
  expect((await shop.request('events')).events.map(({ kind }) => kind)).toEqual(['alarm', 'alarm']);
});

test('traffic reaches FIFO queues and topics, and stops when it is told to or its queue is deleted', async () => {
  await start(SHOP);
  await shop.post('traffic', { queue: 'Ledger', perMinute: 6, body: 'same' });
  await shop.post('traffic', { topic: 'Sales', perMinute: 2 });
  await shop.post('advance', { by: 60 });
  await shop.post('traffic', { topic: 'Sales', perMinute: 0 });
  expect(await shop.queue('Ledger')).toMatchObject({ visible: 7 });
  await sqs.deleteQueue({ QueueUrl: (await shop.queue('Ledger')).url });
  await shop.post('advance', { by: 60 });
  expect(await shop.queue('Orders')).toMatchObject({ visible: 3 });
  expect((await shop.request('state')).traffic).toEqual([]);
});

test('a queue that nothing redrives to is replayed to a named one, and a purge empties it', async () => {
  await start({ ...SHOP, Undelivered: resource('SQS::Queue', {}) });
  await shop.post('send', { queue: 'Undelivered', body: 'x' });
  expect((await shop.post('replay', { queue: 'Undelivered' })).error).toMatch(/No queue redrives.*field to/);
  expect((await shop.post('replay', { queue: 'Undelivered', to: 'Ledger' })).error).toMatch(/FIFO/);
  await shop.post('replay', { queue: 'Undelivered', to: 'Orders' });
  await shop.post('advance', { by: 1 });
  expect(await shop.queue('Undelivered')).toMatchObject({ visible: 0, replay: { status: 'COMPLETED', moved: 1 } });
  expect(await shop.post('purge', { queue: 'Orders' })).toMatchObject({ messages: 1 });
  expect(await shop.queue('Orders')).toMatchObject({ visible: 0, ledger: { purged: 1 } });
});

test('a queue is not replayed twice at once', async () => {
  await start(SHOP);
  // A task moves at most 500 messages a second, and the clock stands still.
  const { url: QueueUrl } = await shop.queue('DeadLetters');
  const Entries = Array.from({ length: 10 }, (_, index) => ({ Id: `${index}`, MessageBody: 'x' }));
  for (let batch = 0; batch < 51; batch++) await sqs.sendMessageBatch({ QueueUrl, Entries });
  await shop.post('replay', { queue: 'DeadLetters' });
  expect((await shop.post('replay', { queue: 'DeadLetters' })).error).toMatch(/being replayed already/);
});

test('the graph gains what the API makes, under a new version', async () => {
  await start({ Orders: SHOP.Orders, DeadLetters: SHOP.DeadLetters, Sales: SHOP.Sales });
  const before = await shop.request('graph');
  const RedrivePolicy = JSON.stringify({
    deadLetterTargetArn: (await shop.queue('DeadLetters')).arn,
    maxReceiveCount: 1,
  });
  await sqs.createQueue({ QueueName: 'scratch', Attributes: { RedrivePolicy } });
  const { version, nodes, lines } = await shop.request('graph');
  const labelOf = (id: string) => nodes.find((node) => node.id === id).label;
  expect(lines.map(({ from, to }) => `${labelOf(from)} > ${labelOf(to)}`).sort()).toEqual([
    'Orders > DeadLetters',
    'Sales > Orders',
    'scratch > DeadLetters',
  ]);
  expect(nodes.find(({ label }) => label === 'scratch').details).toEqual(['Not in the templates']);
  expect(version).not.toBe(before.version);
  expect((await shop.request('state')).graphVersion).toBe(version);
});

test('the graph says that a declared queue was deleted, and keeps its lines when it is made again', async () => {
  await start(SHOP);
  await shop.post('consumer', { queue: 'Orders', mode: 'stopped' });
  await sqs.deleteQueue({ QueueUrl: (await shop.queue('Orders')).url });
  const orders = (await shop.request('graph')).nodes.find(({ label }) => label === 'Orders');
  expect(orders.details).toEqual(['Deleted through the API']);
  await shop.post('advance', { by: '2m' });
  await sqs.createQueue({ QueueName: 'orders' });
  const { nodes, lines } = await shop.request('graph');
  expect(nodes.map(({ id }) => id)).toEqual(expect.arrayContaining(lines.flatMap(({ from, to }) => [from, to])));
  expect(await shop.queue('orders')).toMatchObject({ consumer: 'normal' });
});

test('the same problem on two queues is two events', async () => {
  const Queue = resource('SQS::Queue', { MessageRetentionPeriod: 60 });
  await start({ First: Queue, Second: Queue });
  for (const queue of ['First', 'First', 'Second']) await shop.post('send', { queue, body: 'x' });
  await shop.post('advance', { by: '2m' });
  expect((await shop.request('events')).events).toMatchObject([
    { type: 'expired', resource: 'First', count: 2 },
    { type: 'expired', resource: 'Second', count: 1 },
  ]);
});

test('a flood of logs pushes no page out of the events', async () => {
  await start(PAGED_SHOP);
  await shop.post('send', { queue: 'DeadLetters', body: 'x' });
  await shop.post('advance', { by: '5m' });
  shop.app.emulator.keepSecret('hunter2-secret');
  for (let line = 0; line < 1000; line++) {
    shop.app.emulator.emit({ type: 'logged', at: 0, label: 'Billing', text: `${line} hunter2-secret` });
  }
  const { events } = await shop.request('events');
  expect(events.filter(({ kind }) => kind === 'page')).toHaveLength(1);
  expect(events.filter(({ kind }) => kind === 'log')).toHaveLength(100);
  expect(events.at(-1).text).toBe('logged: 999 ****');
});

test('a wait for events ends with the first new one', async () => {
  await start(SHOP);
  const { version } = await shop.request('events');
  const waiting = shop.request(`events?after=${version}&wait=20`);
  await setMode('stopped');
  expect((await waiting).events).toMatchObject([{ text: 'its consumer was stopped' }]);
});

test('a wait for events goes on while there is no new one', async () => {
  await start(SHOP);
  const { version } = await shop.request('events');
  const waiting = shop.request(`events?after=${version}&wait=20`);
  await shop.request(`events?after=${version}&wait=0.2`);
  await setMode('stopped');
  expect((await waiting).events).toMatchObject([{ text: 'its consumer was stopped' }]);
});

test('the clock can be started and stopped', async () => {
  await start(SHOP);
  await shop.post('speed', { speed: 1000 });
  while ((await shop.request('state')).elapsed === 0);
  const { elapsed } = await shop.post('speed', { speed: 0 });
  await shop.request('events?wait=0.1');
  expect(await shop.request('state')).toMatchObject({ elapsed, speed: 0 });
});

test('recording ends after a caller that sets a limit, and goes on for good after any other', async () => {
  await start(SHOP);
  const { recorder } = shop.app;
  expect(recorder.recording).toBeUndefined();
  const briefCall = () => shop.request('state', { headers: { 'Record-For': '0' } });
  expect(await briefCall()).toMatchObject({ status: 200 });
  while (recorder.recording) await new Promise((resolve) => setTimeout(resolve, 5));

  const { id } = await shop.post('send', { queue: 'Orders', body: 'x' });
  await briefCall();
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect(await shop.story(id)).toEqual(['Orders: sent']);
});
