import { setTimeout as sleep } from 'node:timers/promises';
import { SQS } from '@aws-sdk/client-sqs';
import { shop } from '../driver/shop';

test('invoke gives the response, and what the function sends is consumed afterwards', async () => {
  const { aws, fn } = shop();
  fn.handle(async ({ id }: { id: number }) => {
    await new SQS({ useQueueUrlAsEndpoint: false }).sendMessage({
      QueueUrl: process.env.SHIPMENTS_URL,
      MessageBody: `parcel ${id}`,
    });
    await sleep(2000);
    return { statusCode: 202, at: new Date(0) };
  });
  expect(await fn.invoke({ id: 7 })).toEqual({ statusCode: 202, at: '1970-01-01T00:00:00.000Z' });
  expect(aws.elapsed).toBe(2);
  expect(aws.queue('Shipments').messages).toMatchObject([{ body: 'parcel 7' }]);
});

test('invoke rejects with the error, the timeout or the lack of a handler', async () => {
  const { fn } = shop();
  await expect(fn.invoke()).rejects.toThrow('Fulfil has no handler');
  fn.handle(() => Promise.reject(new RangeError('too many')));
  await expect(fn.invoke()).rejects.toThrow(RangeError);
  fn.handle(() => sleep(31_000));
  await expect(fn.invoke()).rejects.toThrow('Fulfil timed out after 30 s.');
});

test('the total of the ledger counts a dead letter, and balances', async () => {
  const { aws, orders, fn } = shop();
  fn.handle({ fails: () => true });
  orders.send('poison');
  await aws.advance(7200);
  expect(aws.ledger).toEqual({ accepted: 2, deadLettered: 1, held: 1, deleted: 0, expired: 0, purged: 0 });
});
