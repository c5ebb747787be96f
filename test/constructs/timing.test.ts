import {
  App,
  Aspects,
  aws_lambda as lambda,
  aws_sqs as sqs,
  CfnParameter,
  Duration,
  NestedStack,
  Stack,
  Stage,
} from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { infos, newFunction, newStack, propsOf, resourceOf, text, warnings } from './support';
import { BackoffRedrive, SafeQueue } from '../../src';

const { seconds, minutes, hours } = Duration;
const visibilityOf = (queue) => propsOf(queue).VisibilityTimeout;
const importFunction = (stack) => lambda.Function.fromFunctionName(stack, 'Elsewhere', 'elsewhere');

describe('visibility for Lambda', () => {
  test.each([
    [3, 0, 30],
    [20, 0, 120],
    [20, 7, 127],
    [900, 300, 5700],
  ])('a timeout of %i s and a window of %i s give %i s', (timeout, window, expected) => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    queue.addLambdaConsumer(newFunction(stack, 'Worker', timeout), { maxBatchingWindow: seconds(window) });
    expect(visibilityOf(queue)).toBe(expected);
    expect([...infos(stack), ...warnings(stack).filter((warning) => !warning.includes('nobody'))]).toEqual([]);
  });

  const consume = (target, queue) => target.addEventSource(new SqsEventSource(queue));
  test.each([
    ['a plain SqsEventSource', (stack, queue) => consume(newFunction(stack, 'Slow', 70), queue)],
    ['an alias', (stack, queue) => consume(newFunction(stack, 'Slow', 70).addAlias('live'), queue)],
    ['a version', (stack, queue) => consume(newFunction(stack, 'Slow', 70).currentVersion, queue)],
    ['another stack', (stack, queue) => consume(newFunction(new Stack(stack.node.root, 'Other'), 'Slow', 70), queue)],
    ['a nested stack', (stack, queue) => consume(newFunction(new NestedStack(stack, 'Nested'), 'Slow', 70), queue)],
    [
      'an L1 mapping',
      (stack, queue) =>
        new lambda.CfnEventSourceMapping(stack, 'Mapping', {
          eventSourceArn: queue.queueArn,
          functionName: newFunction(stack, 'Slow', 70).functionArn,
        }),
    ],
    [
      'an import of the queue by name',
      (stack) => {
        const other = new Stack(stack.node.root, 'Other');
        consume(
          newFunction(other, 'Slow', 70),
          sqs.Queue.fromQueueArn(other, 'Orders', other.formatArn({ service: 'sqs', resource: 'orders' })),
        );
      },
    ],
    [
      'a timeout that an aspect sets',
      (stack, queue) => {
        const slow = newFunction(stack, 'Slow', 1);
        consume(slow, queue);
        Aspects.of(slow).add({
          visit: (node) => {
            if (node instanceof lambda.CfnFunction) node.timeout = 70;
          },
        });
      },
    ],
  ])('the slowest consumer decides, through %s', (_, addSlowConsumer) => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { queueName: 'orders' });
    queue.addLambdaConsumer(newFunction(stack, 'Quick', 10));
    addSlowConsumer(stack, queue);
    expect(visibilityOf(queue)).toBe(420);
  });

  test('queues of the same name in two stages each have their own consumer', () => {
    const app = new App();
    const queues = [10, 20].map((timeout) => {
      const stack = new Stack(new Stage(app, `Stage${timeout}`), 'Shop');
      const queue = new SafeQueue(stack, 'Orders', { queueName: 'orders' });
      queue.addLambdaConsumer(newFunction(stack, 'Worker', timeout));
      return queue;
    });
    expect(queues.map(visibilityOf)).toEqual([60, 120]);
  });

  test('resolving the value early does not fix it', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    stack.resolve((queue.node.defaultChild as sqs.CfnQueue).visibilityTimeout);
    queue.addLambdaConsumer(newFunction(stack, 'Worker', 100));
    expect(visibilityOf(queue)).toBe(600);
  });

  test('a function that synthesis cannot see is taken to run for 30 minutes, with a warning', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders');
    queue.addLambdaConsumer(importFunction(stack));
    expect(visibilityOf(queue)).toBe(10_800);
    expect(warnings(stack)).toContainEqual(expect.stringContaining('Set consumerTimeout'));
  });

  test('with a short retention period, such a function still gets the 90 minutes of Managed Instances', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { retentionPeriod: hours(8) });
    queue.addLambdaConsumer(importFunction(stack));
    expect(visibilityOf(queue)).toBe(5400);
  });

  test('consumerTimeout covers such a function, and is recorded for the checks', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { consumerTimeout: seconds(40) });
    queue.addLambdaConsumer(importFunction(stack), { maxBatchingWindow: seconds(5) });
    expect(visibilityOf(queue)).toBe(245);
    expect(resourceOf(queue).Metadata['cdk-safe-queues']).toEqual({ consumerTimeoutSeconds: 40 });
  });

  test.each([
    [10, 240],
    [60, 360],
  ])('consumerTimeout is a lower bound beside a function of %i s', (timeout, expected) => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { consumerTimeout: seconds(40) });
    queue.addLambdaConsumer(newFunction(stack, 'Worker', timeout));
    expect(visibilityOf(queue)).toBe(expected);
  });

  test('an explicit value is kept down to the timeout itself', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { visibilityTimeout: seconds(45) });
    queue.addLambdaConsumer(newFunction(stack, 'Worker', 45));
    expect(visibilityOf(queue)).toBe(45);
  });

  test('a parameter is kept, and synthesis says that the time of the retries is not known', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', {
      visibilityTimeout: seconds(new CfnParameter(stack, 'Hidden', { type: 'Number' }).valueAsNumber),
    });
    queue.addLambdaConsumer(newFunction(stack));
    expect(visibilityOf(queue)).toEqual({ Ref: 'Hidden' });
    expect(infos(stack)).toEqual([expect.stringContaining('the 27 deliveries may not last 30 min')]);
  });

  test('a function that reads the dead-letter queue sets its visibility too', () => {
    const stack = newStack();
    const deadLetters = new SafeQueue(stack, 'Orders').deadLetterQueue.queue;
    consume(newFunction(stack, 'Triage', 60), deadLetters);
    expect(visibilityOf(deadLetters)).toBe(360);
  });
});

describe('visibility for polling workers', () => {
  test.each([
    [{ processingTime: seconds(40) }, 120],
    [{ processingTime: seconds(5), messagesPerReceive: 10 }, 60],
    [{ processingTime: hours(4) }, 43_200],
    [{ processingTime: hours(6), heartbeat: true }, 300],
    [{ processingTime: seconds(45), heartbeat: true, visibilityTimeout: seconds(30) }, 30],
  ])('case %# gives its timeout', (props, expected) => {
    expect(visibilityOf(new SafeQueue(newStack(), 'Jobs', props))).toBe(expected);
  });

  test('the worker is described in the metadata', () => {
    expect(
      resourceOf(new SafeQueue(newStack(), 'Jobs', { processingTime: seconds(40) })).Metadata['cdk-safe-queues'],
    ).toEqual({ processingTimeSeconds: 40, messagesPerReceive: 1 });
  });

  test('with no consumer known, synthesis says that it chose 5 minutes', () => {
    const stack = newStack();
    new SafeQueue(stack, 'Jobs');
    expect(infos(stack)).toEqual([expect.stringContaining('the visibility timeout is 5 min')]);
  });
});

describe('retryFor', () => {
  test('it follows the derived visibility', () => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', { retryFor: hours(1) });
    queue.addLambdaConsumer(newFunction(stack, 'Worker', 30));
    expect(propsOf(queue).RedrivePolicy.maxReceiveCount).toBe(21);
  });

  test('it is 30 minutes by default, and maxReceiveCount is the way back', () => {
    const stack = newStack();
    const queues = [{}, { maxReceiveCount: 5 }].map((props, index) => new SafeQueue(stack, `Orders${index}`, props));
    queues.forEach((queue, index) => queue.addLambdaConsumer(newFunction(stack, `Worker${index}`, 3)));
    expect(queues.map((queue) => propsOf(queue).RedrivePolicy.maxReceiveCount)).toEqual([61, 5]);
  });

  test.each([
    [{}, 5],
    [{ retryFor: minutes(10) }, 21],
  ])('under a BackoffRedrive, %j gives %i deliveries a round', (props, receives) => {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', props);
    queue.addLambdaConsumer(newFunction(stack, 'Worker', 3));
    new BackoffRedrive(stack, 'Backoff', { queue });
    expect(propsOf(queue).RedrivePolicy.maxReceiveCount).toBe(receives);
  });
});

describe('a durable function', () => {
  function consumedBy(executionTimeout, props = {}) {
    const stack = newStack();
    const queue = new SafeQueue(stack, 'Orders', props);
    queue.addLambdaConsumer(newFunction(stack, 'Worker', 10, { durableConfig: { executionTimeout } }).addAlias('live'));
    return queue;
  }

  test('its whole execution sets the visibility timeout', () => {
    expect(visibilityOf(consumedBy(minutes(15)))).toBe(5400);
  });

  test('a visibility timeout that ends during the execution fails synthesis', () => {
    expect(() => visibilityOf(consumedBy(minutes(15), { visibilityTimeout: minutes(1) }))).toThrow(
      'below the execution timeout of Shop/Worker (15 min), so a long execution would start twice',
    );
  });
});

test('maxMessageAge may be a parameter', () => {
  const stack = newStack();
  const maxMessageAge = seconds(new CfnParameter(stack, 'Age', { type: 'Number' }).valueAsNumber);
  const { Metrics } = propsOf(new SafeQueue(stack, 'Orders', { maxMessageAge }).ageAlarm);
  expect(text(Metrics[0].Expression)).toContain('(age > ${Age})');
});

test('with no consumer known, the visibility timeout is shortened until the retries fit the retention period', () => {
  const queue = new SafeQueue(newStack(), 'Orders', { retentionPeriod: minutes(20), deliveryDelay: minutes(10) });
  const { VisibilityTimeout, RedrivePolicy } = propsOf(queue);
  expect(600 + VisibilityTimeout * RedrivePolicy.maxReceiveCount).toBeLessThan(1200);
});

test('a function is found behind a version', () => {
  const stack = newStack();
  const queue = new SafeQueue(stack, 'Orders');
  const functionName = newFunction(stack, 'Worker', 20).currentVersion.functionArn;
  new lambda.CfnEventSourceMapping(stack, 'Mapping', { functionName, eventSourceArn: queue.queueArn });
  expect(visibilityOf(queue)).toBe(120);
});
