import { setTimeout as sleep } from 'node:timers/promises';
import { fill, world } from './support';
import { PriorityQueue } from '../../src';
import { emulate } from '../../src/testing';
import { newFunction, newStack } from '../constructs/support';

const SLOTS = 10;

function withWorker() {
  const { aws, high, low, state, start } = world();
  start({ concurrency: SLOTS });
  return { aws, high, low, started: state.started };
}

function withLambda() {
  const stack = newStack();
  const [queue, fn] = [new PriorityQueue(stack, 'Jobs'), newFunction(stack)];
  queue.addLambdaConsumer(fn, { maxConcurrency: SLOTS, batchSize: 1 });
  const aws = emulate(stack);
  const [high, low] = [aws.queue(queue.high), aws.queue(queue.low)];
  const started = [];
  aws.function(fn).handle(async ({ Records: [{ eventSourceARN, attributes }] }) => {
    started.push({
      priority: eventSourceARN === high.arn ? 'high' : 'low',
      waited: (Date.now() - Number(attributes.SentTimestamp)) / 1000,
    });
    await sleep(1000);
  });
  return { aws, high, low, started };
}

const CONSUMERS = { Worker: withWorker, Lambda: withLambda };

// The last two columns bound the longest wait.
// They follow from a capacity of 10 jobs a second, of which low is sure of 2.
// The worker may leave a tenth of it unused, as it gives the queue whose turn it is 0.1 s to answer.
test.each([
  ['Worker', 2, 20, 1, 40],
  ['Lambda', 2, 20, 1, 271],
  ['Worker', 20, 1, 40, 3],
  ['Lambda', 20, 1, 46, 1],
])(
  '%s, with %s high and %s low messages a second, starts every message in time',
  async (consumer, highRate, lowRate, highBound, lowBound) => {
    const { aws, high, low, started } = CONSUMERS[consumer]();
    for (let second = 0; second < 30; second++) {
      fill(high, highRate);
      fill(low, lowRate);
      await aws.advance(1);
    }
    await aws.advanceUntil(() => high.depth + low.depth === 0);

    const [highWaits, lowWaits] = ['high', 'low'].map((name) =>
      started
        .filter(({ priority }) => priority === name)
        .map(({ waited }) => waited)
        .sort((a, b) => a - b),
    );
    expect([highWaits.length, lowWaits.length]).toEqual([30 * highRate, 30 * lowRate]);
    expect(highWaits.at(-1)).toBeLessThanOrEqual(highBound);
    expect(lowWaits.at(-1)).toBeLessThanOrEqual(lowBound);
  },
);
