import {
  App,
  aws_cloudwatch as cloudwatch,
  aws_cloudwatch_actions as actions,
  aws_events as events,
  aws_events_targets as targets,
  aws_iam as iam,
  aws_s3 as s3,
  aws_s3_notifications as notifications,
  aws_sns as sns,
  aws_sqs as sqs,
  Aspects,
  NestedStack,
  Stack,
} from 'aws-cdk-lib';
import { SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { forThisAccount, keyGrants, logicalId, newStack, propsOf, resources, statementsOf } from './support';
import { FanOutTopic, FifoWorkQueue, QueueAlerts, SafeQueue } from '../../src';
import { check } from '../../src/rules';
import { readTopology } from '../../src/template';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const grantsOf = (construct) => statementsOf(construct).filter(({ Effect }) => Effect === 'Allow');
const accountNumber = (index) => String(100_000_000_000 + index);
const errorsIn = (stack) =>
  check(readTopology([App.of(stack).synth().directory]))
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ rule }) => rule);

function grantOn(queue, props = {}) {
  const defaults = { principals: [new iam.ServicePrincipal('sns.amazonaws.com')], actions: ['sqs:SendMessage'] };
  return new iam.PolicyStatement({ ...defaults, resources: [queue.queueArn], ...props });
}

const allow = (queue, props) => queue.addToResourcePolicy(grantOn(queue, props));

describe("SQS's policy quotas", () => {
  function fedBy(count) {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Jobs');
    const topics = times(count, (index) => new FanOutTopic(stack, `Updates${index}`));
    for (const topic of topics) topic.subscribeQueue(queue);
    new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
    return { stack, queue, topics };
  }

  test('a policy within them is left as it is', () => {
    expect(grantsOf(fedBy(9).queue)).toHaveLength(9);
  });

  test('the grants of 25 topics become one that names each of them, and no other', () => {
    const { stack, queue, topics } = fedBy(25);
    for (const each of [queue, queue.deadLetterQueue.queue]) {
      expect(grantsOf(each).map(({ Condition }) => Condition)).toEqual([
        { ArnEquals: { 'aws:SourceArn': topics.map((topic) => ({ Ref: logicalId(topic) })) } },
      ]);
    }
    expect(errorsIn(stack)).toEqual([]);
  });

  test.each([
    ['ArnLike', 'aws:SourceArn', (index) => `arn:aws:s3:::uploads-${index}-*`],
    ['StringEquals', 'aws:SourceArn', (index) => `arn:aws:s3:::uploads-${index}`],
    ['StringEquals', 'aws:SourceAccount', accountNumber],
  ])('grants under %s on %s become one, whether they list one value or several', (operator, key, valueOf) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    const values = times(23, valueOf);
    for (const value of [values.slice(0, 2), ...values.slice(2)]) {
      allow(queue, { conditions: { [operator]: { [key]: value } } });
    }
    expect(grantsOf(queue).map(({ Condition }) => Condition)).toEqual([{ [operator]: { [key]: values } }]);
  });

  test('so do the grants to 21 roles', () => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    const roles = times(21, (index) => `arn:aws:iam::111122223333:role/Sender${index}`);
    for (const role of roles) allow(queue, { principals: [new iam.ArnPrincipal(role)] });
    expect(grantsOf(queue).map(({ Principal }) => Principal)).toEqual([{ AWS: roles }]);
  });

  test.each([
    [
      'a topic',
      (stack) => new sns.Topic(stack, 'Source', { topicName: 'n' }).topicArn,
      'arn:aws:sns:eu-south-2:111122223333:n',
    ],
    [
      'a bucket',
      (stack) => new s3.Bucket(stack, 'Source', { bucketName: 'uploads' }).bucketArn,
      'arn:aws:s3:::uploads',
    ],
    [
      'a rule',
      (stack) => new events.CfnRule(stack, 'Source', { name: 'hourly' }).attrArn,
      'arn:aws:events:eu-south-2:111122223333:rule/hourly',
    ],
    [
      'a topic that CloudFormation names',
      (stack) => new sns.CfnTopic(stack, 'Source').ref,
      'arn:aws:sns:eu-south-2:111122223333:Shop-Source-1A2B3C4D5E6F',
    ],
  ])('a reference to %s counts for as many bytes as its ARN', (_, refer, arn) => {
    function problemWith(sourceIn) {
      const stack = new Stack(new App(), 'Shop', { env: { region: 'eu-south-2' } });
      const conditions = { ArnEquals: { 'aws:SourceArn': [sourceIn(stack), 'x'.repeat(9000)] } };
      allow(new SafeQueue(stack, 'Jobs'), { conditions });
      return stack.node.findChild('Jobs').node.validate();
    }
    expect(problemWith(refer)).toEqual([expect.stringContaining('but SQS allows 8192')]);
    expect(problemWith(refer)).toEqual(problemWith(() => arn));
  });

  test('statements that differ in more than their source stay apart, and one from an aspect is kept', () => {
    const { queue } = fedBy(12);
    const conditions = { ArnEquals: { 'aws:SourceArn': 'arn:aws:sns:us-east-1:111122223333:other' } };
    allow(queue, { actions: ['sqs:PurgeQueue'], conditions });
    const late = () => allow(queue, { actions: ['sqs:GetQueueUrl'], conditions });
    Aspects.of(queue).add({ visit: (node) => node === queue && late() });
    expect(grantsOf(queue).map(({ Action }) => Action)).toEqual([
      'sqs:SendMessage',
      'sqs:PurgeQueue',
      'sqs:GetQueueUrl',
    ]);
  });

  test.each([
    [
      /has \d+ bytes or so, but SQS allows 8192/,
      40,
      (index) => ({
        conditions: { ArnEquals: { 'aws:SourceArn': `arn:aws:sns:us-east-1:111122223333:${'t'.repeat(200)}${index}` } },
      }),
    ],
    [
      /has 22 statements, but SQS allows 20/,
      21,
      (index) => ({ conditions: { StringNotEquals: { 'aws:SourceAccount': accountNumber(index) } } }),
    ],
    [
      /has 52 principals, but SQS allows 50/,
      51,
      (index) => ({ principals: [new iam.AccountPrincipal(accountNumber(index))] }),
    ],
    [/has 8 actions in one statement/, 1, () => ({ actions: times(8, (index) => `sqs:Action${index}`) })],
    [
      /has 11 conditions in one statement/,
      1,
      () => ({
        conditions: { StringEquals: Object.fromEntries(times(11, (index) => [`aws:PrincipalTag/${index}`, 'yes'])) },
      }),
    ],
  ])('what merging cannot mend fails: %s', (problem, count, statement) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    times(count, (index) => allow(queue, statement(index)));
    expect(() => resources(queue.stack)).toThrow(problem);
  });
});

describe('a sender in another stack', () => {
  const route = (scope, target) =>
    new events.Rule(scope, 'Route', { eventPattern: { source: ['shop'] }, targets: [target] });
  const elsewhere = (stack) => new Stack(stack.node.root, 'Routing');

  test('a rule is admitted for its account, to the queue and to its own dead-letter queue', () => {
    const stack = newStack();
    const [queue, deadLetterQueue] = ['Jobs', 'Undelivered'].map((id) => new SafeQueue(stack, id));
    route(elsewhere(stack), new targets.SqsQueue(queue, { deadLetterQueue }));
    for (const each of [queue, deadLetterQueue]) expect(grantsOf(each)).toMatchObject([{ Condition: forThisAccount }]);
    expect(stack.dependencies).toEqual([]);
    expect(errorsIn(stack)).not.toContain('delivery-denied');
  });

  test.each([
    ['a bucket that does not notify the queue', (stack) => new s3.Bucket(stack, 'Uploads').bucketArn],
    ['a rule with other targets', (stack) => route(stack, new targets.SqsQueue(new sqs.Queue(stack, 'Other'))).ruleArn],
  ])('a grant to %s is not widened', (_, arnIn) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    allow(queue, { conditions: { ArnEquals: { 'aws:SourceArn': arnIn(elsewhere(queue.stack)) } } });
    expect(grantsOf(queue).map(({ Condition }) => Object.keys(Condition))).toEqual([['ArnEquals']]);
  });

  test.each([
    ['a denial', { effect: iam.Effect.DENY }, {}],
    ['a grant with a further condition', {}, { StringEquals: { 'aws:SourceOrgID': 'o-a1b2c3d4e5' } }],
  ])('%s is never widened to the account, even to avoid a cycle', (_, props, conditions) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    const { ruleArn } = route(elsewhere(queue.stack), new targets.SqsQueue(queue));
    allow(queue, { ...props, conditions: { ArnEquals: { 'aws:SourceArn': ruleArn }, ...conditions } });
    expect(() => resources(queue.stack)).toThrow(/cyclic reference/);
  });

  test('so is a bucket', () => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    const bucket = new s3.Bucket(elsewhere(queue.stack), 'Uploads');
    bucket.addObjectCreatedNotification(new notifications.SqsDestination(queue));
    expect(grantsOf(queue)).toMatchObject([{ Condition: forThisAccount }]);
  });

  test.each([
    ['a rule in a nested stack', (queue) => route(new NestedStack(queue.stack, 'Nested'), new targets.SqsQueue(queue))],
    ['a topic', (queue) => new sns.Topic(elsewhere(queue.stack), 'Events').addSubscription(new SqsSubscription(queue))],
  ])('%s closes no cycle, and stays named', (_, send) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    send(queue);
    expect(grantsOf(queue).map(({ Condition }) => Object.keys(Condition))).toEqual([['ArnEquals']]);
  });
});

// From the table in the SNS guide's "Sending Amazon SNS messages to an Amazon SQS queue in a different Region".
test.each([
  ['eu-south-2', 'us-east-1', 'sns.eu-south-2.amazonaws.com'],
  ['us-east-1', 'af-south-1', 'sns.af-south-1.amazonaws.com'],
  ['eu-south-2', 'af-south-1', 'sns.af-south-1.amazonaws.com'],
  ['eu-south-2', 'eu-south-2', 'sns.amazonaws.com'],
  ['eu-west-1', 'us-east-1', 'sns.amazonaws.com'],
])('a topic in %s reaches a queue in %s, and its key, as %s', (topicRegion, queueRegion, service) => {
  const app = new App();
  const stackIn = (id, region) => new Stack(app, id, { env: { account: '111122223333', region } });
  const topic = new FanOutTopic(stackIn('Topics', topicRegion), 'Updates', { topicName: 'updates' });
  const queue = new SafeQueue(stackIn('Queues', queueRegion), 'Jobs', { encryption: sqs.QueueEncryption.KMS });
  const failures = new sqs.Queue(topic.stack, 'Undelivered', { queueName: 'undelivered' });
  topic.subscribeQueue(queue, { deliveryDeadLetterQueue: failures });

  expect(grantsOf(queue)).toMatchObject([{ Principal: { Service: service } }]);
  expect(keyGrants(queue.encryptionMasterKey, service)).toHaveLength(1);
  expect(grantsOf(failures)).toMatchObject([{ Principal: { Service: 'sns.amazonaws.com' } }]);
});

describe("SNS's default policy", () => {
  function subscribedFromAnotherAccount(stack) {
    const topic = new FanOutTopic(stack, 'Invoices', { topicName: 'invoices', enforceSSL: false });
    const away = new Stack(stack.node.root, 'Away', { env: { account: '444455556666', region: stack.region } });
    topic.subscribeQueue(new sqs.Queue(away, 'Pdf'));
    return topic;
  }

  test.each([
    ['a FanOutTopic', (stack) => new FanOutTopic(stack, 'Invoices')],
    ['one that only admits another account', subscribedFromAnotherAccount],
    ['the topic of QueueAlerts', (stack) => new QueueAlerts(stack, 'Alerts', { emails: ['a@example.com'] }).topic],
  ])('%s still admits an ordinary alarm of the account', (_, makeTopic) => {
    const stack = new Stack(new App(), 'Shop', { env: { account: '111122223333', region: 'eu-west-1' } });
    const topic = makeTopic(stack);
    const metric = new sqs.Queue(stack, 'Watched').metricApproximateAgeOfOldestMessage();
    const alarm = new cloudwatch.Alarm(stack, 'Own', { metric, threshold: 600, evaluationPeriods: 1 });
    alarm.addAlarmAction(new actions.SnsAction(topic));

    expect(grantsOf(topic)[0]).toMatchObject({
      Principal: { AWS: '*' },
      Action: expect.arrayContaining(['SNS:Publish', 'SNS:Subscribe']),
      Condition: { StringEquals: { 'AWS:SourceOwner': '111122223333' } },
    });
    expect(errorsIn(stack).filter((rule) => ['alarm-topic-denied', 'public-access'].includes(rule))).toEqual([]);
  });

  test('a second policy on the topic of QueueAlerts fails', () => {
    const stack = newStack();
    const { topic } = new QueueAlerts(stack, 'Alerts', { emails: ['a@example.com'] });
    new sns.TopicPolicy(stack, 'Own', { topics: [topic], enforceSSL: true });
    expect(() => resources(stack)).toThrow('each set the whole policy');
  });
});

describe('a FIFO topic that deduplicates by group', () => {
  const byGroup = () =>
    new FanOutTopic(newStack(), 'Entries', { fifo: true, fifoThroughputScope: sns.FifoThroughputScope.MESSAGE_GROUP });

  test('makes queues and dead-letter queues that do the same', () => {
    const queue = byGroup().addQueue('Ledger');
    const scopes = [queue, queue.deadLetterQueue.queue].map((each) => propsOf(each).DeduplicationScope);
    expect(scopes).toEqual(['messageGroup', 'messageGroup']);
  });

  test.each([
    ['a plain queue', (topic) => topic.subscribeQueue(new sqs.Queue(topic.stack, 'Wide', { fifo: true }))],
    [
      'a SafeQueue',
      (topic) => topic.addSubscription(new SqsSubscription(new SafeQueue(topic.stack, 'Wide', { fifo: true }))),
    ],
    [
      'a queue for failed deliveries',
      (topic) =>
        topic.subscribeQueue(new FifoWorkQueue(topic.stack, 'Ledger'), {
          deliveryDeadLetterQueue: new sqs.Queue(topic.stack, 'Wide', { fifo: true }),
        }),
    ],
  ])('fails synthesis %s that deduplicates across groups', (_, connect) => {
    const topic = byGroup();
    connect(topic);
    expect(() => resources(topic.stack)).toThrow('[Shop/Wide] Shop/Entries deduplicates within a message group');
  });
});

describe('a policy of your own', () => {
  const denyPlainHttp = (queue, principal, props = {}) =>
    allow(queue, {
      effect: iam.Effect.DENY,
      principals: [principal],
      actions: ['sqs:*'],
      conditions: { Bool: { 'aws:SecureTransport': false } },
      ...props,
    });

  test.each([
    ['everyone gets no second statement', new iam.AnyPrincipal(), 1],
    ['one role gets a statement for everyone', new iam.ArnPrincipal('arn:aws:iam::111122223333:role/Legacy'), 2],
  ])('that denies plain HTTP to %s', (_, principal, count) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    denyPlainHttp(queue, principal);
    expect(statementsOf(queue)).toHaveLength(count);
  });

  test.each([
    ['every queue gets no second statement', '*', 1],
    ['another queue gets a statement for this one', 'arn:aws:sqs:us-east-1:111122223333:other', 2],
  ])('that denies plain HTTP on %s', (_, resource, count) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    denyPlainHttp(queue, new iam.AnyPrincipal(), { resources: [resource] });
    expect(statementsOf(queue)).toHaveLength(count);
  });

  test.each([
    ['gives its logical ID away', (stack) => stack, "call overrideLogicalId('Own"],
    [
      'is first retained, if it is in another stack',
      (stack) => new Stack(stack.node.root, 'Other'),
      'policy: first deploy it',
    ],
  ])('beside addToResourcePolicy() fails, with the advice that it %s', (_, scopeOf, advice) => {
    const queue = new SafeQueue(newStack(), 'Jobs');
    const own = new sqs.QueuePolicy(scopeOf(queue.stack), 'Own', { queues: [queue] });
    own.document.addStatements(grantOn(queue));
    allow(queue, { actions: ['sqs:GetQueueUrl'] });
    expect(() => resources(queue.stack)).toThrow(/Move the statements of \w+\/Own to addToResourcePolicy\(\)/);
    expect(() => resources(queue.stack)).toThrow(advice);
  });

  test('may stand in two resources if their documents are the same, as the checks allow', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Jobs', { enforceSSL: false });
    const grant = { Effect: 'Allow', Principal: { AWS: '111122223333' }, Action: 'sqs:SendMessage' };
    const policyDocument = { Statement: [{ ...grant, Resource: queue.queueArn }] };
    for (const id of ['Old', 'New']) new sqs.CfnQueuePolicy(stack, id, { queues: [queue.queueUrl], policyDocument });
    expect(errorsIn(stack)).not.toContain('multiple-policies');
  });
});
