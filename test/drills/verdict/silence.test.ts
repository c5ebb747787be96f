import {
  AGE,
  alarm,
  composite,
  DEPTH,
  mathAlarm,
  queue,
  QUIET_ALARMS,
  REPEAT_ALARM,
  ref,
  resource,
  stackWith,
} from '../../support/sound-stack';
import { drillTemplate, drillWith, NO_ALARMS } from '../drilling';

const onRunner = (metric, Namespace) =>
  alarm('Jobs', metric, 100, { Namespace, Dimensions: [{ Name: 'FunctionName', Value: ref('Runner') }] });
const NAMED = { 'Jobs.QueueName': 'jobs', 'Parked.QueueName': 'parked' };

test.each([
  ['a misspelt metric', { 'ParkedDepth.MetricName': 'ApproximateNumberOfMessageVisible' }],
  ['a misspelt namespace', { 'ParkedDepth.Namespace': 'SQS' }],
  ['the duration of the function', { ParkedDepth: onRunner('Duration', 'AWS/Lambda') }],
])('an alarm on %s is certain to miss a dead letter', (_name, change) => {
  expect(drillWith('poison', [change]).headline).toBe('unseen');
});

test('an alarm on a custom metric may notice it', () => {
  expect(drillWith('poison', [{ ParkedDepth: onRunner('Rejected', 'Depot') }]).headline).toBe('unseen?');
});

test('an alarm that cannot be evaluated may speak through a composite, and is not said to have stayed quiet', () => {
  const JobsAge = mathAlarm('Jobs', 'ANOMALY_DETECTION_BAND(m0, 2)', [AGE], 0);
  const { headline, summary } = drillWith('outage', [
    { JobsAge },
    QUIET_ALARMS,
    { Any: composite('ALARM(${JobsAge}) OR ALARM(${ParkedDepth})') },
  ]);

  expect(headline).toBe('unseen?');
  expect(summary).not.toContain('did not fire');
});

test('a page that a suppressor might hold back is no pass', () => {
  const rule = 'ALARM(${JobsAge}) OR ALARM(${ParkedDepth})';
  const pagedBy = (more: object) => drillWith('outage', [QUIET_ALARMS, { Any: composite(rule, more) }]);
  const periods = { ActionsSuppressorWaitPeriod: 60, ActionsSuppressorExtensionPeriod: 60 };

  expect(pagedBy({})).toMatchObject({ verdict: 'pass', summary: expect.stringContaining('Any') });
  expect(pagedBy({ ActionsSuppressor: 'maintenance', ...periods })).toMatchObject({
    verdict: 'skipped',
    summary: expect.stringContaining('ActionsSuppressor'),
  });
});

test.each([
  ['was in alarm before anything went wrong', [{ 'ParkedDepth.TreatMissingData': 'breaching' }]],
  ['also fires when nothing is wrong', [{ 'ParkedDepth.ComparisonOperator': 'GreaterThanOrEqualToThreshold' }]],
  ['that did not set off Both', [QUIET_ALARMS, { Both: composite('ALARM(${JobsAge}) AND ALARM(${ParkedDepth})') }]],
  [
    'the actions of Any are switched off',
    [QUIET_ALARMS, { Any: composite('ALARM(${ParkedDepth})', { ActionsEnabled: false }) }],
  ],
])('silence is explained: %s', (explanation, changes) => {
  expect(drillWith('poison', changes)).toMatchObject({
    headline: 'unseen',
    summary: expect.stringContaining(explanation),
  });
});

test('an alarm without actions is no failure where a rule passes on its state', () => {
  const Relay = resource('Events::Rule', {
    EventPattern: { source: ['aws.cloudwatch'] },
    Targets: [{ Id: 'page', Arn: ref('OnCall') }],
  });

  expect(
    drillWith('poison', [QUIET_ALARMS, REPEAT_ALARM, { 'ParkedGrowth.AlarmActions': undefined, Relay }]),
  ).toMatchObject({
    verdict: 'skipped',
    summary: expect.stringContaining('told an EventBridge rule'),
  });
});

test('a stack that holds the alarm of another queue is taken to hold those of a named one too', () => {
  expect(
    drillWith('outage', [NAMED, NO_ALARMS, { Chores: queue(), ChoresDepth: alarm('Chores', DEPTH, 50) }]).verdict,
  ).toBe('fail');
});

test('an included API definition hides no alarm, but a nested stack may', () => {
  const Api = resource('ApiGateway::RestApi', {
    Body: { 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location: 's3://specs/api.yaml' } } },
  });
  const Monitoring = resource('CloudFormation::Stack', { TemplateURL: 'https://example.com/monitoring.yaml' });

  expect(drillTemplate('outage', stackWith(NO_ALARMS, { Api })).verdict).toBe('fail');
  expect(drillTemplate('outage', stackWith(NO_ALARMS, { Monitoring })).verdict).toBe('skipped');
});
