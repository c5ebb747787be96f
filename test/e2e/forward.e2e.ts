import { randomBytes } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { SQS } from '@aws-sdk/client-sqs';
import { allow, app, ORDERS_TABLE, templateOf } from '../stores/app';
import { startMoto } from '../support/moto';
import { serve } from '../support/serve';

const arnOf = (id: string) => ({ 'Fn::GetAtt': [id, 'Arn'] });
const Bucket = 'files';
const resources = {
  Orders: ORDERS_TABLE,
  Uploads: { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'uploads' } },
  Events: { Type: 'AWS::SQS::Queue' },
  Files: {
    Type: 'AWS::S3::Bucket',
    Properties: {
      BucketName: Bucket,
      NotificationConfiguration: {
        EventBridgeConfiguration: { EventBridgeEnabled: true },
        QueueConfigurations: ['s3:ObjectCreated:*', 's3:ObjectRemoved:*'].map((Event) => ({
          Event,
          Queue: arnOf('Uploads'),
          Filter: { S3Key: { Rules: [{ Name: 'prefix', Value: 'in/' }] } },
        })),
      },
    },
  },
  Rule: {
    Type: 'AWS::Events::Rule',
    Properties: { EventPattern: { source: ['aws.s3'] }, Targets: [{ Id: 'events', Arn: arnOf('Events') }] },
  },
  Policy: {
    Type: 'AWS::SQS::QueuePolicy',
    Properties: {
      Queues: [{ Ref: 'Uploads' }, { Ref: 'Events' }],
      PolicyDocument: {
        Statement: {
          ...allow('sqs:SendMessage').Statement[0],
          Principal: { Service: ['s3.amazonaws.com', 'events.amazonaws.com'] },
        },
      },
    },
  },
};

let moto: Awaited<ReturnType<typeof startMoto>>;
beforeAll(async () => void (moto = await startMoto()));
afterAll(() => moto.close());

const forwarding = (...policies: unknown[]) => app({ resources, policies, forward: moto.url, forwardDynamoDb: true });
const bodiesIn = ({ aws }: ReturnType<typeof app>, queue: string) =>
  aws.queue(queue).messages.map(({ body }) => JSON.parse(body));

test("a handler's uploads, copies and deletes become the bucket's notifications and events", async () => {
  const shop = forwarding({ S3CrudPolicy: { BucketName: Bucket } });
  const bytes = randomBytes(3 * 1024 * 1024);
  const downloaded = await shop.asWork(async () => {
    const s3 = new S3({});
    await s3.putObject({ Bucket, Key: 'in/a b', Body: Readable.from([bytes]), ContentLength: bytes.length });
    await s3.copyObject({ Bucket, Key: 'in/copy', CopySource: 'files/in/a%20b' });
    const upload = { Bucket, Key: 'in/parts' };
    const { UploadId } = await s3.createMultipartUpload(upload);
    const { ETag } = await s3.uploadPart({ ...upload, UploadId, PartNumber: 1, Body: 'part' });
    await s3.completeMultipartUpload({ ...upload, UploadId, MultipartUpload: { Parts: [{ ETag, PartNumber: 1 }] } });
    await s3.putObject({ Bucket, Key: 'out/a', Body: 'x' });
    await s3.deleteObject({ Bucket, Key: 'in/copy' });
    await s3.deleteObjects({ Bucket, Delete: { Objects: [{ Key: 'in/parts' }], Quiet: true } });
    return (await s3.getObject({ Bucket, Key: 'in/a b' })).Body!.transformToByteArray();
  });

  expect(bytes.equals(downloaded)).toBe(true);
  const records = bodiesIn(shop, 'Uploads').map(({ Records: [record] }) => record);
  expect(records.map(({ eventName, s3: { object } }) => [eventName, object.key, object.size])).toEqual([
    ['ObjectCreated:Put', 'in/a+b', bytes.length],
    ['ObjectCreated:Copy', 'in/copy', bytes.length],
    ['ObjectCreated:CompleteMultipartUpload', 'in/parts', 4],
    ['ObjectRemoved:Delete', 'in/copy', undefined],
    ['ObjectRemoved:Delete', 'in/parts', undefined],
  ]);
  const events = bodiesIn(shop, 'Events');
  expect(events).toHaveLength(6);
  expect(events[0]).toMatchObject({ 'detail-type': 'Object Created', detail: { object: { key: 'in/a b' } } });
  expect(shop.aws.notChecked).toEqual([]);
});

test('deletes are judged key by key, and a missing object is hidden from a role that may not list', async () => {
  const { aws, asWork } = forwarding(allow(['s3:DeleteObject', 's3:GetObject'], 'arn:aws:s3:::files/mine/*'));
  const s3 = aws.attach(new S3({}));
  const Objects = [{ Key: 'mine/a&b' }, { Key: 'theirs/a' }];
  for (const object of Objects) await s3.putObject({ Bucket, ...object, Body: 'text' });

  const result = await asWork(() => new S3({}).deleteObjects({ Bucket, Delete: { Objects } }));
  expect(result).toMatchObject({ Deleted: [Objects[0]], Errors: [{ ...Objects[1], Code: 'AccessDenied' }] });
  expect(await (await s3.getObject({ Bucket, ...Objects[1] })).Body!.transformToString()).toBe('text');
  await expect(s3.getObject({ Bucket, ...Objects[0] })).rejects.toMatchObject({ name: 'NoSuchKey' });
  expect((await asWork(() => new S3({}).getObject({ Bucket, ...Objects[0] }))).name).toBe('AccessDenied');
});

test("a transaction runs on the template's table, and each of its items needs its own grant", async () => {
  const { asWork } = forwarding({ DynamoDBWritePolicy: { TableName: 'orders' } });
  const Key = { id: { S: '1' } };
  const transact = (item: object) => () => new DynamoDB({}).transactWriteItems({ TransactItems: [item] });
  await asWork(transact({ Put: { TableName: 'orders', Item: Key } }));
  expect((await asWork(transact({ Delete: { TableName: 'orders', Key } }))).message).toContain('dynamodb:DeleteItem');
  expect((await new DynamoDB({ endpoint: moto.url }).getItem({ TableName: 'orders', Key })).Item).toEqual(Key);
});

test('through serve, an upload reaches the queue', async () => {
  const file = join(mkdtempSync(join(tmpdir(), 'forward-')), 'template.json');
  writeFileSync(file, JSON.stringify(templateOf({ resources })));
  const { endpoint, stop } = await serve(file, '--forward', moto.url);
  try {
    const s3 = new S3({ endpoint });
    await s3.putObject({ Bucket, Key: 'in/large', Body: randomBytes(9 * 1024 * 1024) });
    expect((await s3.headObject({ Bucket, Key: 'in/large' })).ContentLength).toBe(9 * 1024 * 1024);
    const QueueUrl = `${endpoint}/000000000000/uploads`;
    const { Messages } = await new SQS({ endpoint }).receiveMessage({ QueueUrl });
    expect(JSON.parse(Messages![0].Body!).Records[0].s3.object.key).toBe('in/large');
  } finally {
    await stop();
  }
});
