import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { App, Files, project, samFunction, samTemplate } from './project';

const Orders = { Type: 'AWS::Serverless::SimpleTable', Properties: { TableName: 'orders' } };
const CRUD = { DynamoDBCrudPolicy: { TableName: 'orders' } };

/** Declares tests of a handler that writes to the table `orders`, at the `endpoint` that its event gives. */
export function testCallsToOwnEndpoint(files: Files, properties: object = {}): void {
  const called = jest.fn();
  const database = createServer((request, response) => {
    called(request.headers['x-amz-target']);
    response.end('{}');
  });
  beforeAll(() => once(database.listen(0, '127.0.0.1'), 'listening'));
  beforeEach(() => called.mockClear());
  afterAll(() => void database.close().closeAllConnections());

  const write = (Policies: object[]) => {
    const template = samTemplate({ Orders, Fn: samFunction({ ...properties, Policies }) });
    const app = new App(project({ 'template.json': template, ...files }));
    return app.invoke({ endpoint: `http://127.0.0.1:${(database.address() as AddressInfo).port}` });
  };

  test('a call to a local endpoint arrives if the role allows it', async () => {
    await write([CRUD]);
    expect(called.mock.calls).toEqual([['DynamoDB_20120810.PutItem']]);
  });

  test('a call to a local endpoint is denied without the grant', async () => {
    await expect(write([])).rejects.toThrow('not authorized to perform: dynamodb:PutItem');
    expect(called).not.toHaveBeenCalled();
  });
}
