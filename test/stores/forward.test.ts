import { once } from 'node:events';
import { createServer, IncomingHttpHeaders } from 'node:http';
import { AddressInfo } from 'node:net';
import { S3 } from '@aws-sdk/client-s3';
import { allow, app } from './app';
import { Stores } from '../../src/stores';

const requests: { line: string; headers: IncomingHttpHeaders }[] = [];
/** It takes anything but the bucket `refused`, and answers the key `moved` with a redirect to itself. */
const server = createServer(({ method, url, headers }, response) => {
  requests.push({ line: `${method} ${url}`, headers });
  if (url === '/refused') return void response.writeHead(400).end('<Error><Code>TooManyBuckets</Code></Error>');
  response.writeHead(url!.includes('/moved') ? 307 : 200, { location: '/elsewhere' }).end();
});
const forward = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const resources = { Files: { Type: 'AWS::S3::Bucket', Properties: { BucketName: 'files' } } };
const s3 = () => new S3({});
const Bucket = 'files';

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
beforeEach(() => void requests.splice(0));
afterAll(() => void server.close().closeAllConnections());

// The constructor only reads the URL. It connects to nothing.
test.each([
  ['https://s3.eu-west-1.amazonaws.com', 'is AWS'],
  ['https://S3.AMAZONAWS.COM.', 'is AWS'],
  ['localhost:5000', 'needs a scheme'],
  ['http://127.0.0.1:5000/path', 'no path'],
])('%s is refused as a target', (url, reason) => {
  expect(() => new Stores({ forward: url })).toThrow(reason);
});

test('DynamoDB cannot be forwarded to nowhere', () => {
  expect(() => new Stores({ forwardDynamoDb: true })).toThrow('Give --forward URL');
});

test('a bucket that the server will not create fails the call, with the cause', async () => {
  const Files = { ...resources.Files, Properties: { BucketName: 'refused' } };
  const { asWork } = app({ resources: { Files }, forward: forward(), policies: ['AmazonS3FullAccess'] });
  const { message } = await asWork(() => s3().getObject({ Bucket: 'refused', Key: 'a' }));
  expect(message).toMatch(/could not create the bucket refused: 400.*TooManyBuckets/);
});

test("the bucket is created first, and the caller's credentials are not passed on", async () => {
  const { asWork } = app({ resources, forward: forward(), policies: ['AmazonS3FullAccess'] });
  await asWork(() => s3().getObject({ Bucket, Key: 'a b' }));
  expect(requests.map(({ line }) => line)).toEqual(['PUT /files', 'GET /files/a%20b?x-id=GetObject']);
  expect(requests[1].headers).not.toHaveProperty('x-amz-security-token');
});

test('a redirect is not followed, and is not passed on', async () => {
  const { asWork } = app({ resources, forward: forward(), policies: ['AmazonS3FullAccess'] });
  expect((await asWork(() => s3().getObject({ Bucket, Key: 'moved' }))).message).toContain('redirect');
  expect(requests.map(({ line }) => line)).not.toContain('GET /elsewhere');
});

test.each([
  ['a key under the prefix', () => s3().putObject({ Bucket, Key: 'in/a', Body: 'x' }), undefined],
  ['another key', () => s3().putObject({ Bucket, Key: 'out/a', Body: 'x' }), 's3:PutObject'],
  ['tags', () => s3().putObject({ Bucket, Key: 'in/a', Body: 'x', Tagging: 'a=b' }), 's3:PutObjectTagging'],
  ['a copy from elsewhere', () => s3().copyObject({ Bucket, Key: 'in/a', CopySource: 'files/out/a' }), 's3:GetObject'],
  ['a version', () => s3().getObject({ Bucket, Key: 'in/a', VersionId: '1' }), 's3:GetObjectVersion'],
  ['a listing', () => s3().listObjectsV2({ Bucket, Prefix: 'in/' }), 's3:ListBucket'],
])('a role that may get and put under one prefix, with %s', async (_, call, denied) => {
  const policies = [allow(['s3:GetObject', 's3:PutObject'], 'arn:aws:s3:::files/in/*')];
  const { aws, asWork } = app({ resources, forward: forward(), policies });
  const { name, message } = await asWork(call as () => unknown);
  expect([name, /perform: (\S+)/.exec(message)?.[1]]).toEqual([denied && 'AccessDenied', denied]);
  expect(aws.notChecked).toEqual([]);
});

test('an operation whose permission we cannot tell is forwarded with a caveat', async () => {
  const { aws, asWork } = app({ resources, forward: forward() });
  await asWork(() => s3().getBucketCors({ Bucket }));
  expect(aws.notChecked).toEqual([{ resource: 'Work', reason: expect.stringContaining('which permission') }]);
});
