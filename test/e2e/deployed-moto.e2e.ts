/** Reading an account, against moto, whose CloudFormation shares no code or assumption with our mock. */
import { CloudFormationClient, CreateStackCommand } from '@aws-sdk/client-cloudformation';
import { SNSClient, SubscribeCommand, CreateTopicCommand } from '@aws-sdk/client-sns';
import { ListQueuesCommand, SendMessageCommand, SetQueueAttributesCommand } from '@aws-sdk/client-sqs';
import { alarmed, arnOf, queue, ref } from '../deployed/support/templates';
import { assemblyOf } from '../deployed/support/world';
import { clientFor } from '../dlq/support/queues';
import { cli } from '../support/cli';
import { startMoto } from '../support/moto';

const SECRET = 'hunter2';
const shop = (orders: object = {}, dead: object = {}) => ({
  Parameters: {
    Tries: { Type: 'Number', Default: 5 },
    Pager: { Type: 'String' },
    Token: { Type: 'String', NoEcho: true },
  },
  Resources: {
    ...alarmed(ref('Pager')),
    Orders: queue({ RedrivePolicy: { deadLetterTargetArn: arnOf('Dead'), maxReceiveCount: ref('Tries') }, ...orders }),
    Dead: queue(dead),
    Named: queue({ QueueName: ref('Token') }),
  },
});

let moto;
const json = async (...args: string[]) => {
  const result = await cli(...args, '--format', 'json', '--endpoint-url', moto.url);
  expect(result.stderr).toContain('Account   123456789012');
  return { ...JSON.parse(result.stdout), output: JSON.stringify(result) };
};

beforeAll(async () => {
  moto = await startMoto();
  const [sns, sqs] = [new SNSClient({ endpoint: moto.url }), clientFor(moto.url)];
  const { TopicArn } = await sns.send(new CreateTopicCommand({ Name: 'pager' }));
  await sns.send(new SubscribeCommand({ TopicArn, Protocol: 'https', Endpoint: `https://127.0.0.1:9/${SECRET}` }));
  const values = { Tries: '1', Pager: TopicArn, Token: SECRET };
  const Parameters = Object.entries(values).map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue }));
  const stack = { StackName: 'shop', TemplateBody: JSON.stringify(shop()), Parameters };
  await new CloudFormationClient({ endpoint: moto.url }).send(new CreateStackCommand(stack));
  const { QueueUrls } = await sqs.send(new ListQueuesCommand({}));
  const urlOf = (name: string) => QueueUrls.find((url) => url.includes(name));
  await sqs.send(new SendMessageCommand({ QueueUrl: urlOf('Dead'), MessageBody: 'failed' }));
  await sqs.send(
    new SetQueueAttributesCommand({ QueueUrl: urlOf('Orders'), Attributes: { VisibilityTimeout: '300' } }),
  );
}, 120_000);
afterAll(() => moto?.close());

test('check and drill know the parameters and the subscribers, but not the secret', async () => {
  const checked = await json('check', '--deployed', 'shop');
  expect(checked.findings).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('maxReceiveCount') }),
  );
  expect(JSON.stringify(checked.notChecked)).not.toMatch(/pager/i);
  const drilled = await json('drill', '--deployed', 'shop', '--queue', 'Orders', '--drill', 'poison');
  expect(drilled.output).toContain('a subscriber of pager (https)');
  expect(checked.output + drilled.output).not.toContain(SECRET);
});

test('diff finds nothing in the same template, and tells of the live queues in another', async () => {
  const diff = (template: object) => json('diff', '--deployed', assemblyOf({ shop: { template } }), '--no-drills');
  expect((await diff(shop())).changes).toEqual([]);
  const { changes, output } = await diff(shop({ VisibilityTimeout: 60 }, { QueueName: 'dead' }));
  expect(changes).toContainEqual(expect.objectContaining({ kind: 'replaced', resource: 'Dead', messages: 1 }));
  expect(changes).toContainEqual(expect.objectContaining({ kind: 'overwritten', subject: 'VisibilityTimeout' }));
  expect(output).not.toContain(SECRET);
});

test('dlq list finds the dead letter', async () => {
  const { deadLetterQueues } = await json('dlq', 'list');
  expect(deadLetterQueues).toMatchObject([{ messages: 1, sources: [expect.stringContaining('Orders')] }]);
});
