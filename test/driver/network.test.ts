import { once } from 'node:events';
import { Agent, createServer, get } from 'node:http';
import { AddressInfo, Socket } from 'node:net';
import { runInNewContext } from 'node:vm';
import { DynamoDBClient, ListTablesCommand } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { resultOf, shop } from './shop';
import * as hosts from '../../src/aws/hosts';
import { patchBeforeImports } from '../../src/driver';

const connected = jest.fn();
const server = createServer((_, response) => response.end('{"TableNames":["local"]}')).on('connection', connected);
const endpoint = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const listTables = () => new DynamoDBClient({ endpoint: endpoint() }).send(new ListTablesCommand());
const listBuckets = () => new S3({ endpoint: endpoint() }).listBuckets();

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close().closeAllConnections());

describe('with our own server taken for AWS', () => {
  const patched: [any, string][] = [
    [Agent.prototype, 'addRequest'],
    [Socket.prototype, 'connect'],
  ];
  let originals: any[];
  beforeEach(() => {
    jest.spyOn(hosts, 'isLoopback').mockReturnValue(false);
    jest.spyOn(hosts, 'isAws').mockReturnValue(true);
    // An earlier test file may have patched these with its own copy of the driver.
    // Wrapping them hides that, so that this file's copy patches them too.
    originals = patched.map(([owner, key]) => owner[key]);
    patched.forEach(
      ([owner, key], index) =>
        (owner[key] = function (...args: unknown[]) {
          return originals[index].apply(this, args);
        }),
    );
  });
  afterEach(() => {
    jest.restoreAllMocks();
    patched.forEach(([owner, key], index) => (owner[key] = originals[index]));
  });

  test('an SDK call is refused with the fix, before it connects', async () => {
    expect((await resultOf(listBuckets)).message).toBe(
      's3 GET / is not emulated. ' +
        'Send it to a local emulator such as moto with --forward URL, or with forward in emulate().',
    );
    expect(connected).not.toHaveBeenCalled();
  });

  test('so is a call outside any handler, as a module makes when it is imported', async () => {
    patchBeforeImports();
    await expect(listTables()).rejects.toThrow(
      'may not reach AWS, but this one calls dynamodb. Pass the client to attach()',
    );
    expect(connected).not.toHaveBeenCalled();
  });

  test('a call from another test file, which has its own Object, is left alone', async () => {
    patchBeforeImports();
    const headers = runInNewContext(
      '({ authorization: "AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/dynamodb/aws4_request" })',
    );
    const [response] = await once(get(endpoint(), { headers, agent: false }), 'response');
    expect(response.resume().statusCode).toBe(200);
  });

  test('a fetch is refused before it connects', async () => {
    expect((await resultOf(() => fetch(endpoint()))).cause.message).toContain(
      'Fulfil may not reach AWS from a test: it connects to 127.0.0.1',
    );
    expect(connected).not.toHaveBeenCalled();
  });

  test('a refusal that the handler swallows still keeps a matcher from passing', async () => {
    const { aws, orders, fn } = shop();
    fn.handle(() => listBuckets().catch(() => {}));
    orders.send('order');
    await aws.advance(1);
    expect(() => expect(orders).toHaveProcessed(1)).toThrow(
      '- Fulfil: it calls s3, which is not emulated; the call was refused',
    );
  });
});

test('hosts are told apart by name alone', () => {
  const aws = [
    'kinesis.eu-west-1.amazonaws.com',
    'sqs.cn-north-1.amazonaws.com.cn',
    'sqs.us-east-1.api.aws',
    '169.254.170.2',
  ];
  expect([...aws, 'example.com', 'notamazonaws.com', 'laws'].filter(hosts.isAws)).toEqual(aws);
  const loopback = ['127.0.0.1', '127.8.0.1', '::1', 'localhost'];
  expect([...loopback, '127.0.0.1.example.com', '10.0.0.1'].filter(hosts.isLoopback)).toEqual(loopback);
});
