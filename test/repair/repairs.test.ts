import { App, Duration, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { SafeQueue } from 'cdk-safe-queues';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { EMAIL, onlyGains, project } from './project';
import { cli } from '../support/cli';
import { FAULTS } from '../support/faults';
import * as t from '../support/sound-stack';

const { arn, ref, resource } = t;
const plainQueue = (properties = {}) => resource('SQS::Queue', properties);
const one = (Resources, sections = {}) => project({ 'template.json': { ...sections, Resources } });
const consumed = (name, fn = {}, mapping = {}) => ({
  [`${name}Role`]: t.role(t.consume(name)),
  [`${name}Worker`]: resource('Lambda::Function', { Timeout: 20, Role: arn(`${name}Role`), ...fn }),
  [`${name}Mapping`]: t.mapping(name, `${name}Worker`, mapping),
});
const paging = (id) => resource('SNS::Topic', { Subscription: [{ Protocol: 'email', Endpoint: `${id}@example.com` }] });
const otherAlarm = (more = {}) => t.alarm('Jobs', 'Errors', 0, { Namespace: 'AWS/Lambda', Dimensions: [], ...more });
const IN_PRODUCTION = {
  Parameters: { Stage: { Type: 'String', Default: 'prod' } },
  Conditions: { IsLive: { 'Fn::Equals': [ref('Stage'), 'prod'] } },
};

test.each([
  [false, 20],
  [false, 300],
  [true, 60],
])('what is added is what SafeQueue synthesizes (FIFO %s, a function of %i s)', async (fifo, timeout) => {
  const stack = new Stack(new App(), 'Shop');
  const fn = new lambda.Function(stack, 'Worker', {
    runtime: lambda.Runtime.NODEJS_22_X,
    handler: 'index.handler',
    code: lambda.Code.fromInline('exports.handler = () => {};'),
    timeout: Duration.seconds(timeout),
  });
  fn.addEventSource(new SqsEventSource(new SafeQueue(stack, 'Jobs', fifo ? { fifo } : {})));
  const withoutHashes = JSON.stringify(Template.fromStack(stack).toJSON().Resources).replace(/[0-9A-F]{8}"/g, '"');
  const { Jobs, ...synthesized } = JSON.parse(withoutHashes.replace('"expr_1"', '"result"'));
  const { RedrivePolicy, ...bare } = Jobs.Properties;

  const mine = one({ Jobs: plainQueue(bare), ...consumed('Jobs', { Timeout: timeout }) });
  await mine.fix(...EMAIL);

  const added = mine.resources();
  expect(added.Jobs.Properties.RedrivePolicy).toEqual(RedrivePolicy);
  expect(added.JobsDeadLetterQueue).toEqual(synthesized.JobsDeadLetterQueue);
  const conditionOf = ({ Properties }) => ({ ...Properties, AlarmDescription: undefined, AlarmActions: undefined });
  for (const id of ['JobsAgeAlarm', 'JobsDeadLetterQueueDepthAlarm', 'JobsDeadLetterQueueGrowthAlarm']) {
    expect(conditionOf(added[id])).toEqual(conditionOf(synthesized[id]));
  }
});

test('a dead-letter queue follows the type, key, tags and condition of its source', async () => {
  const shared = { FifoQueue: true, DeduplicationScope: 'messageGroup', KmsMasterKeyId: ref('Key'), Tags: [] };
  const mine = one({ Key: t.key(), Jobs: { ...plainQueue(shared), Condition: 'IsLive' } }, IN_PRODUCTION);
  const { files } = await mine.fix(...EMAIL);
  const resources = mine.resources();
  expect(resources.JobsDeadLetterQueue.Properties).toEqual({
    ...shared,
    MessageRetentionPeriod: 1209600,
    ReceiveMessageWaitTimeSeconds: 20,
  });
  expect(files[0].added.map((id) => resources[id].Condition)).toEqual(Array(5).fill('IsLive'));
});

test('a dead-letter queue that nothing reads gets the alarm that a new one would', async () => {
  const RedrivePolicy = { deadLetterTargetArn: arn('Parked'), maxReceiveCount: 5 };
  const mine = one({ Jobs: plainQueue({ RedrivePolicy }), Parked: plainQueue() });
  await mine.fix(...EMAIL, '--rule', 'no-dlq-alarm');
  expect(mine.resources().ParkedDepthAlarm.Properties).toMatchObject({ MetricName: t.DEPTH, Threshold: 0 });
});

test('a value that a YAML anchor shares is left', async () => {
  const Resources = { Jobs: plainQueue({ VisibilityTimeout: 5 }), ...consumed('Jobs') };
  const anchored = dump({ Resources }).replace('VisibilityTimeout: 5', 'VisibilityTimeout: &short 5');
  const text = `${anchored}Metadata: { Pause: *short }\n`;
  const mine = project({ 'template.yaml': text });
  expect((await mine.fix()).left).toContainEqual(expect.stringMatching(/^visibility-.* Jobs: shared-anchor$/));
  expect(mine.text()).toBe(text);
});

test('partial batch responses are left, since the handler must change too', async () => {
  const mine = project({ 'template.json': t.stackWith({ 'Trigger.FunctionResponseTypes': undefined }) });
  const { left } = await mine.fix('--fail-on', 'warning', '--rule', 'no-partial-batch-response');
  expect(left).toEqual(['no-partial-batch-response Trigger: needs-handler-change']);
});

test('a topic that serves queues under different conditions has none', async () => {
  const mine = one({ Jobs: { ...plainQueue(), Condition: 'IsLive' }, Mail: plainQueue() }, IN_PRODUCTION);
  await mine.fix(...EMAIL);
  expect(mine.resources().QueueAlertsTopic.Condition).toBeUndefined();
  expect(mine.resources().QueueAlertsTopic2).toBeUndefined();
});

test('new logical IDs avoid resources and parameters', async () => {
  const Parameters = { QueueAlertsTopic: { Type: 'String', Default: '' } };
  const mine = one({ Jobs: plainQueue(), JobsDeadLetterQueue: resource('S3::Bucket') }, { Parameters });
  const { files } = await mine.fix(...EMAIL);
  expect(files[0].added).toEqual(expect.arrayContaining(['JobsDeadLetterQueue2', 'QueueAlertsTopic2']));
  expect(mine.resources().JobsDeadLetterQueue.Type).toBe('AWS::S3::Bucket');
});

test('a queue that only production has is repaired, and pages as production does', async () => {
  const Parameters = { Stage: { Type: 'String', Default: 'dev', AllowedValues: ['dev', 'prod'] } };
  const AlarmActions = { 'Fn::If': ['IsLive', [ref('OnCall')], []] };
  const mine = one(
    { Jobs: { ...plainQueue(), Condition: 'IsLive' }, OnCall: paging('a'), Errors: otherAlarm({ AlarmActions }) },
    { ...IN_PRODUCTION, Parameters },
  );
  expect((await mine.fix()).exitCode).toBe(0);
  expect(mine.resources().JobsAgeAlarm).toMatchObject({ Condition: 'IsLive', Properties: { AlarmActions } });
});

test.each([{ Default: 'dev' }, {}])('grants are added where names hold the environment (%j)', async (declared) => {
  const named = (suffix) => ({ 'Fn::Sub': `\${Stage}-${suffix}` });
  const QueueConfigurations = [{ Event: 's3:ObjectCreated:*', Queue: arn('Jobs') }];
  const bucket = { BucketName: named('uploads'), NotificationConfiguration: { QueueConfigurations } };
  const mine = one(
    {
      Jobs: plainQueue({ QueueName: named('jobs') }),
      JobsPolicy: t.queuePolicy('Jobs', t.tlsOnly()),
      Uploads: { ...resource('S3::Bucket', bucket), DependsOn: 'JobsPolicy' },
      ...consumed('Jobs'),
      JobsRole: t.role(t.allow('logs:PutLogEvents', '*')),
    },
    { Parameters: { Stage: { Type: 'String', AllowedValues: ['dev', 'prod'], ...declared } } },
  );
  const { fixed, left } = await mine.fix(...EMAIL);
  expect(left).toEqual([]);
  expect(fixed.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['destination-denied', 'mapping-role-denied']));
});

describe('a policy whose one statement is in no list', () => {
  const lone = t.tlsOnly();
  const Resources = {
    Jobs: plainQueue(),
    News: resource('SNS::Topic', { Subscription: [{ Protocol: 'sqs', Endpoint: arn('Jobs') }] }),
    Policy: resource('SQS::QueuePolicy', { Queues: [ref('Jobs')], PolicyDocument: { Statement: lone } }),
  };
  const yaml = dump({ Resources }).replace('Effect: Deny', 'Effect: Deny # always');

  test.each([
    ['template.yaml', yaml],
    ['crlf.yaml', yaml.replaceAll('\n', '\r\n')],
    ['flow.yaml', dump({ Resources }, { flowLevel: 5 })],
    ['template.json', JSON.stringify({ Resources }, undefined, 2)],
  ])('gains a second in %s', async (name, text) => {
    const mine = project({ [name]: text });
    expect((await mine.fix('--rule', 'delivery-denied')).left).toEqual([]);
    const { Statement } = mine.resources().Policy.Properties.PolicyDocument;
    expect(Statement).toEqual([lone, expect.objectContaining({ Principal: { Service: 'sns.amazonaws.com' } })]);
    expect(onlyGains(text, mine.text())).toBe(true);
  });
});

describe("an alarm's QueueName", () => {
  const alarmOn = (value) => `Resources:
  Jobs:
    Type: AWS::SQS::Queue
  Deep:
    Type: AWS::CloudWatch::Alarm
    Properties:
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions:
        - Name: QueueName
          Value: ${value} # the queue
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      Threshold: 100
      ComparisonOperator: GreaterThanThreshold
      AlarmActions: [arn:aws:sns:us-east-1:111122223333:pager]
`;
  const ONLY_THIS = ['--rule', 'alarm-matches-no-metric'];

  test.each(['!Ref Jobs', '!GetAtt Jobs.Arn'])('becomes the name in place of %s', async (value) => {
    const mine = project({ 'template.yaml': alarmOn(value) });
    expect((await mine.fix(...ONLY_THIS)).left).toEqual([]);
    expect(mine.text()).toContain('Value: !GetAtt Jobs.QueueName # the queue');
  });

  test.each(['{ Ref: Jobs }', '\n            Ref: Jobs'])('becomes the name in place of %j', async (value) => {
    const mine = project({ 'template.yaml': alarmOn(value) });
    expect((await mine.fix(...ONLY_THIS)).left).toEqual([]);
    expect(mine.resources().Deep.Properties.Dimensions[0].Value).toEqual({ 'Fn::GetAtt': ['Jobs', 'QueueName'] });
  });

  test('is left where it is spelt out', async () => {
    const mine = project({ 'template.yaml': alarmOn('Jobs') });
    expect((await mine.fix(...ONLY_THIS)).left).toEqual(['alarm-matches-no-metric Deep: needs-decision']);
  });
});

test("a preprocessor's placeholder is not copied", async () => {
  const tags = '    Properties:\n      Tags:\n        - Key: team\n          Value: {{ team }}\n';
  const mine = project({ 'template.yaml': `Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n${tags}` });
  await cli('check', mine.path(), '--fix', ...EMAIL);
  expect(mine.text()).not.toContain('object Object');
});

describe('who is told', () => {
  test('with nobody to tell, what needs an alarm is left and the rest is repaired', async () => {
    const mine = one({ Jobs: plainQueue({ VisibilityTimeout: 5 }), ...consumed('Jobs') });
    const { left, exitCode } = await mine.fix();
    expect(left).toEqual(['no-dlq Jobs: no-alert-target', 'no-age-alarm Jobs: no-alert-target']);
    expect(mine.resources().Jobs.Properties).toEqual({ VisibilityTimeout: 120 });
    expect(exitCode).toBe(1);
  });

  test('the topic that other alarms use, under the condition that they have', async () => {
    const live = { Condition: 'IsLive' };
    const mine = one(
      { Jobs: plainQueue(), OnCall: { ...paging('a'), ...live }, Errors: { ...otherAlarm(), ...live } },
      IN_PRODUCTION,
    );
    await mine.fix();
    expect(mine.resources().JobsAgeAlarm.Properties.AlarmActions).toEqual({
      'Fn::If': ['IsLive', [ref('OnCall')], ref('AWS::NoValue')],
    });
  });

  test('a queue under the same condition as the other alarms names their topic plainly', async () => {
    const live = (each) => ({ ...each, Condition: 'IsLive' });
    const mine = one(
      { Jobs: live(plainQueue()), OnCall: live(paging('a')), Errors: live(otherAlarm()) },
      IN_PRODUCTION,
    );
    await mine.fix();
    expect(mine.resources().JobsAgeAlarm.Properties.AlarmActions).toEqual([ref('OnCall')]);
  });

  test('a topic that reaches someone wins over one that does not, and --alerts-to over both', async () => {
    const alarms = { First: otherAlarm({ AlarmActions: [ref('Silent')] }), Second: otherAlarm() };
    const resources = { Jobs: plainQueue(), Silent: resource('SNS::Topic'), OnCall: paging('a'), ...alarms };
    const topic = 'arn:aws:sns:eu-west-1:111122223333:pager';
    const [unasked, asked] = [one(resources), one(resources)];
    await unasked.fix();
    await asked.fix('--alerts-to', topic);
    expect(unasked.resources().JobsAgeAlarm.Properties.AlarmActions).toEqual([ref('OnCall')]);
    expect(asked.resources().JobsAgeAlarm.Properties.AlarmActions).toEqual([topic]);
    expect((await one(resources).fix('--alerts-to', topic, '--region', 'eu-west-2')).left).toContain(
      'no-age-alarm Jobs: alerts-in-other-region',
    );
  });

  test('new alarms are muted wherever the others are', async () => {
    const ActionsEnabled = { 'Fn::If': ['IsLive', true, false] };
    const mine = one(
      { Jobs: plainQueue(), OnCall: paging('a'), Errors: otherAlarm({ ActionsEnabled }) },
      IN_PRODUCTION,
    );
    await mine.fix();
    expect(mine.resources().JobsAgeAlarm.Properties.ActionsEnabled).toEqual(ActionsEnabled);
  });

  test('a topic that reaches nobody gains a subscriber only if an address is given', async () => {
    const mine = one({
      Jobs: plainQueue(),
      OnCall: resource('SNS::Topic'),
      Age: t.alarm('Jobs', 'ApproximateAgeOfOldestMessage', 900),
    });
    const ONLY_THIS = ['--fail-on', 'warning', '--rule', 'alarm-topic-unsubscribed'];
    expect((await mine.fix(...ONLY_THIS)).left).toEqual([expect.stringContaining('no-alert-address')]);
    await mine.fix(...ONLY_THIS, ...EMAIL);
    expect(mine.resources().OnCallEmailSubscription.Properties.Endpoint).toBe(EMAIL[1]);
  });

  test('a later run uses the topic of an earlier one', async () => {
    const mine = one({ Jobs: plainQueue(), Mail: plainQueue() });
    await mine.fix(...EMAIL, '--queue', 'Jobs');
    expect(mine.resources().Mail).toEqual(plainQueue());
    expect((await mine.fix(...EMAIL)).files[0].added.filter((id) => id.includes('Topic'))).toEqual([]);
  });
});

describe('grants', () => {
  const subscribed = {
    News: resource('SNS::Topic'),
    Feed: resource('SNS::Subscription', { TopicArn: ref('News'), Protocol: 'sqs', Endpoint: arn('Jobs') }),
    Jobs: plainQueue(),
  };

  test('a queue without a policy gets none', async () => {
    const mine = one(subscribed);
    expect((await mine.fix(...EMAIL)).left).toEqual(['delivery-denied Jobs: no-policy']);
    expect(mine.text()).not.toContain('QueuePolicy');
  });

  test('a policy gains one statement, for one source and one queue', async () => {
    const mine = one({ ...subscribed, Policy: t.queuePolicy('Jobs') });
    await mine.fix('--rule', 'delivery-denied');
    expect(mine.resources().Policy.Properties.PolicyDocument.Statement).toEqual([
      t.tlsOnly(),
      { ...t.grant('sns', 'sqs:SendMessage', ref('News')), Resource: arn('Jobs') },
    ]);
  });

  test("a subscription's new dead-letter queue admits the topic", async () => {
    const mine = one({ ...subscribed, Policy: t.queuePolicy('Jobs', t.grant('sns', 'sqs:SendMessage', ref('News'))) });
    const { left } = await mine.fix(...EMAIL, '--fail-on', 'warning', '--rule', 'no-delivery-dlq');
    const { Feed, FeedDeliveryFailuresPolicy } = mine.resources();
    expect(left).toEqual([]);
    expect(Feed.Properties.RedrivePolicy).toEqual({ deadLetterTargetArn: arn('FeedDeliveryFailures') });
    expect(FeedDeliveryFailuresPolicy.Properties.PolicyDocument.Statement).toEqual([
      { ...t.grant('sns', 'sqs:SendMessage', ref('News')), Resource: arn('FeedDeliveryFailures') },
    ]);
  });

  test("a rule's dead-letter queue is a standard one, and goes to the target that lacks it", async () => {
    const toJobs = { Id: 'Jobs', Arn: arn('Jobs'), SqsParameters: { MessageGroupId: 'all' } };
    const toTopic = { Id: 'News', Arn: ref('News') };
    const mine = one({
      Jobs: plainQueue({ FifoQueue: true, ContentBasedDeduplication: true }),
      Policy: t.queuePolicy('Jobs', t.grant('events', 'sqs:SendMessage', arn('Sales'))),
      News: resource('SNS::Topic'),
      Sales: resource('Events::Rule', { EventPattern: { source: ['shop'] }, Targets: [toTopic, toJobs] }),
    });
    await mine.fix(...EMAIL, '--fail-on', 'warning', '--rule', 'no-delivery-dlq');
    const { Sales, SalesJobsDeliveryFailures } = mine.resources();
    const DeadLetterConfig = { Arn: arn('SalesJobsDeliveryFailures') };
    expect(Sales.Properties.Targets).toEqual([toTopic, { ...toJobs, DeadLetterConfig }]);
    expect(SalesJobsDeliveryFailures.Properties).not.toHaveProperty('FifoQueue');
  });

  test.each([
    ['always', undefined, '${Jobs.Arn}'],
    ['under a condition of its own', 'IsLive', 'QUEUE'],
  ])(
    'the advice to replay failed deliveries refers to a queue that exists %s as it may',
    async (_, Condition, name) => {
      const Policy = t.queuePolicy('Jobs', t.grant('sns', 'sqs:SendMessage', ref('News')));
      const mine = one({ ...subscribed, Jobs: { ...plainQueue(), Condition }, Policy }, IN_PRODUCTION);
      await mine.fix(...EMAIL, '--fail-on', 'warning', '--rule', 'no-delivery-dlq');
      expect(mine.text()).toContain(`--fallback-to ${name}`);
    },
  );

  test.each([
    ['uploads', 'arn:${AWS::Partition}:s3:::uploads'],
    [ref('Stage'), ['arn:${AWS::Partition}:s3:::${Name}', { Name: ref('Stage') }]],
  ])('a bucket called %j is admitted by its name, which makes no cycle', async (BucketName, source) => {
    const NotificationConfiguration = { QueueConfigurations: [{ Event: 's3:ObjectCreated:*', Queue: arn('Jobs') }] };
    const Uploads = { ...resource('S3::Bucket', { BucketName, NotificationConfiguration }), DependsOn: 'Policy' };
    const mine = one({ Jobs: plainQueue(), Policy: t.queuePolicy('Jobs'), Uploads }, IN_PRODUCTION);
    await mine.fix('--rule', 'destination-denied');
    expect(mine.resources().Policy.Properties.PolicyDocument.Statement[1].Condition).toEqual({
      ArnEquals: { 'aws:SourceArn': { 'Fn::Sub': source } },
      StringEquals: { 'aws:SourceAccount': ref('AWS::AccountId') },
    });
  });

  test("a topic's policy admits every alarm of its own account, and no other account's", async () => {
    const mine = project({
      'template.json': t.stackWith({ Policy: t.topicPolicy('OnCall', t.tlsOnly('sns:Publish')) }),
    });
    await mine.fix('--rule', 'alarm-topic-denied');
    const [, ...added] = mine.resources().Policy.Properties.PolicyDocument.Statement;
    expect(added.map(({ Principal, Condition }) => [Principal, Condition])).toEqual([
      [{ Service: 'cloudwatch.amazonaws.com' }, { StringEquals: { 'aws:SourceAccount': ref('AWS::AccountId') } }],
    ]);
  });

  test('a schedule whose role is declared elsewhere gets no dead-letter queue that it could not write to', async () => {
    const Target = { Arn: arn('Jobs'), RoleArn: 'arn:aws:iam::111122223333:role/sender' };
    const Hourly = resource('Scheduler::Schedule', {
      ScheduleExpression: 'rate(1 hour)',
      FlexibleTimeWindow: { Mode: 'OFF' },
      Target,
    });
    const { left, files } = await one({ Jobs: plainQueue(), Hourly }).fix(
      ...EMAIL,
      '--fail-on',
      'warning',
      '--rule',
      'no-delivery-dlq',
    );
    expect([left, files]).toEqual([['no-delivery-dlq Hourly: out-of-reach'], []]);
  });

  test("the key of a rule's topic admits EventBridge with no source, since it names none to KMS", async () => {
    const mine = one({
      Key: t.key(),
      News: resource('SNS::Topic', {
        KmsMasterKeyId: ref('Key'),
        Subscription: [{ Protocol: 'sqs', Endpoint: arn('Jobs') }],
      }),
      NewsPolicy: t.topicPolicy('News', t.grant('events', 'sns:Publish')),
      Jobs: plainQueue(),
      Policy: t.queuePolicy('Jobs', t.grant('sns', 'sqs:SendMessage', ref('News'))),
      Sales: resource('Events::Rule', {
        EventPattern: { source: ['shop'] },
        Targets: [{ Id: 'News', Arn: ref('News') }],
      }),
    });
    await mine.fix(...EMAIL);
    const added = mine.resources().Key.Properties.KeyPolicy.Statement.at(-1);
    expect(added.Principal).toEqual({ Service: 'events.amazonaws.com' });
    expect(added).not.toHaveProperty('Condition');
  });

  test("a schedule's role may write to its new dead-letter queue", async () => {
    const Target = { Arn: arn('Jobs'), RoleArn: arn('Sender') };
    const mine = one({
      Jobs: plainQueue(),
      Sender: t.role(t.allow('sqs:SendMessage', arn('Jobs'))),
      Hourly: resource('Scheduler::Schedule', {
        ScheduleExpression: 'rate(1 hour)',
        FlexibleTimeWindow: { Mode: 'OFF' },
        Target,
      }),
    });
    await mine.fix(...EMAIL, '--fail-on', 'warning', '--rule', 'no-delivery-dlq');
    const { Hourly, Sender } = mine.resources();
    const failures = arn('HourlyDeliveryFailures');
    expect(Hourly.Properties.Target).toEqual({ ...Target, DeadLetterConfig: { Arn: failures } });
    expect(Sender.Properties.Policies[1].PolicyDocument).toEqual(t.document(t.allow(['sqs:SendMessage'], failures)));
  });

  test('a role that its key names gets a policy beside it, which makes no cycle', async () => {
    const mine = one({
      Key: t.key({ ...t.allow('kms:DescribeKey', '*'), Principal: { AWS: arn('JobsRole') } }),
      Jobs: plainQueue({ KmsMasterKeyId: ref('Key') }),
      ...consumed('Jobs'),
      JobsRole: t.role({ ...t.consume('Jobs'), Resource: '*' }),
    });
    await mine.fix(...EMAIL);
    expect(mine.resources().JobsRoleDecryptKeyPolicy.Properties).toMatchObject({
      Roles: [ref('JobsRole')],
      PolicyDocument: t.document(t.allow(['kms:Decrypt'], arn('Key'))),
    });
  });

  test("a SAM function gains a policy beside its templates, and its event's concurrency is capped", async () => {
    const Events = { Work: { Type: 'SQS', Properties: { Queue: arn('Jobs') } } };
    const template = { S3ReadPolicy: { BucketName: 'files' } };
    const mine = one(
      {
        Key: t.key(),
        Jobs: plainQueue({ KmsMasterKeyId: ref('Key') }),
        Worker: resource('Serverless::Function', { Events, Policies: [template] }),
      },
      { Transform: 'AWS::Serverless-2016-10-31', Globals: { Function: { ReservedConcurrentExecutions: 7 } } },
    );
    expect((await mine.fix(...EMAIL)).exitCode).toBe(0);
    const { Policies, Events: events } = mine.resources().Worker.Properties;
    expect(Policies).toEqual([template, t.document(t.allow(['kms:Decrypt'], arn('Key')))]);
    expect(events.Work.Properties.ScalingConfig).toEqual({ MaximumConcurrency: 7 });
  });
});

describe('the proof', () => {
  // With a dead-letter queue its throttles would park messages, and the cure for those would end its running alone.
  const serial = (name) => ({
    [name]: plainQueue({ VisibilityTimeout: 120 }),
    ...consumed(name, { ReservedConcurrentExecutions: 1 }),
  });

  test.each([1, 8])('%i repairs that would bring a new error do not hold up the others', async (count) => {
    const names = Array.from({ length: count }, (_, index) => `Serial${index}`);
    const mine = one(Object.assign({ Jobs: plainQueue() }, ...names.map(serial)));
    const { left, fixed } = await mine.fix(...EMAIL);
    expect(left).toEqual(names.map((name) => `no-dlq ${name}: new-finding`));
    expect(fixed).toHaveLength(count + 2);
    expect((await mine.fix(...EMAIL)).files).toEqual([]);
  });

  test('a repair that diff finds unsafe is left: the consumer would start on a queue that nothing guards', async () => {
    const mine = one({ Key: t.key(), Jobs: plainQueue({ KmsMasterKeyId: ref('Key') }), ...consumed('Jobs') });
    const { left, files } = await mine.fix('--rule', 'consumer-denied');
    expect([left, files]).toEqual([['consumer-denied JobsRole: unsafe-change'], []]);
  });

  test('a template stays within 500 resources', async () => {
    const buckets = Array.from({ length: 497 }, (_, index) => [`Bucket${index}`, resource('S3::Bucket')]);
    const mine = one({ Jobs: plainQueue(), ...Object.fromEntries(buckets) });
    expect((await mine.fix(...EMAIL)).left).toEqual(['no-dlq Jobs: over-limit']);
    expect(Object.keys(mine.resources())).toHaveLength(500);
  });

  test('a template stays within 1 MB', async () => {
    const mine = one({ Jobs: plainQueue() }, { Metadata: { Notes: 'x'.repeat(999_000) } });
    expect((await mine.fix(...EMAIL)).left).toEqual(['no-dlq Jobs: over-limit', 'no-age-alarm Jobs: over-limit']);
  });

  test('a new queue gets a policy where its lack would fail the check', async () => {
    const mine = one({ Jobs: plainQueue() });
    await mine.fix(...EMAIL, '--fail-on', 'info', '--rule', 'no-dlq');
    expect(mine.resources().JobsDeadLetterQueuePolicy.Properties.Queues).toEqual([ref('JobsDeadLetterQueue')]);
  });

  const someFaults = [...new Map(FAULTS.map((fault) => [fault.rule, fault])).values()];

  test.each(someFaults)('$rule ($name): no repair is refused as useless, and diff passes', async ({ template }) => {
    const mine = project({ 'after/stack.json': template, 'before/stack.json': template });
    const { left, files } = await mine.fix(...EMAIL, '--fail-on', 'warning');
    expect(left.filter((line) => /not-cured|unusual-layout/.test(line))).toEqual([]);
    if (files.length === 0) return;
    expect((await cli('diff', mine.path('before'), mine.path('after'))).exitCode).toBe(0);
  });
});

test('for any queue, a repair keeps every byte, passes the check, and leaves nothing for a second run', async () => {
  const queues = fc.record({
    fifo: fc.boolean(),
    timeout: fc.constantFrom(3, 30, 900),
    reserved: fc.constantFrom(undefined, 2, 50),
    encrypted: fc.boolean(),
    flowLevel: fc.constantFrom(-1, 2, 3),
  });
  const property = fc.asyncProperty(queues, async ({ fifo, timeout, reserved, encrypted, flowLevel }) => {
    const Resources = {
      Key: t.key(),
      Jobs: plainQueue({ FifoQueue: fifo || undefined, KmsMasterKeyId: encrypted ? ref('Key') : undefined }),
      ...consumed('Jobs', { Timeout: timeout, ReservedConcurrentExecutions: reserved }),
    };
    const before = dump({ Resources }, { flowLevel, noRefs: true });
    const mine = project({ 'template.yaml': before });
    expect((await mine.fix(...EMAIL)).exitCode).toBe(0);
    const after = mine.text();
    expect(onlyGains(before, after)).toBe(true);
    await mine.fix(...EMAIL);
    expect(mine.text()).toBe(after);
  });
  await fc.assert(property, { seed: 14, numRuns: 12 });
});

test('an objective that is set is met with the visibility timeout that stays, although it lacks a margin', async () => {
  const retried = (maxReceiveCount) => ({
    'Jobs.VisibilityTimeout': 60,
    'Jobs.RedrivePolicy.maxReceiveCount': maxReceiveCount,
  });
  // These tries would last two hours with the advised timeout of 120 s.
  const mine = project({ 'template.json': t.stackWith(retried(61)), 'settings.yaml': 'rideOut: 2h' });

  const { fixed } = await mine.fix('--config', mine.path('settings.yaml'));

  expect(fixed.map(({ rule }) => rule)).toEqual(['retries-too-brief']);
  expect(mine.resources().Jobs).toEqual(t.stackWith(retried(121)).Resources.Jobs);
});

test('the drills of a fix are played in production too', async () => {
  const Conditions = { IsLive: { 'Fn::Equals': [ref('Stage'), 'prod'] } };
  const Parameters = { Stage: { Type: 'String', Default: 'dev' } };
  const { Resources } = t.stackWith({
    'Jobs.VisibilityTimeout': 60,
    'Runner.Timeout': { 'Fn::If': ['IsLive', 90, 10] },
  });

  const { drills } = await one(Resources, { Parameters, Conditions }).fix();

  expect(drills).toContainEqual(expect.objectContaining({ drill: 'delivery', before: 'error', after: 'pass' }));
});

test('a timeout that a later run raises does not stretch half an hour of retries to three', async () => {
  const mine = one({ Jobs: plainQueue(), ...consumed('Jobs', { Timeout: 30 }) });
  const timing = () => {
    const { VisibilityTimeout = 30, RedrivePolicy } = mine.resources().Jobs.Properties;
    return [VisibilityTimeout, RedrivePolicy.maxReceiveCount];
  };

  await mine.fix(...EMAIL);
  expect(timing()).toEqual([30, 61]);

  await mine.fix('--fail-on', 'warning');
  expect(timing()).toEqual([180, 11]);
});

test('a receive count stays if the raised timeout still parks a message within the hour', async () => {
  const template = t.stackWith({ 'Jobs.VisibilityTimeout': 10, 'Jobs.RedrivePolicy.maxReceiveCount': 25 });
  const mine = project({ 'template.json': template });

  await mine.fix();

  expect(mine.resources().Jobs.Properties).toMatchObject({
    VisibilityTimeout: 120,
    RedrivePolicy: { maxReceiveCount: 25 },
  });
});
