import { App, aws_sqs as sqs, CfnResource, Duration, Stack } from 'aws-cdk-lib';
import { diff } from '../../src/diff';
import { readTopology } from '../../src/template';

function changesBetween(...builds: ((stack: Stack) => unknown)[]) {
  const [before, after] = builds.map((build) => {
    const app = new App();
    build(new Stack(app, 'Shop'));
    return readTopology([app.synth().directory]);
  });
  return diff(before, after, { drills: false }).changes;
}

const orders = (stack) => new sqs.Queue(stack, 'Orders');

test('the call advised for a renamed construct keeps its queue', () => {
  const { fix } = changesBetween(orders, (stack) => new sqs.Queue(stack, 'Jobs')).find(
    ({ kind }) => kind === 'replaced',
  )!;
  const [, id] = /`\(jobs.node.defaultChild as CfnResource\).overrideLogicalId\('(\w+)'\)`/.exec(fix!)!;
  const kept = (stack) => (new sqs.Queue(stack, 'Jobs').node.defaultChild as CfnResource).overrideLogicalId(id);
  expect(changesBetween(orders, kept).filter(({ effect }) => effect === 'unsafe')).toEqual([]);
});

test('a changed setting is called by its prop, and keeps its property as the subject', () => {
  const changes = changesBetween(
    orders,
    (stack) => new sqs.Queue(stack, 'Orders', { retentionPeriod: Duration.days(2) }),
  );
  expect(changes.find(({ kind }) => kind === 'setting')).toMatchObject({
    subject: 'MessageRetentionPeriod',
    message: expect.stringMatching(/^retentionPeriod of Orders: 4 d → 2 d/),
  });
});

test('a policy that leaves is kept by a prop, or retained by a call', () => {
  const changes = changesBetween((stack) => new sqs.Queue(stack, 'Orders', { enforceSSL: true }), orders);
  expect(changes.find(({ kind }) => kind === 'policy')!.fix).toMatch(
    /`enforceSSL: true`.*findChild\('Policy'\) as sqs.QueuePolicy\).applyRemovalPolicy\(RemovalPolicy.RETAIN\)/,
  );
});
