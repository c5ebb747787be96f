import { emulate, matchers } from 'cdk-safe-queues/testing';
import { expect, test } from 'vitest';
import { CRASHES, sendOneToEach, storyOfCrash } from './scenarios.cjs';

expect.extend(matchers);

test('ES modules and CommonJS run', async () => {
  const aws = emulate('template.yaml', { handlers: 'auto' });
  expect(await sendOneToEach(aws)).toEqual(['shipping 1', 'refunding 2']);
  expect(aws.queue('Orders')).toHaveProcessed([expect.objectContaining({ id: 1 })]);
  expect(() => expect(aws.queue('Refunds')).not.toHaveProcessed()).toThrow('refunding 2');
});

test.each(CRASHES)('a crash in this process fails only its invocation: %#', async (handler, failure) => {
  expect(await storyOfCrash(emulate('template.yaml'), handler)).toContain(failure);
});

test('the clock waits for an import, in a loader and in a handler', async () => {
  const aws = emulate('template.yaml');
  aws.function('Fulfil').handle({ load: () => import('./esm/index.mjs') });
  aws.function('Refund').handle(async (event) => (await import('./commonjs/index.js')).handler(event));
  expect(await sendOneToEach(aws)).toEqual(['shipping 1', 'refunding 2']);
});

test('a failed expectation in a handler fails the test', async () => {
  await expect(storyOfCrash(emulate('template.yaml'), () => expect(1).toBe(2))).rejects.toThrow('to be 2');
});
