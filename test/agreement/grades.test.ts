import { runDrills, withProductionDrills } from '../../src/drills';
import { DrillReport } from '../../src/report/drills/report';
import { drillWith, NO_ALARMS, NO_DLQ } from '../drills/drilling';
import {
  alarm,
  arn,
  DEPTH,
  DRAINED,
  ENCRYPTED,
  FROM_SCHEDULE,
  key,
  POLLED,
  FIFO,
  FROM_FUNCTION,
  FROM_TOPIC,
  PIPED,
  queue,
  ref,
  REPEAT_ALARM,
  role,
  allow,
  consume,
  stackWith,
} from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const OFF = { 'Trigger.Enabled': false };
const SCALING = { AlarmActions: ['arn:aws:autoscaling:us-east-1:111122223333:scalingPolicy:1:policyName/size'] };
const SCALE_IN = { ...SCALING, ComparisonOperator: 'LessThanThreshold' };

function reportOn(template, options = {}) {
  const topology = topologyFrom(template);
  return new DrillReport(topology, withProductionDrills(runDrills(topology, options), topology, options), {
    objectives: options,
  });
}

const gravest = (items) => ['error', 'warning'].find((level) => items.some(({ severity }) => severity === level));

function gradesIn(template) {
  const { checked, results } = reportOn(template);
  return { check: gravest(checked.findings), drill: gravest(results) };
}

test.each<[string, string, string, object[]]>([
  ['no-age-alarm', 'error', 'a named queue without alarms', [NO_ALARMS, { 'Jobs.QueueName': 'jobs' }]],
  ['no-dlq-alarm', 'error', 'a named DLQ without alarms', [NO_ALARMS, { 'Parked.QueueName': 'parked' }]],
  ['retention-short', 'warning', 'half a day of retention', [{ 'Jobs.MessageRetentionPeriod': 43_200 }]],
  [
    'retention-short',
    'warning',
    'a page shortly before a short retention ends',
    [{ 'Jobs.MessageRetentionPeriod': 3600, 'JobsAge.Threshold': 2700 }],
  ],
  ['consumer-disabled', 'error', 'a watched queue whose mapping is off', [OFF]],
  ['consumer-disabled', 'error', 'a fed queue whose mapping is off', [OFF, FROM_FUNCTION, { JobsAge: undefined }]],
  ['consumer-disabled', 'warning', 'a queue that nothing feeds or watches', [OFF, { JobsAge: undefined }]],
  [
    'consumer-disabled',
    'warning',
    'a fed queue with a replay switch',
    [FROM_TOPIC, { Trigger: undefined, Replay: stackWith(OFF).Resources.Trigger }],
  ],
  ['dlq-alarm-cannot-fire', 'warning', 'a depth alarm on a drained DLQ', [DRAINED, { ParkedGrowth: undefined }]],
  ['key-unusable', 'warning', 'a malformed key on a DLQ', [{ 'Parked.KmsMasterKeyId': 'ParkedKey' }]],
  [
    'key-unusable',
    'warning',
    'a disabled key on a DLQ',
    [{ Key: key(), 'Key.Enabled': false, 'Parked.KmsMasterKeyId': arn('Key') }],
  ],
  [
    'key-unusable',
    'error',
    'a disabled key on both queues',
    [ENCRYPTED, { 'Key.Enabled': false, 'Parked.KmsMasterKeyId': arn('Key') }],
  ],
  ['dlq-alarm-cannot-fire', 'error', 'an alarm on a rise alone', [{ ParkedDepth: undefined }]],
  [
    'no-dlq',
    'warning',
    'a watched queue that nothing reads',
    [NO_DLQ, FROM_FUNCTION, POLLED, { RunnerRole: undefined, ParkedGrowth: undefined }],
  ],
  ['concurrency-above-reserved', 'warning', 'a reservation of 200', [{ 'Runner.ReservedConcurrentExecutions': 200 }]],
  ['concurrency-above-reserved', 'error', 'a reservation of 20', [{ 'Runner.ReservedConcurrentExecutions': 20 }]],
  ['pipe-throttled', 'warning', 'a throttled pipe', [PIPED, { 'Runner.ReservedConcurrentExecutions': 1 }]],
  ['scale-in-ignores-in-flight', 'warning', 'scale-in on depth', [{ Idle: alarm('Jobs', DEPTH, 1, SCALE_IN) }]],
  [
    'recursive-loop',
    'warning',
    'a loop through a topic',
    [
      FROM_TOPIC,
      {
        'Runner.Environment': { Variables: { TOPIC: ref('News') } },
        RunnerRole: role(consume('Jobs'), allow('sns:Publish', ref('News'))),
      },
    ],
  ],
])('%s is a(n) %s in check and in drill, for %s', (rule, severity, _name, changes) => {
  const repeat = changes.includes(NO_ALARMS) ? {} : REPEAT_ALARM;
  const report = reportOn(stackWith(repeat, ...changes));
  const cured = report.results.filter((result) => report.curesOf(result).some((cure) => cure.rule === rule));

  expect(gravest(report.checked.findings.filter((finding) => finding.rule === rule))).toBe(severity);
  expect(gravest(cured)).toBe(severity);
  expect(gravest(report.checked.findings)).toBe(gravest(report.results));
});

test.each<[string, string, object[]]>([
  ['a function that cannot encrypt', 'FeedRole', [FROM_FUNCTION, ENCRYPTED]],
  [
    'a schedule that cannot send',
    'FeedRole',
    [FROM_SCHEDULE, { FeedRole: role(allow('sqs:SendMessage', arn('Undelivered'))) }],
  ],
  [
    'a schedule that cannot reach its DLQ',
    'FeedRole',
    [FROM_SCHEDULE, { FeedRole: role(allow('sqs:SendMessage', arn('Jobs'))) }],
  ],
  ['a function that cannot decrypt', 'RunnerRole', [ENCRYPTED, { RunnerRole: role(consume('Jobs')) }]],
  [
    'a worker that cannot delete',
    'RunnerRole',
    [POLLED, { RunnerRole: role(allow('sqs:ReceiveMessage', arn('Jobs'))) }],
  ],
])("%s is an error in check and in drill, and a warning in both once its role's name is exported", (_, id, changes) => {
  const template = stackWith(REPEAT_ALARM, ...changes);
  const Outputs = { Role: { Value: ref(id), Export: { Name: 'role' } } };

  expect(gradesIn(template)).toEqual({ check: 'error', drill: 'error' });
  expect(gradesIn({ ...template, Outputs })).toEqual({ check: 'warning', drill: 'warning' });
});

describe('with a parameter that chooses the environment', () => {
  const ifLive = (live, otherwise) => ({ 'Fn::If': ['IsLive', live, otherwise] });
  const staged = (changes, conditions = {}) => ({
    Parameters: { Stage: { Type: 'String', Default: 'dev' } },
    Conditions: { IsLive: { 'Fn::Equals': [ref('Stage'), 'production'] }, ...conditions },
    ...stackWith(REPEAT_ALARM, changes),
  });

  test.each<[string, string, string, object]>([
    ['only production has', 'error', 'This holds with', { 'Jobs.RedrivePolicy.maxReceiveCount': ifLive(1, 6) }],
    ['production lacks', 'warning', 'It is not found with', { 'Jobs.RedrivePolicy.maxReceiveCount': ifLive(6, 1) }],
    ['fails the deploy of production', 'error', 'This holds with', { 'Jobs.VisibilityTimeout': ifLive(5, 120) }],
    ['lies in a queue of production', 'error', 'This holds with', { Audit: { ...queue(), Condition: 'IsLive' } }],
  ])('a fault that %s is a(n) %s in check and in drill, with a cure', (_, severity, note, changes) => {
    const report = reportOn(staged(changes));
    const worst = report.results.find((result) => result.summary.endsWith(`${note} Stage=production.`))!;

    expect(gradesIn(staged(changes))).toEqual({ check: severity, drill: severity });
    expect(report.curesOf(worst)).not.toEqual([]);
  });

  test('the cure may lie in a dead-letter queue that only production has', () => {
    const { Parked, Jobs } = stackWith().Resources;
    const report = reportOn(
      staged({
        ...NO_DLQ,
        ParkedGrowth: undefined,
        Parked: { ...Parked, Condition: 'IsLive' },
        'Jobs.RedrivePolicy': ifLive(Jobs.Properties.RedrivePolicy, ref('AWS::NoValue')),
      }),
    );
    const poison = report.results.find(({ drill }) => drill === 'poison')!;
    expect(report.curesOf(poison)).toContainEqual(expect.objectContaining({ rule: 'no-dlq-alarm', severity: 'error' }));
  });

  test('a deploy that fails only by default stays an error', () => {
    expect(gradesIn(staged({ 'Jobs.VisibilityTimeout': ifLive(120, 5) }))).toEqual({ check: 'error', drill: 'error' });
  });

  test("modelled consumers in production do not excuse an error of the consumer's own code", () => {
    const topology = topologyFrom(staged({ 'Jobs.RedrivePolicy.maxReceiveCount': ifLive(6, 1) }));
    expect(gravest(withProductionDrills(runDrills(topology), topology, { ranOwnCode: true }))).toBe('error');
  });

  test('no drill passes when production cannot be resolved', () => {
    const delay = { 'Jobs.DelaySeconds': ifLive({ 'Fn::If': ['Loop', 1, 2] }, 0) };
    const { results } = reportOn(staged(delay, { Loop: { Condition: 'Loop' } }));
    expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(['skipped']));
  });
});

test('a burst that outlasts the page has a cure', () => {
  const template = stackWith(REPEAT_ALARM, { 'Trigger.ScalingConfig': { MaximumConcurrency: 2 } });
  const report = reportOn(template, { drills: ['burst'], burst: 2000, processingTime: 1, pageWithin: 600 });

  expect(report.results[0].harm).toBe('backlog');
  expect(report.curesOf(report.results[0]).map(({ rule }) => rule)).toEqual(['burst-drains-slowly']);
});

test('silence is blamed on the alarm that should tell someone, not on one that scales', () => {
  const { summary } = drillWith('outage', [
    { Busy: alarm('Jobs', DEPTH, 0, SCALING), 'JobsAge.ActionsEnabled': false },
  ]);

  expect(summary).toMatch(/JobsAge fired after .*, but its actions are switched off/);
});

test.each([
  ['passes with an alarm on sends', { Arrivals: alarm('DeadLetters', 'NumberOfMessagesSent', 0) }, 'pass'],
  ['fails without an alarm', {}, 'fail'],
])('a DLQ whose source is in another stack %s', (_name, alarms, verdict) => {
  const template = {
    ...stackWith({ DeadLetters: queue(), ...alarms }),
    Outputs: { Arn: { Value: arn('DeadLetters') } },
  };
  const results = reportOn(template).results.filter((result) => result.queue.logicalId === 'DeadLetters');

  expect(results).toMatchObject([{ drill: 'delivery', verdict }]);
});

test.each<[string, object, object]>([
  ['pages-late', { pageWithin: 1200 }, { 'JobsAge.Threshold': 1800 }],
  ['retries-too-brief', { rideOut: 1800 }, {}],
  ['batch-outlasts-timeout', { processingTime: 5 }, {}],
  ['retention-short', {}, { ...FIFO, 'Parked.MessageRetentionPeriod': 3600 }],
  ['dlq-retention-short', {}, { 'Jobs.MessageRetentionPeriod': 7200, 'Parked.MessageRetentionPeriod': 7200 }],
])('%s is an error in check and in drill, under %j', (rule, objectives, changes) => {
  const report = reportOn(stackWith(REPEAT_ALARM, changes), objectives);
  const errors = report.results.filter(({ severity }) => severity === 'error');

  expect(errors.length).toBeGreaterThan(0);
  for (const error of errors) {
    expect(report.curesOf(error)).toContainEqual(expect.objectContaining({ rule, severity: 'error' }));
  }
});

test('wiring that the templates leave open is not said to work', () => {
  const setsPolicy = { Onboarding: role(allow('sqs:SetQueueAttributes', arn('Jobs'))), JobsPolicy: undefined };
  const { summary } = drillWith('delivery', [FROM_TOPIC, { 'Feed.RedrivePolicy': undefined, ...setsPolicy }]);

  expect(summary).toMatch(/^When the drill made the queue refuse/);
});
