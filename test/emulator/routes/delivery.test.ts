import { HOUR } from '../../../src/common/duration';
import { modelledHandler } from '../../../src/emulator';
import { allowService, arnOf, bodies, emulated, mayInvoke, policy, resource } from '../../support/emulator';

const grant = (service: string, queues: string[], condition?: object) =>
  resource('SQS::QueuePolicy', {
    Queues: queues.map((Ref) => ({ Ref })),
    PolicyDocument: policy(allowService(service, 'sqs:SendMessage', condition)),
  });
const role = (...Action: string[]) =>
  resource('IAM::Role', {
    Policies: [{ PolicyName: 'p', PolicyDocument: policy({ Effect: 'Allow', Action, Resource: '*' }) }],
  });

describe('from a topic', () => {
  const DLQ = { RedrivePolicy: { deadLetterTargetArn: arnOf('Dlq') } };
  const keyFor = (service: string) => ({
    Key: resource('KMS::Key', { KeyPolicy: policy(allowService(service, ['kms:Decrypt', 'kms:GenerateDataKey*'])) }),
    Queue: resource('SQS::Queue', { KmsMasterKeyId: arnOf('Key') }),
  });
  const fanOut = (subscription: object = {}, more: Record<string, object> = {}) =>
    emulated({
      Topic: resource('SNS::Topic'),
      Queue: resource('SQS::Queue'),
      Dlq: resource('SQS::Queue'),
      Grant: grant('sns', ['Queue', 'Dlq'], { ArnEquals: { 'aws:SourceArn': { Ref: 'Topic' } } }),
      Subscription: resource('SNS::Subscription', {
        TopicArn: { Ref: 'Topic' },
        Protocol: 'sqs',
        Endpoint: arnOf('Queue'),
        ...subscription,
      }),
      ...more,
    });

  test.each([
    ['a grant', {}, {}, 'delivered'],
    ['a key that SNS may use', {}, keyFor('sns'), 'delivered'],
    ['a key that it may not', {}, keyFor('s3'), 'dropped'],
    ['the AWS-managed key', {}, { Queue: resource('SQS::Queue', { KmsMasterKeyId: 'alias/aws/sqs' }) }, 'dropped'],
    [
      'a grant to another topic',
      {},
      { Grant: grant('sns', ['Queue'], { ArnEquals: { 'aws:SourceArn': arnOf('Dlq') } }) },
      'dropped',
    ],
    ['no grant, but a dead-letter queue', DLQ, { Grant: grant('sns', ['Dlq']) }, 'diverted'],
    ['no grant on the dead-letter queue either', DLQ, { Grant: grant('s3', ['Dlq']) }, 'dropped'],
    ['a filter that it misses', { FilterPolicy: { kind: ['refund'] } }, {}, 'filtered-out'],
  ])('the fate of a message with %s', (_, subscription, more, fate) => {
    const run = fanOut(subscription, more);
    run.topic().publish({ body: 'invoice' });
    expect([run.all.at(-1)!.type, run.queue().size, run.queue('Dlq').size]).toEqual([
      fate,
      Number(fate === 'delivered'),
      Number(fate === 'diverted'),
    ]);
  });

  test.each([
    ['NumberOfNotificationsFailed', 'ALARM'],
    ['NumberOfNotificationsRedrivenToDlq', 'ALARM'],
    ['NumberOfNotificationsFailedToRedriveToDlq', 'OK'],
    ['NumberOfNotificationsDelivered', 'OK'],
  ])('a diverted message leaves an alarm on %s at %s', (MetricName, state) => {
    const Alarm = resource('CloudWatch::Alarm', {
      Namespace: 'AWS/SNS',
      MetricName,
      Dimensions: [{ Name: 'TopicName', Value: { 'Fn::GetAtt': ['Topic', 'TopicName'] } }],
      ...{
        Statistic: 'Sum',
        Period: 60,
        EvaluationPeriods: 1,
        Threshold: 0,
        ComparisonOperator: 'GreaterThanThreshold',
      },
    });
    const run = fanOut(DLQ, { Grant: grant('sns', ['Dlq']), Alarm });
    run.topic().publish({ body: 'invoice' });
    run.clock.advance(60);
    expect(run.alarm().state).toBe(state);
  });

  test('a function is tried three times, one and two minutes apart, and then the event is dead-lettered', () => {
    const run = fanOut(
      { Protocol: 'lambda', Endpoint: arnOf('Function') },
      {
        Role: role('sqs:SendMessage'),
        Function: resource('Lambda::Function', { Role: arnOf('Role'), DeadLetterConfig: { TargetArn: arnOf('Dlq') } }),
        Permission: mayInvoke('sns', 'Function'),
      },
    );
    run.fn().handle(modelledHandler({ duration: 3 }));
    run.topic().publish({ body: 'invoice' });
    run.clock.advance(HOUR);
    expect(run.secondsOf('invoked')).toEqual([0, 63, 186]);
    expect(bodies(run.queue('Dlq').receive())).toEqual([expect.stringContaining('"Message":"invoice"')]);
  });
});

describe('from a rule', () => {
  const event = { source: 'shop', detail: { id: 'a"1', items: [{ n: 2 }] } };

  test.each([[{ EventPattern: { source: ['shop'] }, State: 'DISABLED' }], [{ ScheduleExpression: 'rate(1 hour)' }]])(
    'nothing arrives through %j',
    (rule) => {
      const Rule = resource('Events::Rule', { ...rule, Targets: [{ Id: 'queue', Arn: arnOf('Queue') }] });
      const run = emulated({ Queue: resource('SQS::Queue'), Grant: grant('events', ['Queue']), Rule });
      run.emulator.eventRules.put('default', event);
      expect([run.all, run.emulator.caveats]).toEqual([[], []]);
    },
  );

  test.each([
    [{}, JSON.stringify(event)],
    [{ Input: '{"fixed":true}' }, '{"fixed":true}'],
    [{ InputPath: '$.detail.items[0]' }, '{"n":2}'],
    [
      {
        InputTransformer: {
          InputPathsMap: { id: '$.detail.id', n: '$.detail.items[0].n' },
          InputTemplate: '{"id":<id>,"text":"<n> of <id>"}',
        },
      },
      '{"id":"a\\"1","text":"2 of a\\"1"}',
    ],
  ])('only a matching event on the rule’s bus arrives, shaped by %j', (input, body) => {
    const run = emulated({
      Queue: resource('SQS::Queue'),
      Grant: grant('events', ['Queue']),
      Rule: resource('Events::Rule', {
        EventPattern: { source: ['shop'] },
        Targets: [{ Id: 'queue', Arn: arnOf('Queue'), ...input }],
      }),
    });
    run.emulator.eventRules.put('default', event);
    run.emulator.eventRules.put('default', { source: 'warehouse' });
    run.emulator.eventRules.put('other', event);
    expect(bodies(run.queue().receive({ max: 10 }))).toEqual([body]);
  });
});

test.each([
  [['sqs:*'], [0, 1]],
  [
    ['sqs:ReceiveMessage', 'sqs:DeleteMessage'],
    [1, 0],
  ],
])('a pipe whose role has %j leaves %j messages in its source and its target', (actions, sizes) => {
  const run = emulated({
    Queue: resource('SQS::Queue'),
    Target: resource('SQS::Queue'),
    Role: role(...actions),
    Pipe: resource('Pipes::Pipe', { RoleArn: arnOf('Role'), Source: arnOf('Queue'), Target: arnOf('Target') }),
  });
  run.queue().send({ body: 'job' });
  run.clock.advance(HOUR);
  expect([run.queue().size, run.queue('Target').size]).toEqual(sizes);
});
