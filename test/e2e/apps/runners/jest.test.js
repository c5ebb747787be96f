const { emulate } = require('cdk-safe-queues/testing');
const { CRASHES, sendOneToEach, storyOfCrash } = require('./scenarios.cjs');

test('ES modules and CommonJS run', async () => {
  const aws = emulate('template.yaml', { handlers: 'auto' });
  expect(await sendOneToEach(aws)).toEqual(['shipping 1', 'refunding 2']);
  expect(aws.queue('Orders')).toHaveProcessed([{ id: 1 }]);
  expect(() => expect(aws.queue('Refunds')).not.toHaveProcessed()).toThrow('refunding 2');
});

test.each(CRASHES)('a crash in this process fails only its invocation: %#', async (handler, failure) => {
  expect(await storyOfCrash(emulate('template.yaml'), handler)).toContain(failure);
});
