import { App, Duration, NestedStack, Stack, Stage } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import * as sns from 'aws-cdk-lib/aws-sns';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import { NagSuppressions } from 'cdk-nag';
import { FanOutTopic, FifoWorkQueue, QueueAlerts, SafeQueue, SafeQueueChecks } from 'cdk-safe-queues';
import 'cdk-safe-queues/testing';
import { cli } from '../support/cli';

const worker = (scope, id = 'Worker') =>
  new lambda.Function(scope, id, {
    runtime: lambda.Runtime.NODEJS_22_X,
    handler: 'index.handler',
    code: lambda.Code.fromInline('//'),
    timeout: Duration.seconds(20),
  });
const pathsOf = ({ violations }, rule) =>
  violations
    .filter(({ ruleName }) => ruleName === `SafeQueues-${rule}`)
    .map((each) => each.violatingResources[0].constructPath);

function safeStack(app = new App()) {
  const stack = new Stack(app, 'Shop');
  const orders = new SafeQueue(stack, 'Orders');
  orders.addLambdaConsumer(worker(stack));
  new FifoWorkQueue(stack, 'Ledger', { processingTime: Duration.seconds(40) });
  new FanOutTopic(stack, 'Invoices').addQueue('Pdf').addLambdaConsumer(worker(stack, 'Render'));
  const topic = new sns.Topic(stack, 'OnCall');
  new sns.Subscription(stack, 'Pager', {
    topic,
    protocol: sns.SubscriptionProtocol.HTTPS,
    endpoint: 'https://pager.example.com',
  });
  new QueueAlerts(stack, 'Alerts', { topic });
  return { app, stack, orders };
}

test('our constructs draw no finding but the information that an encrypted queue has no TLS policy', () => {
  const { app } = safeStack();
  expect(
    new SafeQueueChecks(app, { verbose: true }).validateScope(app).violations.map(({ description }) => description),
  ).toEqual(['Orders', 'Ledger'].map((name) => `No policy denies requests to ${name} that do not use TLS.`));
});

test('it sees an escape hatch and a consumer in another stack', () => {
  const app = new App();
  const queue = new sqs.Queue(new Stack(app, 'Queues'), 'Jobs', { visibilityTimeout: Duration.minutes(5) });
  worker(new Stack(app, 'Workers')).addEventSource(new SqsEventSource(queue));
  (queue.node.defaultChild as sqs.CfnQueue).addPropertyOverride('VisibilityTimeout', 10);
  expect(pathsOf(new SafeQueueChecks(app).validateScope(app), 'visibility-below-timeout')).toEqual([
    'Queues/Jobs/Resource',
  ]);
});

test('an acknowledgement covers its construct and those below it, in nested stacks and stages too', () => {
  const app = new App();
  const [stack, stage] = [new Stack(app, 'Main'), new Stage(app, 'Beta')];
  const scopes = [stack, new NestedStack(stack, 'Inner'), new Stack(stage, 'Staged')];
  const [first] = scopes.map((scope) => new sqs.Queue(scope, 'Jobs'));
  SafeQueueChecks.acknowledge(first, 'SafeQueues-no-dlq', 'Heartbeats');
  SafeQueueChecks.acknowledge(stage, 'no-age-alarm', 'Not on call');
  SafeQueueChecks.acknowledge(app, 'SafeQueues::tls-not-required', 'Denied by an SCP');
  const report = new SafeQueueChecks(app).validateScope(app);
  expect(pathsOf(report, 'no-dlq').sort()).toEqual(['Beta/Staged/Jobs/Resource', 'Main/Inner/Jobs/Resource']);
  expect(pathsOf(report, 'no-age-alarm').sort()).toEqual(['Main/Inner/Jobs/Resource', 'Main/Jobs/Resource']);
  expect(pathsOf(report, 'tls-not-required')).toEqual([]);
});

describe("cdk-nag 2's suppressions", () => {
  const noDlq = (extras = {}) => [{ id: 'SafeQueues-no-dlq', reason: 'Each message is a heartbeat', ...extras }];
  const [JOBS, CHILD, NESTED] = ['Main/Jobs/Resource', 'Main/Jobs/Child/Resource', 'Main/Inner/Jobs/Resource'];

  function suppressed(suppress) {
    const app = new App();
    const stack = new Stack(app, 'Main');
    const jobs = new sqs.Queue(stack, 'Jobs');
    new sqs.Queue(jobs, 'Child');
    new sqs.Queue(new NestedStack(stack, 'Inner'), 'Jobs');
    suppress({ stack, jobs });
    return app;
  }

  test.each([
    ['on a resource', ({ jobs }) => NagSuppressions.addResourceSuppressions(jobs, noDlq()), [CHILD, NESTED]],
    ['with children', ({ jobs }) => NagSuppressions.addResourceSuppressions(jobs, noDlq(), true), [NESTED]],
    ['by path', ({ stack }) => NagSuppressions.addResourceSuppressionsByPath(stack, CHILD, noDlq()), [JOBS, NESTED]],
    ['on a stack', ({ stack }) => NagSuppressions.addStackSuppressions(stack, noDlq()), [NESTED]],
    ['with nested stacks', ({ stack }) => NagSuppressions.addStackSuppressions(stack, noDlq(), true), []],
    [
      'of some findings only',
      ({ stack }) => NagSuppressions.addStackSuppressions(stack, noDlq({ appliesTo: ['Action::sqs:*'] })),
      [JOBS, CHILD, NESTED],
    ],
    [
      "of another pack's rule",
      ({ stack }) => NagSuppressions.addStackSuppressions(stack, noDlq({ id: 'AwsSolutions-SQS3' })),
      [JOBS, CHILD, NESTED],
    ],
  ])('%s cover what they cover in cdk-nag', (_, suppress, left) => {
    const app = suppressed(suppress);
    expect(pathsOf(new SafeQueueChecks(app).validateScope(app), 'no-dlq').sort()).toEqual(left.sort());
  });

  test('reach the command line, which decodes a reason that cdk-nag encoded', async () => {
    const reason = 'Ein Herzschlag – 心跳, no more';
    const app = suppressed(({ jobs }) => NagSuppressions.addResourceSuppressions(jobs, noDlq({ reason })));
    const { stdout } = await cli('check', app.synth().directory, '--format', 'json');
    expect(JSON.parse(stdout).waived).toMatchObject([{ rule: 'no-dlq', constructPath: JOBS, reason }]);
  });
});

test('a misspelt prop is an error', () => {
  expect(() => new SafeQueueChecks(new App(), { failOnWarning: true } as never)).toThrow(
    /SafeQueueChecks has no option failOnWarning\. Choose from: .*failOnWarnings/,
  );
});

test('an acknowledgement needs a reason', () => {
  expect(() => SafeQueueChecks.acknowledge(safeStack().orders, 'SafeQueues-no-dlq', ' ')).toThrow(
    'Shop/Orders: say why SafeQueues-no-dlq is acknowledged.',
  );
});

test('acknowledgements are written to the template on request, beside the suppressions that are there', () => {
  const { app, stack, orders } = safeStack();
  const suppression = { id: 'AwsSolutions-SQS2', reason: 'It holds nothing secret' };
  NagSuppressions.addResourceSuppressions(orders, [suppression]);
  SafeQueueChecks.acknowledge(stack, 'SafeQueues-no-dlq', 'Far');
  SafeQueueChecks.acknowledge(orders, 'SafeQueues-no-dlq', 'Near');
  new SafeQueueChecks(app, { writeSuppressionsToCloudFormation: true });
  Template.fromStack(stack).hasResource('AWS::SQS::Queue', {
    Metadata: {
      cdk_nag: {
        rules_to_suppress: [suppression, { id: 'AwsSolutions-SQS4' }, { id: 'SafeQueues-no-dlq', reason: 'Near' }],
      },
    },
  });
});

describe('during synth', () => {
  afterEach(() => {
    process.exitCode = undefined;
    jest.restoreAllMocks();
  });

  test.each([
    ['a warning is shown and passes', 'SqsManagedSseEnabled', false, {}, undefined],
    ['a warning fails when asked to', 'SqsManagedSseEnabled', false, { failOnWarnings: true }, 1],
    ['an error fails', 'VisibilityTimeout', 1, {}, 1],
  ])('%s', (_, property, value, props, exitCode) => {
    jest.spyOn(console, 'log').mockImplementation(() => {});
    const stderr = jest.spyOn(console, 'error').mockImplementation(() => {});
    const { app, orders } = safeStack();
    (orders.node.defaultChild as sqs.CfnQueue).addPropertyOverride(property, value);
    SafeQueueChecks.addTo(app, props);
    app.synth();
    expect(stderr.mock.calls.join('\n')).toMatch(/SafeQueues-[^]*Shop\/Orders\/Resource[^]*How to fix: /);
    expect(process.exitCode).toBe(exitCode);
  });

  test('it is added to an app or a stage, not to a stack', () => {
    expect(() => SafeQueueChecks.addTo(safeStack().stack)).toThrow('takes an App or a Stage');
  });
});

test('the Jest assertion judges only its own stack, and prints the findings', () => {
  const { app, stack } = safeStack();
  const legacy = new Stack(app, 'ShopLegacy');
  new sqs.Queue(legacy, 'Jobs');
  expect(stack).toPassQueueChecks({ failOn: 'warning' });
  expect(() => expect(legacy).toPassQueueChecks()).toThrow(
    /got 2 findings:\n\nerror no-dlq ShopLegacy\/Jobs\/Resource/,
  );
  expect(app).not.toPassQueueChecks();
});

test('the Jest assertion fails where nothing was judged, and on request where anything was not', () => {
  const { app, stack } = safeStack();
  const empty = new Stack(app, 'Empty');
  const hidden = new Stack(app, 'Hidden');
  for (const each of [stack, hidden]) each.addTransform('AddQueues');
  expect(() => expect(empty).toPassQueueChecks()).toThrow(/nothing was judged. Set allowEmpty/);
  expect(empty).toPassQueueChecks({ allowEmpty: true });
  expect(hidden).not.toPassQueueChecks({ allowEmpty: true });
  expect(stack).toPassQueueChecks();
  expect(() => expect(stack).toPassQueueChecks({ failOnNotChecked: true })).toThrow(/the macro AddQueues/);
});

test('the command line sees what is acknowledged on the app, also for a stage and a later stack', async () => {
  const app = new App();
  new sqs.Queue(new Stack(new Stage(app, 'Prod'), 'Shop'), 'Orders');
  SafeQueueChecks.acknowledge(app, 'SafeQueues-no-dlq', 'Each message is a heartbeat');
  new sqs.Queue(new Stack(app, 'Billing'), 'Invoices');

  const { stdout } = await cli('check', app.synth().directory, '--format', 'json');

  expect(JSON.parse(stdout).waived.map(({ rule }) => rule)).toEqual(['no-dlq', 'no-dlq']);
});

test('a finding is not reported under an ID that CDK would drop for the whole app', () => {
  const app = new App();
  const stack = new Stack(app, 'Shop');
  const [beats] = ['Beats', 'Orders'].map((id) => new sqs.Queue(stack, id));
  SafeQueueChecks.acknowledge(beats, 'SafeQueues::SafeQueues-no-dlq', 'Each message is a heartbeat');
  const templatePaths = app.synth().stacks.map(({ templateFullPath }) => templateFullPath);

  const report = new SafeQueueChecks(app).validate({ templatePaths });

  expect(pathsOf(report, 'no-dlq')).toEqual([]);
  expect(pathsOf(report, 'no-dlq (not acknowledged here)')).toEqual(['Shop/Orders/Resource']);
});
