import { check } from '../../src/rules';
import { mayInvoke } from '../support/emulator';
import {
  allow,
  arn,
  consume,
  ENCRYPTED,
  filter,
  FROM_TOPIC,
  grant,
  mapping,
  PIPED,
  queuePolicy,
  ref,
  resource,
  role,
  stackWith,
} from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const OPEN = {
  Parameters: { Stage: { Type: 'String' }, Tries: { Type: 'Number' } },
  Conditions: { Live: { 'Fn::Equals': [ref('Stage'), 'blue'] }, Trial: { 'Fn::Not': [{ Condition: 'Live' }] } },
};
const checked = (...changes) => check(topologyFrom({ ...OPEN, ...stackWith(...changes) }));
const when = (Condition, declaration) => ({ ...declaration, Condition });
const eitherMapping = (live, trial) => ({
  Trigger: when('Live', mapping('Jobs', 'Runner', live)),
  Other: when('Trial', mapping('Jobs', 'Runner', trial)),
});
const CAPPED = { ScalingConfig: { MaximumConcurrency: 4 } };
const MAIL = resource('SNS::Subscription', { TopicArn: ref('OnCall'), Protocol: 'email', Endpoint: 'ops@example.com' });
const VIA_IRELAND = {
  ...allow('kms:Decrypt', arn('Key')),
  Condition: { StringEquals: { 'kms:ViaService': 'sqs.eu-west-1.amazonaws.com' } },
};

test.each([
  ['a TLS policy that may not be created', 'Jobs', /Stage/, [{ JobsPolicy: when('Live', queuePolicy('Jobs')) }]],
  [
    'a grant that may not be created',
    'Feed',
    /Stage/,
    [FROM_TOPIC, { JobsPolicy: when('Live', FROM_TOPIC.JobsPolicy) }],
  ],
  [
    'a pager that may not be subscribed',
    'Jobs',
    /Stage/,
    [{ OnCall: resource('SNS::Topic'), Mail: when('Live', MAIL) }],
  ],
  ['filters that may never meet', 'Jobs', /Stage/, [eitherMapping({ FilterCriteria: filter({ body: ['a'] }) }, {})]],
  [
    'caps that may never add up',
    'Runner',
    /Stage/,
    [{ 'Runner.ReservedConcurrentExecutions': 4 }, eitherMapping(CAPPED, CAPPED)],
  ],
  [
    'an open count in a JSON string',
    'Jobs',
    /RedrivePolicy/,
    [{ 'Jobs.RedrivePolicy': { 'Fn::Sub': '{"deadLetterTargetArn":"${Parked.Arn}","maxReceiveCount":${Tries}}' } }],
  ],
  [
    'a key grant for one Region',
    'Trigger',
    /names no Region/,
    [ENCRYPTED, { RunnerRole: role(consume('Jobs'), VIA_IRELAND) }],
  ],
  ['a property that may be misspelt', 'Jobs', /VisiblityTimeout/, [{ 'Jobs.VisiblityTimeout': 300 }]],
  [
    'a pipe that does not wait for its function',
    'Jobs',
    /visibility/,
    [
      PIPED,
      {
        'Runner.Timeout': 900,
        'Trigger.TargetParameters': { LambdaFunctionParameters: { InvocationType: 'FIRE_AND_FORGET' } },
      },
    ],
  ],
])('%s is not checked, and draws no finding', (_name, logicalId, reason, changes) => {
  const { findings, notChecked } = checked(...changes);
  // That a pipe does not wait is known, although its target's time is not.
  expect(findings.filter(({ rule }) => rule !== 'pipe-does-not-wait').map(({ message }) => message)).toEqual([]);
  expect(notChecked.filter(({ part }) => part.logicalId === logicalId).map((gap) => gap.reason)).toContainEqual(
    expect.stringMatching(reason),
  );
});

test('two policies under one condition are certain to clash', () => {
  const { findings } = checked({
    JobsPolicy: when('Live', queuePolicy('Jobs')),
    Extra: when('Live', queuePolicy('Jobs', grant('sns', 'sqs:SendMessage'))),
  });
  expect(findings.map(({ rule }) => rule)).toEqual(['multiple-policies']);
});

test('a public statement about another queue does not expose this one', () => {
  expect(
    checked({ JobsPolicy: queuePolicy('Jobs', { ...allow('sqs:SendMessage', arn('Parked')), Principal: '*' }) })
      .findings,
  ).toEqual([]);
});

test('an EventBridge rule on the state changes of an alarm stands in for its actions', () => {
  const EventPattern = {
    source: ['aws.cloudwatch'],
    resources: [arn('ParkedDepth')],
    detail: { state: { value: ['ALARM'] } },
  };
  const Announce = resource('Events::Rule', { EventPattern, Targets: [{ Id: 'pager', Arn: arn('Runner') }] });
  const Permission = mayInvoke('events', 'Runner');
  expect(checked({ 'ParkedDepth.AlarmActions': undefined, Announce, Permission })).toMatchObject({
    findings: [],
    notChecked: [],
  });
});
