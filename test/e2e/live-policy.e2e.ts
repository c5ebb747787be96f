/** The AWS CLI command with which docs/guides/deploying.md looks for a policy set outside the app. */
import { exec } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CreateQueueCommand, SetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import { serveEmulator } from '../support/server';

test('it prints None for a queue with no policy, and otherwise the policy', async () => {
  const [command] = /^aws sqs .*/m.exec(readFileSync(join(__dirname, '../../docs/guides/deploying.md'), 'utf8'));
  const server = await serveEmulator();
  const client = new SQSClient(server.config);
  try {
    const { QueueUrl } = await client.send(new CreateQueueCommand({ QueueName: 'orders' }));
    const env = { ...process.env, AWS_DEFAULT_REGION: 'us-east-1', QUEUE_URL: QueueUrl };
    // Older versions of the CLI ignore AWS_ENDPOINT_URL, so only the option keeps it on loopback.
    const look = async () =>
      (await promisify(exec)(`${command} --endpoint-url ${server.endpoint}`, { env })).stdout.trim();
    expect(await look()).toBe('None');

    const policy = {
      Version: '2012-10-17',
      Statement: [
        { Effect: 'Allow', Principal: { Service: 's3.amazonaws.com' }, Action: 'sqs:SendMessage', Resource: '*' },
      ],
    };
    await client.send(new SetQueueAttributesCommand({ QueueUrl, Attributes: { Policy: JSON.stringify(policy) } }));
    expect(JSON.parse(await look())).toEqual(policy);
  } finally {
    client.destroy();
    await server.close();
  }
});
