import { atLeast, check, formatBaseline, SEVERITIES } from '../../src/rules';
import { FAULTS, TEMPLATE_RULES } from '../support/faults';
import {
  AGE,
  alarm,
  allow,
  arn,
  BACKOFF,
  composite,
  consume,
  DEPTH,
  described,
  DRAINED,
  ENCRYPTED,
  FIFO,
  filter,
  FROM_SCHEDULE,
  FROM_TOPIC,
  grant,
  mathAlarm,
  POLLED,
  queuePolicy,
  QUIET_ALARMS,
  ref,
  resource,
  role,
  SECOND_CONSUMER,
  stackWith,
  topicPolicy,
} from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const checked = (...changes) => check(topologyFrom(stackWith(...changes)));
const findingsOf = (rule, ...changes) => checked(...changes).findings.filter((finding) => finding.rule === rule);

const LARGE = filter({ body: { size: ['large'] } });
const NO_SOURCE = (service, action) => ({ ...grant(service, action), Condition: undefined });
const open = (Condition) => ({
  JobsPolicy: queuePolicy('Jobs', { ...allow('sqs:SendMessage', '*'), Principal: { AWS: '*' }, Condition }),
});
const reserved = (count) => ({ 'Runner.ReservedConcurrentExecutions': count });
const worker = (processingTimeSeconds) => ({ ...POLLED, ...described({ processingTimeSeconds }) });
const retries = (count) => ({ 'Jobs.VisibilityTimeout': 1200, 'Jobs.RedrivePolicy.maxReceiveCount': count });
const scaleOn = (ComparisonOperator) => ({
  Scale: alarm('Jobs', DEPTH, 1, {
    ComparisonOperator,
    AlarmActions: ['arn:aws:autoscaling:us-east-1:111122223333:scalingPolicy:1:policyName/p'],
  }),
});
const onStateChange = (source) => ({
  Watch: resource('Events::Rule', { EventPattern: { source: [source] }, Targets: [{ Id: 'a', Arn: arn('Runner') }] }),
});

test.each<[string, string, string | undefined, object[]]>([
  ['retention-short', 'a day', undefined, [{ 'Jobs.MessageRetentionPeriod': 86_400 }]],
  ['retention-short', 'a second less', 'warning', [{ 'Jobs.MessageRetentionPeriod': 86_399 }]],
  ['retries-outlast-retention', 'retries that end with the retention', 'error', [retries(504)]],
  ['retries-outlast-retention', 'one retry fewer', undefined, [retries(503)]],
  ['visibility-below-processing-time', 'work as long as the visibility', undefined, [worker(120)]],
  ['visibility-below-processing-time', 'a second more', 'error', [worker(121)]],
  ['dlq-retention-short', 'the retention of the source', 'warning', [{ 'Parked.MessageRetentionPeriod': 604_800 }]],
  ['dlq-retention-short', 'a second more', undefined, [{ 'Parked.MessageRetentionPeriod': 604_801 }]],
  ['dlq-retention-short', 'a second less', 'error', [{ 'Parked.MessageRetentionPeriod': 604_799, JobsAge: undefined }]],
  ['dlq-retention-short', 'three days, behind an age alarm', 'error', [{ 'Parked.MessageRetentionPeriod': 259_200 }]],
  ['concurrency-above-reserved', 'a reservation of 99', 'error', [{ 'Runner.ReservedConcurrentExecutions': 99 }]],
  ['concurrency-above-reserved', 'a reservation of 100', 'warning', [{ 'Runner.ReservedConcurrentExecutions': 100 }]],
  ['max-receive-count-low', 'five receives for a function', undefined, [{ 'Jobs.RedrivePolicy.maxReceiveCount': 5 }]],
  ['max-receive-count-low', 'three for a worker', undefined, [POLLED, { 'Jobs.RedrivePolicy.maxReceiveCount': 3 }]],
  ['max-receive-count-low', 'two for a worker', 'info', [POLLED, { 'Jobs.RedrivePolicy.maxReceiveCount': 2 }]],
  ['max-receive-count-low', 'none, which is invalid instead', undefined, [{ 'Jobs.RedrivePolicy.maxReceiveCount': 0 }]],
  [
    'no-delivery-dlq',
    'the target as its own dead-letter queue',
    'warning',
    [FROM_TOPIC, { 'Feed.RedrivePolicy.deadLetterTargetArn': arn('Jobs') }],
  ],
  [
    'no-delivery-dlq',
    'a schedule without one',
    'warning',
    [FROM_SCHEDULE, { 'Feed.Target.DeadLetterConfig': undefined }],
  ],
  ['backoff-broken', 'nowhere to rest', 'error', [BACKOFF, { 'Waiting.RedrivePolicy': undefined }]],
  ['consumer-disabled', 'one of two consumers off', undefined, [SECOND_CONSUMER, { 'Trigger.Enabled': false }]],
  [
    'filter-deletes-messages',
    'the same filter on both consumers',
    'info',
    [SECOND_CONSUMER, { 'Trigger.FilterCriteria': LARGE, 'HelperTrigger.FilterCriteria': LARGE }],
  ],
  [
    'filter-deletes-messages',
    'a filter on one of them',
    'error',
    [SECOND_CONSUMER, { 'Trigger.FilterCriteria': LARGE }],
  ],
  ['short-polling', 'a function', undefined, [{ 'Jobs.ReceiveMessageWaitTimeSeconds': 0 }]],
  [
    'short-polling',
    'no consumer',
    'info',
    [POLLED, { RunnerRole: undefined, 'Jobs.ReceiveMessageWaitTimeSeconds': 0 }],
  ],
  [
    'short-polling',
    'a described worker',
    'warning',
    [worker(10), { RunnerRole: undefined, 'Jobs.ReceiveMessageWaitTimeSeconds': 0 }],
  ],
  [
    'consumer-denied',
    'a worker that only receives and deletes',
    undefined,
    [POLLED, { RunnerRole: role(allow(['sqs:ReceiveMessage', 'sqs:DeleteMessage'], arn('Jobs'))) }],
  ],
  [
    'fifo-target-without-deduplication',
    'a schedule',
    'error',
    [FROM_SCHEDULE, FIFO, { 'Jobs.ContentBasedDeduplication': false }],
  ],
  [
    'fifo-target-without-deduplication',
    'a topic, which sends an id',
    undefined,
    [FROM_TOPIC, FIFO, { 'News.FifoTopic': true, 'Jobs.ContentBasedDeduplication': false }],
  ],
  ['public-access', 'every address', 'error', [open({ IpAddress: { 'aws:SourceIp': '0.0.0.0/0' } })]],
  ['public-access', 'one network', undefined, [open({ IpAddress: { 'aws:SourceIp': '192.0.2.0/24' } })]],
  [
    'service-without-source',
    'any rule on a queue',
    'warning',
    [{ JobsPolicy: queuePolicy('Jobs', NO_SOURCE('events', 'sqs:SendMessage')) }],
  ],
  [
    'service-without-source',
    'any rule on a topic',
    undefined,
    [{ OnCallPolicy: topicPolicy('OnCall', NO_SOURCE('events', 'sns:Publish')) }],
  ],
  ['no-dlq-alarm', 'a drained queue', 'warning', [DRAINED, { ParkedDepth: undefined }]],
  [
    'no-dlq-alarm',
    'a retry stage',
    undefined,
    [BACKOFF, { Waiting: { ...BACKOFF.Waiting, Metadata: undefined }, WaitingAge: undefined }],
  ],
  [
    'no-dlq-alarm',
    'a redrive policy that no consumer sets off',
    'error',
    [
      BACKOFF,
      { Waiting: { ...BACKOFF.Waiting, Metadata: undefined } },
      { WaitingAge: undefined, MoverTrigger: undefined, Mover: undefined, MoverRole: undefined },
    ],
  ],
  ['alarm-fires-when-idle', 'missing data as breaching', 'warning', [{ 'ParkedDepth.TreatMissingData': 'breaching' }]],
  ['alarm-topic-denied', 'a FIFO topic', 'error', [{ 'OnCall.FifoTopic': true }]],
  ['alarm-notifies-nobody', 'a rule on alarm states', undefined, [QUIET_ALARMS, onStateChange('aws.cloudwatch')]],
  [
    'alarm-notifies-nobody',
    'a rule on something else',
    'error',
    [{ 'JobsAge.AlarmActions': [] }, onStateChange('aws.ec2')],
  ],
  [
    'alarm-sums-gauge',
    'an alarm that cannot fire anyway',
    undefined,
    [{ ParkedDepth: alarm('Parked', DEPTH, 50, { Statistic: 'Sum' }) }],
  ],
  [
    'dependency-cycle',
    'two queues that redrive to each other',
    undefined,
    [{ 'Parked.RedrivePolicy': { deadLetterTargetArn: arn('Jobs'), maxReceiveCount: 6 } }],
  ],
  [
    'producer-cannot-encrypt',
    'a publisher without the key',
    'error',
    [ENCRYPTED, { 'OnCall.KmsMasterKeyId': arn('Key'), Sender: role(allow('sns:Publish', ref('OnCall'))) }],
  ],
  ['scale-in-ignores-in-flight', 'scaling out', undefined, [scaleOn('GreaterThanThreshold')]],
])('%s, for %s, is %s', (rule, _, severity, changes) => {
  expect(findingsOf(rule, ...changes).map((finding) => finding.severity)).toEqual(severity ? [severity] : []);
});

test.each<[string, string, string, RegExp, object[]]>([
  ['age-alarm-cannot-fire', 'Threshold', 'Jobs', /cannot fire within/, [{ 'JobsAge.Threshold': 900_000 }]],
  [
    'age-alarm-cannot-fire',
    'ComparisonOperator',
    'Jobs',
    /however old/,
    [{ JobsAge: alarm('Jobs', AGE, 0, { ComparisonOperator: 'LessThanThreshold' }) }],
  ],
  ['dlq-alarm-cannot-fire', 'Threshold', 'Parked', /more than one message/, [{ 'ParkedDepth.Threshold': 1 }]],
  [
    'dlq-alarm-cannot-fire',
    'MetricName',
    'Parked',
    /does not count messages that SQS moves/,
    [{ 'ParkedDepth.MetricName': 'NumberOfMessagesSent' }],
  ],
  [
    'alarm-fires-when-idle',
    'Threshold',
    'Parked',
    /while Parked is empty/,
    [{ 'ParkedDepth.ComparisonOperator': 'GreaterThanOrEqualToThreshold' }],
  ],
  [
    'alarm-matches-no-metric',
    'Dimensions',
    'Parked',
    /holds the URL/,
    [{ 'ParkedDepth.Dimensions.0.Value': ref('Parked') }],
  ],
  ['retries-outlast-retention', 'MessageRetentionPeriod', 'Parked', /expires before/, [retries(600)]],
  [
    'retries-outlast-retention',
    'RedrivePolicy',
    'Parked',
    /expires before/,
    [retries(1000), { 'Jobs.VisibilityTimeout': 3600 }],
  ],
  [
    'concurrency-above-reserved',
    'ScalingConfig',
    'Runner',
    /has no MaximumConcurrency.*Raise ReservedConcurrentExecutions to 2/,
    [reserved(1)],
  ],
  [
    'concurrency-above-reserved',
    'ScalingConfig',
    'Jobs',
    /The mapping allows.* to 4 or less, or/,
    [reserved(4), { 'Trigger.ScalingConfig': { MaximumConcurrency: 5 } }],
  ],
  [
    'no-partial-batch-response',
    'FunctionResponseTypes',
    'Jobs',
    /whole batch/,
    [{ 'Trigger.FunctionResponseTypes': undefined }],
  ],
  ['public-access', 'PolicyDocument', 'Jobs', /allows anyone.*sqs:SendMessage/, [open(undefined)]],
])('%s points at %s, names %s and says %s', (rule, property, related, text, changes) => {
  const [finding] = findingsOf(rule, ...changes);
  expect(finding.property).toBe(property);
  expect(finding.related.map(({ logicalId }) => logicalId)).toContain(related);
  expect(`${finding.message} ${finding.fix}`).toMatch(text);
});

test('a consumer without the key never receives, which is not the fault of one that cannot delete', () => {
  expect(findingsOf('consumer-denied', ENCRYPTED, { RunnerRole: role(consume('Jobs')) })[0].message).toContain(
    'never receives',
  );
});

test.each([
  [
    'a search expression',
    { ParkedDepth: mathAlarm('Jobs', "MAX(SEARCH('{AWS/SQS,QueueName}', 'Maximum'))", [DEPTH], 0) },
  ],
  [
    'a metric of another service',
    {
      ParkedDepth: mathAlarm('Parked', 'm0 * m1', [DEPTH, DEPTH], 0),
      'ParkedDepth.Metrics.2.MetricStat.Metric.Namespace': 'Shop',
    },
  ],
  [
    'a composite rule that cannot be read',
    { ...QUIET_ALARMS, Any: composite('ALARM(${JobsAge}) XOR ALARM(${ParkedDepth})') },
  ],
])('what rests on %s is not checked, rather than at fault', (_, changes) => {
  const { findings, notChecked } = checked(changes);
  expect(findings).toEqual([]);
  expect(notChecked.map(({ part }) => part.logicalId)).toContain('Parked');
});

test('a function from elsewhere leaves the visibility unchecked, unless the queue gives its timeout', () => {
  const elsewhere = {
    Runner: undefined,
    RunnerRole: undefined,
    'Trigger.FunctionName': 'arn:aws:lambda:us-east-1:111122223333:function:elsewhere',
  };
  const doubtsJobs = (...changes) =>
    checked(elsewhere, ...changes).notChecked.some(({ part }) => part.logicalId === 'Jobs');
  expect([doubtsJobs(), doubtsJobs(described({ consumerTimeoutSeconds: 20 }))]).toEqual([true, false]);
});

test('no finding is worse than its rule says, and the drill that a rule names exists', () => {
  for (const { id, severity, drill } of TEMPLATE_RULES) {
    const [{ template }] = FAULTS.filter(({ rule }) => rule === id);
    const [finding] = check(topologyFrom(template)).findings;
    expect(SEVERITIES.slice(SEVERITIES.indexOf(severity))).toContain(finding.severity);
    expect(SEVERITIES).toContain(severity);
    expect([undefined, 'delivery', 'poison', 'outage', 'slow', 'burst', 'flaky']).toContain(drill);
  }
});

describe('findings', () => {
  const findings = () =>
    checked({
      'Trigger.FilterCriteria': LARGE,
      JobsPolicy: undefined,
      'Parked.SqsManagedSseEnabled': false,
      'Trigger.FunctionResponseTypes': undefined,
      ParkedDepth: undefined,
    }).findings;
  const ids = (list) => list.map(({ rule }) => rule);

  test('come most severe first, then by impact, then in the order of the template', () => {
    expect(ids(findings())).toEqual([
      'no-dlq-alarm',
      'no-partial-batch-response',
      'encryption-off',
      'tls-not-required',
      'filter-deletes-messages',
    ]);
  });

  test('are counted from a severity up', () => {
    expect(SEVERITIES.map((severity) => atLeast(severity, findings()).length)).toEqual([1, 3, 5]);
  });

  test('are written to a baseline in order of their names', () => {
    expect(ids(JSON.parse(formatBaseline(findings())).findings)).toEqual(ids(findings()).sort());
  });

  test('keep their aspect in a baseline', () => {
    const text = formatBaseline(
      checked({ JobsPolicy: queuePolicy('Jobs', NO_SOURCE('sns', 'sqs:SendMessage')) }).findings,
    );
    expect(JSON.parse(text).findings).toMatchObject([{ aspect: 'sns.amazonaws.com' }]);
  });
});
