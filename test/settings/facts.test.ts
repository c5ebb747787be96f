import { drill, emulate } from 'cdk-safe-queues/testing';
import { gradesIn, json, verdictsIn, withSettings } from './project';
import { cli } from '../support/cli';
import { QUIET_ALARMS, ref, REPEAT_ALARM, stackWith } from '../support/sound-stack';

const ARN = 'arn:aws:sns:eu-west-2:111122223333:prod-pager';
const imported = (name: string) => ({ 'Fn::ImportValue': name });
const notifying = (action: unknown, Parameters = {}) => ({
  ...stackWith(REPEAT_ALARM, {
    'JobsAge.AlarmActions': [action],
    'ParkedDepth.AlarmActions': [action],
    'ParkedGrowth.AlarmActions': [action],
    OnCall: undefined,
  }),
  Parameters: { Stage: { Type: 'String' }, ...Parameters },
  Conditions: { IsLive: { 'Fn::Equals': [ref('Stage'), 'live'] } },
});
const poison = async () => verdictsIn(await json('drill', 'app.json', '--drill', 'poison')).poison;
const topicsNotChecked = async () => (await json('check', 'app.json')).notChecked.length;

async function afterParking(template: object, options = {}) {
  const aws = emulate(template, options);
  aws.function('Runner').handle(() => Promise.reject(new Error('broken')));
  aws.queue('Jobs').send('one');
  await aws.advance(3600);
  return aws;
}

describe('a topic that pages someone', () => {
  const SSM_TYPE = 'AWS::SSM::Parameter::Value<String>';
  const either = (other: unknown) => ({ 'Fn::If': ['IsLive', imported('ops-Pager'), other] });

  test.each([
    [ARN, notifying(ARN)],
    ['prod-pager', notifying(ARN)],
    [ARN, notifying({ 'Fn::Sub': 'arn:aws:sns:${AWS::Region}:${AWS::AccountId}:prod-pager' })],
    ['ops-Pager', notifying(imported('ops-Pager'))],
    ['*-Pager', notifying({ 'Fn::ImportValue': { 'Fn::Sub': '${Stage}-Pager' } })],
    ['Pager', notifying(ref('Pager'), { Pager: { Type: 'String' } })],
    ['Pager', notifying(ref('Pager'), { Pager: { Type: 'String', Default: ARN } })],
    ['/ops/pager', notifying(ref('Pager'), { Pager: { Type: SSM_TYPE, Default: '/ops/pager' } })],
    ['/ops/pager', notifying('{{resolve:ssm:/ops/pager:3}}')],
    ['ops-*', notifying(either(imported('ops-Chat')))],
  ])('may be named as %s (%#)', async (name, template) => {
    withSettings('', template);
    expect([await topicsNotChecked(), await poison()]).toEqual([2, 'skipped']);
    withSettings({ outside: { pagingTopics: [name] } }, template);
    expect(await topicsNotChecked()).toBe(0);
    expect(await poison()).toBe('pass');
  });

  test.each([
    ['*-prod-*', imported('ops-nonprod-Pager')],
    [ARN, ARN.replace('1111', '9999')],
    ['ops-Pager', either(imported('ops-Chat'))],
    ['*', either(ref('AWS::NoValue'))],
  ])('%s does not vouch for %j', async (name, action) => {
    withSettings({ outside: { pagingTopics: [name] } }, notifying(action));
    expect(await topicsNotChecked()).toBe(2);
  });

  test('a name that no alarm notifies draws a warning', async () => {
    withSettings('outside:\n  pagingTopics:\n    - ops-Pagr', notifying(imported('ops-Pager')));
    expect((await cli('check', 'app.json')).stderr).toMatch(/yaml:3: no alarm notifies ops-Pagr.*mean ops-Pager\?/);
  });

  test('it draws the warning in a template that has no environments too', async () => {
    withSettings({ outside: { pagingTopics: ['OnCal'] } }, stackWith());
    expect((await cli('check', 'app.json')).stderr).toMatch(/no alarm notifies OnCal\b/);
  });

  test('may be in the template and subscribed to by hand, but CloudWatch must be able to publish', async () => {
    const byHand = { 'OnCall.Subscription': undefined };
    const settings = { outside: { pagingTopics: 'OnCall' } };
    withSettings(settings, stackWith(byHand));
    expect((await json('check', 'app.json')).exitCode).toBe(0);
    expect((await json('check', 'app.json', '--no-config')).exitCode).toBe(1);
    expect(await afterParking(stackWith(byHand))).toHavePaged();

    withSettings(settings, stackWith(byHand, { 'OnCall.KmsMasterKeyId': 'alias/aws/sns' }));
    expect(gradesIn(await json('check', 'app.json'))).toContain('error alarm-topic-denied');
    expect((await json('drill', 'app.json', '--drill', 'poison')).exitCode).toBe(1);
  });

  test('every output says that it was taken on trust', async () => {
    const template = notifying(imported('ops-Pager'));
    withSettings({ outside: { pagingTopics: 'ops-*' } }, template);
    const commands = [
      ...['text', 'json', 'sarif', 'junit'].map((format) => ['check', 'app.json', '--format', format]),
      ...['text', 'json', 'markdown'].map((format) => ['drill', 'app.json', '--drill', 'poison', '--format', format]),
      ...['text', 'json', 'markdown'].map((format) => ['diff', 'app.json', 'app.json', '--format', format]),
    ];
    for (const command of commands) expect((await cli(...command)).stdout).toMatch(/ops\\?-Pager pages someone/);
    for (const format of ['junit', 'html']) {
      const { stdout } = await cli('drill', 'app.json', '--drill', 'burst', '--format', format);
      expect(stdout).toContain('Taken on trust: The topic ops-Pager pages someone.');
    }
    const { results } = await drill(template, { drills: ['poison'] });
    expect(results[0].assumptions).toContain('The settings say that ops-Pager pages someone.');
  });
});

test('alarms that are routed elsewhere need no action, for rules, drills and matchers alike', async () => {
  const template = stackWith(REPEAT_ALARM, QUIET_ALARMS, { 'ParkedGrowth.AlarmActions': undefined });
  withSettings({ outside: { alarmsRoutedElsewhere: true } }, template);
  expect((await json('check', 'app.json')).exitCode).toBe(0);
  expect(await poison()).toBe('pass');
  expect(await afterParking(template)).toHavePaged();
  expect(await afterParking(template, { configFile: false })).not.toHavePaged();

  withSettings({ outside: { alarmsRoutedElsewhere: ['Jobs*'] } }, template);
  const { findings } = await json('check', 'app.json');
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { resource: 'ParkedDepth' },
    { resource: 'ParkedGrowth' },
  ]);
});

test('alarms that are made elsewhere are not missed, and not taken to have paged', async () => {
  const template = stackWith({ JobsAge: undefined, ParkedDepth: undefined });
  withSettings({ outside: { alarmsMadeElsewhere: ['Parked'] } }, template);
  const grades = gradesIn(await json('check', 'app.json'));
  expect(grades.filter((grade) => grade.startsWith('error'))).toEqual(['error no-age-alarm']);
  expect(grades).not.toContain('info no-repeat-alarm');
  const { drills } = await json('drill', 'app.json', '--drill', 'poison');
  expect(drills).toMatchObject([{ verdict: 'skipped', summary: expect.stringContaining('made elsewhere') }]);
  const aws = await afterParking(template);
  expect(() => expect(aws).not.toHavePaged()).toThrow('made elsewhere');
});

test('complete leaves no room for a subscriber in another template', async () => {
  const template = stackWith(REPEAT_ALARM, { 'OnCall.Subscription': undefined, 'OnCall.TopicName': 'on-call' });
  withSettings('', template);
  expect([(await json('check', 'app.json')).exitCode, await poison()]).toEqual([0, 'skipped']);
  expect((await json('check', 'app.json', '--complete')).exitCode).toBe(1);
  withSettings({ outside: { complete: true } }, template);
  expect([(await json('check', 'app.json')).exitCode, await poison()]).toEqual([1, 'fail']);
  expect((await json('check', 'app.json', '--no-complete')).exitCode).toBe(0);
  expect((await drill(template, { drills: ['poison'], complete: false })).results[0].verdict).toBe('skipped');
});
