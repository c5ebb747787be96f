import { App, appOf, POLLS_JOBS, project, QUEUE, samFunction, samTemplate } from './project';
import { storyOf } from '../../src/emulator/narration';

jest.setTimeout(120_000);

const handling = (body: string, properties?: object) =>
  appOf({ 'src/index.js': `exports.handler = async (event, context) => { ${body} };` }, properties);

describe('kinds of handler', () => {
  const ECHO = 'async (event) => event.n';
  test.each([
    ['CommonJS', 'index.handler', { 'src/index.js': `exports.handler = ${ECHO}` }],
    ['.mjs with top-level await', 'index.handler', { 'src/index.mjs': `await 0; export const handler = ${ECHO}` }],
    [
      'a package of type module',
      'index.handler',
      { 'src/index.js': `export const handler = ${ECHO}`, 'src/package.json': { type: 'module' } },
    ],
    [
      'CommonJS in a project of type module',
      'index.handler',
      { 'src/index.js': `exports.handler = ${ECHO}`, 'package.json': { type: 'module' } },
    ],
    ['a nested path and export', 'a.b/app.routes.go', { 'src/a.b/app.cjs': `exports.routes = { go: ${ECHO} }` }],
    [
      'a callback',
      'index.handler',
      { 'src/index.js': 'exports.handler = (e, c, done) => setTimeout(done, 1, null, e.n)' },
    ],
    ['context.succeed', 'index.handler', { 'src/index.js': 'exports.handler = (e, c) => { c.succeed(e.n) }' }],
  ])('%s', async (_, Handler, files) => {
    expect(await appOf(files, { Handler }).invoke({ n: 'é'.repeat(100_000) })).toHaveLength(100_000);
  });

  test.each([
    ['nodejs22.x', null],
    ['nodejs24.x', 7],
  ])('on %s, a synchronous handler that returns 7 gives %s', async (Runtime, response) => {
    expect(await appOf({ 'src/index.js': 'exports.handler = () => 7' }, { Runtime }).invoke()).toBe(response);
  });
});

test('nodejs24.x runs no handler that takes a callback', async () => {
  const app = appOf({ 'src/index.js': 'exports.handler = (e, c, done) => done()' }, { Runtime: 'nodejs24.x' });
  await expect(app.invoke()).rejects.toThrow('takes a callback');
});

describe('failures have the names that Lambda gives them', () => {
  test.each([
    ['exports.handler = async () => null.x', 'TypeError'],
    ['exports.handler = (event, context, done) => done(new RangeError("no"))', 'RangeError'],
    ['exports.handler = async () => process.exit(3)', 'Runtime.ExitError'],
    ['exports.handler = async () => { Promise.reject(new Error("lost")) }', 'Runtime.UnhandledPromiseRejection'],
    ['exports.handler = () => new Promise(() => setTimeout(() => { throw new URIError() }))', 'URIError'],
    ['exports.handler = () => new Promise(() => {})', 'Runtime.NodeJsExit'],
    ['exports.handler = async () => "x".repeat(6.1 * 2 ** 20)', 'Function.ResponseSizeTooLarge'],
    ['require("not-installed")', 'Runtime.ImportModuleError'],
    ['exports.handler = (', 'Runtime.UserCodeSyntaxError'],
    ['exports.other = () => {}', 'Runtime.HandlerNotFound'],
    ['throw new EvalError("at start")', 'EvalError'],
  ])('%s', async (code, name) => {
    await expect(appOf({ 'src/index.js': code }).invoke()).rejects.toMatchObject({ name });
  });
});

test('a process is reused after an error, and replaced after a crash', async () => {
  const app = appOf({
    'src/index.js': `let count = 0;
      exports.handler = async ({ how }) => {
        count++;
        if (how === 'throw') throw new Error('no');
        if (how === 'exit') process.exit(1);
        return count;
      };`,
  });
  await expect(app.invoke({ how: 'throw' })).rejects.toThrow('no');
  expect(await app.invoke()).toBe(2);
  await expect(app.invoke({ how: 'exit' })).rejects.toThrow('exit status 1');
  expect(await app.invoke()).toBe(1);
});

test('a handler that spins times out at its virtual deadline', async () => {
  const app = handling('for (;;);', { Timeout: 1 });
  expect(await app.invokeAll([{}])).toEqual([{ kind: 'timed-out' }]);
  expect(app.emulator.clock.now).toBe(1000);
  expect(app.emulator.caveats).toEqual([]);
});

test('a wait that is cut short of the timeout leaves a caveat', async () => {
  const app = appOf({ 'src/index.js': 'exports.handler = async () => { for (;;); }' }, {}, { patience: 0.05 });
  await expect(app.invoke()).rejects.toThrow('timed out');
  expect(app.emulator.caveats.map(({ cause }) => cause.kind)).toEqual(['io-still-open']);
});

test("the host's variables and AWS files do not reach the code, nor does the template's way round them", async () => {
  const Variables = { STAGE: 'dev', AWS_PROFILE: 'prod', AWS_ENDPOINT_URL_SQS: 'http://127.0.0.1:1' };
  process.env.HOST_SECRET = 'secret';
  const app = handling('return process.env', { Environment: { Variables } });
  const env = await app.invoke().finally(() => delete process.env.HOST_SECRET);
  expect(env).toMatchObject({
    STAGE: 'dev',
    AWS_ENDPOINT_URL: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    AWS_CREDENTIAL_PROFILES_FILE: '/dev/null',
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  expect(env.HOME).not.toBe(process.env.HOME);
  for (const name of ['HOST_SECRET', 'AWS_PROFILE', 'AWS_ENDPOINT_URL_SQS']) expect(env).not.toHaveProperty(name);
});

test("a message's story has what its invocation logged, and its error", async () => {
  const code = `exports.handler = async ({ Records: [{ body }] }) => {
    console.warn('got %s', body);
    process.stdout.write('unfinished ' + body);
    if (body === 'bad') throw new Error('no good');
  };`;
  const template = samTemplate({ Jobs: QUEUE, Fn: samFunction(POLLS_JOBS) });
  const app = new App(project({ 'template.json': template, 'src/index.js': code }));
  for (const body of ['good', 'bad']) app.queue('Jobs').send({ body });
  await app.driver.advance(1);

  const { message } = app.events.find((event) => event.type === 'failed') as { message: { origin: number } };
  expect(storyOf(app.events, message.origin, app.emulator).map(({ text }) => text)).toEqual([
    'Jobs: sent',
    'Jobs: received',
    'Fn: logged WARN: got bad',
    'Fn: logged: unfinished bad',
    'Jobs: failed: Fn threw: no good',
  ]);
});

describe('calls to AWS', () => {
  function appThatCalls(Policies: object[]): App {
    const code = `
      import * as sqs from '@aws-sdk/client-sqs';
      const client = new sqs.SQSClient();
      export const handler = ({ action, ...input }) =>
        client.send(new sqs[action + 'Command']({ QueueUrl: process.env.QUEUE_URL, ...input }));`;
    const Fn = samFunction({ Policies, Environment: { Variables: { QUEUE_URL: { Ref: 'Jobs' } } } });
    return new App(project({ 'template.json': samTemplate({ Jobs: QUEUE, Fn }), 'src/index.mjs': code }));
  }
  const QueueName = { 'Fn::GetAtt': ['Jobs', 'QueueName'] };

  test("use the project's SDK and a local queue URL, under the function's role", async () => {
    const app = appThatCalls([{ SQSSendMessagePolicy: { QueueName } }]);
    await app.invoke({ action: 'SendMessage', MessageBody: 'hello' });
    expect(app.events.filter(({ type }) => type === 'sent')).toMatchObject([{ message: { details: { hops: 1 } } }]);
    await expect(app.invoke({ action: 'PurgeQueue' })).rejects.toThrow(/not authorized/);
  });

  test('a long poll lets the virtual clock move', async () => {
    const app = appThatCalls([{ SQSPollerPolicy: { QueueName } }]);
    app.queue('Jobs').send({ body: 'late', delay: 15 });
    const { Messages } = await app.invoke({ action: 'ReceiveMessage', WaitTimeSeconds: 20 });
    expect(Messages).toMatchObject([{ Body: 'late' }]);
    expect(app.emulator.clock.now).toBe(15_000);
  });
});
