import { join } from 'node:path';
import { drill } from '../../src/testing';
import { project } from '../runtimes/project';
import { cli } from '../support/cli';
import { allow, arn, consume, queue, ref, REPEAT_ALARM, resource, role, stackWith } from '../support/sound-stack';

jest.setTimeout(180_000);

/** A handler that does `work` on each `body`, and `onError` with what that throws. */
const handler = (work: string, onError = 'failures.push({ itemIdentifier: messageId })') => `
  exports.handler = async ({ Records }) => {
    const failures = [];
    for (const { body, messageId, receiptHandle, messageAttributes } of Records) {
      try { ${work} } catch (error) { ${onError} }
    }
    return { batchItemFailures: failures };
  };`;
const PARSE = 'JSON.parse(body)';
const NEEDS_ORDER = "if (!Number.isInteger(JSON.parse(body).orderId)) throw new Error('orderId is missing')";
const LOG_AND_REPORT = 'console.error(error); failures.push({ itemIdentifier: messageId })';
const SEND = `const { SQS } = require(${JSON.stringify(require.resolve('@aws-sdk/client-sqs'))});
  await new SQS().sendMessage({ QueueUrl: process.env.NEXT, MessageBody: String(JSON.parse(body).id) })`;

const stackRunning = (ZipFile: string, changes = {}) =>
  stackWith(
    REPEAT_ALARM,
    {
      'Runner.Code': { ZipFile },
      'Runner.Runtime': 'nodejs22.x',
      'Runner.Handler': 'index.handler',
    },
    changes,
  );
const WITH_NEXT = { Next: queue(), 'Runner.Environment': { Variables: { NEXT: ref('Next') } } };

async function drillCode(
  drills: string,
  code: string,
  { changes = {}, files = {}, flags = (_: string) => [] as string[] } = {},
) {
  const folder = project({ 'template.json': stackRunning(code, changes), ...files });
  const chosen = ['--queue', 'Jobs', '--drill', drills, '--format', 'json'];
  const result = await cli('drill', join(folder, 'template.json'), '--handlers', ...chosen, ...flags(folder));
  const results = result.stdout === '' ? [] : JSON.parse(result.stdout).drills;
  return { ...result, results, first: results[0] };
}

test('careful code passes every drill on the default samples', async () => {
  const { problems, results } = await drill(stackRunning(handler(PARSE)), { handlers: 'auto' });
  expect(problems).toEqual([]);
  expect(results.map(({ verdict }) => verdict)).toEqual(Array(6).fill('pass'));
});

test.each([
  ['logs an error and goes on', handler(PARSE, 'console.log(error)'), 'swallowed the failure'],
  ['logs only what the parser said', handler(`console.log(${PARSE})`, 'console.log(error.message)'), 'swallowed'],
  ['drops an error in silence', handler(`console.log(${PARSE})`, ''), 'swallowed the failure'],
  ['reports the wrong id', handler(PARSE, 'failures.push({ itemIdentifier: receiptHandle })'), 'invalid response'],
])('poison finds code that %s', async (_, code, text) => {
  const { exitCode, first } = await drillCode('poison', code);
  expect(first).toMatchObject({ verdict: 'fail', severity: 'error' });
  expect(JSON.stringify(first)).toContain(text);
  expect(exitCode).toBe(1);
});

test('code that never reads a body has swallowed nothing, and is asked for a poison', async () => {
  const { first } = await drillCode('poison', `console.log('cold start'); ${handler('console.log(body)')}`);
  expect(first).toMatchObject({ verdict: 'skipped', summary: expect.stringContaining('queues.NAME.poison') });
});

test.each([
  ['reported', handler(SEND), 'stuck'],
  ['swallowed', handler(SEND, ''), 'lost'],
])('a missing grant is found when its error is %s', async (_, code, headline) => {
  const { exitCode, first } = await drillCode('delivery', code, { changes: WITH_NEXT });
  expect(first).toMatchObject({ headline, impact: 'broken', summary: expect.stringContaining('sqs:SendMessage') });
  expect(exitCode).toBe(1);
});

describe('code that stores each message through another function', () => {
  const sdk = (name: string) => `require(${JSON.stringify(require.resolve(`@aws-sdk/client-${name}`))})`;
  const INVOKE = `const { FunctionError } = await new (${sdk('lambda')}.Lambda)().invoke({
      FunctionName: process.env.STORE, Payload: JSON.stringify(JSON.parse(body)) });
    if (FunctionError) throw new Error('not stored')`;
  const PUT = `exports.handler = ({ id }) => new (${sdk('dynamodb')}.DynamoDB)().putItem({
    TableName: process.env.TABLE, Item: { id: { S: id } } })`;
  const withStore = (action: string) => ({
    Table: resource('DynamoDB::Table', {
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    }),
    StoreRole: role(allow(action, arn('Table'))),
    Store: resource('Lambda::Function', {
      Role: arn('StoreRole'),
      Runtime: 'nodejs22.x',
      Handler: 'index.handler',
      Timeout: 15,
      Code: { ZipFile: PUT },
      Environment: { Variables: { TABLE: ref('Table') } },
    }),
    RunnerRole: role(consume('Jobs'), allow('lambda:InvokeFunction', arn('Store'))),
    'Runner.Environment': { Variables: { STORE: ref('Store') } },
  });

  test.each([
    ['dynamodb:PutItem', 'pass', 'processed'],
    ['dynamodb:GetItem', 'fail', 'The role of Store does not allow its code to call dynamodb:PutItem'],
  ])('with a grant of %s gives %s', async (action, verdict, text) => {
    const { first } = await drillCode('delivery', handler(INVOKE), { changes: withStore(action) });
    expect(first).toMatchObject({ verdict, summary: expect.stringContaining(text) });
  });
});

test('with the grant, a send that is repeated after a crash is a warning', async () => {
  const changes = { ...WITH_NEXT, RunnerRole: role(consume('Jobs'), allow('sqs:SendMessage', arn('Next'))) };
  const { exitCode, first } = await drillCode('flaky', handler(SEND), { changes });
  expect(first).toMatchObject({ headline: 'twice', severity: 'warning' });
  expect(exitCode).toBe(0);
});

test('code that rejects the default sample is no broken stack, and no pass', async () => {
  const { exitCode, results, stderr } = await drillCode('delivery,poison', handler(NEEDS_ORDER, LOG_AND_REPORT));
  expect(results.map(({ verdict }) => verdict)).toEqual(['skipped', 'skipped']);
  expect(results[0].summary).toMatch(/rejects the made-up \{"id":"sample-1"\}.*orderId is missing.*--samples FILE/);
  expect(stderr).toContain('the code that consumes Jobs was not drilled');
  expect(exitCode).toBe(2);
});

test('a fault of the stack is still found when its code rejects the sample', async () => {
  const changes = { 'Jobs.RedrivePolicy': undefined };
  const { exitCode, first } = await drillCode('poison', handler(NEEDS_ORDER), { changes });
  expect(first).toMatchObject({ verdict: 'fail', headline: 'lost' });
  expect(exitCode).toBe(1);
});

test.each([
  ['does not load', "require('no-such-library')", {}, /does not load here: .*no-such-library/],
  ['is in S3', '', { 'Runner.Code': { S3Bucket: 'b', S3Key: 'k.zip' } }, /cannot run here.*before it was packaged/],
])('code that %s is named with the reason', async (_, code, changes, reason) => {
  const { exitCode, first } = await drillCode('delivery', code, { changes });
  expect(first).toMatchObject({ verdict: 'skipped', summary: expect.stringMatching(reason) });
  expect(exitCode).toBe(2);
});

describe('samples', () => {
  const SETTINGS = `
queues:
  Jobs:
    samples:
      - '{"orderId": {{n}}}'
    poison: '{"orderId": "none"}'
`;
  const withSettings = (folder: string) => ['--config', join(folder, 'settings.yaml')];
  const withFile = (folder: string) => ['--samples', `Jobs=${join(folder, 'samples')}`];

  test('come from the settings', async () => {
    const options = { files: { 'settings.yaml': SETTINGS }, flags: withSettings };
    const { results } = await drillCode('delivery,poison', handler(NEEDS_ORDER), options);
    expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'pass']);
  });

  test('come from an export, whose attributes are sent and whose bad messages are the poison', async () => {
    const attributes = { tenant: { DataType: 'String', StringValue: 'a' } };
    const samples = ['{}', '{"orderId":1}'].map((body) => JSON.stringify({ version: 1, attributes, body })).join('\n');
    const files = { samples, 'settings.yaml': 'queues: { Jobs: { samplesFile: samples } }' };
    const code = handler(`messageAttributes.tenant.stringValue; if (body === '{}') throw new Error('empty')`);
    expect((await drillCode('poison', code, { files, flags: withSettings })).first.verdict).toBe('pass');
  });

  test('that the user gave must be processed', async () => {
    const options = { files: { samples: '{"orderId":1}\n{"orderID":2}\n' }, flags: withFile };
    const { exitCode, first } = await drillCode('delivery', handler(NEEDS_ORDER, 'throw error'), options);
    expect(first.summary).toContain('did not process the sample {"orderID":2}: it threw: orderId is missing');
    expect(exitCode).toBe(1);
  });

  test('that can be processed only once are asked to differ', async () => {
    const code = `const seen = new Set(); ${handler("if (seen.has(body)) throw new Error('known'); seen.add(body)")}`;
    const { first } = await drillCode('delivery', code, { files: { samples: '{"orderId":1}' }, flags: withFile });
    expect(first).toMatchObject({ verdict: 'fail', summary: expect.stringContaining('put {{n}} in the sample') });
  });

  test('need --handlers', async () => {
    expect(await cli('drill', '--samples', 'orders.json')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Add --handlers'),
    });
  });
});
