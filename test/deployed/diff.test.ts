import { join } from 'node:path';
import { ACCOUNT, MockStack, MockState, queueArn, queueUrl, stackId } from './support/account';
import { arnOf, nested, queue, ref } from './support/templates';
import { accountWith, assemblyOf } from './support/world';
import { cli } from '../support/cli';

const ORDERS = 'shop-Orders-X1';
const orders = (properties: object = {}, others = {}) => ({ Resources: { Orders: queue(properties), ...others } });

async function compare(deployed: MockStack, template: object, rest: MockState = {}, ...flags: string[]) {
  const world = await accountWith({ queues: { [ORDERS]: {} }, ...rest, stacks: { shop: deployed } });
  const report = await world.json('diff', '--deployed', assemblyOf({ shop: { template } }), '--no-drills', ...flags);
  return { ...report, ...world, overwritten: report.changes.filter(({ kind }) => kind === 'overwritten') };
}
const live = (attributes: Record<string, string>) => ({ queues: { [ORDERS]: attributes } });

describe('the new side', () => {
  test('is unchanged with the deployed parameters and names, and no queue is read', async () => {
    const template = {
      Parameters: { Env: { Default: 'dev' }, Key: { NoEcho: true } },
      Resources: {
        Named: queue({ QueueName: { 'Fn::Sub': '${Env}-${Key}' }, Tags: [{ Key: 'note', Value: 'a → b' }] }),
        Orders: queue({ RedrivePolicy: { deadLetterTargetArn: arnOf('Named'), maxReceiveCount: 3 } }),
      },
    };
    const deployed = { template, parameters: { Env: 'prod', Key: '****' } };
    const { changes, exitCode, callsOf } = await compare(deployed, template);
    expect({ changes, exitCode }).toEqual({ changes: [], exitCode: 0 });
    expect(callsOf('sqs:GetQueueAttributes')).toEqual([]);
    expect((await compare(deployed, template, {}, '--parameter', 'Env=test')).changes[0].kind).toBe('replaced');
  });

  test('reads SSM anew, under the name that is deployed', async () => {
    const Parameters = { Time: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/other' } };
    const template = { Parameters, ...orders({ VisibilityTimeout: ref('Time') }) };
    const state = { ssm: { '/t': [{ value: '90' }] }, ...live({ VisibilityTimeout: '40' }) };
    const { changes } = await compare({ template, parameters: { Time: ['/t', '40'] } }, template, state);
    expect(changes).toMatchObject([{ subject: 'VisibilityTimeout', before: 40, after: 90 }]);
    const given = await compare(
      { template, parameters: { Time: ['/t', '40'] } },
      template,
      state,
      '--parameter',
      'Time=70',
    );
    expect(given.changes).toMatchObject([{ subject: 'VisibilityTimeout', before: 40, after: 70 }]);
  });
});

test.each([
  ['deleted', { Resources: { Topic: { Type: 'AWS::SNS::Topic' } } }],
  ['replaced', orders({ FifoQueue: true })],
  ['replaced', orders({ QueueName: 'orders' })],
  ['replaced', { Resources: { Moved: queue() } }],
])('a queue that is %s has its messages counted', async (kind, template) => {
  const counts = {
    ApproximateNumberOfMessages: '1200',
    ApproximateNumberOfMessagesNotVisible: '30',
    ApproximateNumberOfMessagesDelayed: '4',
  };
  const { changes, exitCode } = await compare({ template: orders() }, template, live(counts));
  const message = expect.stringContaining('It holds about 1,234 messages now.');
  expect(changes).toContainEqual(expect.objectContaining({ kind, messages: 1234, message }));
  expect(exitCode).toBe(1);
});

describe('a setting that was changed by hand', () => {
  const deployed = { template: orders({ VisibilityTimeout: 60 }) };
  const byHand = live({ VisibilityTimeout: '300', MaximumMessageSize: '262144' });

  test.each([
    [{ VisibilityTimeout: 120 }, 'and is 5 min. This deployment overwrites it: it will be 2 min.'],
    [{ VisibilityTimeout: 60, DelaySeconds: 5 }, 'may put it back to 1 min.'],
  ])('is told of under %j', async (properties, words) => {
    const { overwritten } = await compare(deployed, orders(properties), byHand);
    expect(overwritten).toMatchObject([{ effect: 'worse', message: expect.stringContaining(words) }]);
  });

  test.each([
    ['the template adopts it', orders({ VisibilityTimeout: 300 })],
    ['only another queue changes', orders({ VisibilityTimeout: 60 }, { Other: queue() })],
    [
      'only its DeletionPolicy changes',
      { Resources: { Orders: { ...queue({ VisibilityTimeout: 60 }), DeletionPolicy: 'Retain' } } },
    ],
  ])('is not when %s', async (_, template) => {
    expect((await compare(deployed, template, byHand)).overwritten).toEqual([]);
  });

  test('is unsafe to lose if it is a longer retention', async () => {
    const state = live({ MessageRetentionPeriod: '1209600' });
    const { exitCode } = await compare({ template: orders() }, orders({ MessageRetentionPeriod: 604800 }), state);
    expect(exitCode).toBe(1);
  });

  test.each([
    { MessageRetentionPeriod: '1209600' },
    { RedrivePolicy: JSON.stringify({ deadLetterTargetArn: queueArn('parked'), maxReceiveCount: 3 }) },
  ])('is unsafe to lose as a side effect of another change if it keeps messages: %j', async (attributes) => {
    const { overwritten } = await compare({ template: orders() }, orders({ DelaySeconds: 5 }), live(attributes));
    expect(overwritten).toMatchObject([{ effect: 'unsafe', subject: Object.keys(attributes)[0] }]);
  });

  test('is not seen in a redrive policy that SQS only spells differently', async () => {
    const redriven = (DelaySeconds: number) =>
      orders(
        { DelaySeconds, RedrivePolicy: { maxReceiveCount: '3', deadLetterTargetArn: arnOf('Dead') } },
        { Dead: queue() },
      );
    const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: queueArn('shop-Dead-X1'), maxReceiveCount: 3 });
    expect((await compare({ template: redriven(0) }, redriven(1), live({ RedrivePolicy }))).overwritten).toEqual([]);
  });
});

describe('a policy', () => {
  const grant = (account: string) => ({
    Effect: 'Allow',
    Principal: { AWS: account },
    Action: ['sqs:SendMessage'],
    Resource: arnOf('Orders'),
  });
  const asLive = (account: string) => ({
    Sid: `From${account}`,
    Effect: 'Allow',
    Principal: { AWS: `arn:aws:iam::${account}:root` },
    Action: 'SQS:SendMessage',
    Resource: queueArn(ORDERS),
  });
  const granting = (accounts: string[], properties = {}) => {
    const Properties = { Queues: [ref('Orders')], PolicyDocument: { Statement: accounts.map(grant) } };
    return orders(properties, accounts.length > 0 ? { Policy: { Type: 'AWS::SQS::QueuePolicy', Properties } } : {});
  };
  const [A, B, C] = ['444455556666', '777788889999', '123456789012'];
  const change = (before: string[], liveAccounts: string[], after: string[], properties = {}) => {
    const Policy = liveAccounts.length > 0 ? JSON.stringify({ Statement: liveAccounts.map(asLive) }) : '';
    return compare({ template: granting(before) }, granting(after, properties), live({ Policy }));
  };

  test.each([
    [[], [B], [A]],
    [[A], [A, B], [A, C]],
    [[A], [A, B], []],
  ])('deployed as %j, live as %j and written as %j loses a grant', async (before, now, after) => {
    const { overwritten } = await change(before, now, after);
    expect(overwritten).toMatchObject([{ effect: 'unsafe', message: expect.stringContaining(`(From${B})`) }]);
  });

  test.each([
    [[A], [A, B], [A]],
    [[A], [A, B], [A, B]],
    [[A], [A], [A, C]],
    [[], [], [A]],
  ])('deployed as %j, live as %j and written as %j loses none', async (before, now, after) => {
    const { changes } = await change(before, now, after, { DelaySeconds: 1 });
    expect(changes.filter(({ kind }) => kind === 'overwritten' || kind === 'policy')).toEqual([]);
  });

  test('that lost a statement by hand gets it back', async () => {
    expect((await change([A, B], [A], [A, B, C])).overwritten).toMatchObject([{ effect: 'worse' }]);
  });
});

test('a live queue that is denied is not compared', async () => {
  const { json, deny } = await accountWith({ stacks: { shop: { template: orders() } } });
  deny('sqs:GetQueueAttributes');
  const { notCompared } = await json(
    'diff',
    '--deployed',
    assemblyOf({ shop: { template: orders({ DelaySeconds: 1 }) } }),
  );
  expect(notCompared).toContainEqual(
    expect.objectContaining({ reason: expect.stringContaining('sqs:GetQueueAttributes') }),
  );
});

describe('which stacks', () => {
  test.each([undefined, 'REVIEW_IN_PROGRESS', 'ROLLBACK_COMPLETE'])('one in the state %s is new', async (status) => {
    const { changes, stderr } = await compare(status && { template: orders(), status }, orders());
    expect(changes).toContainEqual(expect.objectContaining({ kind: 'added' }));
    expect(stderr).toContain('shop is compared with an empty stack');
  });

  test('each stage is read in its own Region, and one of another account is not compared', async () => {
    const stage = (name: string, place: string) => ({
      template: orders(),
      stackName: 'shop',
      stage: name,
      environment: `aws://${place}`,
    });
    const app = assemblyOf({
      Eu: stage('Europe', `${ACCOUNT}/eu-west-1`),
      Us: stage('America', `${ACCOUNT}/us-east-1`),
      Far: stage('Partner', '444455556666/eu-west-1'),
    });
    const { json } = await accountWith({ stacks: { shop: { template: orders(), region: 'eu-west-1' } } });
    const all = await json('diff', '--deployed', app, '--no-drills');
    expect(new Set(all.changes.map(({ stack }) => stack))).toEqual(new Set([`${ACCOUNT}-us-east-1/shop`]));
    expect(all.stderr).toMatch(/Region {4}eu-west-1, us-east-1[^]*it is for account 444455556666/);
    expect(all.exitCode).toBe(2);
    expect(await json('diff', '--deployed', app, '--stack', 'Europe/*')).toMatchObject({ changes: [], exitCode: 0 });
  });

  test('a template on its own needs the name of its stack', async () => {
    const file = join(assemblyOf({}, { 'next.json': orders() }), 'next.json');
    const { run, json } = await accountWith({ stacks: { shop: { template: orders() } } });
    expect(await run('diff', '--deployed', file)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--stack'),
    });
    expect(await json('diff', '--deployed', file, '--stack', 'shop')).toMatchObject({ changes: [], exitCode: 0 });
  });
});

describe('a nested stack', () => {
  const template = { Resources: { Child: nested() } };
  const start = () =>
    accountWith({
      stacks: {
        shop: { template, resources: { Child: ['AWS::CloudFormation::Stack', stackId('child')] } },
        child: { template: orders(), parent: 'shop', resources: { Orders: ['AWS::SQS::Queue', queueUrl('inner')] } },
      },
      queues: { inner: { ApproximateNumberOfMessages: '7' } },
    });
  const replacing = () => assemblyOf({ shop: { template } }, { 'child.json': orders({ FifoQueue: true }) });

  test('is compared with its file', async () => {
    const { changes } = await (await start()).json('diff', '--deployed', replacing());
    expect(changes[0]).toMatchObject({ kind: 'replaced', stack: 'shop/Child', messages: 7 });
  });

  test('without a file is not compared', async () => {
    const report = await (await start()).json('diff', '--deployed', assemblyOf({ shop: { template } }));
    expect(report).toMatchObject({ changes: [], notCompared: [{ resource: 'Child' }] });
  });

  test('that cannot be read is no pass', async () => {
    const { json, deny } = await start();
    deny('cloudformation:ListStackResources');
    expect(await json('diff', '--deployed', replacing())).toMatchObject({ changes: [], exitCode: 2 });
  });
});

test('the queue of a nested stack in a stack that is not yet deployed is new', async () => {
  const { json } = await accountWith({});
  const shop = { template: { Resources: { Child: nested() } } };
  const next = assemblyOf({ shop }, { 'child.json': { Resources: { Orders: queue() } } });
  const { changes } = await json('diff', '--deployed', next, '--no-drills');
  expect(changes).toContainEqual(
    expect.objectContaining({ kind: 'added', resource: expect.stringContaining('Orders') }),
  );
});

test('an assembly whose stack moves to another account leaves its queue behind', async () => {
  const template = { Resources: { Orders: queue({ QueueName: 'orders' }) } };
  const inAccount = (account: string) => assemblyOf({ shop: { template, environment: `aws://${account}/us-east-1` } });
  const { stdout, exitCode } = await cli('diff', inAccount('111122223333'), inAccount('444455556666'), '--no-drills');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/another\s+account/);
});
