import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { Duration } from 'aws-cdk-lib';
import { drill } from '../../src/testing';
import { allow, arn, consume, FIFO, POLLED, queue, ref, REPEAT_ALARM, role, stackWith } from '../support/sound-stack';

const STANDARD = stackWith();
const ORDERED = stackWith(REPEAT_ALARM, FIFO, { 'Trigger.BatchSize': 10 });
const message = (n) => ({ job: n });
const failed = (records) => ({ batchItemFailures: records.map(({ messageId }) => ({ itemIdentifier: messageId })) });
const isBad = ({ body }) => !body.endsWith('}');
const reporting = async ({ Records }) => failed(Records.filter(isBad));

async function drillOne(name, template, handler, more = {}) {
  const {
    results: [result],
  } = await drill(template, { drills: [name], handler, message, ...more });
  return result;
}

test('a careful handler passes every drill', async () => {
  const done = new Set();
  const handler = async ({ Records }) => {
    for (const { body } of Records.filter((record) => !isBad(record))) done.add(body);
    return reporting({ Records });
  };

  const { problems, results } = await drill(STANDARD, { handler, message, sideEffects: () => [...done] });

  expect(problems).toEqual([]);
  expect(results).toHaveLength(6);
}, 30_000);

test.each([
  ['swallows a failure', STANDARD, async () => failed([]), 'lost', 'swallowed the failure'],
  [
    'lists failures that its mapping ignores',
    stackWith({ 'Trigger.FunctionResponseTypes': [] }),
    reporting,
    'lost',
    'lacks ReportBatchItemFailures',
  ],
  [
    'names failures under the wrong key',
    STANDARD,
    async ({ Records }) => ({ batchItemFailures: Records.filter(isBad).map(({ messageId }) => ({ messageId })) }),
    'parked',
    'invalid response',
  ],
  [
    'parses outside its error handling',
    STANDARD,
    async ({ Records }) => void Records.map(({ body }) => JSON.parse(body)),
    'parked',
    '9 healthy messages',
  ],
  [
    'throws, and so parks another FIFO group',
    ORDERED,
    async ({ Records }) => void Records.map(({ body }) => JSON.parse(body)),
    'parked',
    '1 healthy message of another group',
  ],
  ['carries on after a failure in a FIFO group', ORDERED, reporting, 'disorder', 'carried on after the failure'],
])('the poison drill finds a handler that %s', async (_, template, handler, headline, words) => {
  expect(await drillOne('poison', template, handler)).toMatchObject({
    verdict: 'fail',
    headline,
    summary: expect.stringContaining(words),
  });
});

test('a handler that throws on the poison message is told what to do instead', async () => {
  const handler = async ({ Records }) => void Records.map(({ body }) => JSON.parse(body));
  const advice = 'list that record in batchItemFailures';

  expect((await drillOne('poison', STANDARD, handler)).summary).toContain(advice);
  expect((await drillOne('poison', ORDERED, handler)).summary).toContain('and the later ones of its group');
  // That alone would lose the message, while the mapping ignores the list.
  const ignoringList = stackWith({ 'Trigger.FunctionResponseTypes': [] });
  expect((await drillOne('poison', ignoringList, handler)).summary).not.toContain(advice);
});

test('a FIFO handler that stops at its first failure keeps the order', async () => {
  const handler = async ({ Records }) => failed(Records.some(isBad) ? Records.slice(Records.findIndex(isBad)) : []);

  expect((await drillOne('poison', ORDERED, handler)).verdict).toBe('pass');
});

describe('side effects', () => {
  test('one that is repeated on redelivery is quoted', async () => {
    const charge = jest.fn();
    const handler = async ({ Records }) => Records.forEach(({ body }) => charge(JSON.parse(body).job));

    const result = await drillOne('flaky', STANDARD, handler, { sideEffects: () => charge.mock.calls });

    expect(result).toMatchObject({ headline: 'twice', summary: expect.stringMatching(/side effect twice .*\[\d+\]/) });
  });

  test('a message that the handler sends on is seen without being listed', async () => {
    const template = stackWith({
      Next: queue(),
      'Runner.Environment': { Variables: { NEXT: ref('Next') } },
      RunnerRole: role(consume('Jobs'), allow('sqs:SendMessage', arn('Next'))),
    });
    const sqs = new SQSClient({ endpoint: 'http://127.0.0.1:9', useQueueUrlAsEndpoint: false });
    const handler = async ({ Records }) => {
      for (const { body } of Records) {
        await sqs.send(new SendMessageCommand({ QueueUrl: process.env.NEXT, MessageBody: body }));
      }
    };

    expect((await drillOne('flaky', template, handler)).summary).toMatch(/side effect twice .* to Next/);
  }, 30_000);

  test('where none can be seen, the drill does not pass', async () => {
    const { problems } = await drill(STANDARD, { drills: ['flaky'], handler: reporting, message });

    expect(problems).toEqual([expect.stringMatching(/^Jobs skips flaky\..*sideEffects/s)]);
  });
});

test('a handler that cannot process the healthy message is told why', async () => {
  const result = await drillOne('burst', STANDARD, async () => Promise.reject(new Error('no such table')));

  expect(result.summary).toBe('A healthy message was never processed: Runner threw: no such table.');
});

test.each([
  [STANDARD, { handler: reporting }, 'Add message'],
  [STANDARD, { message }, 'Add handler'],
  [STANDARD, { drills: ['posion'] }, 'Choose from: delivery, poison'],
  [STANDARD, { queue: 'Parked' }, 'no work queue Parked'],
  [STANDARD, { sideEffect: () => [] }, 'no option sideEffect'],
  [stackWith(POLLED), { handler: reporting, message }, 'No Lambda function consumes Jobs'],
])('a mistaken call is refused: %#', async (template, options, advice) => {
  await expect(drill(template, options as never)).rejects.toThrow(advice);
});

describe('objectives', () => {
  const late = stackWith({ 'JobsAge.Threshold': 28_800 });
  const drills = ['outage'] as const;

  test.each([
    [0, {}],
    [1, { failOn: 'warning' }],
    [1, { pageWithin: Duration.minutes(30) }],
    [1, { perQueue: { Jobs: { pageWithin: 1800 } } }],
    [0, { pageWithin: 1800, failOn: 'never' }],
  ] as const)('give %i problems (case %#)', async (count, options) => {
    const { problems, results } = await drill(late, { drills, ...options });

    expect(problems).toHaveLength(count);
    expect(results[0].cures).toMatchObject([{ rule: 'pages-late', resource: 'JobsAge' }]);
  });

  test.each([
    [{ pageWithin: '30m' }, 'Give a Duration'],
    [{ pageWithin: 5 }, 'from 1 minute'],
    [{ perQueue: { Job: { rideOut: 60 } } }, 'Jobs'],
    [{ perQueue: { Jobs: { rideout: 60 } } }, 'no option rideout'],
    [{ failOn: 'warn' }, 'error, warning'],
  ])('refuse %j', async (options, advice) => {
    await expect(drill(late, options as never)).rejects.toThrow(advice);
  });
});
