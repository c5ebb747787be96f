import { shapeOf } from '../../../src/dlq/messages/shape';
import { incident } from '../support/emulator';
import { deny } from '../support/proxy';
import { grouped, numbered } from '../support/queues';

const FOURTEEN_DAYS = 14 * 24 * 3600 * 1000;

test.concurrent('peek counts by source and shape, dates the first expiry, and leaves everything visible', async () => {
  const { work, dlq, run } = await incident([
    '{oops',
    ...numbered(22, '').map((id) => `{"id":${id}}`),
    '{"id":"7"}',
    '{"id":"8"}',
  ]);
  const { exitCode, stdout } = await run('peek', work.name, '--format', 'json', '--samples', '2');
  const summary = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(summary).toMatchObject({ queue: dlq.arn, read: 25, unread: 0, sources: [{ source: work.arn, count: 25 }] });
  expect(summary.groups.map(({ key, count, samples }) => [key, count, samples.length])).toEqual([
    ['{id: number}', 22, 2],
    ['{id: string}', 2, 2],
    ['not JSON', 1, 1],
  ]);
  expect(await dlq.counts()).toEqual({ visible: 25, hidden: 0 });
  const firstSent = Math.min(...(await dlq.take()).map(({ Attributes }) => Number(Attributes.SentTimestamp)));
  expect([Date.parse(summary.oldest), Date.parse(summary.firstExpiry)]).toEqual([firstSent, firstSent + FOURTEEN_DAYS]);
});

test.concurrent('the oldest and the newest are those sent first and last', async () => {
  const { dlq, clock, run } = await incident(['first']);
  clock.advance(60);
  await dlq.send(['last']);
  const { oldest, newest } = JSON.parse((await run('peek', dlq.name, '--format', 'json')).stdout);
  const sent = (await dlq.take()).map(({ Attributes }) => Number(Attributes.SentTimestamp));
  expect([Date.parse(oldest), Date.parse(newest)]).toEqual([Math.min(...sent), Math.max(...sent)]);
});

test.concurrent('a sample of a long body is cut short', async () => {
  const { dlq, run } = await incident(['x'.repeat(100_000)]);
  const { stdout } = await run('peek', dlq.name, '--format', 'json', '--samples', '1');
  expect(stdout).toContain('xxx…');
  expect(stdout.length).toBeLessThan(10_000);
});

test.concurrent.each([
  ['order.placed.v2', '"order.placed.v2"'],
  ['Mail to ann@example.com', '<type>'],
])('an event of the type %s is counted as %s', async (type, shown) => {
  const { dlq, run } = await incident([JSON.stringify({ 'detail-type': type, detail: {} })]);
  const { groups } = JSON.parse((await run('peek', dlq.name, '--format', 'json')).stdout);
  expect(groups).toMatchObject([{ key: `EventBridge ${shown} {}` }]);
});

test.concurrent.each(['text', 'json'])('in %s, no value is shown unless it is asked for', async (format) => {
  const bodies = [
    '{"card":"secret"}',
    'secret',
    '"secret"',
    '{"owes":{"secret@example.com":5,"secret-20270102":7}}',
    JSON.stringify({ Type: 'Notification', Subject: 'secret', Message: 'secret' }),
    JSON.stringify({ 'detail-type': 'Mail to secret@example.com', detail: { to: 'secret' } }),
  ];
  const MessageAttributes = { token: { DataType: 'String', StringValue: 'secret' } };
  const { dlq, run } = await incident(
    bodies.map((MessageBody) => ({ MessageBody, MessageAttributes, MessageGroupId: 'secret' })),
  );
  const { stdout, stderr } = await run('peek', dlq.name, '--format', format);
  expect(stdout).toContain('{card: string}');
  expect(stdout + stderr).not.toContain('secret');
  expect((await run('peek', dlq.name, '--format', format, '--samples', '1')).stdout).toContain('secret');
});

test.concurrent('peek groups by an attribute, and says that looking raises the receive count', async () => {
  const tagged = { MessageBody: 'a', MessageAttributes: { tenant: { DataType: 'String', StringValue: 'acme' } } };
  const { dlq, run } = await incident([tagged, tagged, 'b']);
  const { stdout } = await run('peek', dlq.url, '--by', 'tenant', '--samples', '0');
  expect(stdout).toContain('By attribute tenant\n  2  acme\n  1  (not set)\n');
  expect(stdout).toContain('raised the receive count');
});

test.concurrent.each(['text', 'json'])(
  'no body, key or attribute reaches the terminal as an escape in %s',
  async (format) => {
    const hostile = {
      MessageBody: '{"\\u001b[2J":"\u009b31m\u202e"}\r',
      MessageAttributes: { a: { DataType: 'String', StringValue: '\u009b2J' } },
    };
    const { dlq, run } = await incident([hostile]);
    for (const grouping of [[], ['--by', 'a']]) {
      const { stdout } = await run('peek', dlq.arn, '--format', format, '--samples', '1', ...grouping);
      expect(stdout).toContain('\\u009b31m');
      expect(stdout).not.toMatch(/[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/);
    }
  },
);

test.concurrent('peek reads no more than its limit', async () => {
  const { dlq, run } = await incident(numbered(60));
  expect((await run('peek', dlq.name, '--limit', '25')).stdout).toContain('Read 25 of about 60 messages');
  expect((await dlq.take()).filter(({ Attributes }) => Attributes.ApproximateReceiveCount === '3')).toHaveLength(25);
});

test.concurrent('on FIFO, peek says how many of the messages it could read', async () => {
  const { dlq, run } = await incident(grouped(numbered(35, 'a')), { fifo: true });
  const { exitCode, stdout } = await run('peek', dlq.name);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/no sooner than[^]*Read 10 of about 35 messages[^]*only the head of each group/);
  expect(await dlq.counts()).toEqual({ visible: 35, hidden: 0 });
});

test.concurrent('a role that may not release messages still gets its summary, and hears when they return', async () => {
  const { dlq, run, proxy } = await incident(numbered(3));
  proxy.fault = deny('ChangeMessageVisibilityBatch');
  const { exitCode, stdout, stderr } = await run('peek', dlq.name);
  expect(exitCode).toBe(1);
  expect(stdout).toContain('Read 3 of about 3 messages.');
  expect(stderr).toMatch(/Missing permission sqs:ChangeMessageVisibility on[^]*visible again within 30 s/);
});

test.each([
  ['{"b":[1],"a":{"c":{"d":1},"e":null}}', '{a: {c: object, e: null}, b: array}'],
  [JSON.stringify({ Type: 'Notification', Message: '{"id":1}' }), 'SNS {id: number}'],
  [JSON.stringify({ 'detail-type': 'Order placed', detail: { id: 'x' } }), 'EventBridge "Order placed" {id: string}'],
  [JSON.stringify({ Type: 'Refund', Message: 'Sorry' }), '{Message: string, Type: string}'],
  ['null', 'null'],
  ['{"s3":1,"line1":1,"@type":1,"größe":1}', '{@type: number, größe: number, line1: number, s3: number}'],
  ['{"total":1,"4111111111111111":1,"cus_48213":1,"Jo Doe":"x"}', '{total: number, <key>: number, <key>: string}'],
  ['{"AKIAIOSFODNN7EXAMPLE":true,"10.0.0.1":true,"+15550100":true}', '{<key>: boolean}'],
])('the shape of %s is %s', (body, shape) => {
  expect(shapeOf(body)).toBe(shape);
});
