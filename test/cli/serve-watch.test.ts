import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { POLLS_JOBS, project, QUEUE, samFunction, samTemplate, write } from '../runtimes/project';
import { cli } from '../support/cli';
import { serve } from '../support/serve';

const logs = (version: string) => `exports.handler = async (e) => console.log('${version} got ' + e.Records[0].body);`;
const RESOURCES = { Jobs: QUEUE, Idle: QUEUE, Fn: samFunction(POLLS_JOBS) };

let server: Awaited<ReturnType<typeof serve>> | undefined;
afterEach(() => server?.stop());

async function watched(path: string, ...options: string[]) {
  server = await serve(path, '--watch', ...options);
  const { endpoint, printed } = server;
  const call = async (name: string, body?: object) =>
    (await fetch(`${endpoint}/_control/${name}`, body && { method: 'POST', body: JSON.stringify(body) })).json() as any;
  let reloads = 0;
  return {
    call,
    printed,
    send: (queue: string, body: string) => call('send', { queue, body }),
    depths: async () => Object.fromEntries((await call('state')).queues.map(({ label, visible }) => [label, visible])),
    /** Waits for the next reload, good or bad, and gives what it printed. */
    async reload() {
      const output = await printed(new RegExp(`(eloaded\\.[^]*?){${++reloads}}`));
      return output.slice(output.search(/(Not r|R)eloaded\.(?![^]*eloaded\.)/));
    },
  };
}

test('an edit to a handler goes live, a broken one does not, and the messages stay', async () => {
  const folder = project({ 'template.json': samTemplate(RESOURCES), 'src/index.js': logs('v1') });
  const { send, printed, reload, depths } = await watched(join(folder, 'template.json'), '--handlers');
  await send('Idle', 'waiting');
  await send('Jobs', 'one');
  await printed(/v1 got one/);

  write(folder, { 'src/index.js': logs('v2') });
  expect(await reload()).toMatch(/^Reloaded\./);
  await send('Jobs', 'two');
  await printed(/v2 got two/);

  write(folder, { 'src/index.js': 'exports.handler = (' });
  expect(await reload()).toMatch(
    /^Not reloaded\. The last good version keeps running\.\n +Fn does not start: .*Syntax/,
  );
  await Promise.all(['a', 'b', 'c'].map((body) => send('Jobs', body)));
  await printed(/(v2 got [abc][^]*){3}/);
  expect(await depths()).toMatchObject({ Idle: 1 });
});

test('a function that never started does not hold back the edits of another', async () => {
  const Other = samFunction({ CodeUri: 'other' });
  const files = { 'src/index.js': logs('v1'), 'other/index.js': "require('not-installed');" };
  const folder = project({ 'template.json': samTemplate({ ...RESOURCES, Other }), ...files });
  const { printed, reload } = await watched(join(folder, 'template.json'), '--handlers');
  await printed(/Other does not start: .*not-installed/);
  write(folder, { 'src/index.js': logs('v2') });
  expect(await reload()).toMatch(/^Reloaded\./);
});

test('a new function that does not start does not hold back the edit that adds it', async () => {
  const files = { 'src/index.js': logs('v1'), 'other/index.js': "require('not-installed');" };
  const folder = project({ 'template.json': samTemplate(RESOURCES), ...files });
  const { reload } = await watched(join(folder, 'template.json'), '--handlers');
  write(folder, { 'template.json': samTemplate({ ...RESOURCES, Other: samFunction({ CodeUri: 'other' }) }) });
  expect(await reload()).toMatch(/^Reloaded\./);
});

test('an edit to the template that points a function at a missing handler does not go live', async () => {
  const folder = project({ 'template.json': samTemplate(RESOURCES), 'src/index.js': logs('v1') });
  const { send, printed, reload } = await watched(join(folder, 'template.json'), '--handlers');
  await send('Jobs', 'one');
  await printed(/v1 got one/);
  const Fn = samFunction({ ...POLLS_JOBS, Handler: 'index.missing' });
  write(folder, { 'template.json': samTemplate({ ...RESOURCES, Fn }) });
  expect(await reload()).toMatch(/^Not reloaded\..*\n +Fn does not start/);
});

test('an edit to the template goes live, unless it cannot be read or deployed', async () => {
  const folder = project({ 'template.json': { Resources: { Jobs: QUEUE, Old: QUEUE } } });
  const { send, reload, depths } = await watched(join(folder, 'template.json'));
  await send('Jobs', 'one');
  await send('Old', 'two');

  write(folder, { 'template.json': '{"Resources": {' });
  expect(await reload()).toMatch(/^Not reloaded\..*\n +.*template\.json/);
  const refused = { Type: 'AWS::SQS::Queue', Properties: { VisibilityTimeout: 50_000 } };
  write(folder, { 'template.json': { Resources: { Jobs: refused } } });
  expect(await reload()).toMatch(/AWS would refuse to deploy Jobs: VisibilityTimeout is 50000/);
  expect(await depths()).toEqual({ Jobs: 1, Old: 1 });

  write(folder, { 'template.json': { Resources: { Jobs: QUEUE, New: QUEUE } } });
  expect(await reload()).toMatch(/^Reloaded\.\n +Old is no longer in the stack\. It stays here, with its 1 message\./);
  expect(await depths()).toEqual({ Jobs: 1, New: 0, Old: 1 });
});

describe('a CDK app', () => {
  /** Writes an assembly as CDK does, with a queue for each of these names and one that the context names. */
  const appWith = (...names: string[]) => `
    const { writeFileSync } = require('node:fs');
    const names = [...${JSON.stringify(names)}, JSON.parse(process.env.CDK_CONTEXT_JSON).queue];
    const Resources = Object.fromEntries(names.map((name) => [name, { Type: 'AWS::SQS::Queue' }]));
    const properties = { templateFile: 'Shop.template.json' };
    const artifacts = { Shop: { type: 'aws:cloudformation:stack', properties } };
    writeFileSync(process.env.CDK_OUTDIR + '/Shop.template.json', JSON.stringify({ Resources }));
    writeFileSync(process.env.CDK_OUTDIR + '/manifest.json', JSON.stringify({ version: '48.0.0', artifacts }));`;
  const CDK_JSON = { app: 'node app.js', context: { queue: 'FromContext' } };

  test('is synthesized at the start and after each edit, and leaves nothing in its output folder', async () => {
    const folder = project({ 'cdk.json': CDK_JSON, 'app.js': appWith('Jobs') });
    const { send, reload, depths } = await watched(join(folder, 'cdk.out'));
    expect(server!.banner).toContain('Watching for edits. Each one runs: node app.js');
    await send('Jobs', 'one');

    write(folder, { 'app.js': "throw new Error('no such construct');" });
    expect(await reload()).toMatch(/^Not reloaded\..*\n +"node app\.js" ended with exit code 1\.[^]*no such construct/);
    write(folder, { 'app.js': appWith('Jobs', 'More') });
    expect(await reload()).toMatch(/^Reloaded\./);
    expect(await depths()).toEqual({ Jobs: 1, More: 0, FromContext: 0 });

    await server!.stop();
    expect(readdirSync(join(folder, 'cdk.out'))).toEqual([]);
  });

  test('that does not synthesize at the start is an error, with its output and the way out', async () => {
    const folder = project({ 'cdk.json': CDK_JSON, 'app.js': "throw new Error('env is required');" });
    const { exitCode, stderr } = await cli('serve', folder, '--watch', '--port', '0');
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/exit code 1\. .*--build "[^]*env is required/)]);
    expect(existsSync(join(folder, 'cdk.out/manifest.json'))).toBe(false);
  });
});

test('--build without --watch is bad usage', async () => {
  expect(await cli('serve', '--build', 'make')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/--watch/),
  });
});
