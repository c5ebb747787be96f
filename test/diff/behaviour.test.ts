import { App, Duration, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Code, Function, Runtime } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { arn, changes, DAY, mapping, queue, watchedQueue, without } from './stacks';
import { SafeQueue } from '../../src';
import { diff, isUnsafe } from '../../src/diff';
import { topologyFrom } from '../support/topology';

const SOUND = watchedQueue('Orders');

test('a template does not differ from itself', () => {
  expect(diff(topologyFrom(SOUND), topologyFrom(SOUND)).changes).toEqual([]);
});

describe('settings and wiring', () => {
  test('shorter retention deletes old messages at once', () => {
    expect(changes(SOUND, watchedQueue('Orders', { MessageRetentionPeriod: 4 * DAY }), 'setting')).toEqual([
      'unsafe: MessageRetentionPeriod of Orders: 14 d → 4 d. ' +
        'A message is deleted at that age, even one that was sent before.',
    ]);
  });

  test('a queue that is no longer retained is unsafe', () => {
    expect(changes(SOUND, { ...SOUND, Orders: { ...SOUND.Orders, DeletionPolicy: 'Delete' } }, 'setting')).toEqual([
      expect.stringMatching(/^unsafe: Retention on delete of Orders: on → off/),
    ]);
  });

  test('a queue whose dead letters go elsewhere names both queues', () => {
    const RedrivePolicy = { deadLetterTargetArn: arn('Parked'), maxReceiveCount: 5 };
    const after = { ...watchedQueue('Orders', { RedrivePolicy }), Parked: SOUND.OrdersDead };
    expect(changes(SOUND, after, 'wiring')).toEqual([
      'neutral: Orders sends dead letters to Parked in place of OrdersDead.',
    ]);
  });

  test('a change from one outside dead-letter queue to another is told', () => {
    const parkingIn = (name: string) => {
      const deadLetterTargetArn = `arn:aws:sqs:us-east-1:111122223333:${name}`;
      return watchedQueue('Orders', { RedrivePolicy: { deadLetterTargetArn, maxReceiveCount: 5 } });
    };
    expect(changes(parkingIn('old'), parkingIn('new'), 'wiring')).toEqual([
      expect.stringMatching(/:new in place of .*:old\.$/),
    ]);
  });

  test('a queue that loses its dead-letter queue is ranked as a loss of messages', () => {
    const after = watchedQueue('Orders', { RedrivePolicy: undefined });
    expect(diff(topologyFrom(SOUND), topologyFrom(after), { drills: false }).changes).toContainEqual(
      expect.objectContaining({ kind: 'wiring', impact: 'lost' }),
    );
  });

  test('the references inside a new item are shown by their labels', () => {
    const sendingTo = (...names: string[]) => {
      const Targets = names.map((name) => ({ Id: `To${name}`, Arn: arn(name) }));
      return {
        ...SOUND,
        Sales: { Type: 'AWS::Events::Rule', Properties: { ScheduleExpression: 'rate(1 hour)', Targets } },
      };
    };
    expect(changes(sendingTo('Orders'), sendingTo('Orders', 'OrdersDead'), 'setting')).toEqual([
      expect.stringContaining('"Arn":"OrdersDead"'),
    ]);
  });

  test('an alarm that gets another logical ID is said to be replaced', () => {
    const after = { ...without(SOUND, 'OrdersAgeAlarm'), Late: SOUND.OrdersAgeAlarm };
    expect(changes(SOUND, after, 'resource')).toEqual([
      expect.stringMatching(/^neutral: .*OrdersAgeAlarm is replaced/),
    ]);
  });

  test.each([
    ['ReceiveMessageWaitTimeSeconds', 20, '0 s → 20 s'],
    ['FifoThroughputLimit', 'perMessageGroupId', 'perQueue → perMessageGroupId'],
  ])('a first %s is compared with the default of SQS', (property, value, told) => {
    const fifo = (more = {}) => ({ Orders: queue({ FifoQueue: true, DeduplicationScope: 'messageGroup', ...more }) });
    expect(changes(fifo(), fifo({ [property]: value }), 'setting')).toEqual([
      `neutral: ${property} of Orders: ${told}.`,
    ]);
  });

  test('writing out a default changes nothing', () => {
    expect(
      changes(SOUND, watchedQueue('Orders', { DelaySeconds: '0', SqsManagedSseEnabled: true }), 'setting'),
    ).toEqual([]);
  });

  test('turning off partial responses is unsafe', () => {
    expect(
      changes(SOUND, { ...SOUND, OrdersMapping: mapping(arn('Orders'), { FunctionResponseTypes: [] }) }, 'setting'),
    ).toEqual([expect.stringMatching(/^unsafe: ReportBatchItemFailures of OrdersMapping: on → off/)]);
  });

  test.each([
    ['removed', without(SOUND, 'OrdersMapping')],
    ['disabled', { ...SOUND, OrdersMapping: mapping(arn('Orders'), { Enabled: false }) }],
  ])('a last consumer that is %s is unsafe', (_, after) => {
    expect(changes(without(SOUND), { ...after, Role: { Type: 'AWS::IAM::Role' } }, 'wiring')).toEqual([
      expect.stringMatching(/^unsafe: Orders is no longer read by Handler\./),
    ]);
  });
});

describe('findings', () => {
  const hasty = (VisibilityTimeout: number) =>
    watchedQueue('Orders', {
      VisibilityTimeout,
      RedrivePolicy: { deadLetterTargetArn: arn('OrdersDead'), maxReceiveCount: 11 },
    });

  test('a finding that a graver one now hides is not called fixed', () => {
    const withTimeout = (VisibilityTimeout: number) => watchedQueue('Orders', { VisibilityTimeout });
    const effectsOf = (before: number, after: number) =>
      diff(topologyFrom(withTimeout(before)), topologyFrom(withTimeout(after)), { drills: false })
        .changes.filter(({ subject }) => subject === 'visibility-lacks-margin')
        .map(({ effect }) => effect);
    expect(effectsOf(20, 180)).toEqual(['better']);
    expect(effectsOf(20, 5)).toEqual([]);
  });

  test('a new error is unsafe, and mending it is better', () => {
    expect(changes(SOUND, hasty(5), 'finding-new')).toEqual([
      expect.stringMatching(/^unsafe: .*visibility-below-timeout/),
    ]);
    expect(changes(hasty(5), SOUND, 'finding-fixed')).toEqual([
      expect.stringMatching(/^better: .*visibility-below-timeout/),
    ]);
  });

  test('a new warning is only worse', () => {
    expect(changes(SOUND, hasty(20), 'finding-new')).toEqual([expect.stringMatching(/^worse: /)]);
  });

  test('one that stays is neither new nor fixed, though its figures change', () => {
    expect(changes(hasty(5), hasty(6), 'finding-new', 'finding-fixed')).toEqual([]);
  });

  test('one on a mapping that only changes its logical ID is neither', () => {
    const careless = mapping(arn('Orders'), { FunctionResponseTypes: [] });
    const before = { ...SOUND, OrdersMapping: careless };
    expect(changes(SOUND, before, 'finding-new')).toHaveLength(1);
    expect(
      changes(before, { ...without(SOUND, 'OrdersMapping'), Renamed: careless }, 'finding-new', 'finding-fixed'),
    ).toEqual([]);
  });

  test('waiving one does not fix it', () => {
    const Metadata = {
      'cdk-safe-queues': { waivers: [{ rule: 'visibility-lacks-margin', reason: 'Never throttled.' }] },
    };
    expect(changes(hasty(20), { Metadata, Resources: hasty(20) }, 'finding-fixed', 'finding-waived')).toEqual([
      'worse: visibility-lacks-margin is now waived on Orders: Never throttled.',
    ]);
  });

  test('nor does hiding its value, which is reported as not compared', () => {
    const hidden = {
      Parameters: { Seconds: { Type: 'Number' } },
      Resources: watchedQueue('Orders', { VisibilityTimeout: { Ref: 'Seconds' } }),
    };
    const result = diff(topologyFrom(watchedQueue('Orders', { VisibilityTimeout: 5 })), topologyFrom(hidden), {
      drills: false,
    });
    expect(result.changes.map(({ kind }) => kind)).toEqual(['setting']);
    expect(result.notCompared).toContainEqual(expect.objectContaining({ reason: expect.stringContaining('Seconds') }));
  });

  test('deleting a queue does not fix its findings', () => {
    expect(changes({ ...SOUND, Bare: { Type: 'AWS::SQS::Queue' } }, SOUND, 'finding-fixed')).toEqual([]);
  });
});

describe('drills', () => {
  test('shorter retention shortens the outage that is survived', () => {
    expect(changes(SOUND, watchedQueue('Orders', { MessageRetentionPeriod: 4 * DAY }), 'figure')).toContain(
      'unsafe: Orders: an outage is survived for 14 d → 4 d.',
    );
  });

  test('without the alarm on its dead-letter queue, a poison message never pages', () => {
    expect(changes(SOUND, without(SOUND, 'OrdersDeadAlarm'), 'verdict', 'figure')).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^unsafe: Orders now fails the poison drill\./),
        expect.stringMatching(/^unsafe: Orders: a poison message pages after \d+ min → never\.$/),
      ]),
    );
  });

  test('a missed objective is a warning under the default, and an error once it is set', () => {
    const { Properties } = SOUND.OrdersAgeAlarm as any;
    const late = {
      ...SOUND,
      OrdersAgeAlarm: { ...SOUND.OrdersAgeAlarm, Properties: { ...Properties, Threshold: DAY } },
    };
    const outage = (drills: object) =>
      diff(topologyFrom(SOUND), topologyFrom(late), { drills }).changes.find(({ subject }) => subject === 'outage');
    expect(outage({})).toMatchObject({ effect: 'worse', severity: 'warning' });
    expect(outage({ pageWithin: 3600 })).toMatchObject({ effect: 'unsafe', severity: 'error' });
  });

  test('drills that one cause stops are one change', () => {
    expect(changes(SOUND, watchedQueue('Orders', { VisibilityTimeout: 1 }), 'verdict')).toEqual([
      expect.stringMatching(
        /^unsafe: Orders now fails the delivery, poison, outage, slow, burst and flaky drills\. AWS would refuse/,
      ),
    ]);
  });

  test('a longer visibility timeout pages later, which is not unsafe', () => {
    const result = diff(topologyFrom(SOUND), topologyFrom(watchedQueue('Orders', { VisibilityTimeout: 240 })));
    expect(result.changes).toContainEqual(expect.objectContaining({ effect: 'worse', subject: 'poison.pagedAfter' }));
    expect(isUnsafe(result)).toBe(false);
  });
});

test('swapping Queue for SafeQueue replaces nothing and is safe', () => {
  const synthesize = (Kind: typeof Queue | typeof SafeQueue) => {
    const stack = new Stack(new App(), 'Shop');
    const fn = new Function(stack, 'Handler', {
      runtime: Runtime.NODEJS_22_X,
      handler: 'index.handler',
      code: Code.fromInline('//'),
      timeout: Duration.seconds(20),
    });
    fn.addEventSource(new SqsEventSource(new Kind(stack, 'Orders'), { reportBatchItemFailures: true }));
    return topologyFrom(Template.fromStack(stack).toJSON());
  };
  const result = diff(synthesize(Queue), synthesize(SafeQueue));
  expect(
    result.changes.filter(({ kind, effect }) => kind === 'deleted' || kind === 'replaced' || effect === 'unsafe'),
  ).toEqual([]);
  expect(result.changes.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['added', 'finding-fixed']));
});
