import assert from 'node:assert/strict';
import { test } from 'node:test';
import { emulate } from 'cdk-safe-queues/testing';
import { CRASHES, sendOneToEach, storyOfCrash } from './scenarios.cjs';

test('ES modules and CommonJS run', async () => {
  const aws = emulate('template.yaml', { handlers: 'auto' });
  assert.deepEqual(await sendOneToEach(aws), ['shipping 1', 'refunding 2']);
  assert.equal(aws.queue('Orders').ledger.deleted, 1);
  assert.deepEqual(aws.notChecked, []);
});

test('a crash in this process fails only its invocation', async () => {
  for (const [handler, failure] of CRASHES) {
    assert.match(await storyOfCrash(emulate('template.yaml'), handler), new RegExp(failure));
  }
});

test('the clock waits for a loader', async () => {
  const aws = emulate('template.yaml');
  aws.function('Fulfil').handle({ load: () => import('./esm/index.mjs') });
  aws.function('Refund').handle({ load: () => import('./commonjs/index.js') });
  assert.deepEqual(await sendOneToEach(aws), ['shipping 1', 'refunding 2']);
});
