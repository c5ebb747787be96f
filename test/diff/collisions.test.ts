import { arn, changes, mapping, queue, watchedQueue, without } from './stacks';
import { diff } from '../../src/diff';
import { topologyFrom } from '../support/topology';

const resource = (type: string, Properties: object, attributes = {}) => ({ Type: type, Properties, ...attributes });
const BASE = { ...without(watchedQueue('Orders'), 'OrdersMapping'), News: resource('AWS::SNS::Topic', {}) };
const hazards = (before: object, after: object) => changes({ ...BASE, ...before }, { ...BASE, ...after }, 'deployment');
const renamed = (old: object, next = old) => hazards({ Old: old }, { New: next });
const FAILS = [expect.stringMatching(/^unsafe: The deployment fails: /)];
const STOPS = [expect.stringMatching(/^unsafe: Deliveries stop although the deployment succeeds: /)];

describe('a mapping under a new logical ID', () => {
  test('fails for the same queue and function, however the function is named', () => {
    expect(renamed(mapping(arn('Orders')), mapping(arn('Orders'), { FunctionName: arn('Handler') }))).toEqual([
      'unsafe: The deployment fails: New is created before Old is deleted, and Lambda refuses a second mapping ' +
        'for the same queue and function. Its logical ID changes from Old to New.',
    ]);
  });

  test.each([
    ['queue', mapping(arn('OrdersDead'))],
    ['function', mapping(arn('Orders'), { FunctionName: 'other' })],
    ['alias', mapping(arn('Orders'), { FunctionName: { 'Fn::Sub': '${Handler.Arn}:live' } })],
  ])('deploys for another %s', (_, next) => {
    expect(renamed(mapping(arn('Orders')), next)).toEqual([]);
  });

  test('comes before all else', () => {
    const before = { ...BASE, Old: mapping(arn('Orders')) };
    const after = { ...without(BASE, 'OrdersDeadAlarm'), New: mapping(arn('Orders'), { FunctionResponseTypes: [] }) };
    const unsafe = diff(topologyFrom(before), topologyFrom(after), { drills: false }).changes.filter(
      ({ effect }) => effect === 'unsafe',
    );
    expect([...new Set(unsafe.map(({ impact }) => impact))]).toEqual(['broken', 'lost', 'unseen']);
  });
});

test('two mappings cannot swap their queues', () => {
  const [orders, dead] = [mapping(arn('Orders')), mapping(arn('OrdersDead'))];
  expect(hazards({ A: orders, B: dead }, { A: dead, B: orders })).toEqual([...FAILS, ...FAILS]);
});

describe('a subscription under a new logical ID', () => {
  const ends = { Protocol: 'sqs', Endpoint: arn('Orders') };
  const subscription = (more = {}, attributes = {}) =>
    resource('AWS::SNS::Subscription', { TopicArn: { Ref: 'News' }, ...ends, ...more }, attributes);

  test('is removed with the old one', () => expect(renamed(subscription())).toEqual(STOPS));

  test('stays when the old one is retained', () => {
    expect(renamed(subscription({}, { DeletionPolicy: 'Retain' }))).toEqual([]);
  });

  test('is refused with other attributes', () => {
    expect(renamed(subscription(), subscription({ RawMessageDelivery: true }))).toEqual(FAILS);
  });

  test('is another one for another endpoint', () => {
    expect(renamed(subscription(), subscription({ Endpoint: arn('OrdersDead') }))).toEqual([]);
  });

  test("is removed too when it moves into its topic's list", () => {
    expect(hazards({ Old: subscription() }, { News: resource('AWS::SNS::Topic', { Subscription: [ends] }) })).toEqual(
      STOPS,
    );
  });
});

test.each([
  ['AWS::CloudWatch::Alarm', 'AlarmName'],
  ['AWS::CloudWatch::CompositeAlarm', 'AlarmName'],
  ['AWS::Events::Rule', 'Name'],
  ['AWS::Scheduler::Schedule', 'Name'],
  ['AWS::Pipes::Pipe', 'Name'],
  ['AWS::Lambda::Function', 'FunctionName'],
])('%s cannot keep its name under a new logical ID', (type, property) => {
  expect(renamed(resource(type, { [property]: 'a' }))).toEqual(FAILS);
  expect(renamed(resource(type, { [property]: 'a' }), resource(type, { [property]: 'b' }))).toEqual([]);
  expect(renamed(resource(type, {}))).toEqual([]);
});

test('a new queue cannot take the name that another gives up', () => {
  const named = (QueueName: string) => queue({ QueueName });
  expect(hazards({ A: named('a') }, { A: named('b'), B: named('a') })).toEqual(FAILS);
});

test('a named pipe cannot get another source', () => {
  const pipe = (source: string, Name?: string) => ({
    Pipe: resource('AWS::Pipes::Pipe', { Name, Source: arn(source) }),
  });
  expect(hazards(pipe('Orders', 'a'), pipe('OrdersDead', 'a'))).toEqual(FAILS);
  expect(hazards(pipe('Orders', 'a'), pipe('OrdersDead', 'b'))).toEqual([]);
  expect(hazards(pipe('Orders'), pipe('OrdersDead'))).toEqual([]);
});

test("the deletion of CDK's old notifications resource clears a bucket that it manages", () => {
  const notifications = (Managed: boolean) => resource('Custom::S3BucketNotifications', { BucketName: 'in', Managed });
  expect(renamed(notifications(true))).toEqual(STOPS);
  expect(renamed(notifications(false))).toEqual([]);
});

test('a function takes one EventInvokeConfig', () => {
  const config = { FunctionName: { Ref: 'Handler' }, Qualifier: '$LATEST' };
  expect(renamed(resource('AWS::Lambda::EventInvokeConfig', config))).toEqual(FAILS);
});

test('two functions cannot swap their EventInvokeConfigs, since each still has its old one', () => {
  const config = (FunctionName: string) =>
    resource('AWS::Lambda::EventInvokeConfig', { FunctionName, Qualifier: '$LATEST' });
  const found = hazards(
    { First: config('mail'), Second: config('sales') },
    { First: config('sales'), Second: config('mail') },
  );
  expect(found).toEqual([...FAILS, ...FAILS]);
});

test('a logical ID cannot change its type', () => {
  const alarm = (type: string) => ({ Alarm: resource(`AWS::CloudWatch::${type}`, {}) });
  expect(hazards(alarm('Alarm'), alarm('CompositeAlarm'))).toEqual(FAILS);
});
