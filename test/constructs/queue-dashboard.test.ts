import { App, aws_sqs as sqs, CfnCondition, Duration, Fn, Stack } from 'aws-cdk-lib';
import { logicalId, newFunction, newStack, propsOfType, resources, text } from './support';
import { QueueDashboard, SafeQueue } from '../../src';

const widgetsIn = (stack) =>
  JSON.parse(text(propsOfType(stack, 'AWS::CloudWatch::Dashboard')[0].DashboardBody)).widgets.map(
    ({ properties }) => properties,
  );

test('it shows the alarms, then age, depth, flow and time to drain for each queue', () => {
  const stack = newStack();
  new QueueDashboard(stack, 'Dashboard');
  const queue = new SafeQueue(stack, 'Orders', { maxMessageAge: Duration.minutes(30) });
  queue.addLambdaConsumer(newFunction(stack, 'Worker', 100));
  const [alarms, age, depth, flow, drain, ...others] = widgetsIn(stack);
  const named = (metric, construct) => expect.arrayContaining([metric, `\${${logicalId(construct)}}`]);

  expect(alarms.alarms).toHaveLength(3);
  expect(age).toMatchObject({
    metrics: [named('ApproximateAgeOfOldestMessage', queue)],
    annotations: { horizontal: [{ value: 1800 }] },
  });
  expect(depth.metrics).toContainEqual(named('ApproximateNumberOfMessagesVisible', queue.deadLetterQueue.queue));
  expect(flow.metrics).toEqual(['Sent', 'Received', 'Deleted'].map((verb) => named(`NumberOfMessages${verb}`, queue)));
  expect(drain.metrics[0][0].expression).toContain('visible / (deleted - sent)');
  expect(others).toEqual([]);
});

test('given the app, it shows the safe and plain queues of every stack', () => {
  const app = new App();
  const [shop, ops] = [new Stack(app, 'Shop'), new Stack(app, 'Ops')];
  new SafeQueue(shop, 'Orders');
  new sqs.Queue(shop, 'Legacy', { deadLetterQueue: { queue: new sqs.Queue(shop, 'Failures'), maxReceiveCount: 5 } });
  new QueueDashboard(ops, 'Dashboard', { queuesIn: app });
  expect(
    widgetsIn(ops)
      .map(({ title }) => title)
      .filter((title) => title.startsWith('Depth')),
  ).toEqual(['Depth: Shop/Orders', 'Depth: Shop/Legacy']);
});

test('levels are drawn at their highest in each minute, and flows as sums', () => {
  const stack = newStack();
  new SafeQueue(stack, 'Orders');
  new QueueDashboard(stack, 'Dashboard', { dashboardName: 'queues' });
  const [, age, depth, flow] = widgetsIn(stack);
  const readings = ({ metrics }) => metrics.map((metric) => `${metric.at(-1).stat} of ${metric.at(-1).period} s`);

  expect([age, depth].flatMap(readings)).toEqual(Array(4).fill('Maximum of 60 s'));
  expect(readings(flow)).toEqual(Array(3).fill('Sum of 60 s'));
  expect(propsOfType(stack, 'AWS::CloudWatch::Dashboard')[0].DashboardName).toBe('queues');
});

test('a queue under a condition is left out, with its alarms', () => {
  const stack = newStack();
  new SafeQueue(stack, 'Orders');
  new SafeQueue(stack, 'Trial').node.defaultChild.cfnOptions.condition = new CfnCondition(stack, 'Live', {
    expression: Fn.conditionEquals(stack.region, 'eu-west-1'),
  });
  new QueueDashboard(stack, 'Dashboard');
  expect(widgetsIn(stack)).toHaveLength(5);
  expect(JSON.stringify(widgetsIn(stack))).not.toContain('Trial');
});

test('alarms are shown a hundred to a widget, which is the most that one holds', () => {
  const stack = newStack();
  for (let index = 0; index < 34; index++) new SafeQueue(stack, `Queue${index}`);
  new QueueDashboard(stack, 'Dashboard');
  expect(widgetsIn(stack).flatMap(({ alarms }) => alarms?.length ?? [])).toEqual([100, 2]);
});

test('more queues than a dashboard holds fail with the fix', () => {
  const stack = newStack();
  for (let index = 0; index < 126; index++) new sqs.Queue(stack, `Queue${index}`);
  new QueueDashboard(stack, 'Dashboard');
  expect(() => resources(stack)).toThrow(
    '[Shop/Dashboard] 126 queues need 504 widgets, but a dashboard holds 500. Use several dashboards',
  );
});

test('a stack that would need more outputs than CloudFormation allows fails with the fix', () => {
  const shop = newStack();
  for (let index = 0; index < 51; index++) new SafeQueue(shop, `Queue${index}`);
  new QueueDashboard(new Stack(shop.node.root, 'Ops'), 'Dashboard', { queuesIn: shop });
  expect(() => resources(shop)).toThrow(
    '[Ops/Dashboard] With its queues shown here, Shop has 255 outputs, but CloudFormation allows 200.',
  );
});
