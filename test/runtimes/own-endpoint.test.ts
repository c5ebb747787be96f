import { testCallsToOwnEndpoint } from './own-endpoint';
import { appOf } from './project';

jest.setTimeout(120_000);

testCallsToOwnEndpoint({
  'src/index.js': `const { DynamoDB } = require('@aws-sdk/client-dynamodb');
    const credentials = { accessKeyId: 'local', secretAccessKey: 'local' };
    exports.handler = ({ endpoint }) =>
      new DynamoDB({ endpoint, credentials }).putItem({ TableName: 'orders', Item: { id: { S: '1' } } });`,
});

test('an endpoint that the settings give to a command is not checked, and says so', async () => {
  const environment = { AWS_ENDPOINT_URL_DYNAMODB: 'http://127.0.0.1:9' };
  const settings = { handlers: { Fn: { command: 'exit 1', environment } } };
  const app = appOf({ 'cdk-safe-queues.yaml': settings }, {}, { settingsFile: 'cdk-safe-queues.yaml' });
  await app.invokeAll([{}]);
  expect(app.emulator.caveats.map(({ cause }) => cause)).toEqual([
    { kind: 'own-endpoint', variable: 'AWS_ENDPOINT_URL_DYNAMODB' },
  ]);
});
