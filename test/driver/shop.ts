import { aws_lambda as lambda, Duration } from 'aws-cdk-lib';
import { SafeQueue } from 'cdk-safe-queues';
import { emulate, EmulateOptions } from 'cdk-safe-queues/testing';
import { newFunction, newStack } from '../support/stacks';

/** Fulfil takes one order at a time, has 30 s for it, and may send to Shipments but not to Refunds. */
const stack = newStack();
const shipments = new SafeQueue(stack, 'Shipments');
const refunds = new SafeQueue(stack, 'Refunds');
const environment = { STAGE: 'test', SHIPMENTS_URL: shipments.queueUrl, REFUNDS_URL: refunds.queueUrl };
const fulfil: lambda.Function = newFunction(stack, 'Fulfil', {
  timeout: Duration.seconds(30),
  memorySize: 512,
  environment,
});
new SafeQueue(stack, 'Orders').addLambdaConsumer(fulfil, { batchSize: 1 });
shipments.grantSendMessages(fulfil);

export function shop(options?: EmulateOptions) {
  const aws = emulate(stack, options);
  return { aws, orders: aws.queue('Orders'), fn: aws.function('Fulfil') };
}

/** Invokes the handler once and gives what it resolved to. */
export async function resultOf(handler: (event: any, context: any) => unknown, options?: EmulateOptions) {
  const { aws, orders, fn } = shop(options);
  let result: any = 'it never finished';
  fn.handle(async (event, context) => {
    result = await Promise.resolve()
      .then(() => handler(event, context))
      .catch((error) => error);
  });
  orders.send('order');
  await aws.advance(60);
  return result;
}
