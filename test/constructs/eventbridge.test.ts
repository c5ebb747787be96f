import {
  aws_events as events,
  aws_events_targets as targets,
  aws_iam as iam,
  aws_scheduler as scheduler,
  aws_scheduler_targets as scheduled,
  aws_sqs as sqs,
  App,
  CfnCondition,
  Duration,
  Fn,
  Stack,
} from 'aws-cdk-lib';
import { Account } from './deploying/cloudformation';
import {
  arnOf,
  forThisAccount,
  keyGrants,
  newFunction,
  newStack,
  propsOf,
  propsOfType,
  resourceOf,
  resources,
  statementsOf,
  synthesize,
  text,
} from './support';
import { FifoWorkQueue, QueueAlerts, SafeQueue, SafeQueueAdoption } from '../../src';
import { check } from '../../src/rules';
import { readTopology } from '../../src/template';
import { emulate } from '../../src/testing';

const EVENTBRIDGE = 'events.amazonaws.com';
const WITH_KEY = { encryption: sqs.QueueEncryption.KMS };
const FIFO = { contentBasedDeduplication: true };

const addRule = (scope, ...ruleTargets) =>
  new events.Rule(scope, `Rule${scope.node.children.length}`, {
    eventPattern: { source: ['shop'] },
    targets: ruleTargets,
  });
const ruleFor = (queue, props = {}) => addRule(queue.stack, new targets.SqsQueue(queue, props));
const scheduleFor = (queue, props = {}, scope = queue.stack) =>
  new scheduler.Schedule(scope, 'Hourly', {
    schedule: scheduler.ScheduleExpression.rate(Duration.hours(1)),
    target: new scheduled.SqsSendMessage(queue, props),
  });

const safeQueue = (stack, props) => new SafeQueue(stack, 'Orders', props);
function adoptedQueue(stack, props) {
  new SafeQueueAdoption(stack, 'Adoption');
  return new sqs.Queue(stack, 'Orders', props);
}

const grantsOn = (queue) => statementsOf(queue).filter(({ Effect }) => Effect === 'Allow');
const deadLettersOf = (rule) => propsOf(rule).Targets.map(({ DeadLetterConfig }) => DeadLetterConfig?.Arn);
const targetFailuresOf = (queue) => queue.node.findChild('TargetFailures');

describe.each([
  ['a SafeQueue', safeQueue],
  ['an adopted queue', adoptedQueue],
])('%s', (_, newQueue) => {
  test.each([{}, { '@aws-cdk/aws-iam:minimizePolicies': true }])(
    "with a customer key admits only its own account's rules, under the flags %j",
    (flags) => {
      const queue = newQueue(newStack(flags), WITH_KEY);
      ruleFor(queue);
      ruleFor(queue);
      expect(grantsOn(queue)).toMatchObject([{ Principal: { Service: EVENTBRIDGE }, Condition: forThisAccount }]);
    },
  );

  test.each([{}, WITH_KEY])('with %j keeps an event that it refuses', (props) => {
    const queue = newQueue(newStack(), props);
    ruleFor(queue);
    const principals = [new iam.ServicePrincipal(EVENTBRIDGE)];
    queue.addToResourcePolicy(
      new iam.PolicyStatement({ effect: iam.Effect.DENY, principals, actions: ['sqs:*'], resources: ['*'] }),
    );
    const aws = emulate(queue.stack);
    aws.bus().put({ source: 'shop', detailType: 'OrderPlaced' });

    expect(aws).toHaveLostMessages(0);
    expect(aws.queue(queue.deadLetterQueue.queue).depth).toBe(1);
  });
});

test('a grant to EventBridge that no rule of the app asked for is left as it was written', () => {
  const queue = safeQueue(newStack(), WITH_KEY);
  queue.grantSendMessages(new iam.ServicePrincipal(EVENTBRIDGE));
  expect(grantsOn(queue).map(({ Condition }) => Condition)).toEqual([undefined]);
});

test('limiting the grant to rules leaves the other grants alone', () => {
  const queue = safeQueue(newStack(), WITH_KEY);
  const conditions = { StringEquals: { 'aws:SourceOrgID': 'o-shop' } };
  ruleFor(queue);
  queue.grantSendMessages(new iam.ServicePrincipal(EVENTBRIDGE, { conditions }));
  queue.grantSendMessages(new iam.ServicePrincipal('ses.amazonaws.com'));
  expect(grantsOn(queue).map(({ Condition }) => Condition)).toEqual([forThisAccount, conditions, undefined]);
});

describe("a rule's target", () => {
  test("fails into its own queue's dead-letter queue, whose alarm says where to replay", () => {
    const stack = newStack();
    const [orders, refunds] = ['Orders', 'Refunds'].map((id) => new SafeQueue(stack, id));
    const plain = new sqs.Queue(stack, 'Plain');
    const rule = addRule(stack, ...[orders, plain, refunds].map((queue) => new targets.SqsQueue(queue)));

    const [ofOrders, ofRefunds] = [orders, refunds].map(({ deadLetterQueue }) => deadLetterQueue.queue);
    expect(deadLettersOf(rule)).toEqual([arnOf(ofOrders), undefined, arnOf(ofRefunds)]);
    expect(grantsOn(ofOrders)).toMatchObject([{ Principal: { Service: EVENTBRIDGE }, Condition: forThisAccount }]);
    expect(text(propsOf(orders.deadLetterAlarm).AlarmDescription)).toMatch(/--fallback-to \$\{Orders/);
  });

  test('keeps the dead-letter queue that it was given, and gets none under deadLettering: false', () => {
    const stack = newStack();
    const own = new sqs.Queue(stack, 'Own');
    const rule = addRule(
      stack,
      new targets.SqsQueue(new SafeQueue(stack, 'Orders'), { deadLetterQueue: own }),
      new targets.SqsQueue(new SafeQueue(stack, 'Ticks', { deadLettering: false })),
    );
    expect(deadLettersOf(rule)).toEqual([arnOf(own), undefined]);
  });

  test.each([
    ['a FIFO queue', (stack) => new FifoWorkQueue(stack, 'Ledger', FIFO), { messageGroupId: 'all' }],
    ['a constant input', safeQueue, { message: events.RuleTargetInput.fromText('go') }],
    ['a part of the event', safeQueue, { message: events.RuleTargetInput.fromEventPath('$.detail') }],
    [
      'a transformed event',
      safeQueue,
      { message: events.RuleTargetInput.fromObject({ id: events.EventField.eventId }) },
    ],
  ])('with %s fails into a separate standard queue, and is otherwise unchanged', (_, newQueue: any, props) => {
    const queue = newQueue(newStack());
    const [{ DeadLetterConfig, ...target }] = propsOf(ruleFor(queue, props)).Targets;
    expect(DeadLetterConfig).toEqual({ Arn: arnOf(targetFailuresOf(queue)) });
    expect(propsOf(targetFailuresOf(queue)).FifoQueue).toBeUndefined();

    const plain = new sqs.Queue(newStack(), queue.node.id, { fifo: queue.fifo || undefined });
    expect([target]).toEqual(propsOf(ruleFor(plain, props)).Targets);
  });

  test("may use the key of the queue's dead-letter queue", () => {
    const queue = safeQueue(newStack(), WITH_KEY);
    const target = { id: 'Orders', arn: queue.queueArn };
    new events.CfnRule(queue.stack, 'Bare', { eventPattern: { source: ['shop'] }, targets: [target] });
    expect(keyGrants(queue.encryptionMasterKey, EVENTBRIDGE)).toMatchObject([{ Condition: forThisAccount }]);
  });

  test('under a conditional queue makes what it adds conditional', () => {
    const queue = new FifoWorkQueue(newStack(), 'Ledger', FIFO);
    const condition = new CfnCondition(queue.stack, 'IsOn', { expression: Fn.conditionEquals('a', 'a') });
    (queue.node.defaultChild as sqs.CfnQueue).cfnOptions.condition = condition;
    ruleFor(queue, { messageGroupId: 'all' });
    resources(queue.stack);
    const failures = targetFailuresOf(queue);
    const added = [failures, ...['Policy', 'DepthAlarm', 'GrowthAlarm'].map((id) => failures.node.findChild(id))];
    expect(added.map((each) => resourceOf(each).Condition)).toEqual(Array(4).fill('IsOn'));
  });
});

describe('a sender in another stack', () => {
  const env = { account: '111122223333', region: 'eu-west-1' };
  function sendersTemplate(send, sendersEnv = env) {
    const app = new App();
    const queue = new SafeQueue(new Stack(app, 'Queues', { env }), 'Orders', { queueName: 'orders' });
    send(new Stack(app, 'Senders', { env: sendersEnv }), queue);
    return JSON.stringify(synthesize(app)[1]);
  }
  const bareRule = (stack, arn) =>
    new events.CfnRule(stack, 'Bare', { scheduleExpression: 'rate(1 hour)', targets: [{ id: 'Orders', arn }] });

  test.each([
    ['rule', (stack, queue) => addRule(stack, new targets.SqsQueue(queue))],
    ['schedule', (stack, queue) => scheduleFor(queue, {}, stack)],
  ])('imports the dead-letter queue for a %s', (_, send) => {
    expect(sendersTemplate(send)).toContain('"DeadLetterConfig":{"Arn":{"Fn::ImportValue"');
  });

  test('gets none if it knows the queue only by name, since a first reference could close a cycle', () => {
    const template = sendersTemplate((stack) => bareRule(stack, 'arn:aws:sqs:eu-west-1:111122223333:orders'));
    expect(template).toContain('AWS::Events::Rule');
    expect(template).not.toContain('DeadLetterConfig');
  });
});

test("a schedule fails into a separate queue, to which its role may send with that queue's key", () => {
  const queue = safeQueue(newStack(), WITH_KEY);
  const { DeadLetterConfig } = propsOf(scheduleFor(queue)).Target;
  const failures = arnOf(targetFailuresOf(queue));
  const [{ PolicyDocument }] = propsOfType(queue.stack, 'AWS::IAM::Policy');

  expect(DeadLetterConfig).toEqual({ Arn: failures });
  expect(PolicyDocument.Statement).toContainEqual({ Effect: 'Allow', Action: 'sqs:SendMessage', Resource: failures });
});

test('a schedule whose role is imported gets no queue that the role could not send to', () => {
  const queue = safeQueue(newStack(), {});
  const role = iam.Role.fromRoleArn(queue.stack, 'Role', 'arn:aws:iam::111122223333:role/cron', { mutable: false });
  expect(propsOf(scheduleFor(queue, { role })).Target.DeadLetterConfig).toBeUndefined();
});

test('rules and schedules with no props pass check, and deploy over the same app without their protection', () => {
  const build = (props) => {
    const stack = newStack();
    const orders = safeQueue(stack, { ...WITH_KEY, ...props });
    const ledger = new FifoWorkQueue(stack, 'Ledger', { ...FIFO, ...props });
    for (const queue of [orders, ledger]) queue.addLambdaConsumer(newFunction(stack, `${queue.node.id}Worker`));
    ruleFor(orders);
    scheduleFor(orders);
    ruleFor(ledger, { messageGroupId: 'all' });
    new QueueAlerts(stack, 'Alerts', { emails: ['on-call@example.com'] });
    return stack;
  };
  const stack = build({});
  const { findings } = check(readTopology([(stack.node.root as App).synth().directory]));
  expect(findings.filter(({ severity }) => severity !== 'info').map(({ reason }) => reason)).toEqual([]);

  const [before, after] = [build({ deadLettering: false }), stack].map((each) => ({ Resources: resources(each) }));
  const account = new Account().deploy(before);
  const added = account.deployAndRollBack(after).filter(({ type }) => type === 'AWS::SQS::Queue');
  expect(added.map(({ physicalId }) => account.live.has(physicalId))).toEqual([true, true, true, true]);
  expect(() => account.deploy(after).destroy()).not.toThrow();
});
