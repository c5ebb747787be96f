import { arn, changes, queue } from './stacks';
import { diff } from '../../src/diff';
import { document, grant, queuePolicy, ref, resource, tlsOnly, topicPolicy } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const policyChanges = (before: object, after: object) => changes(before, after, 'policy');
const JOBS = { Jobs: queue() };
const TLS_ONLY = queuePolicy('Jobs');
const GRANTING = queuePolicy('Jobs', grant('sns', 'sqs:SendMessage'));
const SUBSCRIBED = {
  News: resource('SNS::Topic'),
  Feed: resource('SNS::Subscription', { TopicArn: ref('News'), Protocol: 'sqs', Endpoint: arn('Jobs') }),
};
const retained = (policy) => ({ ...policy, DeletionPolicy: 'Retain' });

describe('a policy resource that leaves while its queue stays', () => {
  test.each([
    ['a changed logical ID', { Old: GRANTING }, { New: GRANTING }, /^unsafe: Old leaves.*also what New writes/],
    [
      'a merge of two',
      { Old: TLS_ONLY, Own: GRANTING },
      { Own: GRANTING },
      /^unsafe: Old leaves.*also what Own writes/,
    ],
    ['a grant still in use', { ...SUBSCRIBED, Old: GRANTING }, SUBSCRIBED, /^unsafe: .*News can no longer send/],
    [
      'a grant for others',
      { Old: GRANTING },
      {},
      /^worse: Old leaves while Jobs stays. That clears whatever policy is live/,
    ],
    ['a retained grant', { Old: retained(GRANTING) }, {}, /^unsafe: .*grants on Jobs stay in force/],
    [
      'a retained grant beside a policy that is not written again',
      { Old: retained(GRANTING), Own: TLS_ONLY },
      { Own: TLS_ONLY },
      /^unsafe: .*stay in force/,
    ],
    ['a retained Deny', { Old: retained(TLS_ONLY) }, {}, /^neutral: .*the live policy of Jobs stays/],
    ['a retained one with a successor', { Old: retained(GRANTING) }, { New: TLS_ONLY }, /^neutral: /],
    ['a retained twin', { Old: retained(GRANTING), Own: GRANTING }, { Own: GRANTING }, /^neutral: /],
  ])('%s', (_, before, after, expected) => {
    expect(policyChanges({ ...JOBS, ...before }, { ...JOBS, ...after })).toEqual([expect.stringMatching(expected)]);
  });

  test('one that also granted access is not said to have only required TLS', () => {
    const overTls = { ...grant('sns', 'sqs:SendMessage'), Condition: { Bool: { 'aws:SecureTransport': 'true' } } };
    expect(policyChanges({ ...JOBS, Old: queuePolicy('Jobs', overTls) }, JOBS)).toEqual([
      expect.stringContaining('with the grants and denials that anything outside these templates relies on'),
    ]);
  });

  test('a topic that feeds only another queue is not said to be cut off', () => {
    const Feed = resource('SNS::Subscription', { TopicArn: ref('News'), Protocol: 'sqs', Endpoint: arn('Mail') });
    const rest = {
      ...JOBS,
      ...SUBSCRIBED,
      Feed,
      Mail: queue(),
      MailPolicy: queuePolicy('Mail', grant('sns', 'sqs:SendMessage')),
    };
    expect(policyChanges({ ...rest, Old: GRANTING }, rest)).toEqual([expect.not.stringContaining('News')]);
  });

  test('one that only required TLS comes with the upgrade step', () => {
    const { changes: found } = diff(topologyFrom({ ...JOBS, Old: TLS_ONLY }), topologyFrom(JOBS), { drills: false });
    expect(found.filter(({ kind }) => kind === 'policy')).toMatchObject([
      { effect: 'worse', fix: expect.stringMatching(/keep the resource.*DeletionPolicy Retain before it leaves/) },
    ]);
  });

  test('one that may leave by a new condition', () => {
    const template = (attributes) => ({
      Parameters: { Stage: { Type: 'String' } },
      Conditions: { Live: { 'Fn::Equals': [ref('Stage'), 'live'] } },
      Resources: { ...JOBS, Old: { ...GRANTING, ...attributes } },
    });
    expect(policyChanges(template({}), template({ Condition: 'Live' }))).toEqual([
      expect.stringContaining('may leave'),
    ]);
  });
});

test('a queue that is taken off the list of a policy resource loses its policy, retained or not', () => {
  const listing = (...names) => ({
    ...JOBS,
    Other: queue(),
    Shared: retained(resource('SQS::QueuePolicy', { Queues: names.map(ref), PolicyDocument: document(tlsOnly()) })),
  });
  expect(policyChanges(listing('Jobs', 'Other'), listing('Other'))).toEqual([
    expect.stringMatching(/^worse: Shared no longer names Jobs. That clears/),
  ]);
});

test('the same goes for a topic, and for a queue outside the templates', () => {
  const topic = { News: resource('SNS::Topic') };
  const onTopic = topicPolicy('News', tlsOnly('sns:Publish'));
  const outside = resource('SQS::QueuePolicy', {
    Queues: ['https://sqs.us-east-1.amazonaws.com/111122223333/jobs'],
    PolicyDocument: document(tlsOnly()),
  });
  expect(policyChanges({ ...topic, A: onTopic, B: outside }, { ...topic, C: onTopic, D: outside })).toEqual([
    expect.stringMatching(/^unsafe: A leaves while News stays/),
    expect.stringMatching(/^unsafe: B leaves while arn:.*:jobs stays/),
  ]);
});

test('a first policy resource overwrites one set elsewhere', () => {
  expect(policyChanges(JOBS, { ...JOBS, New: TLS_ONLY })).toEqual([
    'worse: New is the first policy resource on Jobs, and overwrites any policy set elsewhere.',
  ]);
});

test.each([
  ['is edited', { ...JOBS, Own: TLS_ONLY }, { ...JOBS, Own: GRANTING }],
  ['comes with its queue', { Other: queue() }, { Other: queue(), ...JOBS, Own: TLS_ONLY }],
  ['goes with its queue', { Other: queue(), ...JOBS, Own: TLS_ONLY }, { Other: queue() }],
])('a policy that %s harms no live one', (_, before, after) => {
  expect(policyChanges(before, after)).toEqual([]);
});
