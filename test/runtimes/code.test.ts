import { join } from 'node:path';
import * as cdk from 'aws-cdk-lib';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { LogRetention, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { strToU8, zipSync } from 'fflate';
import { App, appOf, project, QUEUE, samFunction, samTemplate, write } from './project';

const returning = (expression: string) => `exports.handler = async () => ${expression};`;
const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

describe('a CDK app', () => {
  test.each([
    ['without the CLI', {}],
    ['with the metadata that the CLI asks for', { 'aws:cdk:enable-asset-metadata': true }],
    ['without staging', { 'aws:cdk:enable-asset-metadata': true, 'aws:cdk:disable-asset-staging': true }],
  ])('%s: assets and layers are found in stacks, nested stacks and stages', async (_, context) => {
    const folder = project({
      'top/index.js': returning("require('greeting') + require('/opt/nodejs/mark')"),
      'nested/index.js': returning("'nested'"),
      'staged.zip': zipOf({ 'index.js': returning("'staged'") }),
      'layer/nodejs/node_modules/greeting/index.js': "module.exports = 'hello'",
      'layer/nodejs/mark.js': "module.exports = '!'",
    });
    const app = new cdk.App({ outdir: join(folder, 'cdk.out'), context });
    const stack = new cdk.Stack(app, 'Shop');
    const codeAt = (path: string) => lambda.Code.fromAsset(join(folder, path));
    const common = { runtime: lambda.Runtime.NODEJS_20_X, handler: 'index.handler', timeout: cdk.Duration.minutes(1) };
    const layers = [new lambda.LayerVersion(stack, 'Layer', { code: codeAt('layer') })];
    new lambda.Function(stack, 'Top', { ...common, code: codeAt('top'), layers });
    new LogRetention(stack, 'Logs', { logGroupName: 'shop', retention: RetentionDays.ONE_DAY });
    new lambda.Function(stack, 'Inline', { ...common, code: lambda.Code.fromInline(returning("'inline'")) });
    new lambda.Function(new cdk.NestedStack(stack, 'Inner'), 'Nested', { ...common, code: codeAt('nested') });
    const staged = new cdk.Stack(new cdk.Stage(app, 'Prod'), 'Other');
    new lambda.Function(staged, 'Staged', { ...common, code: codeAt('staged.zip') });
    new Bucket(stack, 'Files', {
      autoDeleteObjects: true,
      removalPolicy: cdk.RemovalPolicy.DESTROY,
    }).enableEventBridgeNotification();
    app.synth();

    const running = new App(folder, { template: 'cdk.out' });
    const responses: string[] = [];
    for (const { fn } of running.runner.functions) responses.push(await running.invoke({}, fn.label));
    expect(responses.sort()).toEqual(['hello!', 'inline', 'nested', 'staged']);
  });
});

describe('a SAM app', () => {
  const TYPESCRIPT = {
    'src/lib/app.ts':
      "import { n } from './n';\nexport const go = async (): Promise<number> => { throw new Error(`${n}`); };",
    'src/lib/n.ts': 'export const n: number = 7;',
  };
  const builtBy = (BuildProperties: object, Handler = 'lib/app.go') =>
    samTemplate({ Fn: samFunction({ Handler }, { BuildMethod: 'esbuild', BuildProperties }) });

  test('takes the code, the runtime and the layers from Globals', async () => {
    const Globals = { Function: { Runtime: 'nodejs20.x', CodeUri: './fn/', Timeout: 60, Layers: [{ Ref: 'Shared' }] } };
    const Fn = { Type: 'AWS::Serverless::Function', Properties: { Handler: 'index.handler' } };
    const Shared = {
      Type: 'AWS::Serverless::LayerVersion',
      Metadata: { BuildMethod: 'nodejs20.x' },
      Properties: { ContentUri: 'shared' },
    };
    const folder = project({
      'template.json': samTemplate({ Fn, Shared }, { Globals }),
      'fn/index.mjs': "import a from 'a'; import b from '/opt/nodejs/b.mjs'; export const handler = async () => a + b;",
      'shared/node_modules/a/index.js': 'module.exports = 1',
      'shared/b.mjs': 'export default 2',
    });
    expect(await new App(folder).invoke()).toBe(3);
  });

  test.each([
    [{ EntryPoints: ['lib/app.ts'], Minify: true }, 'app.go'],
    [{ EntryPoints: ['lib/app.ts', 'lib/n.ts'], Format: 'esm', OutExtension: ['.js=.mjs'] }, 'lib/app.go'],
    [{}, 'lib/app.go'],
  ])('bundles TypeScript with %j, and a stack trace names the source', async (properties, handler) => {
    const folder = project({ 'template.json': builtBy(properties, handler), ...TYPESCRIPT });
    await expect(new App(folder).invoke()).rejects.toMatchObject({
      message: '7',
      stack: expect.stringContaining(join(folder, 'src/lib/app.ts:2')),
    });
  });

  test("esbuild's error names the file and the line", async () => {
    const folder = project({ 'template.json': builtBy({}), 'src/lib/app.ts': '\nexport const = 1' });
    await expect(new App(folder).invoke()).rejects.toThrow(/src\/lib\/app\.ts:2: esbuild failed/);
  });

  test('runs the source, with the dependencies that sam build installed', async () => {
    const app = appOf({
      'src/index.js': returning("'edited ' + require('dependency')"),
      '.aws-sam/build/Fn/index.js': returning("'stale'"),
      '.aws-sam/build/Fn/node_modules/dependency/index.js': "module.exports = 'code'",
    });
    expect(await app.invoke()).toBe('edited code');
  });

  test('does not build the output of sam build again', async () => {
    const Fn = samFunction(
      { CodeUri: 'Fn' },
      { BuildMethod: 'esbuild', BuildProperties: { EntryPoints: ['index.ts'] } },
    );
    const folder = project({
      '.aws-sam/build/template.yaml': samTemplate({ Fn }),
      '.aws-sam/build/Fn/index.js': returning("'built'"),
    });
    expect(await new App(folder, { template: '.aws-sam/build/template.yaml' }).invoke()).toBe('built');
  });
});

test('the notes name another version, a layer from elsewhere and a variable that is not known', () => {
  const Layers = ['arn:aws:lambda:us-east-1:111111111111:layer:Tools:1'];
  const Environment = { Variables: { STAGE: { Ref: 'Stage' } } };
  const Fn = samFunction({ Runtime: 'nodejs16.x', Layers, Environment });
  const template = samTemplate({ Fn }, { Parameters: { Stage: { Type: 'String' } } });
  expect(new App(project({ 'template.json': template, 'src/index.js': '' })).runner.notes).toEqual([
    expect.stringContaining("Code for nodejs16.x runs on this machine's Node.js"),
    expect.stringContaining('layer:Tools:1 of Fn is not on this machine'),
    expect.stringContaining('Only a deployment settles STAGE'),
  ]);
});

test("a queue's URL in inline code is local", async () => {
  const Fn = samFunction({ CodeUri: undefined, InlineCode: { 'Fn::Sub': returning("'${Jobs}'") } });
  const app = new App(project({ 'template.json': samTemplate({ Jobs: QUEUE, Fn }) }));
  expect(await app.invoke()).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/0{12}\/.*Jobs$/);
});

test.each([
  ['leads out of it', zipOf({ '../escaped.js': '' })],
  ['cannot be unzipped', 'not a zip'],
])('an archive that %s is refused', async (problem, archive) => {
  await expect(appOf({ 'code.zip': archive }, { CodeUri: 'code.zip' }).invoke()).rejects.toThrow(problem);
});

test.each([
  ['image', { PackageType: 'Image', Runtime: undefined, CodeUri: undefined }],
  ['remote', { CodeUri: 's3://bucket/code.zip' }],
  ['remote', { CodeUri: { Bucket: 'bucket', Key: 'code.zip' } }],
  ['missing', { CodeUri: 'dist' }],
  ['runtime', { Runtime: 'dotnet8' }],
  ['not-built', {}],
  ['not-built', { Runtime: 'java21', Handler: 'shop.Billing::handleRequest' }],
  ['not-built', { Runtime: 'provided.al2023' }],
  ['foreign-executable', { Runtime: 'provided.al2023', CodeUri: 'foreign' }],
])('the reason why it cannot run is %s for %j', (problem, properties) => {
  const { runner, emulator } = appOf({ 'src/index.ts': '', 'foreign/bootstrap': '\x7fELF' }, properties);
  expect(runner.functions).toMatchObject([{ cannotRun: { problem } }]);
  expect([...emulator.functions.values()]).toMatchObject([{ hasHandler: false }]);
});

test.each([
  ['v1.18.45', 'config v1.18.45) ignores AWS_ENDPOINT_URL'],
  ['v1.9.0', 'config v1.9.0) ignores AWS_ENDPOINT_URL'],
  ['v1.21.0', 'exit status 3'],
])('an executable that lists %s of the Go SDK fails with "%s"', async (version, message) => {
  const bootstrap = `#!/bin/sh\nexit 3\ndep\tgithub.com/aws/aws-sdk-go-v2/config\t${version}\th1:`;
  await expect(appOf({ 'src/bootstrap': bootstrap }, { Runtime: 'provided.al2023' }).invoke()).rejects.toThrow(message);
});

test('a trial names the code that does not load, and a snapshot keeps the last good version', async () => {
  const good = appOf(
    { 'src/index.js': 'exports.handler = async ({ exit }) => (exit ? process.exit(1) : 1)' },
    {},
    { snapshot: true },
  );
  expect(await good.runner.trial()).toEqual([]);
  expect(good.runner.watchPaths).toEqual([join(good.folder, 'src')]);

  write(good.folder, { 'src/index.js': 'exports.handler = (' });
  const [{ error }] = await new App(good.folder, { snapshot: true }).runner.trial();
  expect(error.name).toBe('Runtime.UserCodeSyntaxError');
  expect(error.stack).toContain(join(good.folder, 'src/index.js:1'));
  await expect(good.invoke({ exit: true })).rejects.toThrow('exit status 1');
  expect(await good.invoke()).toBe(1);
});
