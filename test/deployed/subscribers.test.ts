import { join } from 'node:path';
import { MockState, topicArn } from './support/account';
import { alarmed, ref, topic } from './support/templates';
import { accountWith, assemblyOf } from './support/world';

const EMAIL = { protocol: 'email', endpoint: 'ops@example.com' };
const HOOK = { protocol: 'https', endpoint: 'https://hooks.example.com/s3cr3t' };
const FILTERED = { ...HOOK, attributes: { FilterPolicy: '{"team":["a"]}' } };
const OWN = {
  ...alarmed(ref('Alerts')),
  Alerts: topic({ Subscription: [{ Protocol: 'email', Endpoint: EMAIL.endpoint }] }),
};

/** The stack's one alarm cannot report a second dead letter, so the drill warns even where the first one pages. */
function pageIn({ severity, unsettled }) {
  if (severity === 'error') return 'never';
  return unsettled ? 'uncertain' : 'certain';
}

async function judge(Resources: Record<string, object>, topics: MockState['topics'], denied = '') {
  const { json, deny } = await accountWith({ stacks: { shop: { template: { Resources } } }, topics });
  deny(denied);
  const checked = await json('check', '--deployed', 'shop');
  const drilled = await json('drill', '--deployed', 'shop', '--drill', 'poison');
  return {
    findings: checked.findings.filter(({ rule }) => rule.startsWith('alarm-topic')),
    reasons: checked.notChecked.map(({ reason }) => reason).join('\n'),
    page: pageIn(drilled.drills.find(({ resource }) => resource === 'Orders')),
    output: JSON.stringify([checked, drilled]),
  };
}

describe.each([
  ['in the stack', OWN, 'shop-Alerts-X1'],
  ['outside it', alarmed(topicArn('pager')), 'pager'],
])('a topic %s', (_, resources, name) => {
  test.each([[[EMAIL]], [[FILTERED, FILTERED, HOOK]]])('with %j reaches someone', async (subscriptions) => {
    const { findings, reasons, page, output } = await judge(resources, { [name]: { subscriptions } });
    expect({ findings, page }).toEqual({ findings: [], page: 'certain' });
    expect(reasons).not.toContain('subscriber');
    expect(output).not.toMatch(/s3cr3t|hooks\.example/);
  });

  test.each([
    [{ subscriptions: [{ ...EMAIL, pending: true }] }, '1 subscription that nobody has confirmed'],
    [{ subscriptions: [FILTERED] }, 'reaches nobody'],
    [{}, 'has no subscription'],
    [undefined, 'does not exist'],
  ])('with %j reaches nobody', async (live, words) => {
    const { findings, page } = await judge(resources, { [name]: live });
    expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining(words) }]);
    expect(page).toBe('never');
  });

  test.each(['sns:ListSubscriptionsByTopic', 'sns:GetSubscriptionAttributes'])(
    'is not checked without %s',
    async (denied) => {
      const { findings, reasons, page } = await judge(resources, { [name]: { subscriptions: [HOOK] } }, denied);
      expect({ findings, page }).toEqual({ findings: [], page: 'uncertain' });
      expect(reasons).toContain(`the permission ${denied} is missing`);
    },
  );
});

test('a topic outside that has the AWS-managed key tells nobody, whoever subscribes', async () => {
  const pager = { attributes: { KmsMasterKeyId: 'alias/aws/sns' }, subscriptions: [EMAIL] };
  expect((await judge(alarmed(topicArn('pager')), { pager })).page).toBe('never');
});

test.each([
  ['PagerArn', { 'Fn::ImportValue': 'PagerArn' }],
  ['/alerts/topic', '{{resolve:ssm:/alerts/topic}}'],
  ['/alerts/topic', ref('Pager')],
])('the settings vouch for %s also once the account has resolved %j', async (name, action) => {
  const arn = topicArn('pager');
  const Parameters = { Pager: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/alerts/topic' } };
  const { json, deny } = await accountWith({
    stacks: {
      shop: { template: { Parameters, Resources: alarmed(action) }, parameters: { Pager: ['/alerts/topic', arn] } },
      platform: { template: { Resources: {} }, exports: { PagerArn: arn } },
    },
    ssm: { '/alerts/topic': [{ value: arn }] },
    topics: { pager: {} },
  });
  deny('sns:ListSubscriptionsByTopic');
  const folder = assemblyOf({}, { 'settings.json': { outside: { pagingTopics: [name] } } });
  const settings = ['--config', join(folder, 'settings.json')];
  const { drills, stderr } = await json('drill', '--deployed', 'shop', '--drill', 'poison', ...settings);
  expect(stderr).not.toContain(name);
  expect(pageIn(drills.find(({ resource }) => resource === 'Orders'))).toBe('certain');
});
