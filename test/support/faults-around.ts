/** Faults in the topics, rules, buckets and policies around a queue, and their sound counterparts. */
import { mayInvoke } from './emulator';
import {
  alarm,
  allow,
  arn,
  consume,
  DEPTH,
  ENCRYPTED,
  FROM_BUCKET,
  FROM_RULE,
  FROM_SCHEDULE,
  FROM_TOPIC,
  grant,
  lambda,
  queue,
  queuePolicy,
  ref,
  resource,
  role,
  stackWith,
  tlsOnly,
  topicPolicy,
} from './sound-stack';

/** A stack with one fault, the rule that must report it, and the logical ID at fault. */
export const fault = (rule: string, name: string, at: string, ...changes: object[]) => ({
  rule,
  name,
  resource: at,
  template: stackWith(...changes),
});
export const sound = (name: string, ...changes: object[]) => ({ name, template: stackWith(...changes) });

export const filters = (...patterns) => ({
  'Trigger.FilterCriteria': { Filters: patterns.map((each) => ({ Pattern: JSON.stringify(each) })) },
});
export const manyFilters = (length) => filters(...Array.from({ length }, (_, size) => ({ body: { size: [size] } })));
const pattern = (EventPattern) => ({ ...FROM_RULE, 'Feed.EventPattern': EventPattern });
const notification = (rules: object, Event = 's3:ObjectCreated:*') => ({
  Event,
  Queue: arn('Jobs'),
  Filter: { S3Key: { Rules: Object.entries(rules).map(([Name, Value]) => ({ Name, Value })) } },
});
const notifying = (...all) => ({ ...FROM_BUCKET, 'Feed.NotificationConfiguration.QueueConfigurations': all });
const onBody = (policy) => ({ 'Feed.FilterPolicyScope': 'MessageBody', 'Feed.FilterPolicy': policy });
const given = (value, ...grants) => ({
  'Runner.Environment': { Variables: { OUTPUT: value } },
  RunnerRole: role(consume('Jobs'), ...grants),
});
const targets = (length) => ({
  'Feed.Targets': Array.from({ length }, (_, index) => ({
    Id: `t${index}`,
    Arn: arn('Jobs'),
    DeadLetterConfig: { Arn: arn('Undelivered') },
  })),
});
const statements = (...all) => ({ ...FROM_TOPIC, 'NewsPolicy.PolicyDocument.Statement': all });

export const PHOTOS_TO_NEWS = {
  ...FROM_TOPIC,
  NewsPolicy: topicPolicy('News', tlsOnly('sns:Publish'), grant('s3', 'sns:Publish')),
  Photos: {
    ...resource('S3::Bucket', {
      NotificationConfiguration: { TopicConfigurations: [{ Event: 's3:ObjectCreated:*', Topic: ref('News') }] },
    }),
    DependsOn: 'NewsPolicy',
  },
};
const ALARM_TO_NEWS = {
  ...FROM_TOPIC,
  NewsPolicy: topicPolicy('News', tlsOnly('sns:Publish'), grant('cloudwatch', 'sns:Publish')),
  'JobsAge.OKActions': [ref('News')],
};
export const BY_KIND = { 'Feed.FilterPolicy': { kind: ['photo'] } };
const uploads = (more = {}) => ({
  ...pattern({
    source: ['aws.s3'],
    'detail-type': ['Object Created'],
    detail: { bucket: { name: [ref('Photos')] }, ...more },
  }),
  Photos: resource('S3::Bucket'),
});
const TO_BUS = { 'Photos.NotificationConfiguration': { EventBridgeConfiguration: { EventBridgeEnabled: true } } };
const ON_BUS = { Bus: resource('Events::EventBus', { Name: 'works' }), 'Feed.EventBusName': ref('Bus') };
const PUBLISHES = given(ref('News'), allow('sns:Publish', ref('News')));
const PUTS_EVENTS = given(ref('Bus'), allow('events:PutEvents', arn('Bus')));
const PUTS_OBJECTS = given(ref('Feed'), allow('s3:PutObject', '*'));
const RULE_TO_FUNCTION = {
  AuditRole: role(allow('sqs:SendMessage', arn('Missed'))),
  Audit: lambda('AuditRole'),
  AuditPermission: mayInvoke('events', 'Audit'),
  Missed: queue(),
  MissedPolicy: queuePolicy('Missed', grant('events', 'sqs:SendMessage')),
  MissedDepth: alarm('Missed', DEPTH, 0),
  Nightly: resource('Events::Rule', {
    ScheduleExpression: 'cron(0 3 * * ? *)',
    Targets: [{ Id: 'audit', Arn: arn('Audit'), DeadLetterConfig: { Arn: arn('Missed') } }],
  }),
};

export const FAULTS_AROUND = [
  fault('nothing-matches', 'attributes of S3 events', 'Feed', PHOTOS_TO_NEWS, BY_KIND),
  fault('nothing-matches', 'attributes of an alarm', 'Feed', ALARM_TO_NEWS, BY_KIND),
  fault('nothing-matches', 'a field outside Records', 'Feed', PHOTOS_TO_NEWS, onBody({ eventName: [{ prefix: 'O' }] })),
  fault(
    'nothing-matches',
    'an event name with s3:',
    'Feed',
    PHOTOS_TO_NEWS,
    onBody({ Records: { eventName: [{ prefix: 's3:' }] } }),
  ),
  fault('nothing-matches', 'a state that no alarm has', 'Feed', ALARM_TO_NEWS, onBody({ NewStateValue: ['Alarm'] })),
  fault('nothing-matches', 'an asterisk in a suffix', 'Feed', notifying(notification({ suffix: '*.png' }))),
  fault('nothing-matches', 'a misspelt field of the event', 'Feed', pattern({ detailType: ['Shipped'] })),
  fault('nothing-matches', 'an asterisk in a source', 'Feed', pattern({ source: ['depot.*'] })),
  fault('nothing-matches', 'a bucket that keeps its events', 'Feed', uploads()),
  fault('nothing-matches', 'an asterisk in a key', 'Feed', uploads({ object: { key: [{ prefix: 'in/*' }] } }), TO_BUS),
  fault('nothing-matches', "AWS's events on a custom bus", 'Feed', pattern({ source: ['aws.ec2'] }), ON_BUS),
  fault(
    'filter-never-matches',
    "a field outside an event's detail",
    'Trigger',
    FROM_RULE,
    filters({ body: { size: [1] } }),
  ),
  fault(
    'filter-never-matches',
    'attributes of S3 events',
    'Trigger',
    FROM_BUCKET,
    filters({ messageAttributes: { kind: { stringValue: ['photo'] } } }),
  ),
  fault(
    'filter-never-matches',
    "a field inside the envelope's Message",
    'Trigger',
    FROM_TOPIC,
    filters({ body: { Message: { size: [1] } } }),
  ),
  fault(
    'filter-never-matches',
    'a value that a schedule does not send',
    'Trigger',
    FROM_SCHEDULE,
    { 'Feed.Target.Input': '{"job":"sweep"}' },
    filters({ body: { job: ['count'] } }),
  ),

  fault(
    'invalid-setting',
    'nested prefixes',
    'Feed',
    notifying(notification({ prefix: 'in/' }), notification({ prefix: 'in/raw/' })),
  ),
  fault(
    'invalid-setting',
    'a prefix beside a suffix',
    'Feed',
    notifying(notification({ prefix: 'in/' }), notification({ suffix: '.png' }, 's3:ObjectCreated:Put')),
  ),
  fault(
    'invalid-setting',
    'two suffixes in a filter',
    'Feed',
    notifying(notification({ suffix: '.png', Suffix: '.gif' })),
  ),
  fault('invalid-setting', 'an event that S3 lacks', 'Feed', notifying(notification({}, 's3:ObjectCreated'))),
  fault('invalid-setting', 'six targets', 'Feed', FROM_RULE, targets(6)),
  fault('invalid-setting', 'a rule without a trigger', 'Feed', pattern(undefined)),
  fault('invalid-setting', 'a Unix cron line', 'Feed', pattern(undefined), {
    'Feed.ScheduleExpression': 'cron(0 3 * * *)',
  }),
  fault('invalid-setting', 'a schedule on a custom bus', 'Feed', pattern(undefined), ON_BUS, {
    'Feed.ScheduleExpression': 'rate(1 day)',
  }),
  fault('invalid-setting', 'an input that is not JSON', 'Feed', FROM_RULE, { 'Feed.Targets.0.Input': 'sweep' }),
  fault('invalid-setting', 'too many retries', 'Feed', FROM_SCHEDULE, {
    'Feed.Target.RetryPolicy': { MaximumRetryAttempts: 200 },
  }),
  fault('invalid-setting', 'settings on an inline subscription', 'OnCall', {
    'OnCall.Subscription.0.RawMessageDelivery': true,
  }),
  fault('invalid-setting', 'an archive on a standard topic', 'News', FROM_TOPIC, {
    'News.ArchivePolicy': { MessageRetentionPeriod: 7 },
  }),
  fault(
    'invalid-setting',
    'statements without a Sid',
    'NewsPolicy',
    statements(tlsOnly('sns:Publish'), grant('s3', 'sns:Publish')),
  ),
  fault(
    'invalid-setting',
    'one Sid twice',
    'NewsPolicy',
    statements({ ...tlsOnly('sns:Publish'), Sid: 'A' }, { ...grant('s3', 'sns:Publish'), Sid: 'A' }),
  ),
  fault(
    'invalid-setting',
    "a queue's action on a topic",
    'NewsPolicy',
    statements({ ...tlsOnly(), Action: ['sns:Publish', 'sqs:SendMessage'] }),
  ),
  fault('invalid-setting', 'two queues in a statement', 'JobsPolicy', {
    'JobsPolicy.PolicyDocument.Statement.0.Resource': [arn('Jobs'), arn('Parked')],
  }),
  fault('invalid-setting', 'an ARN among Queues', 'JobsPolicy', { 'JobsPolicy.Queues': [arn('Jobs')] }),
  fault('invalid-setting', 'a logical ID for a topic', 'Feed', {
    Feed: resource('SNS::Subscription', { TopicArn: 'OnCall', Protocol: 'email', Endpoint: 'a@example.com' }),
  }),
  fault('invalid-setting', 'a variable outside Fn::Sub', 'Feed', FROM_RULE, {
    'Feed.Targets.0.DeadLetterConfig.Arn': '${Parked.Arn}',
    Undelivered: undefined,
    UndeliveredPolicy: undefined,
    UndeliveredDepth: undefined,
  }),
  fault('duplicate-resource', 'one queue subscribed twice', 'Again', FROM_TOPIC, {
    Again: FROM_TOPIC.Feed,
    'Again.RawMessageDelivery': true,
  }),

  fault('key-unusable', 'a logical ID for a key', 'Jobs', ENCRYPTED, { 'Jobs.KmsMasterKeyId': 'Key' }),
  fault('recursive-loop', 'a loop through a topic', 'Runner', FROM_TOPIC, PUBLISHES),
  fault('recursive-loop', 'a loop through a bus', 'Runner', pattern({ source: [{ prefix: '' }] }), ON_BUS, PUTS_EVENTS),
  fault('recursive-loop', 'a loop through a bucket', 'Runner', FROM_BUCKET, PUTS_OBJECTS),
  fault('function-errors-discarded', "a DLQ only on a rule's target", 'Audit', RULE_TO_FUNCTION),
  fault('filters-over-default-quota', 'six filters', 'Trigger', manyFilters(6)),
  fault('subscription-unconfirmed', "another account's queue", 'Feed', FROM_TOPIC, {
    'Feed.Endpoint': 'arn:aws:sqs:us-east-1:222222222222:far',
  }),
];

export const SOUND_AROUND = [
  sound(
    'a policy on the records of S3 events',
    PHOTOS_TO_NEWS,
    onBody({ Records: { eventName: [{ prefix: 'ObjectCreated' }] } }),
  ),
  sound(
    'a policy with one branch that can match',
    ALARM_TO_NEWS,
    onBody({ $or: [{ size: [1] }, { NewStateValue: ['OK'] }] }),
  ),
  sound('a policy on a field that must be absent', ALARM_TO_NEWS, onBody({ size: [{ exists: false }] })),
  sound('an attribute policy where code publishes too', PHOTOS_TO_NEWS, BY_KIND, {
    Publisher: role(allow('sns:Publish', ref('News'))),
  }),
  sound('a bucket that sends to EventBridge', uploads({ object: { key: [{ wildcard: 'in/*' }] } }), TO_BUS),
  sound(
    'prefixes that exclude each other',
    notifying(notification({ prefix: 'in/' }), notification({ prefix: 'raw/' })),
  ),
  sound(
    'one prefix with two suffixes',
    notifying(notification({ prefix: 'in/', suffix: '.png' }), notification({ prefix: 'in/', suffix: '.gif' })),
  ),
  sound(
    'one prefix for two events',
    notifying(notification({ prefix: 'in/' }), notification({ prefix: 'in/' }, 's3:ObjectRemoved:*')),
  ),
  sound('five targets', FROM_RULE, targets(5)),
  sound('a loop that a filter may break', FROM_TOPIC, PUBLISHES, BY_KIND),
  sound('a bus whose rule takes one source', FROM_RULE, ON_BUS, PUTS_EVENTS),
  sound('output beside the prefix that is watched', notifying(notification({ prefix: 'in/' })), PUTS_OBJECTS),
  sound('a function that keeps its own failures', RULE_TO_FUNCTION, {
    'Audit.DeadLetterConfig': { TargetArn: arn('Missed') },
  }),
];
