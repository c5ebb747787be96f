import { CfnParameter } from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { newFunction, newStack, propsOfType, resources, warnings } from './support';
import { FifoWorkQueue, SafeQueue } from '../../src';

const mappingsIn = (stack) => propsOfType(stack, 'AWS::Lambda::EventSourceMapping');

/** One queue for each entry: options for `addLambdaConsumer`, or a function that maps the queue itself. */
function capsFor(reservedConcurrentExecutions, consumers) {
  const stack = newStack();
  const worker = newFunction(stack, 'Worker', 10, { reservedConcurrentExecutions });
  consumers.forEach((consumer, index) => {
    const queue = new SafeQueue(stack, `Queue${index}`);
    if (typeof consumer === 'function') consumer(worker, queue);
    else queue.addLambdaConsumer(worker, consumer);
  });
  return mappingsIn(stack).map(({ ScalingConfig }) => ScalingConfig?.MaximumConcurrency);
}

test('partial batch responses are on, and a FIFO queue delivers one message at a time', () => {
  const stack = newStack();
  new SafeQueue(stack, 'Orders').addLambdaConsumer(newFunction(stack, 'A'));
  new FifoWorkQueue(stack, 'Ledger').addLambdaConsumer(newFunction(stack, 'B'));
  new FifoWorkQueue(stack, 'Bulk').addLambdaConsumer(newFunction(stack, 'C'), {
    batchSize: 10,
    reportBatchItemFailures: false,
  });
  expect(mappingsIn(stack).map(({ BatchSize, FunctionResponseTypes }) => [BatchSize, FunctionResponseTypes])).toEqual([
    [undefined, ['ReportBatchItemFailures']],
    [1, ['ReportBatchItemFailures']],
    [10, undefined],
  ]);
});

test('the mapping has the logical ID that SqsEventSource gives it', () => {
  const [before, after] = [newStack(), newStack()];
  newFunction(before).addEventSource(new SqsEventSource(new SafeQueue(before, 'Orders')));
  new SafeQueue(after, 'Orders').addLambdaConsumer(newFunction(after));
  expect(Object.keys(resources(after)).sort()).toEqual(Object.keys(resources(before)).sort());
});

const plainMapping = (worker, queue) => worker.addEventSource(new SqsEventSource(queue));

test.each([
  ['no cap without reserved concurrency', undefined, [{}], [undefined]],
  ['all of it to one mapping', 10, [{}], [10]],
  ['equal parts, rounded down', 11, [{}, {}], [5, 5]],
  ['the least that Lambda allows', 4, [{}, {}], [2, 2]],
  ['at most 1,000', 3000, [{}], [1000]],
  ['what an explicit cap leaves', 10, [{ maxConcurrency: 7 }, {}], [7, 3]],
  ['nothing to a disabled mapping', 10, [{ enabled: false }, {}], [undefined, 10]],
  ['a part for a mapping made elsewhere, which is not edited', 10, [plainMapping, {}], [undefined, 5]],
  [
    'no cap beside provisioned pollers',
    10,
    [{ provisionedPollerConfig: { minimumPollers: 2, maximumPollers: 2 } }],
    [undefined],
  ],
  ['through an alias', 8, [(worker, queue) => queue.addLambdaConsumer(worker.addAlias('live'))], [8]],
])('reserved concurrency is shared out: %s', (_, reserved, consumers, caps) => {
  expect(capsFor(reserved, consumers)).toEqual(caps);
});

test('a share under 2 fails with the number to reserve', () => {
  expect(() => capsFor(3, [{}, {}])).toThrow(
    /reservedConcurrentExecutions of Shop\/Worker is 3, which leaves this mapping 1.*Raise it to 4/,
  );
});

test('pausing a function with zero concurrency fails, since it would dead-letter the backlog', () => {
  expect(() => capsFor(0, [{}])).toThrow('To pause the consumer, set enabled: false.');
});

describe('a mapping that can outrun the reservation is warned of', () => {
  const pollers = (maximumPollers) => ({ provisionedPollerConfig: { minimumPollers: 2, maximumPollers } });

  function warningsFor(reserved, options) {
    const stack = newStack();
    const reservedConcurrentExecutions =
      reserved === 'a parameter' ? new CfnParameter(stack, 'Reserved', { type: 'Number' }).valueAsNumber : reserved;
    const worker = newFunction(stack, 'Worker', 10, { reservedConcurrentExecutions });
    new SafeQueue(stack, 'Orders', { alarms: false }).addLambdaConsumer(worker, options);
    // The oldest supported CDK does not pass this option on to the mapping.
    const mapping = worker.node.findAll().find((each) => each.cfnResourceType === 'AWS::Lambda::EventSourceMapping');
    mapping.provisionedPollerConfig = options.provisionedPollerConfig;
    return warnings(stack);
  }

  test.each([
    [5, pollers(10), 'Raise the reservation to 100 for its 10 pollers, or remove provisionedPollerConfig.'],
    [45, pollers(10), 'or lower maximumPollers to 4'],
    [20, pollers(10), 'or lower maximumPollers to 2'],
    [2, { maxConcurrency: 8 }, 'Raise the reservation to 8, or remove maxConcurrency'],
    [1, { maxConcurrency: 8 }, 'Raise the reservation to 8.'],
    ['a parameter', pollers(10), 'need a reservation of at least 100'],
    ['a parameter', {}, 'Set maxConcurrency to at most the reservation'],
    [5, { maxConcurrency: 8 }, 'Raise the reservation to 8, or remove maxConcurrency'],
  ])('a reservation of %s with %j', (reserved, options, advice) => {
    expect(warningsFor(reserved, options)).toEqual([expect.stringContaining(advice)]);
  });

  test.each([
    [100, pollers(10)],
    [undefined, pollers(10)],
    ['a parameter', { maxConcurrency: 5 }],
    [5, { maxConcurrency: 5 }],
    [5, { maxConcurrency: 8, enabled: false }],
    [5, {}],
  ])('but not a reservation of %s with %j', (reserved, options) => {
    expect(warningsFor(reserved, options)).toEqual([]);
  });
});
