import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { crc32 } from 'node:zlib';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { allow, app, ORDERS_TABLE } from './app';
import { Emulator } from '../../src/emulator';
import { LocalTables } from '../../src/stores/local-tables';
import { handleRequest } from '../../src/wire/handle-request';

const Item = { id: { S: '1' }, customer: { S: 'c' } };
const Key = { id: Item.id };
const TableName = 'orders';
const CRUD = { DynamoDBCrudPolicy: { TableName: { Ref: 'Orders' } } };
const resources = { Orders: ORDERS_TABLE };
const db = () => new DynamoDB({});
const byCustomer = () =>
  db().query({
    TableName,
    IndexName: 'byCustomer',
    KeyConditionExpression: 'customer = :c',
    ExpressionAttributeValues: { ':c': Item.customer },
  });

test("a handler finds the template's table ready, and no virtual time passes while it waits", async () => {
  const { aws, asWork } = app({ resources, policies: [CRUD] });
  const result = await asWork(async () => {
    const start = Date.now();
    await db().putItem({ TableName, Item });
    const { Table } = await db().describeTable({ TableName });
    return { items: (await byCustomer()).Items, status: Table!.TableStatus, took: Date.now() - start };
  });
  expect(result).toEqual({ items: [Item], status: 'ACTIVE', took: 0 });
  const elapsed = aws.elapsed;
  expect((await aws.attach(db()).getItem({ TableName, Key })).Item).toEqual(Item);
  expect([aws.elapsed, aws.notChecked]).toEqual([elapsed, []]);
});

test('an answer has the checksum of its body, as the Go SDK expects', async () => {
  const authorization = 'AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/dynamodb/aws4_request';
  const headers = { authorization, 'x-amz-target': 'DynamoDB_20120810.ListTables' };
  const reply = await handleRequest(new Emulator(), { method: 'POST', url: '/', headers, body: '{}' });
  expect(reply.headers['x-amz-crc32']).toBe(String(crc32(reply.body)));
});

test('a SimpleTable and a GlobalTable work, in one batch', async () => {
  const { aws } = app({
    resources: {
      Simple: { Type: 'AWS::Serverless::SimpleTable', Properties: { TableName: 'simple' } },
      Orders: { ...ORDERS_TABLE, Type: 'AWS::DynamoDB::GlobalTable' },
    },
  });
  const client = aws.attach(db());
  const put = [{ PutRequest: { Item } }];
  const written = await client.batchWriteItem({ RequestItems: { simple: put, orders: put } });
  const read = await client.batchGetItem({ RequestItems: { simple: { Keys: [Key] }, orders: { Keys: [Key] } } });
  expect(written.UnprocessedItems).toEqual({});
  expect(read.Responses).toEqual({ simple: [Item], orders: [Item] });
  expect((await client.listTables()).TableNames).toEqual(['orders', 'simple']);
  expect((await client.describeTimeToLive({ TableName })).TimeToLiveDescription).toEqual({
    AttributeName: 'expires',
    TimeToLiveStatus: 'ENABLED',
  });
  await expect(client.batchWriteItem({ RequestItems: { simple: Array(26).fill(put[0]) } })).rejects.toThrow('Too many');
  await expect(client.getItem({ TableName: 'other', Key })).rejects.toMatchObject({
    name: 'ResourceNotFoundException',
  });
});

test('a failed condition returns the old item when asked to', async () => {
  const client = app({ resources }).aws.attach(db());
  await client.putItem({ TableName, Item });
  const again = client.putItem({
    TableName,
    Item: Key,
    ConditionExpression: 'attribute_not_exists(id)',
    ReturnValuesOnConditionCheckFailure: 'ALL_OLD',
  });
  await expect(again).rejects.toMatchObject({ name: 'ConditionalCheckFailedException', Item });
});

test('a transaction is refused with the remedy, and listed although the handler swallows the error', async () => {
  const { aws, asWork } = app({ resources, policies: [CRUD] });
  const error = await asWork(() => db().transactWriteItems({ TransactItems: [{ Put: { TableName, Item } }] }));
  expect(error.message).toMatch(/^dynamodb:TransactWriteItems is not emulated.*--forward URL --forward-dynamodb/);
  expect(aws.notChecked).toEqual([{ resource: 'Work', reason: expect.stringContaining('TransactWriteItems') }]);
});

describe('the role', () => {
  const tableArn = { 'Fn::GetAtt': ['Orders', 'Arn'] };
  const put = () => db().putItem({ TableName, Item });
  const batch = () => db().batchWriteItem({ RequestItems: { orders: [{ PutRequest: { Item } }] } });
  const connector = (...Permissions: string[]) => ({
    connectors: { ToOrders: { Properties: { Destination: { Id: 'Orders' }, Permissions } } },
  });

  test.each([
    ['no grant', {}, put, false],
    ['a read policy and a write', { policies: [{ DynamoDBReadPolicy: { TableName } }] }, put, false],
    ['a read policy and an index', { policies: [{ DynamoDBReadPolicy: { TableName } }] }, byCustomer, true],
    ['a policy for another table', { policies: [{ DynamoDBCrudPolicy: { TableName: 'other' } }] }, put, false],
    ['the table without its indexes', { policies: [allow('dynamodb:*', tableArn)] }, byCustomer, false],
    ['PutItem and a batch', { policies: [allow('dynamodb:PutItem', tableArn)] }, batch, false],
    ['a managed policy', { policies: ['AmazonDynamoDBFullAccess'] }, batch, true],
    ['a read-only managed policy', { policies: ['AmazonDynamoDBReadOnlyAccess'] }, put, false],
    ['a connector that writes', connector('Write'), put, true],
    ['a connector that reads, and an index', connector('Read'), byCustomer, true],
    ['a connector that reads, and a write', connector('Read'), put, false],
  ])('with %s', async (_, parts, call, isAllowed) => {
    const { aws, asWork } = app({ resources, ...parts });
    expect((await asWork(call as () => unknown)).name).toBe(isAllowed ? undefined : 'AccessDeniedException');
    expect(aws.notChecked).toEqual([]);
  });

  test('a policy that is not in the templates gives a caveat', async () => {
    const { aws } = app({ resources, policies: ['arn:aws:iam::123456789012:policy/shared'] });
    aws.function('Work').handle(put);
    const message = aws.queue('Jobs').send('job');
    await aws.advance(1);
    expect(message.story()).toContain('processed by Work');
    expect(aws.notChecked).toContainEqual({ resource: 'Work', reason: expect.stringContaining('dynamodb:PutItem') });
    expect(message.story()).toContain('Work: not checked: access to dynamodb:PutItem is unknown');
  });

  test("a denied call is in the message's story", async () => {
    const { aws } = app({ resources });
    aws.function('Work').handle(() => put().catch(() => {}));
    const message = aws.queue('Jobs').send('job');
    await aws.advance(1);
    expect(message.story()).toMatch(/Work: dynamodb:PutItem failed with AccessDeniedException: .*table\/orders/);
    expect(aws.timeline()).not.toContain('PutItem');
  });
});

describe('a client with a local endpoint of its own', () => {
  const called = jest.fn();
  const server = createServer((request, response) => {
    called(request.headers['x-amz-target']);
    response.end('{}');
  });
  const put = (table: string) => () =>
    new DynamoDB({ endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }).putItem({
      TableName: table,
      Item,
    });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  beforeEach(() => called.mockClear());
  afterAll(() => void server.close().closeAllConnections());

  test('reaches it if the role allows the call', async () => {
    const { aws, asWork } = app({ resources, policies: [CRUD] });
    await asWork(put(TableName));
    expect([called.mock.calls, aws.notChecked]).toEqual([[['DynamoDB_20120810.PutItem']], []]);
  });

  test.each([TableName, 'orders-of-this-test'])('is denied without a grant, for the table %s', async (table) => {
    expect((await app({ resources }).asWork(put(table))).name).toBe('AccessDeniedException');
    expect(called).not.toHaveBeenCalled();
  });

  test('reaches it through AWS_ENDPOINT_URL of the whole test, where something listens', async () => {
    const AWS_ENDPOINT_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const environment = jest.replaceProperty(process, 'env', { ...process.env, AWS_ENDPOINT_URL });
    const { asWork } = app({ resources, policies: [CRUD] });
    environment.restore();
    await asWork(put(TableName));
    expect(called).toHaveBeenCalledTimes(1);
  });

  test('may use a table of another name, with a caveat', async () => {
    const { aws, asWork } = app({ resources, policies: [CRUD] });
    await asWork(put('orders-of-this-test'));
    expect(called).toHaveBeenCalledTimes(1);
    expect(aws.notChecked).toEqual([{ resource: 'Work', reason: expect.stringContaining('which resource') }]);
  });
});

test('a table keeps its items when it gains an index, and loses them when its key changes', async () => {
  const tables = new LocalTables();
  const keyed = (name: string) => ({
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: [{ AttributeName: name, AttributeType: 'S' }],
    KeySchema: [{ AttributeName: name, KeyType: 'HASH' }],
  });
  await (await tables.open(keyed('id'))).call('PutItem', { TableName, Item });
  const { AttributeDefinitions, GlobalSecondaryIndexes } = ORDERS_TABLE.Properties;
  const indexed = await tables.open({ ...keyed('id'), AttributeDefinitions, GlobalSecondaryIndexes });
  expect((await indexed.call('Scan', { TableName, IndexName: 'byCustomer' })).Items).toEqual([Item]);
  expect((await (await tables.open(keyed('customer'))).call('Scan', { TableName })).Items).toEqual([]);
});
