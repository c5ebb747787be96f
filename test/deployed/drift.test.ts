import { queueArn, topicArn } from './support/account';
import { arnOf, consumerOf, queue, ref, topic } from './support/templates';
import { accountWith, assemblyOf } from './support/world';

const sendFrom = (account: string, Action: string) => ({
  Effect: 'Allow',
  Principal: { AWS: account },
  Action,
  Resource: '*',
});
const policyOf = (...Statement: object[]) => ({ Version: '2012-10-17', Statement });

describe('check and drill', () => {
  const RedrivePolicy = { deadLetterTargetArn: arnOf('Dead'), maxReceiveCount: 5 };
  const Resources = {
    Orders: queue({ VisibilityTimeout: 360, RedrivePolicy }),
    Dead: queue({ MessageRetentionPeriod: 1209600 }),
    ...consumerOf(arnOf('Orders')),
  };
  const redrive = (maxReceiveCount: number, name = 'shop-Dead-X1') =>
    JSON.stringify({ deadLetterTargetArn: queueArn(name), maxReceiveCount });
  const shopWith = (byHand: object = {}) =>
    accountWith({
      stacks: { shop: { template: { Resources } } },
      queues: {
        'shop-Orders-X1': { VisibilityTimeout: '360', RedrivePolicy: redrive(5), ...byHand },
        'shop-Dead-X1': { MessageRetentionPeriod: '1209600' },
      },
    });
  async function checked(world: Awaited<ReturnType<typeof shopWith>>) {
    const { findings, notChecked, stderr } = await world.json('check', '--deployed', 'shop');
    const open = notChecked.filter(({ resource }) => resource === 'Orders').map(({ reason }) => reason);
    return { rules: findings.map(({ rule }) => rule), open, stderr };
  }

  test('say nothing of a queue that is as its template has it', async () => {
    const { open, stderr } = await checked(await shopWith());

    expect(open).toEqual([]);
    expect(stderr).not.toContain('outside CloudFormation');
  });

  test.each([
    ['retention-short', { MessageRetentionPeriod: '3600' }],
    ['no-dlq', { RedrivePolicy: undefined }],
    ['max-receive-count-low', { RedrivePolicy: redrive(1) }],
  ])('find %s in what was changed by hand', async (rule, byHand) => {
    const { rules, stderr } = await checked(await shopWith(byHand));

    expect((await checked(await shopWith())).rules).not.toContain(rule);
    expect(rules).toContain(rule);
    expect(stderr).toContain(`${Object.keys(byHand)} of Orders was changed outside CloudFormation`);
  });

  test.each([
    ['policy', { Policy: JSON.stringify(policyOf(sendFrom('*', 'sqs:*'))) }],
    ['KmsMasterKeyId', { KmsMasterKeyId: 'alias/other' }],
    ['RedrivePolicy', { RedrivePolicy: redrive(5, 'elsewhere') }],
  ])('list a %s that cannot be judged as not checked', async (setting, byHand) => {
    const { open } = await checked(await shopWith(byHand));

    expect(open).toEqual([expect.stringContaining(`its ${setting} was changed outside CloudFormation`)]);
  });

  test.each([
    ['DelaySeconds', '60'],
    ['ReceiveMessageWaitTimeSeconds', '20'],
    ['KmsDataKeyReusePeriodSeconds', '60'],
    ['MaximumMessageSize', '1024'],
  ])('judge the live %s', async (setting, value) => {
    const { open, stderr } = await checked(await shopWith({ [setting]: value }));

    expect(open).toEqual([]);
    expect(stderr).toContain(`${setting} of Orders was changed outside CloudFormation. Its live value is judged.`);
  });

  test('do not take a setting under an undecided condition for one that was changed by hand', async () => {
    const Conditions = { IsSlow: { 'Fn::Equals': ['{{resolve:secretsmanager:pace}}', 'slow'] } };
    const Orders = queue({ DelaySeconds: { 'Fn::If': ['IsSlow', 60, 5] } });
    const world = await accountWith({
      stacks: { shop: { template: { Conditions, Resources: { Orders } } } },
      queues: { 'shop-Orders-X1': { DelaySeconds: '60' } },
    });
    const { open, stderr } = await checked(world);

    expect(stderr + open).not.toContain('was changed outside CloudFormation');
  });

  test('list a queue that may not be read as not checked', async () => {
    const world = await shopWith();
    world.deny('sqs:GetQueueAttributes');

    expect((await checked(world)).open).toEqual([expect.stringContaining('sqs:GetQueueAttributes')]);
  });

  test('do not say that a deployed stack cannot be deployed, and give its fix once', async () => {
    const { run } = await shopWith({ VisibilityTimeout: '30' });

    const { stdout, exitCode } = await run('drill', '--deployed', 'shop', '--drill', 'delivery');

    expect(exitCode).toBe(1);
    expect(stdout).toContain('This stack is deployed, but AWS would not accept it again');
    expect(stdout.match(/Set\s+VisibilityTimeout/g)).toHaveLength(1);
    expect((await run('check', '--deployed', 'shop')).stdout).not.toContain('The deploy fails');
  });
});

describe('diff', () => {
  async function compare(before: object | undefined, after: object, rest = {}) {
    const { json } = await accountWith({ stacks: before && { shop: { template: { Resources: before } } }, ...rest });
    return json('diff', '--deployed', assemblyOf({ shop: { template: { Resources: after } } }), '--no-drills');
  }

  const openToAll = { Sid: '__default_statement_ID', ...sendFrom('*', 'sns:Publish') };
  const byDefault = { ...openToAll, Condition: { StringEquals: { 'AWS:SourceOwner': '111122223333' } } };

  test.each([
    ['unsafe', 'with a statement added', [byDefault, sendFrom('444455556666', 'sns:Publish')], 1],
    ['unsafe', 'with its condition deleted', [openToAll], 1],
    ['no harm', 'as it came', [byDefault], 0],
  ])("finds it %s to overwrite a topic's default policy %s", async (_, __, live, expected) => {
    const topics = { 'shop-News-X1': { attributes: { Policy: JSON.stringify(policyOf(...live)) } } };
    const PolicyDocument = policyOf({ ...sendFrom('777788889999', 'sns:Publish'), Resource: topicArn('shop-News-X1') });
    const Policy = { Type: 'AWS::SNS::TopicPolicy', Properties: { Topics: [ref('News')], PolicyDocument } };

    const { changes, exitCode } = await compare({ News: topic() }, { News: topic(), Policy }, { topics });

    expect(changes.filter(({ kind }) => kind === 'overwritten')).toHaveLength(expected);
    expect(exitCode).toBe(expected);
  });

  test('says that it has not read a mapping that is updated', async () => {
    const before = { Orders: queue({ VisibilityTimeout: 360 }), ...consumerOf(arnOf('Orders')) };
    const Mapping = { ...before.Mapping, Properties: { ...before.Mapping.Properties, BatchSize: 5 } };

    expect((await compare(before, before)).notCompared).toEqual([]);
    expect((await compare(before, { ...before, Mapping })).notCompared).toMatchObject([{ resource: 'Mapping' }]);
  });

  test('says that a new stack may be an old one under another name', async () => {
    const { notCompared } = await compare(undefined, { Orders: queue() });

    expect(notCompared).toContainEqual(expect.objectContaining({ reason: expect.stringContaining('a new stack') }));
  });
});
