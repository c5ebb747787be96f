import {
  App,
  aws_cloudwatch as cloudwatch,
  aws_cloudwatch_actions as alarmActions,
  aws_kms as kms,
  aws_sns as sns,
  CfnOutput,
  CfnParameter,
  NestedStack,
  Stack,
} from 'aws-cdk-lib';
import { Construct } from 'constructs';
import {
  forThisAccount,
  keyGrants,
  logicalId,
  newFunction,
  newStack,
  propsOf,
  propsOfType,
  resources,
  statementsOf,
  text,
  warnings,
} from './support';
import { FanOutTopic, QueueAlerts, SafeQueue } from '../../src';

const CLOUDWATCH = 'cloudwatch.amazonaws.com';
const actionsIn = (stack) => propsOfType(stack, 'AWS::CloudWatch::Alarm').map(({ AlarmActions }) => AlarmActions);
const action = (name) => ({
  bind: () => ({ alarmActionArn: `arn:aws:ssm-incidents::111122223333:response-plan/${name}` }),
});
const admitsAlarms = expect.objectContaining({
  Effect: 'Allow',
  Principal: { Service: CLOUDWATCH },
  Action: 'sns:Publish',
  Resource: { Ref: expect.any(String) },
  Condition: forThisAccount,
});

function alertedStack(makeTopic) {
  const stack = newStack();
  const topic = makeTopic(stack);
  new QueueAlerts(stack, 'Alerts', { topic });
  new SafeQueue(stack, 'Orders');
  return { stack, topic };
}

test('alarms made before and after it notify a new topic with the addresses subscribed', () => {
  const stack = newStack();
  new SafeQueue(stack, 'Orders');
  const { topic } = new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
  new FanOutTopic(stack, 'Invoices').addQueue('Pdf');
  expect(actionsIn(stack)).toEqual(Array(7).fill([{ Ref: logicalId(topic) }]));
  expect(propsOfType(stack, 'AWS::SNS::Subscription')).toContainEqual(
    expect.objectContaining({ Protocol: 'email', Endpoint: 'on-call@example.com' }),
  );
  expect(statementsOf(topic)).toContainEqual(admitsAlarms);
  expect(warnings(stack)).toEqual([]);
});

test('alarms outside its scope are left, and reported once for the stack', () => {
  const stack = newStack();
  const billing = new Construct(stack, 'Billing');
  new QueueAlerts(billing, 'Alerts', { actions: [action('billing')] });
  new SafeQueue(billing, 'Invoices');
  new SafeQueue(stack, 'Orders');
  expect(actionsIn(stack).map((actions) => actions?.length)).toEqual([1, 1, 1, undefined, undefined, undefined]);
  expect(warnings(stack)).toEqual([
    expect.stringMatching(/^Shop\/Orders\/\S+ and 2 more would notify nobody. Add new QueueAlerts/),
  ]);
});

test('an alarm that the user gave an action is not reported', () => {
  const stack = newStack();
  new SafeQueue(stack, 'Orders', { deadLettering: false }).ageAlarm.addAlarmAction(action('orders'));
  expect(warnings(stack)).toEqual([]);
});

test("of the user's own alarms, only those added are routed", () => {
  const stack = newStack();
  const metric = new SafeQueue(stack, 'Orders').metricNumberOfMessagesSent();
  const [added, other] = ['Added', 'Other'].map(
    (id) => new cloudwatch.Alarm(stack, id, { metric, threshold: 1, evaluationPeriods: 1 }),
  );
  new QueueAlerts(stack, 'Alerts', { actions: [action('all')] }).addAlarm(added);
  expect([added, other].map((alarm) => propsOf(alarm).AlarmActions?.length)).toEqual([1, undefined]);
});

test('overlapping scopes notify one topic once', () => {
  const { stack, topic } = alertedStack((scope) => new sns.Topic(scope, 'OnCall', { enforceSSL: true }));
  new QueueAlerts(stack.node.root, 'Everywhere', { topic });
  expect(actionsIn(stack)).toEqual(Array(3).fill([{ Ref: logicalId(topic) }]));
  expect(statementsOf(topic)).toHaveLength(2);
});

describe('access for CloudWatch', () => {
  test('a topic with no policy keeps its default one', () => {
    expect(propsOfType(alertedStack((stack) => new sns.Topic(stack, 'OnCall')).stack, 'AWS::SNS::TopicPolicy')).toEqual(
      [],
    );
  });

  test('a policy declared apart from the topic is joined', () => {
    const { stack, topic } = alertedStack((scope) => new sns.Topic(scope, 'OnCall'));
    new sns.TopicPolicy(stack, 'Own', { topics: [topic], enforceSSL: true });
    expect(propsOfType(stack, 'AWS::SNS::TopicPolicy').map(({ PolicyDocument }) => PolicyDocument.Statement)).toEqual([
      [expect.anything(), admitsAlarms],
    ]);
  });

  test.each([
    [
      'a policy',
      (stack, topic, policyDocument) =>
        new sns.CfnTopicPolicy(stack, 'Own', { topics: [topic.topicArn], policyDocument }),
    ],
    [
      'an inline policy',
      (stack, topic, policyDocument) =>
        new sns.CfnTopicInlinePolicy(stack, 'Own', { topicArn: topic.topicArn, policyDocument }),
    ],
  ])('%s in plain JSON gets a statement with an ID of its own, as SNS requires', (_, makePolicy) => {
    const { stack, topic } = alertedStack((scope) => new sns.Topic(scope, 'OnCall'));
    const own = {
      Effect: 'Allow',
      Principal: { Service: 'budgets.amazonaws.com' },
      Action: 'sns:Publish',
      Resource: topic.topicArn,
    };
    const [first, added] = propsOf(makePolicy(stack, topic, { Statement: [own] })).PolicyDocument.Statement;
    expect(added).toEqual(admitsAlarms);
    expect(added.Sid).not.toBe(first.Sid);
  });

  test('the topic of an SnsAction admits it too', () => {
    const stack = newStack();
    const topic = new sns.Topic(stack, 'OnCall', { enforceSSL: true, masterKey: new kms.Key(stack, 'Key') });
    new SafeQueue(stack, 'Orders');
    new QueueAlerts(stack, 'Alerts', { actions: [new alarmActions.SnsAction(topic)] });
    expect(actionsIn(stack)).toEqual(Array(3).fill([{ Ref: logicalId(topic) }]));
    expect(statementsOf(topic)).toContainEqual(admitsAlarms);
    expect(keyGrants(topic.masterKey, CLOUDWATCH)).toHaveLength(1);
  });

  test.each([false, true])(
    'a LambdaAction serves the alarms of many stacks with one permission (feature flag: %s)',
    (flag) => {
      const ops = newStack({ '@aws-cdk/aws-cloudwatch-actions:changeLambdaPermissionLogicalIdForLambdaAction': flag });
      const stacks = ['Orders', 'Refunds'].map((id) => new SafeQueue(new Stack(ops.node.root, id), 'Jobs').stack);
      new QueueAlerts(ops.node.root, 'Alerts', { actions: [new alarmActions.LambdaAction(newFunction(ops, 'Pager'))] });
      expect(stacks.flatMap(actionsIn).map((actions) => actions.length)).toEqual(Array(6).fill(1));
      expect(propsOfType(ops, 'AWS::Lambda::Permission').map(({ SourceArn }) => text(SourceArn))).toEqual([
        'arn:${AWS::Partition}:cloudwatch:${AWS::Region}:${AWS::AccountId}:alarm:*',
      ]);
    },
  );

  test('a customer key admits CloudWatch', () => {
    const { stack, topic } = alertedStack(
      (scope) => new sns.Topic(scope, 'OnCall', { masterKey: new kms.Key(scope, 'Key') }),
    );
    expect(keyGrants(topic.masterKey, CLOUDWATCH)).toMatchObject([
      { Action: ['kms:Decrypt', 'kms:GenerateDataKey*'], Condition: forThisAccount },
    ]);
    expect(propsOfType(stack, 'AWS::SNS::TopicPolicy')).toEqual([]);
  });
});

describe('several stacks', () => {
  function twoStacks(envs = []) {
    const app = new App();
    const [shop, ops] = ['Shop', 'Ops'].map((id, index) => new Stack(app, id, { env: envs[index] }));
    new QueueAlerts(app, 'Alerts', { topic: new sns.Topic(ops, 'OnCall', { topicName: 'on-call' }) });
    return { shop, ops, queue: new SafeQueue(shop, 'Orders') };
  }

  test('one in the app routes every stack, nested ones too', () => {
    const { shop, ops } = twoStacks();
    const nested = new NestedStack(shop, 'Nested');
    new SafeQueue(nested, 'Refunds');
    expect([...actionsIn(shop), ...actionsIn(nested)].map((actions) => actions.length)).toEqual(Array(6).fill(1));
    expect(ops.dependencies).toEqual([]);
  });

  test('a cycle fails with the fix', () => {
    const { shop, ops, queue } = twoStacks();
    new CfnOutput(ops, 'Url', { value: queue.queueUrl });
    expect(() => resources(shop)).toThrow('move that topic to a stack of its own');
  });

  test('a topic in another Region fails', () => {
    expect(() => resources(twoStacks([{ region: 'eu-west-1' }, { region: 'us-east-1' }]).shop)).toThrow(
      'cannot notify a topic in us-east-1',
    );
  });

  test('a topic in another account needs a policy', () => {
    expect(() => resources(twoStacks([{ account: '111122223333' }, { account: '444455556666' }]).shop)).toThrow(
      /has no policy to admit them.*a first policy replaces the live one/,
    );
  });
});

test.each([
  [() => ({}), 'Nobody would be told'],
  [() => ({ emails: ['a@example.com, b@example.com'] }), 'which is not an address'],
  [(stack) => ({ topic: new sns.Topic(stack, 'OnCall', { fifo: true }) }), 'Shop/OnCall is a FIFO topic'],
  [
    (stack) => ({
      topic: new sns.Topic(stack, 'OnCall', { masterKey: kms.Alias.fromAliasName(stack, 'Key', 'alias/aws/sns') }),
    }),
    'encrypted with alias/aws/sns',
  ],
  [
    (stack) => ({ actions: [new alarmActions.SnsAction(new sns.Topic(stack, 'OnCall', { fifo: true }))] }),
    'Shop/OnCall is a FIFO topic',
  ],
  [() => ({ actions: [...'abcdef'].map(action) }), 'has 6 actions, but CloudWatch allows 5'],
])('alerts %# could never arrive, and fail', (props, problem) => {
  expect(() => {
    const stack = newStack();
    new SafeQueue(stack, 'Orders');
    new QueueAlerts(stack, 'Alerts', props(stack));
    resources(stack);
  }).toThrow(problem);
});

test('an alarm may have the five actions that CloudWatch allows', () => {
  const { stack } = new SafeQueue(newStack(), 'Orders');
  new QueueAlerts(stack, 'Alerts', { actions: [...'abcde'].map(action) });
  expect(actionsIn(stack).map((actions) => actions.length)).toEqual([5, 5, 5]);
});

test('addresses outside a stack fail, since they need a topic', () => {
  expect(() => new QueueAlerts(new App(), 'Alerts', { emails: ['a@example.com'] })).toThrow('emails needs a topic');
});

test('an address may be a parameter, and its topic accepts only TLS', () => {
  const stack = newStack();
  const { topic } = new QueueAlerts(stack, 'Alerts', { emails: [new CfnParameter(stack, 'OnCall').valueAsString] });
  expect(propsOfType(stack, 'AWS::SNS::Subscription')).toMatchObject([{ Endpoint: { Ref: 'OnCall' } }]);
  expect(statementsOf(topic)).toContainEqual(
    expect.objectContaining({ Effect: 'Deny', Condition: { Bool: { 'aws:SecureTransport': 'false' } } }),
  );
});

test('an alarm of your own tells of its recovery too', () => {
  const stack = newStack();
  const metric = new cloudwatch.Metric({ namespace: 'Shop', metricName: 'Lag' });
  const own = new cloudwatch.Alarm(stack, 'Own', { metric, threshold: 1, evaluationPeriods: 1 });
  const alerts = new QueueAlerts(stack, 'Alerts', { emails: ['a@example.com'], notifyOnRecovery: true });
  alerts.addAlarm(own);
  expect(propsOf(own).OKActions).toEqual([{ Ref: logicalId(alerts.topic) }]);
});

test("another topic's policies are not opened to CloudWatch", () => {
  const { stack } = new SafeQueue(newStack(), 'Orders');
  const { topicArn } = new sns.Topic(stack, 'Other');
  const policy = new sns.CfnTopicInlinePolicy(stack, 'Inline', { topicArn, policyDocument: { Statement: [] } });
  new QueueAlerts(stack, 'Alerts', { topic: new sns.Topic(stack, 'OnCall') });
  expect(propsOf(policy).PolicyDocument.Statement).toEqual([]);
});
