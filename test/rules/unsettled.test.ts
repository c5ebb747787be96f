/** Arrangements of real repositories in which the templates alone cannot show that something is missing or wrong. */
import { check } from '../../src/rules';
import { topologyOfStacks } from '../../src/template';
import { asComplete } from '../../src/topology/complete';
import * as sound from '../support/sound-stack';

const { allow, arn, queue, ref, resource, role, stackWith } = sound;

function checked(body, { complete = false } = {}) {
  const document = { file: 'app.json', body, line: () => undefined };
  const topology = topologyOfStacks([{ name: 'app', document }], {});
  const { findings, notChecked } = check(complete ? asComplete(topology) : topology);
  return {
    found: findings.filter(({ severity }) => severity !== 'info').map(({ severity, rule }) => `${severity} ${rule}`),
    open: notChecked.map(({ cause }) => cause.kind),
    said: findings.map(({ message }) => message).join('\n'),
    reasons: notChecked.map(({ reason }) => reason),
  };
}

const NO_ALARMS = { JobsAge: undefined, ParkedDepth: undefined };
const NAMED = { 'Jobs.QueueName': 'jobs', 'Parked.QueueName': 'parked' };
const missing = (severity) => [`${severity} no-age-alarm`, `${severity} no-dlq-alarm`];
const datadog = (Query) => ({ Type: 'Datadog::Monitors::Monitor', Properties: { Query } });
const customPolicy = {
  Type: 'Custom::Policy',
  Properties: { ServiceToken: 'token', PolicyDocument: sound.document(allow('sqs:*', [arn('Jobs'), arn('Parked')])) },
};
const remoteStack = resource('CloudFormation::Stack', { TemplateURL: 'https://example.com/stack.yaml' });

describe('a missing alarm', () => {
  test.each<[string, object]>([
    ['a monitor of every queue', { Watch: datadog('max:aws.sqs.approximate_age_of_oldest_message{*} > 600') }],
    ['Application Insights', { App: resource('ApplicationInsights::Application', { AutoConfigurationEnabled: true }) }],
    ['a nested stack of alarms', { Alarms: remoteStack }],
    ['a module of alarms', { Extras: { Type: 'Shop::Queue::Monitoring::MODULE' } }],
  ])('is not checked beside %s', (_, change) => {
    const { found, open } = checked(stackWith(NO_ALARMS, change));
    expect(found).toEqual([]);
    expect(open).toContain('may-hold-alarms');
  });

  const tagged = (Value) => ({ 'Jobs.Tags': [{ Key: 'monitor', Value }], 'Parked.Tags': [{ Key: 'monitor', Value }] });
  test.each<[string, object]>([
    ['a tag for a tool', tagged('true')],
    ["a third party's agent", { 'Runner.Environment': { Variables: { DD_SITE: 'datadoghq.eu' } } }],
  ])('is a warning with %s, until the templates are said to be complete', (_, change) => {
    expect(checked(stackWith(NO_ALARMS, change)).found).toEqual(missing('warning'));
    expect(checked(stackWith(NO_ALARMS, change), { complete: true }).found).toEqual(missing('error'));
  });

  const Errors = sound.alarm('Jobs', 'Errors', 0, { Namespace: 'AWS/Lambda', Dimensions: [] });
  test.each<[string, object]>([
    ['generated names', {}],
    ['a macro that is not named for alarms', { 'Fn::Transform': { Name: 'AddTriggers' } }],
    ['fixed names', NAMED],
    ['fixed names, in a stack that has other alarms', { ...NAMED, Errors }],
    ['a custom resource that only makes a policy', { Access: customPolicy }],
    ['a tag that declines monitoring', tagged('false')],
    ['a monitor of something else', { Watch: datadog('avg:system.load.1{*} > 4') }],
    ['a nested stack of something else', { Network: remoteStack }],
  ])('stays an error with %s', (_, change) => {
    expect(checked(stackWith(NO_ALARMS, change)).found).toEqual(missing('error'));
  });

  test('names the setting for alarms that are made elsewhere, unless the templates rule that out', () => {
    const setting = 'outside.alarmsMadeElsewhere in cdk-safe-queues.yaml';
    expect(checked(stackWith(NO_ALARMS, NAMED)).said).toContain(setting);
    expect(checked(stackWith(NO_ALARMS, NAMED), { complete: true }).said).not.toContain(setting);
    expect(checked(stackWith({ JobsAge: undefined }, NAMED)).said).not.toContain(setting);
  });
});

test.each([
  ['dlq-alarm-cannot-fire', 'ParkedDepth', sound.alarm('Parked', sound.DEPTH, 100)],
  ['age-alarm-cannot-fire', 'JobsAge', sound.alarm('Jobs', sound.AGE, 1209600)],
])('%s is a warning beside an alarm that a default switches off', (rule, id, Escalation) => {
  const app = {
    Parameters: { Topic: { Type: 'String', Default: '' } },
    Conditions: { HasTopic: { 'Fn::Not': [{ 'Fn::Equals': [ref('Topic'), ''] }] } },
    ...stackWith({ Escalation, [id]: { ...stackWith().Resources[id], Condition: 'HasTopic' } }),
  };
  expect(checked(app).found).toEqual([`warning ${rule}`]);
  expect(checked(stackWith({ Escalation, [id]: undefined })).found).toEqual([`error ${rule}`]);
});

test('an alarm on the spread of the depth within a period is said to miss the first dead letter, not every one', () => {
  const ParkedDepth = sound.mathAlarm('Parked', 'm0 - m1', [sound.DEPTH, sound.DEPTH], 0);
  const periods = { 'ParkedDepth.Metrics.1.MetricStat.Period': 300, 'ParkedDepth.Metrics.2.MetricStat.Period': 300 };
  const { found, said } = checked(
    stackWith({ ParkedDepth, ...periods, 'ParkedDepth.Metrics.2.MetricStat.Stat': 'Minimum' }),
  );
  expect(found).toEqual(['error dlq-alarm-cannot-fire']);
  expect(said).toContain('its first dead letter goes unnoticed');
});

test('alarms without actions are errors even where none has one, and name the setting for a rule elsewhere', () => {
  const { found, said } = checked(stackWith(sound.QUIET_ALARMS));
  expect(found).toEqual(Array(2).fill('error alarm-notifies-nobody'));
  expect(said).toContain('outside.alarmsRoutedElsewhere');
});

test('a function without a role is said to have none', () => {
  expect(checked(stackWith({ 'Runner.Role': undefined })).reasons).toEqual(['the template gives no role']);
});

test.each([
  "${self:service}-${opt:stage, 'dev'}",
  '${self:custom.${opt:stage}.name}',
  '#{AWS::StackName}',
  '{{ service }}',
  '<%= service %>',
  '%%SERVICE%%',
  '${SERVICE}',
])('the build variable %s is unknown, and not an invalid value', (variable) => {
  const { found, open } = checked(stackWith({ 'Jobs.QueueName': `${variable}-jobs`, 'Jobs.DelaySeconds': variable }));
  expect(found).toEqual([]);
  expect(open).toContain('build-variable');
});

test('a parameter that is written outside Fn::Sub is still an invalid value', () => {
  const app = { Parameters: { ENV: { Type: 'String' } }, ...stackWith({ 'Jobs.QueueName': '${ENV}-jobs' }) };
  expect(checked(app).found).toContain('error invalid-setting');
});

test.each([
  ['CHANGE_ME', []],
  ['none', []],
  ['OrdersKey', ['error key-unusable']],
])('a key parameter with the default %s draws %j', (Default, expected) => {
  const app = { Parameters: { Key: { Type: 'String', Default } }, ...stackWith({ 'Jobs.KmsMasterKeyId': ref('Key') }) };
  expect(checked(app).found).toEqual(expected);
});

test('a missing queue policy is not checked beside an include of resources', () => {
  const include = { 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location: 's3://shop/policies.yaml' } } };
  const { found, open } = checked(stackWith(sound.FROM_TOPIC, { JobsPolicy: undefined }, include));
  expect(found).toEqual([]);
  expect(open).toContain('policy-set-by-code');
});

test("a missing grant is a warning where the role's name is exported", () => {
  const app = stackWith(sound.FROM_FUNCTION, sound.ENCRYPTED);
  const Outputs = { Role: { Value: ref('FeedRole'), Export: { Name: 'feed-role' } } };
  expect(checked(app).found).toEqual(['error producer-cannot-encrypt']);
  expect(checked({ ...app, Outputs }).found).toEqual(['warning producer-cannot-encrypt']);
});

test('a mapping that a program may switch on is a warning', () => {
  const Switch = role(allow('lambda:UpdateEventSourceMapping', '*'));
  expect(checked(stackWith({ 'Trigger.Enabled': false, Switch })).found).toEqual(['warning consumer-disabled']);
});

test('an API that only reads a queue is no worker', () => {
  const trust = sound.document({
    Effect: 'Allow',
    Principal: { Service: 'apigateway.amazonaws.com' },
    Action: 'sts:*',
  });
  const reader = { RunnerRole: role(allow('sqs:ReceiveMessage', arn('Jobs'))) };
  expect(checked(stackWith(sound.POLLED, reader)).found).toEqual(['error consumer-denied']);
  expect(checked(stackWith(sound.POLLED, reader, { 'RunnerRole.AssumeRolePolicyDocument': trust })).found).toEqual([]);
});

test.each([
  ['FailedOrders', {}],
  ['OrdersDlq', { Peeker: role(sound.consume('OrdersDlq')) }],
])('%s is taken for a dead-letter queue by its name', (name, more) => {
  const { found } = checked(stackWith({ [name]: queue(), ...more }));
  expect(found.filter((each) => each.startsWith('error'))).toEqual(['error no-dlq-alarm']);
});

test('a missing dead-letter queue is a warning only while nothing can read the queue', () => {
  const unread = { ...sound.POLLED, RunnerRole: undefined, 'Jobs.RedrivePolicy': undefined };
  expect(checked(stackWith(unread)).found).toEqual(['warning no-dlq']);
  expect(checked(stackWith(unread, NAMED)).found).toEqual(['error no-dlq']);
});

test.each([
  { StringEquals: { 'aws:VpceOrgID': 'o-shop' } },
  { StringLike: { 'aws:SourceArn': 'arn:aws:sns:eu-west-1:111122223333*' } },
])('a policy with the condition %j is not public', (Condition) => {
  const JobsPolicy = sound.queuePolicy('Jobs', { ...allow('sqs:SendMessage', '*'), Principal: '*', Condition });
  expect(checked(stackWith({ JobsPolicy })).found).toEqual([]);
});

test('a schedule that sends to another Region is not checked', () => {
  const target = { 'Feed.Target.Arn': 'arn:aws:sqs:eu-west-1:111122223333:jobs' };
  const document = { file: 'app.json', body: stackWith(sound.FROM_SCHEDULE, target), line: () => undefined };
  const stack = { name: 'app', document, account: '111122223333', region: 'eu-central-1' };
  const { findings, notChecked } = check(topologyOfStacks([stack], {}));
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(notChecked.map(({ cause }) => cause.kind)).toContain('schedule-across-regions');
});

test('a reason names an undecided value by its condition, without a hash', () => {
  const app = {
    Parameters: { Colour: { Type: 'String' } },
    Conditions: { IsBlue: { 'Fn::Equals': [ref('Colour'), 'blue'] } },
    ...stackWith({ 'JobsAge.AlarmActions': [{ 'Fn::If': ['IsBlue', 'arn:aws:sns:::a', 'arn:aws:sns:::b'] }] }),
  };
  expect(checked(app).reasons).toEqual([expect.stringContaining('${IfIsBlue} is not')]);
});
