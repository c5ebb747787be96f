import { mayInvoke } from './emulator';
import { fault, FAULTS_AROUND, sound, SOUND_AROUND } from './faults-around';
import {
  AGE,
  alarm,
  allow,
  arn,
  BACKOFF,
  BUCKET,
  composite,
  consume,
  DEPTH,
  described,
  DRAINED,
  ENCRYPTED,
  FIFO,
  filter,
  FROM_BUCKET,
  FROM_FUNCTION,
  FROM_RULE,
  FROM_SCHEDULE,
  FROM_TOPIC,
  FROM_WORKFLOW,
  grant,
  key,
  KEY_USE,
  mapping,
  mathAlarm,
  PIPED,
  POLLED,
  queue,
  queuePolicy,
  QUIET_ALARMS,
  ref,
  resource,
  role,
  SECOND_CONSUMER,
  tlsOnly,
  topicPolicy,
  workflow,
} from './sound-stack';
import { RULES } from '../../src/rules';

const named = (name) => ({ 'Fn::Sub': `arn:\${AWS::Partition}:sqs:\${AWS::Region}:\${AWS::AccountId}:${name}` });
const open = (Condition?) => ({
  JobsPolicy: queuePolicy('Jobs', { ...allow('sqs:SendMessage', '*'), Principal: { AWS: '*' }, Condition }),
});
const dimension = (Value, Name = 'QueueName') => ({ 'ParkedDepth.Dimensions': [{ Name, Value }] });
const RESERVED = { 'Runner.ReservedConcurrentExecutions': 4 };
const capped = (id, MaximumConcurrency) => ({ [`${id}.ScalingConfig`]: { MaximumConcurrency } });
const GROUPED = { 'Feed.Targets.0.SqsParameters': { MessageGroupId: 'all' } };
const SCALE_IN = {
  ComparisonOperator: 'LessThanThreshold',
  AlarmActions: ['arn:aws:autoscaling:us-east-1:111122223333:scalingPolicy:1:policyName/in'],
};

const pollers = (MaximumPollers, MinimumPollers = 2) => ({
  'Trigger.ProvisionedPollerConfig': { MinimumPollers, MaximumPollers },
});
const durable = (ExecutionTimeout) => ({ 'Runner.DurableConfig': { ExecutionTimeout } });
const topicGrants = (count) =>
  Array.from({ length: count }, (_, index) =>
    grant('sns', 'sqs:SendMessage', `arn:aws:sns:us-east-1:111122223333:t${index}`),
  );
const BY_GROUP = {
  'News.FifoTopic': true,
  'News.FifoThroughputScope': 'MessageGroup',
  'Jobs.DeduplicationScope': 'messageGroup',
  'Undelivered.FifoQueue': true,
  'Undelivered.DeduplicationScope': 'messageGroup',
};
const ordinaryAlarm = (topic) => ({
  Errors: alarm('Jobs', 'Errors', 0, { Namespace: 'AWS/Lambda', Dimensions: [], AlarmActions: [ref(topic)] }),
});

const fence = (Action, name) => ({ ...tlsOnly(Action), Condition: { StringNotEquals: { [name]: 'ours' } } });
const ANYONE = { ...allow('sqs:SendMessage', '*'), Principal: '*' };
const announcing = (pattern, State?) => ({
  'ParkedDepth.AlarmActions': undefined,
  Announce: resource('Events::Rule', {
    State,
    EventPattern: { source: ['aws.cloudwatch'], ...pattern },
    Targets: [{ Id: 'pager', Arn: arn('Runner') }],
  }),
  AnnouncePermission: mayInvoke('events', 'Runner'),
});

/** The first fault of each rule is the plainest, and the one that the rule's drill must show. */
export const FAULTS = [
  fault('invalid-setting', 'a wait of 21 s', 'Jobs', { 'Jobs.ReceiveMessageWaitTimeSeconds': '21' }),
  fault('invalid-setting', 'a FIFO name without its suffix', 'Jobs', FIFO, { 'Jobs.QueueName': 'jobs' }),
  fault('invalid-setting', 'per-group throughput alone', 'Jobs', FIFO, {
    'Jobs.FifoThroughputLimit': 'perMessageGroupId',
  }),
  fault('invalid-setting', 'a batch of 11 without a window', 'Trigger', { 'Trigger.BatchSize': 11 }),
  fault('invalid-setting', 'stream retries on a queue', 'Trigger', { 'Trigger.MaximumRetryAttempts': 2 }),
  fault('invalid-setting', 'a period of 90 s', 'JobsAge', { 'JobsAge.Period': 90 }),
  fault('invalid-setting', 'a URL for an endpoint', 'Feed', FROM_TOPIC, { 'Feed.Endpoint': ref('Jobs') }),
  fault('invalid-setting', 'a URL for an event source', 'Trigger', { 'Trigger.EventSourceArn': ref('Jobs') }),
  fault('invalid-setting', 'a name for a DLQ', 'Jobs', {
    'Jobs.RedrivePolicy.deadLetterTargetArn': { 'Fn::GetAtt': ['Parked', 'QueueName'] },
  }),
  fault('invalid-setting', 'a topic for a DLQ', 'Jobs', { 'Jobs.RedrivePolicy.deadLetterTargetArn': ref('OnCall') }),
  fault('invalid-setting', 'no maxReceiveCount', 'Jobs', { 'Jobs.RedrivePolicy.maxReceiveCount': undefined }),
  fault('invalid-setting', 'a redrive policy in capitals', 'Jobs', {
    'Jobs.RedrivePolicy': { DeadLetterTargetArn: arn('Parked'), MaxReceiveCount: 6 },
  }),
  fault('invalid-setting', 'a count on a subscription', 'Feed', FROM_TOPIC, {
    'Feed.RedrivePolicy.maxReceiveCount': 3,
  }),
  fault('invalid-setting', 'a property in the wrong case', 'Jobs', { 'Jobs.VisibilityTimeOut': 300 }),
  fault('invalid-setting', 'words for a number', 'Jobs', { 'Jobs.VisibilityTimeout': '5 minutes' }),
  fault('invalid-setting', 'a misspelt deletion policy', 'Parked', {
    Parked: { ...queue(), DeletionPolicy: 'Retained' },
  }),
  fault('invalid-setting', 'a deletion policy for a replacement', 'Parked', {
    Parked: { ...queue(), UpdateReplacePolicy: 'RetainExceptOnCreate' },
  }),
  fault('invalid-setting', 'two kinds of encryption', 'Jobs', ENCRYPTED, { 'Jobs.SqsManagedSseEnabled': true }),
  fault('invalid-setting', 'a retention of 30 s', 'Jobs', { 'Jobs.MessageRetentionPeriod': 30 }),
  fault('invalid-setting', 'a retention of 30 s on a DLQ', 'Parked', { 'Parked.MessageRetentionPeriod': 30 }),
  fault('invalid-setting', 'a window on a FIFO queue', 'Trigger', FIFO, {
    'Trigger.MaximumBatchingWindowInSeconds': 10,
  }),
  fault('invalid-setting', 'a forgotten FifoQueue', 'Jobs', FIFO, {
    'Jobs.QueueName': 'jobs.fifo',
    'Jobs.FifoQueue': undefined,
  }),
  fault('invalid-setting', 'a misspelt response type', 'Trigger', {
    'Trigger.FunctionResponseTypes': ['ReportBatchItemFailure'],
  }),
  fault('invalid-setting', 'a FIFO batch of 50 in a pipe', 'Trigger', FIFO, PIPED, {
    'Trigger.SourceParameters': { SqsQueueParameters: { BatchSize: 50 } },
  }),
  fault('invalid-setting', 'a misspelt statistic', 'JobsAge', { 'JobsAge.Statistic': 'Max' }),
  fault('invalid-setting', 'sns:* in a topic policy', 'NewsPolicy', FROM_TOPIC, {
    NewsPolicy: topicPolicy('News', tlsOnly('sns:*')),
  }),
  fault('invalid-setting', 'deduplication on a standard topic', 'News', FROM_TOPIC, {
    'News.ContentBasedDeduplication': true,
  }),
  fault('invalid-setting', 'raw e-mail', 'Mail', {
    Mail: resource('SNS::Subscription', {
      TopicArn: ref('OnCall'),
      Protocol: 'email',
      Endpoint: 'ops@example.com',
      RawMessageDelivery: true,
    }),
  }),
  fault('invalid-filter', 'a value outside a list', 'Trigger', {
    'Trigger.FilterCriteria': filter({ body: { size: 'large' } }),
  }),
  fault('invalid-filter', 'a nested attribute policy', 'Feed', FROM_TOPIC, {
    'Feed.FilterPolicy': { parcel: { size: ['large'] } },
  }),
  fault('duplicate-resource', 'one pair mapped twice', 'Again', { Again: mapping('Jobs', 'Runner') }),
  fault('policy-over-quota', '21 statements', 'JobsPolicy', { JobsPolicy: queuePolicy('Jobs', ...topicGrants(20)) }),
  fault('policy-over-quota', '9 KB in one statement', 'JobsPolicy', {
    JobsPolicy: queuePolicy(
      'Jobs',
      grant('sns', 'sqs:SendMessage', Array(90).fill(`arn:aws:sns:us-east-1:111122223333:${'t'.repeat(65)}`)),
    ),
  }),
  fault('policy-over-quota', 'eight actions in a statement', 'JobsPolicy', {
    JobsPolicy: queuePolicy(
      'Jobs',
      grant(
        'sns',
        [...'ABCDEFGH'].map((letter) => `sqs:${letter}*`),
      ),
    ),
  }),
  fault('visibility-below-timeout', 'visibility of 19 s for 20 s', 'Jobs', { 'Jobs.VisibilityTimeout': 19 }),
  fault('dlq-incompatible', 'a FIFO DLQ for a standard queue', 'Jobs', { 'Parked.FifoQueue': true }),
  fault('dlq-incompatible', 'a FIFO DLQ for a rule', 'Feed', FROM_RULE, { 'Undelivered.FifoQueue': true }),
  fault('dlq-refuses-source', 'an allow list for another queue', 'Parked', {
    'Parked.RedriveAllowPolicy': { redrivePermission: 'byQueue', sourceQueueArns: [named('other')] },
  }),
  fault('redrive-cycle', 'a DLQ that redrives back', 'Parked', {
    'Jobs.QueueName': 'jobs',
    'Parked.RedrivePolicy': { deadLetterTargetArn: named('jobs'), maxReceiveCount: 6 },
  }),
  fault('dependency-cycle', 'a key that names its own topic', 'OnCall', {
    Key: key(grant('cloudwatch', KEY_USE), grant('sns', KEY_USE, ref('OnCall'))),
    'OnCall.KmsMasterKeyId': ref('Key'),
  }),
  fault('mapping-role-denied', 'a role that only receives', 'RunnerRole', {
    RunnerRole: role(allow('sqs:Receive*', '*')),
  }),
  fault('fifo-target-unsupported', 'a standard topic to FIFO', 'Feed', FROM_TOPIC, FIFO, {
    'Undelivered.FifoQueue': true,
  }),
  fault('fifo-target-unsupported', 'a standard topic and its DLQ to FIFO', 'Feed', FROM_TOPIC, FIFO),
  fault('fifo-target-unsupported', 'a bucket to FIFO', 'Feed', FROM_BUCKET, FIFO),
  fault('fifo-target-without-group', 'a rule', 'Feed', FROM_RULE, FIFO),
  fault('fifo-target-without-group', 'a schedule', 'Feed', FROM_SCHEDULE, FIFO),
  fault('destination-denied', 'a bucket and the AWS-managed key', 'Jobs', FROM_BUCKET, {
    'Jobs.KmsMasterKeyId': 'alias/aws/sqs',
  }),

  fault(
    'visibility-below-processing-time',
    'a worker with ten slow messages',
    'Jobs',
    POLLED,
    described({ processingTimeSeconds: 30, messagesPerReceive: 10 }),
  ),
  fault('visibility-below-processing-time', 'a long window', 'Jobs', { 'Trigger.MaximumBatchingWindowInSeconds': 200 }),
  fault('visibility-below-processing-time', 'a pipe to a slow function', 'Jobs', PIPED, { 'Runner.Timeout': 300 }),
  fault('visibility-below-processing-time', 'no visibility at all', 'Jobs', POLLED, { 'Jobs.VisibilityTimeout': 0 }),
  fault('visibility-below-processing-time', 'a durable execution of 15 minutes', 'Jobs', durable(900)),
  fault('visibility-lacks-margin', 'one second short of six timeouts', 'Jobs', { 'Jobs.VisibilityTimeout': 119 }),
  fault('visibility-lacks-margin', 'a slower second consumer', 'Jobs', SECOND_CONSUMER, { 'Helper.Timeout': 60 }),
  fault('delay-reaches-retention', 'both ten minutes', 'Jobs', {
    'Jobs.DelaySeconds': 600,
    'Jobs.MessageRetentionPeriod': 600,
  }),
  fault('retries-outlast-retention', '900 receives of 20 minutes', 'Jobs', {
    'Jobs.VisibilityTimeout': 1200,
    'Jobs.RedrivePolicy.maxReceiveCount': 900,
  }),
  fault('retention-short', 'two hours', 'Jobs', { 'Jobs.MessageRetentionPeriod': 7200 }),

  fault('retries-too-brief', 'five tries in eight minutes', 'Jobs', { 'Jobs.RedrivePolicy.maxReceiveCount': 5 }),
  fault('pages-late', 'an age alarm at eight hours', 'JobsAge', { 'JobsAge.Threshold': 28_800 }),
  fault('pages-late', 'retries for hours that the age metric passes over', 'Jobs', {
    'Jobs.RedrivePolicy.maxReceiveCount': 100,
  }),
  fault('no-repeat-alarm', 'only an alarm on the depth', 'Parked', { Parked: queue() }),
  fault('dlq-expires-over-weekend', 'a FIFO DLQ of one day', 'Parked', FIFO, {
    'Parked.MessageRetentionPeriod': 86_400,
  }),
  fault('pipe-does-not-wait', 'a pipe that fires and forgets', 'Trigger', PIPED, {
    'Trigger.TargetParameters': { LambdaFunctionParameters: { InvocationType: 'FIRE_AND_FORGET' } },
  }),
  fault('pipe-throttled', 'a pipe to a function with a reservation', 'Trigger', PIPED, {
    'Runner.ReservedConcurrentExecutions': 2,
  }),
  fault(
    'burst-drains-slowly',
    'long jobs in one constant group',
    'Jobs',
    described({ processingTimeSeconds: 60, messagesPerReceive: 1 }),
    FIFO,
    POLLED,
    FROM_RULE,
    { 'Feed.Targets.0.SqsParameters': { MessageGroupId: 'all' }, 'Jobs.VisibilityTimeout': 360 },
  ),
  fault('no-dlq', 'no redrive policy', 'Jobs', {
    'Jobs.RedrivePolicy': undefined,
    Parked: undefined,
    ParkedPolicy: undefined,
    ParkedDepth: undefined,
  }),
  fault('no-dlq', 'an alarmed DLQ that is not wired up', 'Jobs', { 'Jobs.RedrivePolicy': undefined }),
  fault('function-dlq-unused', 'a DLQ on the function', 'Jobs', {
    'Jobs.RedrivePolicy': undefined,
    'Runner.DeadLetterConfig': { TargetArn: arn('Parked') },
    RunnerRole: role(consume('Jobs'), allow('sqs:SendMessage', arn('Parked'))),
  }),
  fault('max-receive-count-low', 'one receive', 'Jobs', { 'Jobs.RedrivePolicy.maxReceiveCount': 1 }),
  fault('dlq-retention-short', 'an hour', 'Parked', { 'Parked.MessageRetentionPeriod': 3600 }),
  fault('no-delivery-dlq', 'a subscription', 'Feed', FROM_TOPIC, {
    'Feed.RedrivePolicy': undefined,
    Undelivered: undefined,
    UndeliveredPolicy: undefined,
    UndeliveredDepth: undefined,
  }),

  fault('consumer-disabled', 'a disabled mapping', 'Trigger', { 'Trigger.Enabled': 'false' }),
  fault('consumer-disabled', 'a stopped pipe', 'Trigger', PIPED, { 'Trigger.DesiredState': 'STOPPED' }),
  fault('consumer-denied', 'no kms:Decrypt', 'RunnerRole', ENCRYPTED, { RunnerRole: role(consume('Jobs')) }),
  fault('consumer-denied', 'a worker that cannot delete', 'RunnerRole', POLLED, {
    RunnerRole: role(allow('sqs:ReceiveMessage', arn('Jobs'))),
  }),
  fault(
    'heartbeat-denied',
    'a worker that may not extend the visibility',
    'RunnerRole',
    POLLED,
    described({ processingTimeSeconds: 600, heartbeat: true }),
  ),
  fault('program-denied', 'a function with the URL and no grant', 'Feed', FROM_FUNCTION, { FeedRole: role() }),
  fault('fifo-send-rejected', 'a state machine that gives no group', 'Feed', FIFO, FROM_WORKFLOW),
  fault('fifo-send-rejected', 'a state machine that gives no deduplication id', 'Feed', FIFO, FROM_WORKFLOW, {
    'Jobs.ContentBasedDeduplication': false,
    Feed: workflow({ MessageGroupId: 'all' }),
  }),
  fault('consumer-denied', 'a pipe that cannot invoke', 'PipeRole', PIPED, { PipeRole: role(consume('Jobs')) }),
  fault('consumer-denied', 'a drain without the key of the source', 'DrainRole', ENCRYPTED, DRAINED, {
    ParkedDepth: alarm('Parked', 'NumberOfMessagesReceived', 0),
  }),
  fault('reserved-concurrency-zero', 'nothing reserved', 'Runner', { 'Runner.ReservedConcurrentExecutions': 0 }),
  fault('concurrency-above-reserved', 'no cap', 'Trigger', { 'Runner.ReservedConcurrentExecutions': 1 }),
  fault('concurrency-above-reserved', 'a cap above the reserve', 'Trigger', RESERVED, capped('Trigger', 5)),
  fault('concurrency-above-reserved', 'ten provisioned pollers', 'Trigger', RESERVED, pollers(10)),
  fault('no-partial-batch-response', 'the default mapping', 'Trigger', { 'Trigger.FunctionResponseTypes': undefined }),
  fault('filter-deletes-messages', 'one of two consumers filters', 'Jobs', SECOND_CONSUMER, {
    'Trigger.FilterCriteria': filter({ body: { size: ['large'] } }),
  }),
  fault('filter-never-matches', 'a pattern without body', 'Trigger', {
    'Trigger.FilterCriteria': filter({ size: ['large'] }),
  }),
  fault('filter-never-matches', 'a payload inside an envelope', 'Trigger', FROM_TOPIC, {
    'Trigger.FilterCriteria': filter({ body: { size: ['large'] } }),
  }),
  fault('backoff-broken', 'a function that cannot return messages', 'MoverRole', BACKOFF, {
    MoverRole: role(consume('Waiting'), allow('sqs:SendMessage', [arn('Waiting'), arn('Parked')])),
  }),
  fault('backoff-broken', 'a FIFO queue', 'Waiting', BACKOFF, FIFO, {
    'Waiting.FifoQueue': true,
    'MoverTrigger.BatchSize': 1,
  }),
  fault('backoff-broken', 'no function', 'Waiting', BACKOFF, {
    MoverTrigger: undefined,
    Mover: undefined,
    MoverRole: undefined,
  }),
  fault('recursive-loop', 'a function that re-sends', 'Runner', {
    'Runner.Environment': { Variables: { URL: ref('Jobs') } },
    RunnerRole: role(allow('sqs:*', arn('Jobs'))),
  }),
  fault('short-polling', 'a worker without a wait', 'Jobs', POLLED, {
    'Jobs.ReceiveMessageWaitTimeSeconds': undefined,
  }),

  fault('delivery-denied', 'no grant for the topic', 'Jobs', FROM_TOPIC, { JobsPolicy: queuePolicy('Jobs') }),
  fault('delivery-denied', 'a grant for another topic', 'JobsPolicy', FROM_TOPIC, {
    JobsPolicy: queuePolicy('Jobs', grant('sns', 'sqs:SendMessage', ref('OnCall'))),
  }),
  fault('delivery-denied', 'one wrong grant for a queue and its DLQ', 'JobsPolicy', FROM_TOPIC, {
    JobsPolicy: queuePolicy('Jobs', grant('sns', 'sqs:SendMessage', ref('OnCall'))),
    'JobsPolicy.Queues': [ref('Jobs'), ref('Undelivered')],
    UndeliveredPolicy: undefined,
  }),
  fault('delivery-denied', 'no grant on the DLQ of a rule', 'Undelivered', FROM_RULE, {
    UndeliveredPolicy: queuePolicy('Undelivered'),
  }),
  fault('delivery-denied', 'the AWS-managed key', 'Jobs', FROM_RULE, { 'Jobs.KmsMasterKeyId': 'alias/aws/sqs' }),
  fault('delivery-denied', 'one key that refuses both paths', 'Key', FROM_TOPIC, ENCRYPTED, {
    'Undelivered.KmsMasterKeyId': ref('Key'),
  }),
  fault('delivery-denied', 'a schedule without the key', 'FeedRole', FROM_SCHEDULE, ENCRYPTED),
  fault('delivery-denied', 'a fence around the organization', 'JobsPolicy', FROM_TOPIC, POLLED, {
    JobsPolicy: queuePolicy('Jobs', grant('sns', 'sqs:SendMessage'), fence('sqs:SendMessage', 'aws:PrincipalOrgID')),
  }),
  fault('bucket-before-policy', 'no DependsOn', 'Feed', FROM_BUCKET, { Feed: BUCKET }),
  fault('delivery-denied', 'a state machine without a grant', 'FeedRole', FROM_WORKFLOW, { FeedRole: role() }),
  fault('producer-disabled', 'a rule', 'Feed', FROM_RULE, { 'Feed.State': 'DISABLED' }),
  fault('producer-disabled', 'a schedule', 'Feed', FROM_SCHEDULE, { 'Feed.State': 'DISABLED' }),
  fault('key-unusable', 'a disabled key', 'Key', ENCRYPTED, { 'Key.Enabled': 'false' }),
  fault('key-unusable', 'an RSA key', 'Key', ENCRYPTED, { 'Key.KeySpec': 'RSA_2048' }),
  fault('producer-cannot-encrypt', 'a sender without the key', 'Sender', ENCRYPTED, {
    Sender: role(allow('sqs:SendMessage', arn('Jobs'))),
  }),
  fault('multiple-policies', 'a second policy', 'Jobs', {
    Extra: queuePolicy('Jobs', grant('sns', 'sqs:SendMessage')),
  }),
  fault('fifo-target-without-deduplication', 'a rule', 'Jobs', FROM_RULE, FIFO, GROUPED, {
    'Jobs.ContentBasedDeduplication': undefined,
  }),
  fault('deduplication-scope-wider', 'the queue', 'Jobs', FROM_TOPIC, FIFO, BY_GROUP, {
    'Jobs.DeduplicationScope': undefined,
  }),
  fault('deduplication-scope-wider', 'the DLQ of the subscription', 'Undelivered', FROM_TOPIC, FIFO, BY_GROUP, {
    'Undelivered.DeduplicationScope': 'queue',
  }),
  fault('fifo-order-lost', 'a FIFO topic to a standard queue', 'Feed', FROM_TOPIC, { 'News.FifoTopic': true }),
  fault('queue-smaller-than-topic', 'a 2 KiB queue', 'Jobs', FROM_TOPIC, { 'Jobs.MaximumMessageSize': 2048 }),

  fault('public-access', 'no condition', 'JobsPolicy', open()),
  fault('public-access', 'only a TLS condition', 'JobsPolicy', open({ Bool: { 'aws:SecureTransport': true } })),
  fault('public-access', 'a fence around another action', 'JobsPolicy', {
    JobsPolicy: queuePolicy('Jobs', ANYONE, fence('sqs:DeleteQueue', 'aws:PrincipalOrgID')),
  }),
  fault(
    'public-access',
    'a source in any account',
    'JobsPolicy',
    open({ ArnLike: { 'aws:SourceArn': 'arn:aws:sns:*:*:news' } }),
  ),
  fault(
    'public-access',
    'a condition that a missing key meets',
    'JobsPolicy',
    open({ StringEqualsIfExists: { 'aws:SourceAccount': '111122223333' } }),
  ),
  fault('service-without-source', 'any topic', 'JobsPolicy', {
    JobsPolicy: queuePolicy('Jobs', { ...grant('sns', 'sqs:SendMessage'), Condition: undefined }),
  }),
  fault('encryption-off', 'SSE switched off', 'Jobs', { 'Jobs.SqsManagedSseEnabled': false }),
  fault('tls-not-required', 'no policy', 'Jobs', { JobsPolicy: undefined }),
  fault('tls-not-required', 'a topic that feeds a queue', 'News', FROM_TOPIC, { NewsPolicy: undefined }),
  fault('queue-not-retained', 'kept only on delete', 'Parked', {
    Parked: { ...queue(), UpdateReplacePolicy: undefined },
  }),
  fault('key-not-retained', 'a key that goes with the stack', 'Key', ENCRYPTED, {
    Key: { ...key(), DeletionPolicy: 'Delete' },
  }),

  fault('no-age-alarm', 'no alarm', 'Jobs', { JobsAge: undefined }),
  fault('no-age-alarm', 'only a backlog alarm', 'Jobs', { JobsAge: alarm('Jobs', DEPTH, 5000) }),
  fault('no-age-alarm', 'the waiting queue of a backoff', 'Waiting', BACKOFF, { WaitingAge: undefined }),
  fault('age-alarm-cannot-fire', 'a threshold in milliseconds', 'JobsAge', { 'JobsAge.Threshold': 900_000 }),
  fault('age-alarm-cannot-fire', 'too many hours, in metric math', 'JobsAge', {
    JobsAge: mathAlarm('Jobs', 'm0 / 3600', [AGE], 200),
  }),
  fault('age-alarm-cannot-fire', 'an inverted comparison', 'JobsAge', {
    'JobsAge.ComparisonOperator': 'LessThanThreshold',
  }),
  fault('age-alarm-cannot-fire', 'an hour before expiry', 'JobsAge', { 'JobsAge.Threshold': 601_200 }),
  fault('no-dlq-alarm', 'no alarm', 'Parked', { ParkedDepth: undefined }),
  fault('dlq-alarm-cannot-fire', 'the sent count', 'ParkedDepth', {
    ParkedDepth: alarm('Parked', 'NumberOfMessagesSent', 0),
  }),
  fault('dlq-alarm-cannot-fire', 'a threshold of ten, in metric math', 'ParkedDepth', {
    ParkedDepth: mathAlarm('Parked', 'FILL(m0, 0)', [DEPTH], 10),
  }),
  fault('dlq-alarm-cannot-fire', 'a drained queue', 'ParkedDepth', DRAINED),
  fault('dlq-alarm-cannot-fire', 'a rise without FILL', 'ParkedDepth', {
    ParkedDepth: mathAlarm('Parked', 'RATE(m0)', [DEPTH], 0),
  }),
  fault('alarm-fires-when-idle', 'at least zero', 'ParkedDepth', {
    'ParkedDepth.ComparisonOperator': 'GreaterThanOrEqualToThreshold',
  }),
  fault('alarm-matches-no-metric', 'a URL for a name', 'ParkedDepth', dimension(ref('Parked'))),
  fault('alarm-matches-no-metric', 'the wrong unit', 'JobsAge', { 'JobsAge.Unit': 'Count' }),
  fault(
    'alarm-matches-no-metric',
    'a misnamed dimension',
    'ParkedDepth',
    dimension({ 'Fn::GetAtt': ['Parked', 'QueueName'] }, 'Queue'),
  ),
  fault('alarm-matches-no-metric', 'the name of an attribute for a metric', 'ParkedDepth', {
    'ParkedDepth.MetricName': 'ApproximateNumberOfMessages',
  }),
  fault('alarm-notifies-nobody', 'only an OK action', 'ParkedDepth', {
    'ParkedDepth.AlarmActions': [],
    'ParkedDepth.OKActions': [ref('OnCall')],
  }),
  fault('alarm-notifies-nobody', 'the name of a topic', 'ParkedDepth', {
    'ParkedDepth.AlarmActions': [{ 'Fn::GetAtt': ['OnCall', 'TopicName'] }],
  }),
  fault('alarm-notifies-nobody', 'a disabled rule on state changes', 'ParkedDepth', announcing({}, 'DISABLED')),
  fault('alarm-notifies-nobody', 'a rule on another alarm', 'ParkedDepth', announcing({ resources: [arn('JobsAge')] })),
  fault('alarm-notifies-nobody', 'a disabled composite', 'Any', QUIET_ALARMS, {
    Any: composite('ALARM(${JobsAge}) OR ALARM(${ParkedDepth})', { ActionsEnabled: false }),
  }),
  fault('alarm-notifies-nobody', 'a composite that needs both', 'Both', QUIET_ALARMS, {
    Both: composite('ALARM(${JobsAge}) AND ALARM(${ParkedDepth})'),
  }),
  fault('alarm-topic-denied', 'the AWS-managed key', 'OnCall', { 'OnCall.KmsMasterKeyId': 'alias/aws/sns' }),
  fault('alarm-topic-denied', 'a TLS-only policy', 'OnCallPolicy', {
    OnCallPolicy: topicPolicy('OnCall', tlsOnly('sns:Publish')),
  }),
  fault('alarm-topic-denied', 'a key without a grant', 'Key', { Key: key(), 'OnCall.KmsMasterKeyId': ref('Key') }),
  fault(
    'alarm-topic-denied',
    'a lone Deny and an alarm on a function',
    'NewsPolicy',
    FROM_TOPIC,
    ordinaryAlarm('News'),
  ),
  fault('alarm-topic-unsubscribed', 'no subscription', 'OnCall', { OnCall: resource('SNS::Topic') }),
  fault('alarm-topic-unsubscribed', 'a filter on attributes', 'OnCall', {
    OnCall: resource('SNS::Topic'),
    Mail: resource('SNS::Subscription', {
      TopicArn: ref('OnCall'),
      Protocol: 'email',
      Endpoint: 'ops@example.com',
      FilterPolicy: { urgency: ['high'] },
    }),
  }),
  fault('alarm-sums-gauge', 'a summed backlog', 'Backlog', {
    Backlog: alarm('Jobs', DEPTH, 500, { Statistic: 'Sum', Period: 300 }),
  }),
  fault('scale-in-ignores-in-flight', 'scale-in at zero', 'ScaleIn', { ScaleIn: alarm('Jobs', DEPTH, 1, SCALE_IN) }),
  fault(
    'invalid-waiver',
    'a misspelt rule',
    'Jobs',
    described({ waivers: [{ rule: 'no-dead-letters', reason: 'Replayed from the ledger' }] }),
  ),
  ...FAULTS_AROUND,
];

/** The rules that a template alone can set off. `test/agreement` gives the other one its processing time. */
export const TEMPLATE_RULES = RULES.filter(({ id }) => id !== 'batch-outlasts-timeout');

/** Stacks that must draw no finding. */
export const SOUND = [
  sound('a queue with a function'),
  sound('a FIFO queue', FIFO),
  sound('a polling worker', POLLED, described({ processingTimeSeconds: 10, messagesPerReceive: 10 })),
  sound('a pipe', PIPED),
  sound('a state machine', FROM_WORKFLOW),
  sound('a function that sends', FROM_FUNCTION),
  sound('a backoff', BACKOFF),
  sound('a topic', FROM_TOPIC),
  sound('a bucket', FROM_BUCKET),
  sound('a bucket that waits for the policy through another resource', FROM_BUCKET, {
    Ready: { ...resource('CloudFormation::WaitConditionHandle'), DependsOn: ['JobsPolicy'] },
    Feed: { ...BUCKET, DependsOn: 'Ready' },
  }),
  sound('a redrive policy as a string', {
    'Jobs.RedrivePolicy': { 'Fn::Sub': '{"deadLetterTargetArn":"${Parked.Arn}","maxReceiveCount":"6"}' },
  }),
  sound('a schedule', FROM_SCHEDULE),
  sound('a rule to a FIFO queue', FROM_RULE, FIFO, GROUPED),
  sound('a rule with a role, whose DLQ admits the service', FROM_RULE, {
    'Feed.Targets.0.RoleArn': arn('FeedRole'),
    FeedRole: role(allow('sqs:SendMessage', arn('Jobs'))),
  }),
  sound('a customer key', FROM_TOPIC, ENCRYPTED, { Key: key(grant('sns', KEY_USE)) }),
  sound('a grant to anyone from one topic', FROM_TOPIC, open({ ArnEquals: { 'aws:SourceArn': ref('News') } })),
  sound('wildcard grants', FROM_TOPIC, {
    JobsPolicy: queuePolicy('Jobs', grant('sns', 'SQS:Send*', { 'Fn::Sub': 'arn:*:sns:*:${AWS::AccountId}:*' })),
    RunnerRole: role(allow('sqs:*', 'arn:aws:sqs:*')),
  }),
  sound('20 statements', { JobsPolicy: queuePolicy('Jobs', ...topicGrants(19)) }),
  sound('a topic and queues that all deduplicate by group', FROM_TOPIC, FIFO, BY_GROUP),
  sound('a durable function with room for six executions', durable(60), { 'Jobs.VisibilityTimeout': 360 }),
  sound('a function of 30 minutes', { 'Runner.Timeout': 1800, 'Jobs.VisibilityTimeout': 10_800 }),
  sound('provisioned pollers within the reservation', pollers(3), { 'Runner.ReservedConcurrentExecutions': 30 }),
  sound('an alarm on a function, to a topic that admits it', FROM_TOPIC, ordinaryAlarm('News'), {
    NewsPolicy: topicPolicy('News', tlsOnly('sns:Publish'), grant('cloudwatch', 'sns:Publish')),
  }),
  sound('a capped mapping', RESERVED, capped('Trigger', 4)),
  sound('single messages without partial responses', {
    'Trigger.BatchSize': 1,
    'Trigger.FunctionResponseTypes': undefined,
  }),
  sound('equal retention of 14 days', { 'Jobs.MessageRetentionPeriod': 1209600 }),
  sound('a DLQ alarm on visible plus in flight', {
    ParkedDepth: mathAlarm('Parked', 'm0 + m1', [DEPTH, 'ApproximateNumberOfMessagesNotVisible'], 0),
  }),
  sound('a DLQ alarm on growth', { ParkedDepth: mathAlarm('Parked', 'RATE(FILL(m0, 0))', [DEPTH], 0) }),
  sound('a drained DLQ with an alarm on receives', DRAINED, {
    ParkedDepth: alarm('Parked', 'NumberOfMessagesReceived', 0, { Statistic: 'Sum' }),
  }),
  sound('alarms that page through a composite', QUIET_ALARMS, {
    Any: composite('ALARM("${JobsAge}") OR ALARM(${ParkedDepth.Arn})'),
  }),
  ...SOUND_AROUND,
];
