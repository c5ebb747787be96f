import { once } from 'node:events';
import { createServer, IncomingHttpHeaders } from 'node:http';
import { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SNS } from '@aws-sdk/client-sns';
import { ServedAppOptions } from '../../src/control/served-app';
import { describeEvent } from '../../src/emulator/narration/wording';
import { listenOnLoopback } from '../../src/runtimes/loopback';
import { localUrl } from '../../src/wire/subscribers/local-url';
import { PAGED_SHOP, served } from '../control/app';
import { allowService, arnOf, policy, resource } from '../support/emulator';
import { topologyFrom } from '../support/topology';

const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

/** A subscriber that answers each post with `status`. */
async function subscriber() {
  const posts: { url: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const answer = { status: 200 };
  const server = createServer(async (request, response) => {
    posts.push({ url: request.url!, headers: request.headers, body: await text(request) });
    response.writeHead(answer.status, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  const origin = `http://localhost:${(server.address() as AddressInfo).port}`;
  const last = () => JSON.parse(posts.at(-1)!.body);
  return { posts, answer, origin, url: `${origin}/hook?key=hunter2`, last };
}

const withHook = (Endpoint: string, properties: object = {}) => ({
  News: resource('SNS::Topic'),
  Dead: resource('SQS::Queue'),
  DeadPolicy: resource('SQS::QueuePolicy', {
    Queues: [{ Ref: 'Dead' }],
    PolicyDocument: policy(allowService('sns', 'sqs:SendMessage')),
  }),
  Hook: resource('SNS::Subscription', {
    TopicArn: { Ref: 'News' },
    Protocol: 'http',
    Endpoint,
    RedrivePolicy: { deadLetterTargetArn: arnOf('Dead') },
    ...properties,
  }),
});

async function posting(resources: object, options?: ServedAppOptions) {
  const log: string[] = [];
  const { app } = await served(resources, {
    ...options,
    onEvent: (event, emulator) => log.push(describeEvent(event, emulator)),
  });
  closers.push(() => app.close());
  app.postToSubscribers();
  const credentials = { accessKeyId: options?.exposure?.token ?? 'test', secretAccessKey: 'test' };
  const sns = new SNS({ endpoint: app.server.endpoint, region: 'us-east-1', credentials });
  const [TopicArn] = app.emulator.topics.keys();
  const settle = () => app.advance(0);
  async function publish(Message: string) {
    const { MessageId } = await sns.publish({ TopicArn, Message });
    await settle();
    return MessageId;
  }
  await settle();
  const deadLetters = () => [...app.emulator.queues.values()][0].store.oldest(10).map(({ body }) => body);
  return { app, sns, TopicArn, log, publish, settle, deadLetters };
}

async function confirmed(properties?: object) {
  const hook = await subscriber();
  const server = await posting(withHook(hook.url, properties));
  await fetch(hook.last().SubscribeURL);
  hook.posts.length = 0;
  return { ...server, hook };
}

test('a subscriber gets nothing until it confirms, then envelopes, and a farewell', async () => {
  const hook = await subscriber();
  const { sns, TopicArn, publish, settle, log } = await posting({ News: resource('SNS::Topic') });
  await sns.subscribe({ TopicArn, Protocol: 'http', Endpoint: hook.url });
  await publish('early');
  expect(hook.posts).toMatchObject([
    { url: '/hook?key=hunter2', headers: { 'x-amz-sns-message-type': 'SubscriptionConfirmation' } },
  ]);
  expect(log).toContain(`News: not sent to ${hook.origin}, which has not confirmed its subscription`);

  const { SubscriptionArn } = await sns.confirmSubscription({ TopicArn, Token: hook.last().Token });
  const MessageId = await publish('größe');
  expect(hook.last()).toMatchObject({ Type: 'Notification', Message: 'größe', MessageId, TopicArn });
  expect(hook.posts[1].headers).toMatchObject({
    'content-type': 'text/plain; charset=UTF-8',
    'content-length': String(Buffer.byteLength(hook.posts[1].body)),
    'user-agent': 'Amazon Simple Notification Service Agent',
    'x-amz-sns-message-type': 'Notification',
    'x-amz-sns-message-id': MessageId,
    'x-amz-sns-subscription-arn': SubscriptionArn,
    'x-amz-sns-topic-arn': TopicArn,
  });

  await fetch(hook.last().UnsubscribeURL);
  await settle();
  expect(hook.last().Type).toBe('UnsubscribeConfirmation');
  await fetch(hook.last().SubscribeURL);
  await publish('restored');
  expect(hook.last().Message).toBe('restored');
});

test('raw delivery posts the bare message, with the content type of the delivery policy', async () => {
  const DeliveryPolicy = { requestPolicy: { headerContentType: 'text/csv' } };
  const { hook, publish } = await confirmed({ RawMessageDelivery: true, DeliveryPolicy });
  await publish('a,b');
  expect(hook.posts).toMatchObject([
    { body: 'a,b', headers: { 'x-amz-sns-rawdelivery': 'true', 'content-type': 'text/csv' } },
  ]);
});

test('a 5xx is retried three times, 20 s apart, and then dead-lettered; the log keeps the URL secret', async () => {
  const { app, hook, publish, deadLetters, log } = await confirmed({ RawMessageDelivery: true });
  hook.answer.status = 503;
  await publish('sold');
  await app.advance(59);
  expect([hook.posts.length, deadLetters()]).toEqual([3, []]);
  await app.advance(1);
  expect([hook.posts.length, deadLetters()]).toEqual([4, ['sold']]);
  expect(log).toContain(`News: dead-lettered on the way to ${hook.origin}: it answered 503`);
  expect(log.join()).not.toMatch(/hook|hunter2/);
});

test.each([404, 307])('a %d is final', async (status) => {
  const { app, hook, publish, deadLetters } = await confirmed({ RawMessageDelivery: true });
  hook.answer.status = status;
  await publish('sold');
  await app.advance(3600);
  expect([hook.posts.length, deadLetters()]).toEqual([1, ['sold']]);
});

test('a reload keeps the confirmation and the retries, and a reset starts again', async () => {
  const properties = { DeliveryPolicy: { healthyRetryPolicy: { minDelayTarget: '5', maxDelayTarget: 5 } } };
  const { app, hook, publish, settle } = await confirmed(properties);
  const types = () => hook.posts.map(({ headers }) => headers['x-amz-sns-message-type']);
  hook.answer.status = 429;
  await publish('sold');
  await app.reload(topologyFrom({ Resources: withHook(hook.url, properties) }), undefined, []);
  await app.advance(5);
  expect(types()).toEqual(['Notification', 'Notification']);
  hook.answer.status = 200;
  await app.reset();
  await settle();
  await app.advance(60);
  expect(types().slice(2)).toEqual(['SubscriptionConfirmation']);
});

test('a subscriber that starts late is asked again at the next message', async () => {
  const hook = await subscriber();
  hook.answer.status = 502;
  const { app, publish } = await posting(withHook(hook.url));
  await app.advance(3600);
  expect(hook.posts).toHaveLength(4);
  hook.answer.status = 200;
  await publish('first');
  await fetch(hook.last().SubscribeURL);
  await publish('second');
  expect(hook.last().Message).toBe('second');
});

test('an alarm counts an HTTP subscriber among those it told', async () => {
  const hook = await subscriber();
  const Alerts = resource('SNS::Topic', { Subscription: [{ Protocol: 'http', Endpoint: hook.url }] });
  const { app, log } = await posting({ ...PAGED_SHOP, Alerts });
  await fetch(hook.last().SubscribeURL);
  [...app.emulator.queues.values()].find(({ name }) => name === 'orders-dead')!.send({ body: 'x' });
  await app.advance(180);
  expect(log).toContain(`DeadLetterAlarm: notified Alerts (${hook.origin})`);
  expect(JSON.parse(hook.last().Message).NewStateValue).toBe('ALARM');
});

test("under --host, a template's subscriber is posted to, and one from the API is only recorded", async () => {
  const [declared, added] = [await subscriber(), await subscriber()];
  const exposure = { host: '127.0.0.1', token: 'token' };
  const { sns, TopicArn, publish, log } = await posting(withHook(declared.url), { exposure });
  await sns.subscribe({ TopicArn, Protocol: 'http', Endpoint: added.url });
  await publish('sold');
  expect([declared.posts.length, added.posts.length]).toEqual([1, 0]);
  expect(log).toContain(`News: delivered to ${added.origin}`);
});

describe('the URLs that may be posted to', () => {
  test.each(['http://127.0.0.2:3000/a', 'https://LOCALHOST', 'http://a.localhost:1', 'http://u:p@[::1]:1'])(
    'include %s',
    (url) => expect(localUrl(url)).toBeDefined(),
  );

  test.each([
    'http://example.com',
    'http://localhost.example.com',
    'http://127.0.0.1.example.com',
    'http://localhost@example.com',
    'http://example.com#@localhost',
    'http://example.com\\@localhost',
    'http://192.0.2.1',
    'http://0.0.0.0:3000',
    'http://host.docker.internal:3000',
    'http://localhost:3000/__unknown_Key__',
    'ftp://localhost',
    'http://',
  ])('exclude %s', (url) => expect(localUrl(url)).toBeUndefined());

  test('exclude our own ports, by any name', async () => {
    const { app } = await posting({});
    const forChildren = await listenOnLoopback(() => {});
    closers.push(forChildren.close);
    const own = [app.server.endpoint, app.server.endpoint.replace('127.0.0.1', 'localhost')];
    expect([...own, `http://${forChildren.host}`].map(localUrl)).toEqual([undefined, undefined, undefined]);
  });
});
