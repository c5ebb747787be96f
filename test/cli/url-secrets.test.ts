import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { SNS } from '@aws-sdk/client-sns';
import { App, Duration, NestedStack, Stack } from 'aws-cdk-lib';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import * as sns from 'aws-cdk-lib/aws-sns';
import { UrlSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { SafeQueue, SafeQueueChecks } from 'cdk-safe-queues';
import { emulate } from 'cdk-safe-queues/testing';
import { readTopology } from '../../src/template';
import { cli } from '../support/cli';
import { serve } from '../support/serve';

const folder = mkdtempSync(join(tmpdir(), 'url-secrets-'));
afterAll(() => rmSync(folder, { recursive: true }));

const SLACK = 'https://SECRET:SECRET@hooks.example.com/services/SECRET?key=SECRET';
const LONG = `https://hooks.example.com/${'SECRET'.repeat(50)}`;
const SAM_TEMPLATE = join(__dirname, 'fixtures/webhooks.yaml');

/** CDK makes each subscription's construct ID and logical ID from its URL. */
function appPaging(name: string, urls: string[], { broken = false, withChildren = false } = {}) {
  const app = new App({ outdir: join(folder, name), context: { 'aws:cdk:enable-path-metadata': true } });
  const stack = new Stack(app, 'Shop');
  const topic = new sns.Topic(stack, 'OnCall');
  const undelivered = new sqs.Queue(stack, 'Undelivered', broken ? { fifo: true } : {});
  for (const url of urls) {
    const subscription = topic.addSubscription(new UrlSubscription(url, { deadLetterQueue: undelivered }));
    if (!withChildren) continue;
    new sqs.Queue(subscription, 'Plain');
    // CDK names its template file after its path. With the long URL, no file system would take that name.
    if (url !== LONG) new sqs.Queue(new NestedStack(subscription, 'Inner'), 'Nested');
    const fn = new lambda.Function(subscription, 'Work', {
      runtime: lambda.Runtime.NODEJS_22_X,
      handler: 'index.handler',
      code: lambda.Code.fromInline('exports.handler = () => {};'),
    });
    // The ID of the event source is made from the queue's path, and so holds the URL a second time.
    fn.addEventSource(new SqsEventSource(new SafeQueue(subscription, 'Safe')));
  }
  const dead = new sqs.Queue(stack, 'Dead');
  new sqs.Queue(stack, 'Orders', { deadLetterQueue: { queue: dead, maxReceiveCount: 3 } });
  const waiting = dead.metricApproximateNumberOfMessagesVisible();
  waiting.createAlarm(stack, 'Alarm', { threshold: 1, evaluationPeriods: 1 }).addAlarmAction(new SnsAction(topic));
  return app;
}

const app = appPaging('app', [SLACK, LONG]);
const assembly = app.synth().directory;
const rotated = appPaging('rotated', [`${SLACK}2`, LONG]).synth().directory;
const brokenApp = appPaging('broken', [SLACK, LONG], { broken: true });
const brokenAssembly = brokenApp.synth().directory;
const appWithChildren = appPaging('children', [SLACK, LONG], { withChildren: true });
const withChildren = appWithChildren.synth().directory;

const inFormats = (command: string[], formats: string) =>
  formats.split(' ').map((format) => [...command, '--format', format]);
const asNewSide = (args: string[]) => args.map((arg) => (arg === '--parameter' ? '--new-parameter' : arg));

/** The banner of `serve` names these variables. */
const withoutVariableNames = (output: string) =>
  output.replace(/AWS_(SECRET_KEY|SECRET_ACCESS_KEY|ENDPOINT_URL_SECRETS_MANAGER)\b/g, '');

describe.each([
  ['a CDK app', [assembly]],
  ['a SAM template', [SAM_TEMPLATE, '--parameter', 'Given=https://given.example.com/SECRET']],
  ['a CDK app with findings on its subscriptions', [brokenAssembly]],
  ['a CDK app with constructs under its subscriptions', [withChildren]],
  ['a SAM template with findings on a subscription', [SAM_TEMPLATE, '--parameter', 'Broken=true']],
])('on %s', (_name, input) => {
  test.each(
    [
      ...inFormats(['check'], 'text json sarif junit'),
      ...inFormats(['check', '--fix', '--dry-run', '--fail-on=warning', '--alerts-to=a@example.com'], 'text json'),
      ...inFormats(['drill', '--drill', 'poison', '--verbose'], 'text json junit markdown html'),
      ...inFormats(['cost', '--messages', '1000'], 'text json markdown'),
      ...inFormats(['diff', join(__dirname, 'fixtures/webhook.template.json')], 'text json markdown'),
    ].map((args) => [args.at(0), args.at(-1), args] as const),
  )('%s as %s shows no secret', async (command, _format, args) => {
    const { exitCode, stdout, stderr } = await cli(...args, ...(command === 'diff' ? asNewSide(input) : input));
    // A report in which every drill was skipped exits with 2 as well.
    expect(Number(exitCode) < 2 || stderr.includes('every drill was skipped')).toBe(true);
    expect(stdout + stderr).not.toContain('SECRET');
  });

  test('a baseline holds no secret, and sets every finding aside', async () => {
    const file = join(mkdtempSync(join(folder, 'baseline-')), 'baseline.json');
    await cli('check', ...input, '--write-baseline', file);
    expect(readFileSync(file, 'utf8')).not.toContain('SECRET');
    expect((await cli('check', ...input, '--baseline', file)).exitCode).toBe(0);
  });

  test('a subscription cannot be made to print one', () => {
    expect(inspect(readTopology([input[0]]).all('route'), { depth: null, showHidden: true })).not.toContain('SECRET');
  });
});

test('a drill names the host that was paged', async () => {
  const { stdout } = await cli('drill', SAM_TEMPLATE, '--drill', 'poison', '--format', 'json');
  expect(stdout).toMatch(/told .*https:\/\/inline\.example\.com /);
});

test('two subscriptions to one host have a finding each', async () => {
  const { findings } = JSON.parse((await cli('check', brokenAssembly, '--format', 'json')).stdout);
  const resources = findings.filter(({ rule }) => rule === 'dlq-incompatible').map(({ resource }) => resource);
  expect(new Set(resources).size).toBe(2);
});

test('diff tells of a URL that changes, and of no other', async () => {
  const { changes } = JSON.parse((await cli('diff', assembly, rotated, '--format', 'json')).stdout);
  expect(changes).toMatchObject([
    { subject: 'Endpoint', message: expect.stringContaining('changes to another URL at https://hooks.example.com.') },
  ]);
});

test('a baseline that names a subscription by its logical ID in the template still holds', async () => {
  const [template, baseline] = ['template', 'baseline'].map((kind) => join(__dirname, `fixtures/webhook.${kind}.json`));
  const stack = join(folder, 'Shop.template.json');
  writeFileSync(stack, readFileSync(template));
  expect((await cli('check', stack)).stdout).toContain('dlq-incompatible');
  expect((await cli('check', stack, '--baseline', baseline)).stdout).not.toContain('dlq-incompatible');
});

test('the cdk-nag pack shows no secret', () => {
  const report = JSON.stringify(new SafeQueueChecks(brokenApp, { verbose: true }).validateScope(brokenApp));
  expect(report).toContain('hooks.example.com');
  expect(report).not.toContain('SECRET');
});

test.each([
  ['a parameter without its name', ['--parameter', 'https://hooks.example.com/SECRET']],
  ['a URL taken for the name of a parameter', ['--parameter', 'https://hooks.example.com/SECRET?key=1']],
  ['a URL taken for a path', ['https://hooks.example.com/SECRET']],
])('the error for %s shows no secret', async (_name, args) => {
  const { stderr } = await cli('check', SAM_TEMPLATE, ...args);
  expect(stderr).toContain('https://hooks.example.com');
  expect(stderr).not.toContain('SECRET');
});

test.each([
  ['json', '{"Resources": {"Hook": {"Endpoint": https://hooks.example.com/SECRET}}}'],
  ['yaml', 'Resources:\n  Hook:\n    Endpoint: *https://hooks.example.com/SECRET\n'],
  ['yml', 'Resources:\n  https://hooks.example.com/SECRET: {}\n'],
])('the error for a broken .%s file shows no secret', async (extension, text) => {
  const file = join(folder, `broken.${extension}`);
  writeFileSync(file, text);
  const { exitCode, stderr } = await cli('check', file);
  expect(exitCode).toBe(2);
  expect(stderr).not.toContain('SECRET');
});

test('serve shows no secret in the names of queues that lie under a subscription', async () => {
  const { printed, stop } = await serve(withChildren);
  const output = await printed(/Plain.*AWS_SECRET_ACCESS_KEY|AWS_SECRET_ACCESS_KEY.*Plain/s);
  await stop();
  expect(withoutVariableNames(output)).not.toContain('SECRET');
});

test('serve logs only the host, and its API answers as SNS does', async () => {
  const { endpoint, printed, stop } = await serve(SAM_TEMPLATE);
  const client = new SNS({ endpoint });
  const TopicArn = 'arn:aws:sns:us-east-1:000000000000:on-call';
  for (const Endpoint of ['https://me:SECRET@api.example.com/SECRET1', 'https://api.example.com/SECRET2']) {
    await client.subscribe({ TopicArn, Protocol: 'https', Endpoint });
  }
  await client.publish({ TopicArn, Message: 'x' });
  const { Subscriptions } = await client.listSubscriptionsByTopic({ TopicArn });
  const output = await printed(/(delivered to https:\/\/api\.example\.com .*){2}/s);
  await stop();
  expect(withoutVariableNames(output)).not.toContain('SECRET');
  expect(
    Subscriptions!
      .map(({ Endpoint }) => Endpoint)
      .filter((url) => url!.includes('api.'))
      .sort(),
  ).toEqual(['https://api.example.com/SECRET2', 'https://me:****@api.example.com/SECRET1']);
});

test('a queue under a subscription is still found by its construct, and no error shows its path', () => {
  const aws = emulate(appWithChildren);
  const [first, second] = appWithChildren.node.findAll().filter(({ node }) => node.id === 'Plain');
  expect(aws.queue(first).arn).not.toBe(aws.queue(second).arn);
  expect(() => aws.function(first)).toThrow('There is no function Shop/OnCall/https:----…/Plain');
});

test('toHavePaged knows the whole URL, and its failures do not show it', async () => {
  const aws = emulate(app);
  aws.queue('Dead').send('poison');
  await aws.advance(Duration.hours(1));
  expect(aws).toHavePaged(SLACK);
  expect(aws).toHavePaged('https://hooks.example.com');
  expect(aws).not.toHavePaged(`${SLACK}2`);
  for (const assertion of [() => expect(aws).toHavePaged(`${SLACK}2`), () => expect(aws).not.toHavePaged(SLACK)]) {
    expect(assertion).toThrow('paged https://hooks.example.com');
    expect(assertion).not.toThrow('SECRET');
  }
});
