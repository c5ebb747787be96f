import {
  aws_cloudwatch as cloudwatch,
  aws_cloudwatch_actions as actions,
  aws_ecs as ecs,
  aws_ecs_patterns as patterns,
  aws_events as events,
  aws_events_targets as targets,
  aws_iam as iam,
  aws_kms as kms,
  aws_lambda as lambda,
  aws_lambda_event_sources as sources,
  aws_sns as sns,
  aws_sns_subscriptions as subscriptions,
  aws_sqs as sqs,
  Duration,
  RemovalPolicy,
} from 'aws-cdk-lib';
import { Build, exportedAs, findingsOf, Inbox } from './advised-app';
import { PriorityQueue, QueueAlerts, SafeQueue } from '../../src';
import { newFunction } from '../support/stacks';

const Safe = exportedAs('cdk-safe-queues.SafeQueue', class extends SafeQueue {});
const Priority = exportedAs('cdk-safe-queues.PriorityQueue', class extends PriorityQueue {});

function consume(stack, queue, source = {}, fn = {}) {
  const worker = newFunction(stack, 'Worker', { timeout: Duration.seconds(30), ...fn });
  worker.addEventSource(new sources.SqsEventSource(queue, source));
}
const imported = (stack, queue) => sqs.Queue.fromQueueArn(stack, 'Imported', queue.attrArn);
const parked = (stack, props = {}) => new sqs.Queue(stack, 'Parked', props);

const l2: Build = (stack, props) => consume(stack, new sqs.Queue(stack, 'Orders', props()));
const l1: Build = (stack, props) => consume(stack, imported(stack, new sqs.CfnQueue(stack, 'Orders', props())));
const buried: Build = (stack) => consume(stack, new Inbox(stack, 'Inbox').queue);
const redriven: Build = (stack, props) => {
  const deadLetterQueue = { queue: parked(stack), maxReceiveCount: 1, ...props() };
  consume(stack, new sqs.Queue(stack, 'Orders', { deadLetterQueue }));
};
const source: Build = (stack, props) =>
  consume(stack, new sqs.Queue(stack, 'Orders'), props(), { reservedConcurrentExecutions: 4 });
const safe =
  (given: object): Build =>
  (stack, props) => {
    consume(stack, new Safe(stack, 'Orders', { ...given, ...props() }));
    new QueueAlerts(stack, 'Paging', { emails: ['oncall@example.com'] });
  };
const alarmed =
  (metric: object, alarm: object, notifies = true): Build =>
  (stack, props) => {
    const orders = new sqs.Queue(stack, 'Orders');
    consume(stack, orders);
    const advised = props();
    const age = new cloudwatch.Alarm(stack, 'Age', {
      metric: orders.metricApproximateAgeOfOldestMessage({ ...metric, ...advised }),
      threshold: 300,
      evaluationPeriods: 1,
      ...alarm,
      ...advised,
    });
    if (notifies) age.addAlarmAction(new actions.SnsAction(new sns.Topic(stack, 'Pager')));
  };
const subscribed = (stack, orders) =>
  new sns.Subscription(stack, 'Feed', {
    topic: new sns.Topic(stack, 'News'),
    protocol: sns.SubscriptionProtocol.SQS,
    endpoint: orders.queueArn,
  });

/** The rule, the app, and what the advice must hold. */
const CASES: [string, Build, string][] = [
  ['visibility-lacks-margin', l2, 'On the sqs.Queue Orders, set `visibilityTimeout: Duration.minutes(3)`'],
  ['visibility-lacks-margin', l1, 'On the sqs.CfnQueue Orders, set `visibilityTimeout: 180`'],
  ['visibility-lacks-margin', buried, 'On Inbox/Mail, which the Inbox Inbox creates, call'],
  ['no-dlq', l2, "`deadLetterQueue: { queue: new sqs.Queue(this, 'OrdersDlq'"],
  ['no-dlq', l1, '`redrivePolicy: { deadLetterTargetArn:'],
  ['no-dlq', buried, "addPropertyOverride('RedrivePolicy'"],
  [
    'no-dlq',
    (stack, props) => consume(stack, new sqs.Queue(stack, 'Orders', { fifo: true, ...props() })),
    'fifo: true',
  ],
  [
    'no-dlq',
    (stack, props) => consume(stack, new Safe(stack, 'Orders', { deadLettering: false, ...props() })),
    'On the SafeQueue Orders, set `deadLettering: true`',
  ],
  ['pages-late', safe({ maxMessageAge: Duration.days(2) }), 'On the SafeQueue Orders, set `maxMessageAge: '],
  ['no-dlq-alarm', safe({ alarms: false }), 'On the SafeQueue Orders, set `alarms: true`'],
  ['no-repeat-alarm', safe({ alarmOnNewDeadLetters: false }), '`alarmOnNewDeadLetters: true`'],
  ['queue-not-retained', safe({ removalPolicy: RemovalPolicy.DESTROY }), 'On the SafeQueue Orders, set `removalPolicy'],
  ['alarm-notifies-nobody', (stack) => consume(stack, new Safe(stack, 'Orders')), '`new QueueAlerts('],
  [
    'max-receive-count-low',
    (stack, props) => void new Priority(stack, 'Jobs', { high: { maxReceiveCount: 1, ...props() } }),
    'On the PriorityQueue Jobs, set `maxReceiveCount: 5` in its high',
  ],
  [
    'program-denied',
    (stack) =>
      void newFunction(stack, 'Worker', { environment: { QUEUE_URL: new sqs.Queue(stack, 'Orders').queueUrl } }),
    '`orders.grantSendMessages(worker)`',
  ],
  ['no-age-alarm', l2, '`orders.metricApproximateAgeOfOldestMessage('],
  ['no-age-alarm', l1, 'orders.attrQueueName'],
  ['no-age-alarm', buried, "(inbox.node.findChild('Mail') as sqs.Queue).metric"],
  [
    'no-age-alarm',
    (stack, props) => consume(stack, new Safe(stack, 'Orders', { alarms: false, ...props() })),
    'alarms: true',
  ],
  ['no-dlq-alarm', redriven, 'parked.metricApproximateNumberOfMessagesVisible('],
  ['max-receive-count-low', redriven, 'in its deadLetterQueue'],
  [
    'max-receive-count-low',
    (stack, props) => consume(stack, new Safe(stack, 'Orders', { maxReceiveCount: 1, ...props() })),
    'On the SafeQueue Orders, set `maxReceiveCount: ',
  ],
  [
    'max-receive-count-low',
    (stack, props) => {
      const image = ecs.ContainerImage.fromRegistry('worker');
      new patterns.QueueProcessingFargateService(stack, 'Jobs', { image, maxReceiveCount: 1, ...props() });
    },
    'On the QueueProcessingFargateService Jobs, set `maxReceiveCount: ',
  ],
  [
    'dlq-retention-short',
    (stack, props) => {
      const deadLetterQueue = {
        queue: parked(stack, { retentionPeriod: Duration.days(1), ...props() }),
        maxReceiveCount: 9,
      };
      consume(stack, new sqs.Queue(stack, 'Orders', { deadLetterQueue }));
    },
    'On the sqs.Queue Parked, set `retentionPeriod: Duration.days(14)`',
  ],
  ['queue-not-retained', l2, '`removalPolicy: RemovalPolicy.RETAIN`'],
  ['queue-not-retained', l1, '`orders.applyRemovalPolicy('],
  ['queue-not-retained', buried, 'applyRemovalPolicy('],
  [
    'key-not-retained',
    (stack, props) => {
      const encryptionMasterKey = new kms.Key(stack, 'Key', { removalPolicy: RemovalPolicy.DESTROY, ...props() });
      consume(stack, new sqs.Queue(stack, 'Orders', { encryptionMasterKey, removalPolicy: RemovalPolicy.RETAIN }));
    },
    'On the kms.Key Key, set `removalPolicy: ',
  ],
  ['tls-not-required', l2, '`enforceSSL: true`'],
  ['tls-not-required', buried, 'iam.Effect.DENY'],
  [
    'tls-not-required',
    (stack) => {
      const orders = new sqs.Queue(stack, 'Orders');
      const principals = [new iam.AccountRootPrincipal()];
      new sqs.QueuePolicy(stack, 'Access', { queues: [orders] }).document.addStatements(
        new iam.PolicyStatement({ principals, actions: ['sqs:SendMessage'], resources: [orders.queueArn] }),
      );
    },
    'access.document.addStatements(',
  ],
  [
    'encryption-off',
    (stack, props) => void new sqs.Queue(stack, 'Orders', { encryption: sqs.QueueEncryption.UNENCRYPTED, ...props() }),
    '`encryption: sqs.QueueEncryption.SQS_MANAGED`',
  ],
  ['no-partial-batch-response', source, 'On the SqsEventSource of Worker, set `reportBatchItemFailures: true`'],
  ['concurrency-above-reserved', source, 'On the SqsEventSource of Worker, set `maxConcurrency: 4`'],
  [
    'concurrency-above-reserved',
    (stack, props) => {
      const orders = new sqs.Queue(stack, 'Orders');
      const worker = newFunction(stack, 'Worker', { reservedConcurrentExecutions: 4 });
      orders.grantConsumeMessages(worker);
      const ends = { functionName: worker.functionName, eventSourceArn: orders.queueArn };
      new lambda.CfnEventSourceMapping(stack, 'Poller', { ...ends, ...props() });
    },
    '`scalingConfig: { maximumConcurrency: 4 }`',
  ],
  [
    'consumer-disabled',
    (stack, props) => consume(stack, new sqs.Queue(stack, 'Orders'), { enabled: false, ...props() }),
    '`enabled: true`',
  ],
  [
    'mapping-role-denied',
    (stack) => {
      const eventSourceArn = new sqs.Queue(stack, 'Orders').queueArn;
      newFunction(stack, 'Worker').addEventSourceMapping('Poller', { eventSourceArn });
    },
    '`orders.grantConsumeMessages(worker)`',
  ],
  [
    'no-delivery-dlq',
    (stack, props) => {
      const orders = new sqs.Queue(stack, 'Orders', { fifo: true });
      new sns.Topic(stack, 'News', { fifo: true }).addSubscription(new subscriptions.SqsSubscription(orders, props()));
    },
    'On the SqsSubscription of Orders, set `deadLetterQueue: ',
  ],
  [
    'no-delivery-dlq',
    (stack, props) => {
      const target = new targets.SqsQueue(new sqs.Queue(stack, 'Orders'), props());
      new events.Rule(stack, 'Hourly', { schedule: events.Schedule.rate(Duration.hours(1)), targets: [target] });
    },
    'On the target of the events.Rule Hourly',
  ],
  [
    'delivery-denied',
    (stack) => void subscribed(stack, new sqs.Queue(stack, 'Orders')),
    "'aws:SourceArn': news.topicArn",
  ],
  [
    'delivery-denied',
    (stack) => {
      const orders = new sqs.Queue(stack, 'Orders');
      new sns.Topic(stack, 'News').addSubscription(new subscriptions.SqsSubscription(orders));
      (orders.node.defaultChild as sqs.CfnQueue).kmsMasterKeyId = new kms.Key(stack, 'Key').keyArn;
    },
    'key.addToResourcePolicy(',
  ],
  ['alarm-notifies-nobody', alarmed({}, {}, false), '`age.addAlarmAction('],
  ['alarm-topic-unsubscribed', alarmed({}, {}), '`pager.addSubscription('],
  [
    'age-alarm-cannot-fire',
    alarmed({}, { threshold: 999_999 }),
    '`metric: orders.metricApproximateAgeOfOldestMessage(',
  ],
  ['alarm-sums-gauge', alarmed({ statistic: 'Sum' }, {}), "`statistic: 'Maximum'` in its metric"],
  [
    'alarm-fires-when-idle',
    (stack, props) => {
      redriven(stack, () => ({}));
      const metric = (stack.node.findChild('Parked') as sqs.Queue).metricApproximateNumberOfMessagesVisible();
      const { treatMissingData = cloudwatch.TreatMissingData.BREACHING } = props();
      metric
        .createAlarm(stack, 'Depth', { threshold: 1, evaluationPeriods: 1, treatMissingData })
        .addAlarmAction(new actions.SnsAction(stack.node.findChild('Alerts') as sns.Topic));
    },
    'cloudwatch.TreatMissingData.NOT_BREACHING',
  ],
];

test.each(CASES.map(([rule, build, expected]) => ({ rule, build, expected })))(
  'the code advised for $rule cures it when it is pasted: $expected',
  ({ rule, build, expected }) => {
    const before = findingsOf(build);
    const finding = before.find((each) => each.rule === rule);
    expect(finding?.fix ?? before.map((each) => each.rule).join()).toContain(expected);
    const after = findingsOf(build, finding!.fix);
    expect(after.map(({ fingerprint }) => fingerprint)).not.toContain(finding!.fingerprint);
    // What is added may lack an alarm or a subscriber, but it breaks nothing.
    const wasBroken = new Set(before.map(({ fingerprint }) => fingerprint));
    const broken = after.filter(({ impact, fingerprint }) => impact === 'broken' && !wasBroken.has(fingerprint));
    expect(broken.map(({ message }) => message)).toEqual([]);
  },
);

test('an advised alarm draws no finding of its own', () => {
  const advice = findingsOf(redriven).filter(({ rule }) => /^no-(age|dlq)-alarm$/.test(rule));
  const after = findingsOf(redriven, advice.map(({ fix }) => fix).join(' '));
  expect(after.filter(({ rule }) => /alarm|pages/.test(rule)).map(({ message }) => message)).toEqual([]);
});

test('the sentence that explains a finding names the prop', () => {
  const { message } = findingsOf(source).find(({ rule }) => rule === 'concurrency-above-reserved')!;
  expect(message).toContain('has no maxConcurrency');
});
