import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SNS } from '@aws-sdk/client-sns';
import { SQS } from '@aws-sdk/client-sqs';
import { cli } from '../support/cli';
import { serve } from '../support/serve';

test('with nothing to read it starts empty, and an interrupt ends it cleanly', async () => {
  const { banner, endpoint, stop } = await serve();
  expect(banner).toContain('with no resources yet');
  expect((await new SQS({ endpoint }).listQueues()).QueueUrls).toBeUndefined();
  expect(await stop()).toBe(0);
  await expect(new SQS({ endpoint, maxAttempts: 1 }).listQueues()).rejects.toThrow('ECONNREFUSED');
});

test('a port that is taken is named, with the way out', async () => {
  const { endpoint, stop } = await serve();
  const { port } = new URL(endpoint);
  expect(await cli('serve', '--port', port)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`port ${port} is in use. Choose another with --port`),
  });
  await stop();
});

test.each(['--port 70000', '--speed -1', '--speed 1000000', '--chaos lots', 'no-such-template.json'])(
  '%s is bad usage',
  async (args) => {
    expect(await cli('serve', ...args.split(' '))).toMatchObject({ exitCode: 2, stdout: '' });
  },
);

test('a template that AWS would refuse is served, with the reason', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'serve-'));
  const path = join(folder, 'template.json');
  writeFileSync(
    path,
    JSON.stringify({ Resources: { Slow: { Type: 'AWS::SQS::Queue', Properties: { VisibilityTimeout: 50000 } } } }),
  );
  const { banner, stop } = await serve(path);
  await stop();
  rmSync(folder, { recursive: true });
  expect(banner).toMatch(/AWS would refuse to deploy this\n {2}Slow {2}VisibilityTimeout is 50000/);
});

test('--format json says where everything is in one line, and then gives an event a line', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'serve-'));
  const path = join(folder, 'template.json');
  const Orders = { Type: 'AWS::SQS::Queue', Properties: { QueueName: 'orders', MessageRetentionPeriod: 60 } };
  writeFileSync(path, JSON.stringify({ Resources: { Orders } }));
  const { banner, printed, stop } = await serve(path, '--format', 'json', '--speed', '0');
  const { endpoint, control, queues, console: consoleUrl } = JSON.parse(banner);
  const { MessageId } = await new SQS({ endpoint }).sendMessage({ QueueUrl: queues[0].url, MessageBody: 'one' });
  await fetch(`${control}/advance`, { method: 'POST', body: '{"by":"1m"}' });
  const [, event] = (await printed(/expired.*\n/)).split('\n');
  const story = await (await fetch(`${control}/story?id=${MessageId}`)).json();
  await stop();
  rmSync(folder, { recursive: true });

  expect(queues).toEqual([
    {
      label: 'Orders',
      logicalId: 'Orders',
      url: `${endpoint}/000000000000/orders`,
      arn: 'arn:aws:sqs:us-east-1:000000000000:orders',
    },
  ]);
  expect(consoleUrl).toBe(`${endpoint}/_console`);
  expect(JSON.parse(event)).toMatchObject({ type: 'expired', resource: 'Orders', messageId: MessageId });
  expect(story).toMatchObject({ complete: true, steps: [{ at: 0 }, { at: 60 }] });
});

test('the first line of JSON says that it is ready, also when an alarm changes state at the start', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'serve-'));
  const path = join(folder, 'template.json');
  const Always = { Type: 'AWS::CloudWatch::CompositeAlarm', Properties: { AlarmName: 'always', AlarmRule: 'TRUE' } };
  writeFileSync(path, JSON.stringify({ Resources: { Always } }));
  const { printed, stop } = await serve(path, '--format', 'json', '--speed', '0');
  const [first, second] = (await printed(/"state".*\n/)).split('\n');
  await stop();
  rmSync(folder, { recursive: true });

  expect(JSON.parse(first)).toHaveProperty('endpoint');
  expect(JSON.parse(second)).toMatchObject({ resource: 'Always', state: 'ALARM' });
});

test('chaos disturbs a queue in the same way for the same seed', async () => {
  const sent = [...'abcdefghijklmnopqrst'];
  async function received(...options: string[]) {
    const { endpoint, stop } = await serve(...options);
    const sqs = new SQS({ endpoint });
    const { QueueUrl } = await sqs.createQueue({ QueueName: 'work' });
    for (const MessageBody of sent) await sqs.sendMessage({ QueueUrl, MessageBody });
    const { Messages } = await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, WaitTimeSeconds: 1 });
    await stop();
    return Messages!.map(({ Body }) => Body);
  }
  const chaotic = await received('--chaos', '3');
  expect(await received()).toEqual(sent.slice(0, 10));
  expect(chaotic).not.toEqual(sent.slice(0, 10));
  expect(await received('--chaos', '3')).toEqual(chaotic);
});

test('a delivery that is lost or only recorded is logged, and an endpoint cannot write to the terminal', async () => {
  const { endpoint, printed, stop } = await serve();
  const sns = new SNS({ endpoint });
  const { TopicArn } = await sns.createTopic({ Name: 'news' });
  await sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: 'arn:aws:sqs:us-east-1:000000000000:absent' });
  await sns.subscribe({ TopicArn, Protocol: 'email', Endpoint: '\u001b[2J@example.com' });
  await sns.publish({ TopicArn, Message: 'x' });
  const output = await printed(/not sent/);
  expect(output).toMatch(/news: lost on the way to \S+:absent: the target does not exist/);
  expect(output).toContain('news: delivered to \\u001b[2J@example.com (recorded, not sent)');
  await stop();
});
