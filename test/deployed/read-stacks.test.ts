import { ACCOUNT, MockStack, queueArn, stackId } from './support/account';
import { arnOf, consumerOf, exported, nested, polled, queue, ref } from './support/templates';
import { accountWith } from './support/world';
import { cli } from '../support/cli';

const CHECK = ['check', '--deployed', 'shop'];
const SSM_TYPE = 'AWS::SSM::Parameter::Value<String>';
const TOO_SHORT = /\b17 s\b/;
const messagesOf = ({ findings }) => findings.map(({ message }) => message).join('\n');
const reasonsOf = ({ notChecked }) => notChecked.map(({ reason }) => reason).join('\n');
const withParameter = (declaration: object, value): MockStack => ({
  template: { Parameters: { Time: declaration }, Resources: polled(ref('Time')) },
  parameters: { Time: value },
});
const fromSsm = (reference: string): MockStack => ({ template: { Resources: polled(`{{resolve:${reference}}}`) } });

describe('parameters', () => {
  test('the deployed value is judged, not the default, after the account and Region are shown', async () => {
    const { json, account } = await accountWith({ stacks: { shop: withParameter({ Default: 900 }, '17') } });
    const report = await json(...CHECK);
    expect(report.stderr).toBe(`Account   ${ACCOUNT}\nRegion    us-east-1, at ${account.url}\n`);
    expect(messagesOf(report)).toMatch(TOO_SHORT);
    expect(report.exitCode).toBe(1);
    expect(messagesOf(await json(...CHECK, '--parameter', 'Time=900'))).not.toMatch(TOO_SHORT);
  });

  test('AWS::StackId is that of the deployed stack', async () => {
    const Conditions = { IsShop: { 'Fn::Equals': [ref('AWS::StackId'), stackId('shop')] } };
    const template = { Conditions, Resources: polled({ 'Fn::If': ['IsShop', 17, 900] }) };
    const { json } = await accountWith({ stacks: { shop: { template } } });
    expect(messagesOf(await json(...CHECK))).toMatch(TOO_SHORT);
  });

  test('one of an SSM type has the value that was resolved, and SSM is not asked', async () => {
    const { json, callsOf } = await accountWith({ stacks: { shop: withParameter({ Type: SSM_TYPE }, ['/t', '17']) } });
    expect(messagesOf(await json(...CHECK))).toMatch(TOO_SHORT);
    expect(callsOf('ssm:GetParameter')).toEqual([]);
  });
});

describe('dynamic references', () => {
  const ssm = { '/t': [{ value: '5' }, { value: '17' }, { value: '900', at: '2026-07-01' }] };

  test.each(['ssm:/t', 'ssm:/t:2'])('%s has the version that was deployed', async (reference) => {
    const { json, callsOf } = await accountWith({ stacks: { shop: fromSsm(reference) }, ssm });
    expect(messagesOf(await json(...CHECK))).toMatch(TOO_SHORT);
    expect(callsOf('ssm:GetParameter').filter(({ input }) => input.WithDecryption)).toEqual([]);
  });

  test.each(['ssm-secure:/t', 'secretsmanager:t'])('%s is never looked up', async (reference) => {
    const { json, callsOf } = await accountWith({ stacks: { shop: fromSsm(reference) }, ssm });
    expect(reasonsOf(await json(...CHECK))).toContain('is read at deployment');
    expect(callsOf('ssm:GetParameter')).toEqual([]);
  });

  test.each([
    [[{ value: '17', type: 'SecureString' }], 'may hold a NoEcho or secure value'],
    [[{ value: '17', at: '2026-07-01' }], 'the value that was deployed is not known'],
    [undefined, 'was not found in the account'],
  ])('%j is not checked', async (versions, reason) => {
    const { json } = await accountWith({ stacks: { shop: fromSsm('ssm:/t') }, ssm: { '/t': versions } });
    const report = await json(...CHECK);
    expect(reasonsOf(report)).toContain(reason);
    expect(messagesOf(report)).not.toMatch(TOO_SHORT);
  });
});

describe('templates', () => {
  test('a SAM template in YAML is read as it was written, with its lines', async () => {
    const template = [
      'Transform: AWS::Serverless-2016-10-31',
      'Resources:',
      '  Orders: { Type: AWS::SQS::Queue, Properties: { VisibilityTimeout: 17 } }',
      '  Worker:',
      '    Type: AWS::Serverless::Function',
      '    Properties: { Timeout: 60, Events: { Job: { Type: SQS, Properties: { Queue: !GetAtt Orders.Arn } } } }',
    ].join('\r\n');
    const { json, callsOf } = await accountWith({ stacks: { shop: { template } } });
    const { findings } = await json(...CHECK);
    expect(findings.find(({ message }) => TOO_SHORT.test(message))).toMatchObject({
      file: 'cloudformation:shop',
      line: 3,
    });
    expect(callsOf('cloudformation:GetTemplate').map(({ input }) => input.TemplateStage)).toEqual(['Original']);
  });

  test.each([
    [{}, true],
    [{ Key: { NoEcho: true } }, false],
  ])('under a macro, with the parameters %j, the processed template is taken: %s', async (Parameters, isTaken) => {
    const template = { Transform: 'Timings', Parameters, Resources: polled(900) };
    const { json } = await accountWith({ stacks: { shop: { template, processed: { Resources: polled(17) } } } });
    const report = await json(...CHECK);
    expect(TOO_SHORT.test(messagesOf(report))).toBe(isTaken);
    expect(reasonsOf(report).includes('the macro Timings')).toBe(!isTaken);
  });

  test('a macro that is called within a resource makes the processed template count too', async () => {
    const template = { Resources: polled({ 'Fn::Transform': { Name: 'Timings' } }) };
    const { json } = await accountWith({ stacks: { shop: { template, processed: { Resources: polled(17) } } } });
    expect(messagesOf(await json(...CHECK))).toMatch(TOO_SHORT);
  });
});

describe('other stacks', () => {
  const stacks: Record<string, MockStack> = {
    noise: { template: { Resources: {} }, exports: { A: 'a', B: 'b', C: 'c' } },
    core: {
      template: {
        Resources: { Jobs: queue({ VisibilityTimeout: 17 }), Unrelated: queue() },
        Outputs: exported('JobsArn', arnOf('Jobs')),
      },
      exports: { JobsArn: queueArn('core-Jobs-X1') },
    },
    shop: { template: { Resources: consumerOf({ 'Fn::ImportValue': 'JobsArn' }) } },
  };

  test('an imported queue is judged with its consumer, and the rest of its stack is not', async () => {
    const { json, run } = await accountWith({ stacks });
    const report = await json(...CHECK);
    expect(messagesOf(report)).toMatch(TOO_SHORT);
    expect(JSON.stringify(report)).not.toContain('Unrelated');
    const { stdout } = await run('drill', '--deployed', 'shop', '--drill', 'poison');
    expect(stdout).toContain('Jobs');
    expect(stdout).not.toContain('Unrelated');
    expect(messagesOf(await json(...CHECK, '--deployed', 'core'))).toContain('Unrelated');
  });

  test('--parameter leaves a parameter of that name in the other stack as it is deployed', async () => {
    const Resources = { Jobs: queue({ VisibilityTimeout: ref('Time') }) };
    const template = { Parameters: { Time: {} }, Resources, Outputs: exported('JobsArn', arnOf('Jobs')) };
    const shop = { template: { Parameters: { Time: {} }, Resources: consumerOf({ 'Fn::ImportValue': 'JobsArn' }) } };
    const core = { ...stacks.core, template, parameters: { Time: '17' } };
    const { json } = await accountWith({ stacks: { core, shop } });
    expect(messagesOf(await json(...CHECK, '--parameter', 'Time=900'))).toMatch(TOO_SHORT);
  });

  test('Fn::GetStackOutput is followed too', async () => {
    const output = { 'Fn::GetStackOutput': { StackName: 'core', OutputName: 'JobsArn' } };
    const { json } = await accountWith({
      stacks: { ...stacks, shop: { template: { Resources: consumerOf(output) } } },
    });
    expect(messagesOf(await json(...CHECK))).toMatch(TOO_SHORT);
  });

  test('every call is tried again when it is throttled', async () => {
    const { json, account } = await accountWith({ stacks });
    const calm = await json(...CHECK);
    const seen = new Set();
    account.throttles = (call) => seen.size < seen.add(JSON.stringify(call)).size;
    expect(await json(...CHECK)).toEqual(calm);
  });

  test('without the exports, the permission is named and the run is no pass', async () => {
    const { run, deny } = await accountWith({ stacks });
    deny('cloudformation:ListExports');
    const { stderr, exitCode } = await run(...CHECK, '--fail-on-not-checked');
    expect(stderr).toContain('the permission cloudformation:ListExports is missing');
    expect(exitCode).toBe(1);
  });
});

describe('nested stacks', () => {
  const stacks: Record<string, MockStack> = {
    shop: {
      template: { Resources: { Top: queue(), Other: queue(), Child: nested({ Time: 17 }) } },
      resources: { Child: ['AWS::CloudFormation::Stack', stackId('shop-Child-1')] },
    },
    'shop-Child-1': { ...withParameter({}, '17'), parent: 'shop' },
  };

  test('are read from the account, and one can be named alone', async () => {
    const { json } = await accountWith({ stacks });
    expect(messagesOf(await json(...CHECK))).toMatch(TOO_SHORT);
    const alone = messagesOf(await json('check', '--deployed', 'shop-Child-1'));
    expect(alone).toMatch(TOO_SHORT);
    expect(alone).not.toContain('Top');
  });

  test('one that is denied is not checked', async () => {
    const { json, account } = await accountWith({ stacks });
    account.denies = ({ permission, input }) => permission.endsWith('GetTemplate') && input.StackName.includes('Child');
    expect(reasonsOf(await json(...CHECK))).toContain('the permission cloudformation:GetTemplate is missing');
  });
});

describe('what cannot be judged', () => {
  const inState = (status: string) =>
    accountWith({ stacks: { shop: { template: { Resources: polled(17) }, status } } });

  test.each(['REVIEW_IN_PROGRESS', 'ROLLBACK_COMPLETE', 'DELETE_COMPLETE'])('a stack in %s', async (status) => {
    const { run } = await inState(status);
    expect(await run(...CHECK)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`is in ${status}`) });
  });

  test.each([
    ['UPDATE_ROLLBACK_FAILED', true],
    ['UPDATE_IN_PROGRESS', true],
    ['UPDATE_ROLLBACK_COMPLETE', false],
  ])('a stack in %s is judged, with a doubt: %s', async (status, hasDoubt) => {
    const report = await (await inState(status)).json(...CHECK);
    expect(messagesOf(report)).toMatch(TOO_SHORT);
    expect(reasonsOf(report).includes(status)).toBe(hasDoubt);
  });

  test('a missing stack is an error, and the others are still judged', async () => {
    const report = await (await inState('CREATE_COMPLETE')).json(...CHECK, '--deployed', 'shpo');
    expect(report.stderr).toContain(`there is no stack shpo in account ${ACCOUNT}, us-east-1`);
    expect(messagesOf(report)).toMatch(TOO_SHORT);
    expect(report.exitCode).toBe(2);
  });

  test.each(['cloudformation:DescribeStacks', 'cloudformation:GetTemplate'])('%s is named', async (permission) => {
    const { run, deny } = await inState('CREATE_COMPLETE');
    deny(permission);
    expect(await run(...CHECK)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(permission) });
  });

  test.each([
    [[...CHECK, 'template.yaml'], '--deployed reads no files'],
    [[...CHECK, '--fix'], '--fix'],
    [['check', '--profile', 'prod'], 'are for --deployed'],
    [['diff', '--deployed', 'old', 'new'], 'give only NEW'],
  ])('%j is refused before any call', async (args, message) => {
    expect(await cli(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });
});

test("a file's name is not taken for a stack's", async () => {
  const { run, callsOf } = await accountWith({ stacks: { shop: { template: { Resources: polled(900) } } } });
  expect(await run('check', '--deployed', 'infra/shop.yaml')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('To read a file, leave out --deployed'),
  });
  expect(callsOf('cloudformation:GetTemplate')).toEqual([]);
});

test('the report lists what was read for each stack', async () => {
  const template = { Resources: polled(900) };
  const { json } = await accountWith({ stacks: { shop: { template }, mail: { template } } });
  expect((await json(...CHECK, '--deployed', 'mail')).files.read).toEqual([
    expect.stringContaining('mail'),
    expect.stringContaining('shop'),
  ]);
});

test('a stack whose body is no template is not a pass, and the cause is given', async () => {
  const { run } = await accountWith({ stacks: { shop: { template: 'just words' } } });
  expect(await run(...CHECK)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('not a template') });
});
