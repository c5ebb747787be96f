/* eslint-disable @typescript-eslint/no-require-imports -- a loader imports its module late */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SQS } from '@aws-sdk/client-sqs';
import { App, Duration } from 'aws-cdk-lib';
import { emulate } from 'cdk-safe-queues/testing';
import { handler } from './fulfil';
import { ShopStack } from './shop-stack';

const stack = new ShopStack(new App(), 'Shop');

test('a poison message pages on-call and spares its batch', async () => {
  const aws = emulate(stack);
  const orders = aws.queue(stack.orders);
  aws.function(stack.fulfil).handle(handler);

  orders.send({ id: 1 });
  orders.send('{bad json');
  await aws.advance(Duration.hours(1));

  expect(orders).toHaveProcessed([{ id: 1 }]);
  expect(orders).toHaveDeadLettered(['{bad json']);
  expect(aws).toHavePaged('on-call@example.com');
  expect(aws.timeline()).toMatchSnapshot();
});

test('the page shows the timeline as it is, and a failure tells the story', async () => {
  const page = readFileSync(join(__dirname, '../../../docs/guides/testing.md'), 'utf8');
  const [timeline] = [...page.matchAll(/```text\n(.*?)\n```/gs)].map(([, block]) => block);
  const aws = emulate(stack);
  const orders = aws.queue(stack.orders);
  aws.function(stack.fulfil).handle(handler);
  for (const body of [{ id: 1 }, '{bad json']) orders.send(body);
  await aws.advance(Duration.hours(1));
  expect(aws.timeline()).toBe(timeline);
  expect(() => expect(orders).not.toHaveDeadLettered()).toThrow(
    /The story of \{bad json.*sent.*failed.*moved to Orders\/DeadLetterQueue after 11 receives/s,
  );
});

test('a function takes a loader or a model', async () => {
  const aws = emulate(stack);
  aws.function(stack.fulfil).handle({ load: () => require('./ship') });
  aws.queue(stack.orders).send('loaded');
  await aws.advance(1);
  expect(aws.queue(stack.shipments).messages).toMatchObject([{ body: 'loaded' }]);

  aws.function(stack.fulfil).handle({ takes: Duration.seconds(5), fails: ({ body }) => body === 'poison' });
  aws.queue(stack.orders).send('poison');
  await aws.advance(Duration.hours(1));
  expect(aws.queue(stack.orders)).toHaveDeadLettered(['poison']);
});

test('a loader can give each execution environment its own modules', async () => {
  const aws = emulate(stack);
  aws.function(stack.fulfil).handle({
    load: () => new Promise((resolve) => jest.isolateModules(() => resolve(require('./ship')))),
  });
  aws.queue(stack.orders).send('isolated');
  await aws.advance(1);
  expect(aws.queue(stack.shipments).depth).toBe(1);
});

test('a worker takes a job', async () => {
  const aws = emulate(stack);
  const shipments = aws.queue(stack.shipments);
  shipments.consume(() => sleep(45_000), { concurrency: 2 });
  for (let id = 0; id < 10; id++) shipments.send({ id });

  expect(await aws.advanceUntil(() => shipments.depth === 0)).toBe(225);
  expect(shipments).not.toHaveProcessedTwice();
});

test('a client is attached, and a polling loop runs', async () => {
  const aws = emulate(stack);
  const sqs = aws.attach(new SQS());
  const QueueUrl = aws.queue(stack.shipments).url;
  await sqs.sendMessage({ QueueUrl, MessageBody: 'parcel' });

  aws.run(async () => {
    for (;;) {
      const { Messages = [] } = await sqs.receiveMessage({ QueueUrl, WaitTimeSeconds: 20 });
      for (const { ReceiptHandle } of Messages) await sqs.deleteMessage({ QueueUrl, ReceiptHandle });
    }
  });
  await aws.advance(Duration.minutes(5));
  expect(aws.queue(stack.shipments)).toHaveProcessed(['parcel']);
});
