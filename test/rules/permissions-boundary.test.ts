/** From IAM's "Permissions boundaries for IAM entities": a role may do what both policies and boundary allow. */
import { notDrilled, runDrills } from '../../src/drills';
import { check } from '../../src/rules';
import { asComplete } from '../../src/topology/complete';
import * as sound from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const { allow, arn, document, ref, resource, stackWith } = sound;

const bounded = (role, ...statements) => ({
  Boundary: resource('IAM::ManagedPolicy', { PolicyDocument: document(...statements) }),
  [`${role}.PermissionsBoundary`]: ref('Boundary'),
});
const LOGS_ONLY = allow('logs:*', '*');
const admitted = (Principal) => ({
  JobsPolicy: sound.queuePolicy('Jobs', {
    ...sound.consume('Jobs'),
    Principal,
    Condition: { ArnEquals: { 'aws:PrincipalArn': arn('RunnerRole') } },
  }),
});

test.each<[string, string[], object[]]>([
  ['allows SQS', [], [bounded('RunnerRole', allow('sqs:*', '*'))]],
  ['leaves SQS out', ['mapping-role-denied'], [bounded('RunnerRole', LOGS_ONLY)]],
  [
    'denies deletes',
    ['mapping-role-denied'],
    [bounded('RunnerRole', allow('*', '*'), { ...allow('sqs:DeleteMessage', '*'), Effect: 'Deny' })],
  ],
  ['leaves the key out', ['consumer-denied'], [sound.ENCRYPTED, bounded('RunnerRole', allow('sqs:*', '*'))]],
  ["leaves out a worker's queue", ['consumer-denied'], [sound.POLLED, bounded('RunnerRole', LOGS_ONLY)]],
  [
    'leaves out a queue that admits the role by its ARN',
    ['mapping-role-denied'],
    [bounded('RunnerRole', LOGS_ONLY), admitted({ AWS: arn('RunnerRole') })],
  ],
  ['leaves out a queue that admits its sessions', [], [bounded('RunnerRole', LOGS_ONLY), admitted('*')]],
])('a boundary that %s draws %j, and the drill agrees', (_, rules, changes) => {
  const topology = topologyFrom(stackWith(...changes));

  const errors = check(topology).findings.filter(({ severity }) => severity === 'error');
  const [delivery] = runDrills(topology, { drills: ['delivery'] });

  expect(errors.map(({ rule }) => rule)).toEqual(rules);
  expect(errors.filter(({ message, fix }) => !/boundary/.test(message) || !/boundary/.test(fix))).toEqual([]);
  expect(delivery.verdict).toBe(rules.length > 0 ? 'fail' : 'pass');
});

test('a role that SAM generates gets the boundary of Globals', () => {
  const Events = { Jobs: { Type: 'SQS', Properties: { Queue: arn('Jobs') } } };
  const Runner = resource('Serverless::Function', { Timeout: 20, Events });
  const { Boundary } = bounded('', LOGS_ONLY);
  const template = {
    Transform: 'AWS::Serverless-2016-10-31',
    Globals: { Function: { PermissionsBoundary: ref('Boundary') } },
    ...stackWith({ Runner, Boundary, RunnerRole: undefined, Trigger: undefined }),
  };

  expect(check(topologyFrom(template)).findings.map(({ rule }) => rule)).toContain('mapping-role-denied');
});

test('a boundary outside the templates is not checked, where its role uses a queue', () => {
  const outside = 'arn:aws:iam::111122223333:policy/platform';
  const roles = { Other: sound.role(LOGS_ONLY) };
  const topology = topologyFrom(
    stackWith(roles, { 'RunnerRole.PermissionsBoundary': outside, 'Other.PermissionsBoundary': outside }),
  );

  for (const open of [check(topology).notChecked, notDrilled(topology)]) {
    expect(open.map(({ part, cause }) => `${part.label} ${cause.kind}`)).toEqual(['RunnerRole boundary-unread']);
  }
});

test('a boundary that cannot be read is not checked, even if the templates are said to be complete', () => {
  const template = stackWith({ 'RunnerRole.PermissionsBoundary': 'arn:aws:iam::111122223333:policy/Platform' });

  const { notChecked } = check(asComplete(topologyFrom(template)));

  expect(notChecked).toMatchObject([{ cause: { kind: 'boundary-unread' } }]);
});
