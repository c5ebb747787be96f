import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Code, Function, Runtime } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { changes } from './stacks';
import { IdempotencyTable } from '../../src';

function shop(functionId: string, keyPrefix?: string) {
  const stack = new Stack(new App(), 'Shop');
  const code = Code.fromInline('exports.handler = () => {};');
  const fn = new Function(stack, functionId, { runtime: Runtime.NODEJS_22_X, handler: 'index.handler', code });
  fn.addEventSource(new SqsEventSource(new Queue(stack, 'Orders')));
  new IdempotencyTable(stack, 'Done').addFunction(fn, { keyPrefix });
  return Template.fromStack(stack).toJSON().Resources;
}

test.each([
  ['renamed', shop('Fulfil')],
  ['given another prefix', shop('Worker', 'Shop/Fulfil')],
])('a function that is %s forgets its finished work', (_, after) => {
  expect(changes(shop('Worker'), after, 'setting')).toContainEqual(
    expect.stringMatching(/^unsafe: IDEMPOTENCY_KEY_PREFIX of .*: Shop\/Worker → Shop\/Fulfil\. It forgets all/),
  );
});

test('a renamed function that keeps its prefix forgets nothing', () => {
  expect(changes(shop('Worker'), shop('Fulfil', 'Shop/Worker'), 'setting').join()).not.toContain('IDEMPOTENCY');
});
