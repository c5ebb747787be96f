/** `serve`, driven by boto3 and the AWS CLI as its banner tells their users to. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { serve } from '../support/serve';

const FOLDER = join(__dirname, '../docs/serve');
let server: Awaited<ReturnType<typeof serve>>;
beforeEach(async () => {
  server = await serve(join(FOLDER, 'shop.template.json'));
});
afterEach(() => server.stop());

async function output(program: string, args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { env: { ...process.env, ...server.environment } });
  return JSON.parse(stdout || '{}');
}

/** Version 1 of the CLI calls AWS for SQS unless it is given `--endpoint-url`. */
const aws = (command: string) =>
  output('aws', [...command.split(' '), '--endpoint-url', server.endpoint, '--output', 'json']);

test('boto3 sends, publishes, puts an event, receives and deletes, and raises its own errors', async () => {
  expect(await output('python3', [join(FOLDER, 'client.py')])).toEqual({
    account: '000000000000',
    bodies: ['{"order":2}', 'größe & <more> 😀', '{"order":3}'],
    seal: [0, 255],
    deleted: 3,
    refusals: [
      ['AWS.SimpleQueueService.NonExistentQueue', 400],
      ['NotFound', 404],
      ['NotEmulated', 400],
    ],
  });
});

test("boto3 1.26 calls every action in SQS's query protocol", async () => {
  expect(await output('python-boto3-query', [join(FOLDER, 'query_client.py')])).toEqual({
    protocol: 'query',
    listed: ['orders', 'orders-dead'],
    sources: ['orders'],
    tags: { a: '1', 'b.c': '<2>', empty: '' },
    attributes: ['40', '1024'],
    granted: 'SQS:SendMessage',
    batch: ['small', 'large', true],
    intact: true,
    seal: [0, 255],
    receives: '1',
    changed: [{ Id: 'one' }],
    deleted: [{ Id: 'one' }],
    inFlight: '0',
    moveRate: 7,
    refusals: [
      ['PurgeQueueInProgress', 'AWS.SimpleQueueService.PurgeQueueInProgress'],
      ['EmptyBatchRequest', 'AWS.SimpleQueueService.EmptyBatchRequest'],
      ['ClientError', 'InvalidParameterValue'],
      ['QueueDoesNotExist', 'AWS.SimpleQueueService.NonExistentQueue'],
    ],
  });
});

test('the AWS CLI publishes to a topic and receives from its queue', async () => {
  const { QueueUrl } = await aws('sqs get-queue-url --queue-name orders');
  await aws('sns publish --topic-arn arn:aws:sns:us-east-1:000000000000:sales --message sold');
  expect(await aws(`sqs receive-message --queue-url ${QueueUrl}`)).toMatchObject({ Messages: [{ Body: 'sold' }] });
});

test.each(['s3api list-buckets', 'lambda list-functions'])(
  'the AWS CLI shows that "%s" is not emulated',
  async (command) => {
    await expect(aws(command)).rejects.toThrow(/\(NotEmulated\).* not emulated/);
  },
);
