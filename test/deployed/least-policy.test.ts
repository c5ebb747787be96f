import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { queueArn, topicArn } from './support/account';
import { alarmed, exported, queue, topic } from './support/templates';
import { accountWith, assemblyOf } from './support/world';
import { grant, topicPolicy } from '../support/sound-stack';

const read = (path: string) => readFileSync(join(__dirname, path), 'utf8');
const POLICY = read('least-policy.json');
const statements: { Sid: string; Action: string[] }[] = JSON.parse(POLICY).Statement;
/** IAM lets every caller make this call. */
const NEEDS_NO_PERMISSION = 'sts:GetCallerIdentity';

const template = (DelaySeconds: number) => ({
  Resources: {
    ...alarmed({ 'Fn::ImportValue': 'Pager' }),
    News: topic(),
    NewsPolicy: topicPolicy('News', grant('events', 'sns:Publish', `arn:aws:events:::rule/${DelaySeconds}`)),
    Slow: queue({ DelaySeconds, VisibilityTimeout: '{{resolve:ssm:/time}}' }),
  },
});
const into = (name: string) => ({ RedrivePolicy: JSON.stringify({ deadLetterTargetArn: queueArn(name) }) });
const STATE = {
  stacks: {
    shop: { template: template(0) },
    core: {
      template: { Resources: {}, Outputs: exported('Pager', topicArn('pager')) },
      exports: { Pager: topicArn('pager') },
    },
  },
  ssm: { '/time': [{ value: '30' }] },
  topics: { pager: { subscriptions: [{ protocol: 'email', endpoint: 'ops@example.com' }] } },
  queues: { 'shop-Slow-X1': into('second'), second: into('third'), third: {} },
};

test('the page shows this policy', () => {
  expect(read('../../docs/guides/diff.md')).toContain(POLICY);
});

test.each([
  ['Check', () => ['check', '--deployed', 'shop']],
  ['Drill', () => ['drill', '--deployed', 'shop', '--drill', 'poison']],
  ['Diff', () => ['diff', '--deployed', assemblyOf({ shop: { template: template(1) } }), '--no-drills']],
  ['List', () => ['dlq', 'list']],
])('the statements for %s allow exactly the calls that it makes', async (name, args) => {
  const { run, account } = await accountWith(STATE);
  await run(...args());
  const allowed = statements.filter(({ Sid }) => Sid.includes(name)).flatMap(({ Action }) => Action);
  expect(new Set(account.calls.map(({ permission }) => permission))).toEqual(
    new Set([...allowed, NEEDS_NO_PERMISSION]),
  );
});

test('the code can make no other call, and each only reads', () => {
  const [, union] = /type ReadAction =([^;]*);/.exec(read('../../src/deployed/account.ts'))!;
  const actions = statements.flatMap(({ Action }) => Action.map((permission) => permission.split(':')[1]));
  expect(union.match(/\w+/g)!.sort()).toEqual(actions.sort());
  expect(actions.filter((action) => !/^(Describe|Get|List)/.test(action))).toEqual([]);
});
