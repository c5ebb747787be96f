/** The account returns the secret wherever CloudFormation would, and where moto does too. */
import { MockState, queueArn, queueUrl, stackId } from './support/account';
import { alarmed, arnOf, consumerOf, exported, nested, polled, queue, ref, topic } from './support/templates';
import { accountWith, assemblyOf } from './support/world';

const SECRET = 'hunter2';
const child = (properties = {}) => ({
  Parameters: { Plain: {} },
  Resources: { Inner: queue({ QueueName: { 'Fn::Sub': '${Plain}-inner' }, ...properties }) },
});
const shop = (name: unknown, properties = {}, NoEcho = true) => ({
  Parameters: { Token: { NoEcho } },
  Resources: {
    ...alarmed(ref('Alerts')),
    Alerts: topic({ Subscription: [{ Protocol: 'email', Endpoint: ref('Token') }] }),
    Named: queue({ QueueName: name }),
    Keyed: queue(properties),
    Stored: { Type: 'AWS::SSM::Parameter', Properties: { Name: '/stored', Type: 'String', Value: ref('Token') } },
    Reader: queue({ RedrivePolicy: { deadLetterTargetArn: '{{resolve:ssm:/stored}}', maxReceiveCount: 1 } }),
    Child: nested({ Plain: ref('Token') }),
  },
  Outputs: exported('NamedArn', arnOf('Named')),
});
const state = (NoEcho: boolean): MockState => ({
  stacks: {
    shop: {
      template: shop(ref('Token'), {}, NoEcho),
      parameters: { Token: SECRET },
      resources: {
        Named: ['AWS::SQS::Queue', queueUrl(SECRET)],
        Stored: ['AWS::SSM::Parameter', '/stored'],
        Child: ['AWS::CloudFormation::Stack', stackId('shop-Child-1')],
      },
      exports: { NamedArn: queueArn(SECRET) },
    },
    'shop-Child-1': {
      template: child(),
      parent: 'shop',
      parameters: { Plain: SECRET },
      resources: { Inner: ['AWS::SQS::Queue', queueUrl(`${SECRET}-inner`)] },
    },
    user: { template: { Resources: consumerOf({ 'Fn::ImportValue': 'NamedArn' }) } },
  },
  queues: {
    [SECRET]: { ApproximateNumberOfMessages: '4' },
    [`${SECRET}-inner`]: {},
    'shop-Keyed-X1': { KmsMasterKeyId: `alias/${SECRET}` },
  },
  topics: { 'shop-Alerts-X1': { subscriptions: [{ protocol: 'email', endpoint: SECRET }] } },
  ssm: { '/stored': [{ value: queueArn(SECRET) }] },
});
const next = (NoEcho: boolean) =>
  assemblyOf(
    { shop: { template: shop('renamed', { DelaySeconds: 1 }, NoEcho) } },
    { 'child.json': child({ QueueName: 'x' }) },
  );

test.each([
  ['check', 'shop', 'json'],
  ['check', 'shop', 'sarif'],
  ['check', 'shop-Child-1', 'json'],
  ['check', 'user', 'json'],
  ['drill', 'shop', 'html'],
  ['drill', 'user', 'json'],
])('%s --deployed %s --format %s shows no secret', async (command, stack, format) => {
  const { run } = await accountWith(state(true));
  const result = await run(command, '--deployed', stack, '--format', format);
  expect(result.stdout).not.toBe('');
  expect(JSON.stringify(result)).not.toContain(SECRET);
});

test.each([
  [true, true],
  [true, false],
  [false, true],
])('diff shows no secret when NoEcho goes from %s to %s, and still counts the messages', async (before, after) => {
  const report = await (await accountWith(state(before))).json('diff', '--deployed', next(after));
  expect(JSON.stringify(report)).not.toContain(SECRET);
  expect(report.changes).toContainEqual(expect.objectContaining({ resource: 'Named', messages: 4 }));
  expect(report.changes).toContainEqual(expect.objectContaining({ resource: 'Keyed', subject: 'KmsMasterKeyId' }));
});

test.each([
  ['its own NoEcho parameter', { Token: { NoEcho: true } }, ref('Token')],
  ['an import, which may be a secret', {}, { 'Fn::ImportValue': 'Token' }],
])('an export that holds %s is not shown, and the reason is given', async (_, Parameters, Value) => {
  const { json } = await accountWith({
    stacks: {
      vault: {
        template: { Parameters: { Token: { NoEcho: true } }, Resources: {}, Outputs: exported('Token', ref('Token')) },
        exports: { Token: SECRET },
      },
      keys: { template: { Parameters, Resources: {}, Outputs: exported('Key', Value) }, exports: { Key: SECRET } },
      user: { template: { Resources: polled({ 'Fn::ImportValue': 'Key' }) } },
    },
  });
  const report = JSON.stringify(await json('check', '--deployed', 'user'));
  expect(report).not.toContain(SECRET);
  expect(report).toContain('may hold a NoEcho or secure value');
});

test('a parameter that is no secret does show there', async () => {
  const { run } = await accountWith(state(false));
  expect((await run('diff', '--deployed', next(false))).stdout).toContain(`from ${SECRET} to renamed`);
});

test("a denial does not quote AWS's message, which holds the physical name", async () => {
  const { run, deny } = await accountWith(state(true));
  deny('sqs:GetQueueAttributes');
  const result = await run('diff', '--deployed', next(true));
  expect(result.stderr).toContain('the permission sqs:GetQueueAttributes is missing');
  expect(JSON.stringify(result)).not.toContain(SECRET);
});
