import { App, Duration, Stack, Stage } from 'aws-cdk-lib';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { FifoWorkQueue, QueueAlarmKind, QueueAlerts, SafeQueue } from 'cdk-safe-queues';
import { HOUR, MINUTE, setUp, startDay } from '../behaviour/bad-day';
import { logicalId, newFunction, propsOf, propsOfType, warnings } from '../constructs/support';

let app, stack;
beforeEach(() => {
  app = new App();
  stack = new Stack(app, 'Shop');
});

const alarms = () => propsOfType(stack, 'AWS::CloudWatch::Alarm');

test.each([
  [3, 30, 61],
  [30, 180, 11],
  [300, 1800, 5],
])('a function of %i s gives %i s of visibility and %i deliveries', (timeout, VisibilityTimeout, maxReceiveCount) => {
  const queue = new SafeQueue(stack, 'Orders');
  queue.addLambdaConsumer(newFunction(stack, 'Worker', timeout));
  expect(propsOf(queue)).toMatchObject({ VisibilityTimeout, RedrivePolicy: { maxReceiveCount } });
});

test('maxReceiveCount is the way back to five deliveries', () => {
  new FifoWorkQueue(stack, 'Quotes', { maxReceiveCount: 5 });

  expect(propsOfType(stack, 'AWS::SQS::Queue')[0].RedrivePolicy.maxReceiveCount).toBe(5);
});

test.each([false, true])('the three alarms read six metrics (FIFO: %s)', (fifo) => {
  new SafeQueue(stack, 'Orders', { fifo });
  const counts = alarms().map(({ Metrics }) => Metrics?.filter(({ MetricStat }) => MetricStat).length ?? 1);
  expect(counts.sort()).toEqual([1, 1, 4]);
});

describe('a function of 30 s whose dependency goes down', () => {
  async function breakAfterAnHour(gap) {
    const day = startDay(setUp({ fifo: false }, { job: 30 }));
    await day.traffic(HOUR, gap);
    day.dependency.isDown = true;
    return day;
  }

  test('for 25 minutes raises the alarm, and dead-letters nothing', async () => {
    const day = await breakAfterAnHour(MINUTE);
    await day.traffic(25 * MINUTE);
    day.dependency.isDown = false;
    await day.aws.advance(HOUR);

    expect(day.alarm).toHavePaged();
    expect(day.jobs).not.toHaveDeadLettered();
  });

  test('raises the alarm after about 20 minutes, at one message every five', async () => {
    const day = await breakAfterAnHour(5 * MINUTE);
    await day.traffic(15 * MINUTE, 5 * MINUTE);
    expect(day.alarm).not.toHavePaged();

    await day.traffic(7 * MINUTE, 5 * MINUTE);
    expect(day.alarm).toHavePaged();
  });
});

test('maxMessageAge is the age in the alarm', () => {
  new SafeQueue(stack, 'Nightly', { maxMessageAge: Duration.hours(6) });

  expect(JSON.stringify(alarms())).toContain('(age > 21600)');
});

test('one topic serves the whole app', () => {
  const orders = new SafeQueue(stack, 'Orders');

  const onCall = new Topic(new Stack(app, 'Ops'), 'OnCall', { enforceSSL: true });
  new QueueAlerts(app, 'Alerts', { topic: onCall });

  expect(propsOf(orders.ageAlarm).AlarmActions).toHaveLength(1);
});

test("the app's alerts do not reach into a stage", () => {
  const staged = new Stack(new Stage(app, 'Production'), 'Shop');
  new SafeQueue(staged, 'Orders');
  new QueueAlerts(app, 'Alerts', { topic: new Topic(stack, 'OnCall') });

  expect(warnings(staged)).toEqual([expect.stringContaining('would notify nobody')]);
});

test('the pager hears of the consumer alone', () => {
  const orders = new SafeQueue(stack, 'Orders');
  const pager = new Topic(stack, 'OnCall');

  new QueueAlerts(stack, 'Pager', {
    topic: pager,
    kinds: [QueueAlarmKind.STALLED_CONSUMER],
    notifyOnRecovery: true,
    runbookUrl: 'https://wiki.example.com/queues',
  });
  new QueueAlerts(stack, 'Tickets', { emails: ['team@example.com'], kinds: [QueueAlarmKind.DEAD_LETTERS] });

  const toPager = [{ Ref: logicalId(pager) }];
  expect(propsOf(orders.ageAlarm)).toMatchObject({ AlarmActions: toPager, OKActions: toPager });
  expect(propsOf(orders.deadLetterAlarm).AlarmActions).not.toContainEqual(toPager[0]);
  expect(warnings(stack)).toEqual([]);
});
