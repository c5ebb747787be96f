import fc from 'fast-check';
import { arn, changes, mapping, queue, watchedQueue, without } from './stacks';
import { diff } from '../../src/diff';
import { diffJson } from '../../src/report/diff';
import { topologyOf } from '../../src/template';
import { topologyFrom } from '../support/topology';

const resource = (type: string, Properties: object) => ({ Type: `AWS::${type}`, Properties });
const grant = (Action: string) => ({
  Statement: [
    { Sid: 'Send', Effect: 'Allow', Principal: { Service: 'sns.amazonaws.com' }, Action, Resource: '*' },
    { Effect: 'Deny', Principal: '*', Action, Condition: { Bool: { 'aws:SecureTransport': false } } },
  ],
});
const subscription = (more = {}) =>
  resource('SNS::Subscription', { TopicArn: { Ref: 'News' }, Protocol: 'sqs', Endpoint: arn('Orders'), ...more });

const { Handler, Role, ...WATCHED } = watchedQueue('Orders', {
  KmsMasterKeyId: arn('Key'),
  KmsDataKeyReusePeriodSeconds: 600,
  RedriveAllowPolicy: { redrivePermission: 'denyAll' },
  Tags: [
    { Key: 'team', Value: 'shop' },
    { Key: 'tier', Value: 'gold' },
  ],
});
const COMPARED = {
  ...WATCHED,
  OrdersMapping: mapping(arn('Orders'), {
    BatchSize: 5,
    ScalingConfig: { MaximumConcurrency: 4 },
    MetricsConfig: { Metrics: ['EventCount'] },
    FilterCriteria: { Filters: [{ Pattern: '{"body":{"kind":["order"]}}' }] },
  }),
  News: resource('SNS::Topic', {
    DisplayName: 'News',
    TracingConfig: 'Active',
    Subscription: ['a', 'b'].map((path) => ({ Protocol: 'https', Endpoint: `https://example.com/${path}` })),
  }),
  Feed: subscription({
    RawMessageDelivery: true,
    FilterPolicy: { kind: ['order', 'refund'] },
    RedrivePolicy: { deadLetterTargetArn: arn('OrdersDead') },
  }),
  Hook: subscription({
    Protocol: 'https',
    Endpoint: 'https://hooks.example.com/a',
    DeliveryPolicy: { healthyRetryPolicy: { numRetries: 5 } },
  }),
  Access: resource('SQS::QueuePolicy', { Queues: [{ Ref: 'Orders' }], PolicyDocument: grant('sqs:SendMessage') }),
  NewsAccess: resource('SNS::TopicPolicy', { Topics: [{ Ref: 'News' }], PolicyDocument: grant('sns:Publish') }),
  Key: resource('KMS::Key', { KeyPolicy: grant('kms:Decrypt'), EnableKeyRotation: true, PendingWindowInDays: 9 }),
  Rule: resource('Events::Rule', {
    EventPattern: { source: ['shop'] },
    Targets: [{ Id: 'Orders', Arn: arn('Orders'), InputPath: '$.detail', RetryPolicy: { MaximumRetryAttempts: 3 } }],
  }),
  Nightly: resource('Scheduler::Schedule', {
    ScheduleExpression: 'rate(1 day)',
    FlexibleTimeWindow: { Mode: 'OFF' },
    Target: { Arn: arn('Orders'), RoleArn: arn('Role'), Input: 'tick' },
  }),
  Pipe: resource('Pipes::Pipe', {
    Source: arn('OrdersDead'),
    SourceParameters: { SqsQueueParameters: { BatchSize: 2 } },
    Target: { Ref: 'News' },
    RoleArn: arn('Role'),
  }),
  Files: resource('S3::Bucket', {
    NotificationConfiguration: {
      QueueConfigurations: [
        {
          Event: 's3:ObjectCreated:*',
          Queue: arn('Orders'),
          Filter: { S3Key: { Rules: [{ Name: 'prefix', Value: 'in/' }] } },
        },
      ],
    },
  }),
  Either: resource('CloudWatch::CompositeAlarm', { AlarmName: 'either', AlarmRule: 'ALARM(a) OR ALARM(b)' }),
};
const STACK = { ...COMPARED, Handler, Role };

const compare = (before: object, after: object) => diff(topologyFrom(before), topologyFrom(after), { drills: false });
const settings = (before: object, after: object) => changes(before, after, 'setting', 'resource');
const isLeaf = (value) => typeof value !== 'object' || 'Ref' in value || 'Fn::GetAtt' in value;

function pathsIn(value, path: string[]): string[][] {
  if (isLeaf(value)) return [path];
  return Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, key]));
}

function edited(path: string[], edit: (value) => unknown) {
  const stack = JSON.parse(JSON.stringify(STACK));
  const parent = path.slice(0, -1).reduce((value, key) => value[key], stack);
  parent[path.at(-1)!] = edit(parent[path.at(-1)!]);
  return JSON.parse(JSON.stringify(stack));
}

test('a change of any one property is told of its resource, in both directions', () => {
  const paths = Object.entries(COMPARED)
    .flatMap(([id, { Properties }]: [string, any]) => [
      ...pathsIn(Properties, [id, 'Properties']),
      [id, 'Properties', 'SettingOfNextYear'],
      [id, 'DeletionPolicy'],
      [id, 'UpdateReplacePolicy'],
    ])
    .filter(([id, , property]) => id !== 'Files' || property !== 'SettingOfNextYear');
  const another = (value, path: string[], step: number) => {
    if (path.length === 2) return value === 'Retain' ? 'Delete' : 'Retain';
    if (typeof value === 'boolean') return !value;
    return typeof value === 'number' ? value + step : `other${step}`;
  };
  fc.assert(
    fc.property(fc.constantFrom(...paths), fc.nat(50), fc.boolean(), (path, step, isUndone) => {
      const next = edited(path, (value) =>
        step === 0 && path.length > 2 && value ? undefined : another(value, path, step + 1),
      );
      const told = (isUndone ? compare(next, STACK) : compare(STACK, next)).changes;
      const ofResources = told.filter(({ kind }) => !kind.startsWith('finding'));
      expect(ofResources.map(({ part }) => part.logicalId)).toContain(path[0]);
    }),
    { seed: 13, numRuns: paths.length + 40, examples: paths.map((path) => [path, 1, false]) as any },
  );
});

test('the same stack in another spelling has no change', () => {
  const respelt = (value, key = '') => {
    if (isLeaf(value)) return typeof value === 'object' ? value : String(value);
    if (Array.isArray(value)) return value.map((item) => respelt(item)).reverse();
    const entries = Object.entries(value).map(([name, inner]) => [name, respelt(inner, name)]);
    const map = Object.fromEntries(entries.reverse());
    if ('Type' in map) map.Metadata = { 'aws:asset:path': 'asset.1234' };
    return key === 'FilterPolicy' || key === 'EventPattern' ? JSON.stringify(map, null, 1) : map;
  };
  const resources = Object.fromEntries(Object.entries(STACK).map(([id, body]) => [id, respelt(body)]));
  expect(compare(STACK, resources).changes).toEqual([]);
});

test('new code, and what a bucket or a role does besides messages, is no change', () => {
  const stack = (hash: string) => ({
    ...STACK,
    Handler: { ...Handler, Properties: { ...Handler.Properties, Code: { S3Key: `${hash.repeat(64)}.zip` } } },
    Logs: resource('S3::Bucket', { Tags: [{ Key: 'build', Value: hash }] }),
    Reads: resource('IAM::Policy', { PolicyDocument: { Statement: [{ Action: 's3:GetObject', Resource: hash }] } }),
    Load: resource('Events::Rule', { Description: `Loads ${hash.repeat(64)}.json` }),
  });
  expect(compare(stack('a'), stack('b')).changes).toEqual([]);
});

test('a stack that is added beside another does not change that one', () => {
  const folder = (...names: string[]) =>
    topologyOf(names.map((name) => ({ name, template: { Resources: name === 'Shop' ? STACK : { Extra: queue() } } })));
  const told = diff(folder('Shop'), folder('Extra', 'Shop'), { drills: false }).changes;
  expect(told.filter(({ part }) => part.source.stack === 'Shop')).toEqual([]);
});

test.each([
  [['OrdersAgeAlarm', 'Properties', 'Threshold'], 600, 'Threshold of OrdersAgeAlarm: 900 → 600.'],
  [['Orders', 'Properties', 'Tags', '1', 'Value'], 'tin', 'Tags[tier].Value of Orders: gold → tin.'],
  [['Feed', 'Properties', 'FilterPolicy', 'kind', '2'], 'gift', 'FilterPolicy.kind of Feed gains gift.'],
  [
    ['OrdersAgeAlarm', 'Properties', 'OKActions'],
    [{ Ref: 'OnCall' }],
    'OKActions of OrdersAgeAlarm: not set → OnCall.',
  ],
  [['OrdersMapping', 'Properties', 'BatchSize'], 6, 'BatchSize of OrdersMapping: 5 → 6.'],
  [['Orders', 'Properties', 'RedrivePolicy', 'maxReceiveCount'], 6, expect.stringContaining('5 → 6')],
  [['OrdersMapping', 'Properties', 'ScalingConfig', 'MaximumConcurrency'], 6, expect.stringContaining('4 → 6')],
])('%j is told once', (path, value, message) => {
  const told = compare(
    STACK,
    edited(path, () => value),
  ).changes.filter(({ kind }) => kind === 'setting');
  expect(told).toMatchObject([{ effect: 'neutral', message }]);
});

test('in a pattern, a number and its text differ', () => {
  const filtered = (value) => ({ ...STACK, Feed: subscription({ FilterPolicy: { size: [value] } }) });
  expect(settings(filtered(5), filtered('5'))).toHaveLength(1);
});

test('an alarm that comes or goes is told', () => {
  expect(settings(STACK, without(STACK, 'Either'))).toEqual(['neutral: The composite alarm Either is deleted.']);
  expect(settings(without(STACK, 'Either'), STACK)).toEqual(['neutral: Either is a new composite alarm.']);
});

test('what only follows a replaced queue is not listed', () => {
  expect(settings(watchedQueue('Orders'), watchedQueue('Orders', { QueueName: 'orders' }))).toEqual([]);
});

test('a condition that cannot be resolved is compared by its definition', () => {
  const template = (stage: string) => ({
    Parameters: { Stage: { Type: 'String' } },
    Conditions: { Live: { 'Fn::Equals': [{ Ref: 'Stage' }, stage] } },
    Resources: { Either: { ...STACK.Either, Condition: 'Live' } },
  });
  expect(settings(template('live'), template('prod'))).toEqual([expect.stringContaining('Conditions.Live of Either')]);
});

test.each([
  ['Schedule', 'Schedule'],
  ['ScheduleV2', 'ScheduleExpression'],
])("the expression of SAM's %s event is compared", (Type, property) => {
  const template = (rate: string) => ({
    Transform: 'AWS::Serverless-2016-10-31',
    Resources: {
      Job: resource('Serverless::Function', { Events: { Tick: { Type, Properties: { [property]: rate } } } }),
    },
  });
  expect(settings(template('rate(1 day)'), template('rate(2 days)'))).toEqual([
    'neutral: ScheduleExpression of Job/Tick: rate(1 day) → rate(2 days).',
  ]);
});

describe('secrets', () => {
  const token = { Ref: 'Token' };
  const hook = (Endpoint) => resource('SNS::Topic', { Subscription: [{ Protocol: 'https', Endpoint }] });
  test.each([
    ['a NoEcho value', () => resource('SNS::Topic', { DisplayName: token })],
    [
      'a piece of one',
      () => queue({ Tags: [{ Key: { 'Fn::Select': [1, { 'Fn::Split': ['-', token] }] }, Value: 'x' }] }),
    ],
    ['one in a URL', () => hook({ 'Fn::Sub': 'https://hooks.example.com/${Token}' })],
    ['a URL', (secret) => hook(`https://me:${secret}@hooks.example.com/${secret}`)],
    ['a URL without a scheme', (secret) => hook(`hooks.example.com/${secret}`)],
    [
      'a URL under a condition',
      (secret) => hook({ 'Fn::If': ['Live', `https://a.example.com/${secret}`, 'https://b'] }),
    ],
    ['a URL in a text', (secret) => resource('CloudWatch::Alarm', { AlarmDescription: `See https://a.io/${secret}` })],
  ])('%s changes, and is not shown', (_, declare: (secret: string) => object) => {
    const template = (secret: string) => ({
      Parameters: { Token: { Type: 'String', NoEcho: true, Default: `key-${secret}` }, Stage: { Type: 'String' } },
      Conditions: { Live: { 'Fn::Equals': [{ Ref: 'Stage' }, 'live'] } },
      Resources: { Subject: declare(secret.toLowerCase()) },
    });
    const result = compare(template('SECRET1'), template('SECRET2'));
    expect(result.changes).toContainEqual(expect.objectContaining({ kind: 'setting' }));
    expect(diffJson(result)).not.toMatch(/secret\d/i);
  });

  test.each([
    ['QueueName', 'hush-hush1', 'hush-hush2', /Its name changes from \*{4} to \*{4}\./],
    ['KmsMasterKeyId', 'alias/aws/sqs', 'hush(hush', /The key is given as the text "\*{4}"/],
    ['MessageRetentionPeriod', '777600', '432000', /NoEcho parameter\. A message is deleted at that age/],
  ])('a harmful change of %s does not quote a NoEcho value', (property, before, after, sentence) => {
    const template = (Default: string) => ({
      Parameters: { Token: { Type: 'String', NoEcho: true, Default } },
      Resources: { Subject: queue({ [property]: token }) },
    });
    const result = compare(template(before), template(after));

    expect(result.changes.map(({ message }) => message)).toContainEqual(expect.stringMatching(sentence));
    expect(diffJson(result)).not.toMatch(/hush|777600|432000|9 d → 5 d/);
  });

  test('a secret that begins with another is masked whole', () => {
    const secret = (Default: string) => ({ Type: 'String', NoEcho: true, Default });
    const template = (name: string) => ({
      Parameters: { Short: secret('hush'), Long: secret('hush-tail') },
      Resources: { Subject: queue({ QueueName: { Ref: name } }) },
    });
    expect(diffJson(compare(template('Short'), template('Long')))).toMatch(/from \*{4} to \*{4}\./);
  });
});

describe('the shape of a body', () => {
  const raw = (RawMessageDelivery: boolean) => ({ ...STACK, Feed: subscription({ RawMessageDelivery }) });
  test.each([
    [false, /^unsafe: RawMessageDelivery of Feed: on → off\. .* Orders becomes SNS's JSON envelope.* already wait/],
    [true, /^unsafe: RawMessageDelivery of Feed: off → on\. .* the published message itself.* already wait/],
  ])('changes when raw delivery becomes %s', (isRaw, sentence) => {
    expect(settings(raw(!isRaw), raw(isRaw))).toEqual([expect.stringMatching(sentence)]);
  });

  test('is only worse for an endpoint, where no messages wait', () => {
    const hook = (RawMessageDelivery: boolean) => ({
      ...STACK,
      Feed: subscription({ Protocol: 'https', Endpoint: 'https://hooks.example.com', RawMessageDelivery }),
    });
    expect(settings(hook(false), hook(true))).toEqual([expect.stringMatching(/^worse: .* A receiver that expects/)]);
  });

  test("changes with a rule's input path", () => {
    expect(
      settings(
        STACK,
        edited(['Rule', 'Properties', 'Targets', '0', 'InputPath'], () => undefined),
      ),
    ).toEqual([
      expect.stringMatching(/^worse: .* sends Orders bodies of another shape/),
      'neutral: Targets[Orders].InputPath of Rule: $.detail → not set.',
    ]);
  });
});
