import { aws_cloudwatch_actions as alarmActions, aws_sns as sns, Duration } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { newFunction, newStack, propsOf, propsOfType, text, warnings } from './support';
import { FanOutTopic, QueueAlarmKind, QueueAlerts, SafeQueue } from '../../src';
import { emulate } from '../../src/testing';

const emails = ['on-call@example.com'];
const descriptionsIn = (stack) =>
  propsOfType(stack, 'AWS::CloudWatch::Alarm').map(({ AlarmDescription }) => text(AlarmDescription));

function shop(...alerts) {
  const stack = newStack();
  const worker = newFunction(stack);
  const queue = new SafeQueue(stack, 'Orders');
  queue.addLambdaConsumer(worker);
  alerts.forEach((props, index) => new QueueAlerts(stack, `Alerts${index}`, props));
  return { stack, worker, queue };
}

describe('kinds', () => {
  const pager = { emails: ['pager@example.com'], kinds: [QueueAlarmKind.STALLED_CONSUMER] };
  const tickets = { emails: ['tickets@example.com'], kinds: [QueueAlarmKind.DEAD_LETTERS] };

  test.each([
    ['a stopped consumer', false, 'pager@example.com', 'tickets@example.com'],
    ['a dead letter', true, 'tickets@example.com', 'pager@example.com'],
  ])('%s reaches only its own place', async (_, isRunning, told, spared) => {
    const { stack, worker, queue } = shop(pager, tickets);
    const aws = emulate(stack);
    if (isRunning) aws.function(worker).handle({ fails: () => true });
    aws.queue(queue).send('job');
    await aws.advance(Duration.hours(1));
    expect(aws).toHavePaged(told);
    expect(aws).not.toHavePaged(spared);
  });

  test('a kind that goes nowhere is reported', () => {
    expect(warnings(shop(pager).stack)).toEqual([expect.stringContaining('DepthAlarm and 1 more would notify nobody')]);
  });

  test("two kinds cover a topic's alarm too", () => {
    const { stack } = shop(pager, tickets);
    new FanOutTopic(stack, 'Invoices');
    expect(warnings(stack)).toEqual([]);
  });

  test('an empty list fails synthesis', () => {
    expect(() => shop({ emails, kinds: [] })).toThrow('[Shop/Alerts0] kinds is empty');
  });
});

describe('notifyOnRecovery', () => {
  test('it tells when the consumer is back, and not that dead letters are gone while they are there', async () => {
    const { stack, worker, queue } = shop({ emails, notifyOnRecovery: true });
    const aws = emulate(stack);
    const notices = aws.topic('Alerts0/Topic');
    await aws.advance(Duration.minutes(5));
    const atCreation = notices.published.length;

    aws.queue(queue).send('poison');
    await aws.advance(Duration.minutes(20));
    aws.function(worker).handle({ fails: () => true });
    await aws.advance(Duration.hours(1));
    aws.queue(queue).send('poison');
    await aws.advance(Duration.hours(2));

    const told = notices.published.slice(atCreation).map((body) => JSON.parse(body));
    expect(
      told.map(({ AlarmName, NewStateValue }) => `${/Age|Depth|Growth/.exec(AlarmName)} ${NewStateValue}`),
    ).toEqual(['Age ALARM', 'Age OK', 'Depth ALARM', 'Growth ALARM']);
  });

  test('it runs a function again, and opens no second ticket', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    const actions = [
      new alarmActions.LambdaAction(newFunction(stack, 'Notify')),
      new alarmActions.SsmAction(alarmActions.OpsItemSeverity.HIGH),
    ];
    new QueueAlerts(stack, 'Alerts', { actions, notifyOnRecovery: true });
    const { AlarmActions, OKActions } = propsOf(queue.ageAlarm);
    expect([AlarmActions.length, OKActions]).toEqual([2, [AlarmActions[0]]]);
  });

  test('it is off by default', () => {
    expect(propsOf(shop({ emails }).queue.ageAlarm).OKActions).toBeUndefined();
  });
});

describe('runbookUrl', () => {
  test('it ends every description once, and the nearest scope wins', () => {
    const stack = newStack();
    const team = new Construct(stack, 'Team');
    new QueueAlerts(stack, 'Before', { emails, runbookUrl: 'https://wiki.example.com/all' });
    new FanOutTopic(team, 'Invoices').addQueue('Pdf');
    new QueueAlerts(team, 'Alerts', { emails, runbookUrl: 'https://wiki.example.com/invoices' });
    new QueueAlerts(stack, 'After', { emails, runbookUrl: 'https://wiki.example.com/all' });
    const links = descriptionsIn(stack).map((description) => description.split('\n').slice(1));
    expect(links).toEqual(Array(4).fill(['Runbook: https://wiki.example.com/invoices']));
  });

  test('the longest link, path and names fit in the 1,024 characters of a description', () => {
    const stack = newStack();
    new FanOutTopic(stack, 'Invoices').addQueue('Pdf'.repeat(100));
    new QueueAlerts(stack, 'Alerts', { emails, runbookUrl: 'https://'.padEnd(200, 'x') });
    const longestArn = `arn:aws-us-gov:sqs:ap-southeast-1:111122223333:${'q'.repeat(80)}`;
    const lengths = descriptionsIn(stack).map((description) => description.replace(/\$\{\w+\}/g, longestArn).length);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(1024);
  });

  test.each([
    ['see https://wiki.example.com', 'which is not a link'],
    ['https://wiki.example.com/our queues', 'without spaces'],
    ['see the wiki', 'which is not a link'],
    ['https://'.padEnd(201, 'x'), 'has room for 200'],
  ])('a bad one fails synthesis (%#)', (runbookUrl, cause) => {
    expect(() => shop({ emails, runbookUrl })).toThrow(cause);
  });
});

test('an SnsAction that hides its topic fails synthesis, since the topic could not be opened to CloudWatch', () => {
  const stack = newStack();
  const action = new alarmActions.SnsAction(new sns.Topic(stack, 'OnCall'));
  Reflect.deleteProperty(action, 'topic');
  expect(() => new QueueAlerts(stack, 'Alerts', { actions: [action] })).toThrow(
    /\[Shop\/Alerts\] An SnsAction in actions does not show its topic.*Pass the topic/,
  );
});
