import { check, narrowToQueues } from '../../src/rules';
import { topologyOf } from '../../src/template';
import { asComplete } from '../../src/topology/complete';
import { AGE, alarm, queue, ref, stackWith } from '../support/sound-stack';

const IS_LIVE = { IsLive: { 'Fn::Equals': [ref('Stage'), 'production'] } };
const STAGE = { Stage: { Type: 'String', Default: 'dev' } };
const ifLive = (live, otherwise) => ({ 'Fn::If': ['IsLive', live, otherwise] });
const receives = (count) => stackWith({ 'Jobs.RedrivePolicy.maxReceiveCount': count });
const staged = (template) => ({ Parameters: STAGE, Conditions: IS_LIVE, ...template });

const read = (templates, parameters = {}) =>
  topologyOf(
    Object.entries<object>(templates).map(([name, template]) => ({ name, template })),
    { parameters },
  );
const graded = (topology) => check(topology).findings.filter(({ severity }) => severity !== 'info');
const findingsIn = (app, parameters = {}) => graded(read({ app }, parameters));

test.each([
  ['a condition', 'Stage=production', staged(receives(ifLive(1, 6)))],
  [
    'a parameter without a default',
    'Stage=production',
    { ...staged(receives(ifLive(1, 6))), Parameters: { Stage: { Type: 'String' } } },
  ],
  [
    'the first key of a mapping',
    'Stage=prod',
    {
      Parameters: STAGE,
      Mappings: { Sizes: { dev: { receives: 6 }, prod: { receives: 1 } } },
      ...receives({ 'Fn::FindInMap': ['Sizes', ref('Stage'), 'receives'] }),
    },
  ],
  [
    'the second key of a mapping',
    'Stage=prod-eu',
    {
      Parameters: STAGE,
      Mappings: { Sizes: { receives: { dev: 6, 'prod-test': 6, 'prod-eu': 1 } } },
      ...receives({ 'Fn::FindInMap': ['Sizes', 'receives', ref('Stage')] }),
    },
  ],
  [
    'a flag',
    'IsProduction=true',
    {
      Parameters: { IsProduction: { Type: 'String', Default: 'false' } },
      Conditions: { IsLive: { 'Fn::Equals': [ref('IsProduction'), 'true'] } },
      ...receives(ifLive(1, 6)),
    },
  ],
])('a fault that %s keeps for production is an error that names %s', (_, value, app) => {
  expect(findingsIn(app)).toMatchObject([
    { rule: 'max-receive-count-low', severity: 'error', message: expect.stringContaining(`holds with ${value}.`) },
  ]);
});

test('a value that is given is the only one judged', () => {
  expect(findingsIn(staged(receives(ifLive(1, 6))), { Stage: 'dev' })).toEqual([]);
  expect(findingsIn(staged(receives(ifLive(6, 1))), { Stage: 'dev' })).toMatchObject([{ severity: 'error' }]);
});

test('a fault that production lacks is a warning, unless the deploy fails', () => {
  expect(findingsIn(staged(receives(ifLive(6, 1))))).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('not found with Stage=production.') },
  ]);
  expect(findingsIn(staged(stackWith({ 'Jobs.VisibilityTimeout': ifLive(120, 5) })))).toMatchObject([
    { rule: 'visibility-below-timeout', severity: 'error' },
  ]);
});

test('a fault of every environment is reported once, and names none', () => {
  expect(findingsIn(staged(receives(1)))).toMatchObject([{ message: expect.not.stringContaining('Stage') }]);
});

test('a queue that only production has is judged', () => {
  const app = staged(stackWith({ AuditDlq: { ...queue(), Condition: 'IsLive' } }));
  expect(findingsIn(app)).toContainEqual(expect.objectContaining({ rule: 'no-dlq-alarm', severity: 'error' }));
});

test('a finding of production is kept when the result is narrowed to its queue', () => {
  const topology = asComplete(read({ app: staged(receives(ifLive(1, 6))) }));
  const { findings } = narrowToQueues(check(topology), topology.all('queue').slice(0, 1), topology);
  expect(findings[0]).toMatchObject({ rule: 'max-receive-count-low', severity: 'error' });
});

test('a stack that only builds names from its environment follows the others to production', () => {
  const name = (parameter) => ({ 'Fn::Sub': `\${${parameter}}-jobs` });
  const app = staged(stackWith({ 'Jobs.QueueName': name('Stage'), JobsAge: undefined }));
  const JobsAge = alarm('Jobs', AGE, 900, { Dimensions: [{ Name: 'QueueName', Value: name('Env') }] });
  const alarms = { Parameters: { Env: STAGE.Stage }, Resources: { JobsAge, OnCall: app.Resources.OnCall } };
  expect(graded(read({ app, alarms }))).toEqual([]);
});

test('production is not checked, and does not pass, when it cannot be resolved', () => {
  const app = {
    ...staged(stackWith({ 'Jobs.DelaySeconds': ifLive({ 'Fn::If': ['Loop', 1, 2] }, 0) })),
    Conditions: { ...IS_LIVE, Loop: { Condition: 'Loop' } },
  };
  expect(check(read({ app })).notChecked.map(({ cause }) => cause.kind)).toContain('production-unreadable');
});
