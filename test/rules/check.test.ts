import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { InputError } from '../../src/aws/errors';
import { baselineIn, check, formatBaseline } from '../../src/rules';
import { readTopology, topologyOf } from '../../src/template';
import { mayInvoke } from '../support/emulator';
import { FAULTS } from '../support/faults';
import { arn, described, ENCRYPTED, FROM_TOPIC, ref, REPEAT_ALARM, resource, stackWith } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const checked = (changes, options?) =>
  check(topologyFrom({ Parameters: { Open: { Type: 'String' } }, ...stackWith(changes) }), options);
const receives = (count) => ({ 'Jobs.RedrivePolicy.maxReceiveCount': count });

test.each([
  'Jobs.VisibilityTimeout',
  'Jobs.RedrivePolicy.maxReceiveCount',
  'Parked.MessageRetentionPeriod',
  'Runner.Timeout',
  'Runner.Role',
  'Runner.ReservedConcurrentExecutions',
  'Trigger.Enabled',
  'ParkedDepth.Threshold',
  'ParkedDepth.Dimensions.0.Value',
  'JobsAge.AlarmActions.0',
])('an unknown %s is not checked, and draws no finding', (path) => {
  const { findings, notChecked } = checked({ [path]: ref('Open') });
  expect(findings.map(({ message }) => message)).toEqual([]);
  expect(notChecked).not.toEqual([]);
});

test('a key that refuses several deliveries is one finding that names them all', () => {
  const [finding] = checked({ ...FROM_TOPIC, ...ENCRYPTED, 'Undelivered.KmsMasterKeyId': arn('Key') }).findings;
  expect(finding.related.map(({ logicalId }) => logicalId).sort()).toEqual(['Feed', 'Jobs', 'Undelivered']);
});

test('findings come by severity, and then by what they do to the messages', () => {
  const { findings } = checked({
    JobsAge: undefined,
    JobsPolicy: undefined,
    'Runner.ReservedConcurrentExecutions': 0,
    ...receives(1),
  });
  expect(findings.map(({ rule, severity, impact }) => `${severity} ${impact} ${rule}`)).toEqual([
    'error broken reserved-concurrency-zero',
    'error lost max-receive-count-low',
    'error unseen no-age-alarm',
    'info margin tls-not-required',
  ]);
});

test('a waiver covers its own rule on its own resource', () => {
  const waiver = described({ waivers: [{ rule: 'tls-not-required', reason: 'Denied by an SCP' }] });
  const { findings, waived } = checked({
    ...REPEAT_ALARM,
    ...waiver,
    JobsPolicy: undefined,
    ParkedPolicy: undefined,
    JobsAge: undefined,
  });
  expect(waived).toMatchObject([{ rule: 'tls-not-required', reason: 'Denied by an SCP', part: { logicalId: 'Jobs' } }]);
  expect(findings.map(({ rule, part }) => `${rule} ${part.logicalId}`)).toEqual([
    'no-age-alarm Jobs',
    'tls-not-required Parked',
  ]);
});

test('the alarms of an unrelated template hide nothing', () => {
  const noisy = stackWith({
    Audit: resource('Events::Rule', {
      EventPattern: { source: ['aws.cloudwatch'] },
      Targets: [{ Id: 'a', Arn: arn('Runner') }],
    }),
    Permission: mayInvoke('events', 'Runner'),
    'Jobs.QueueName': 'jobs',
  });
  const silent = stackWith({ 'ParkedDepth.AlarmActions': undefined, JobsAge: undefined, 'Jobs.QueueName': 'jobs' });
  const { findings } = check(
    topologyOf([
      { name: 'Noisy', template: noisy },
      { name: 'Silent', template: silent },
    ]),
  );
  expect(findings.map(({ fingerprint }) => fingerprint).sort()).toEqual([
    'alarm-notifies-nobody|Silent|ParkedDepth|',
    'no-age-alarm|Silent|Jobs|',
  ]);
});

describe('a baseline', () => {
  const text = formatBaseline(checked(receives(3)).findings);
  const baseline = baselineIn(JSON.parse(text), 'baseline.json');

  test('keeps its format', () => {
    expect(JSON.parse(text)).toEqual({
      version: 1,
      findings: [{ rule: 'max-receive-count-low', stack: 'Test', resource: 'Jobs', severity: 'warning' }],
    });
  });

  test('that the first release wrote still holds every finding', () => {
    const fixture = (name) => join(__dirname, 'fixtures', name);
    const stored = baselineIn(
      JSON.parse(readFileSync(fixture('legacy-baseline.json'), 'utf8')),
      'legacy-baseline.json',
    );
    const { findings, baselined } = check(readTopology([fixture('legacy.yaml')]), { baseline: stored });
    expect(findings).toEqual([]);
    expect(baselined).toHaveLength(stored.findings.length);
  });

  test('holds a finding whose figures change, but not one that gets worse', () => {
    expect(checked(receives(4), { baseline })).toMatchObject({
      findings: [],
      baselined: [{ rule: 'max-receive-count-low' }],
    });
    expect(checked(receives(1), { baseline })).toMatchObject({ findings: [{ severity: 'error' }], baselined: [] });
  });

  test.each([
    ['[]', /not a JSON object/],
    ['{"version":2}', /Upgrade/],
    ['{"version":1,"findings":[{}]}', /finding 1 lacks/],
  ])('%s is refused', (bad, cause) => {
    expect(() => baselineIn(JSON.parse(bad), 'baseline.json')).toThrow(cause);
  });
});

test('no value in any property makes a rule throw', () => {
  const junk = fc.constantFrom(null, '', 'x', -1, 0, true, [], {}, [[]], [{}], ref('Open'));
  const places = (node) =>
    Object.keys(node).flatMap((key) => [[node, key], ...(typeof node[key] === 'object' ? places(node[key]) : [])]);
  fc.assert(
    fc.property(fc.constantFrom(...FAULTS), fc.nat(), junk, ({ template }, index, value) => {
      const { Resources } = JSON.parse(JSON.stringify(template));
      const all = places(Resources);
      const [node, key] = all[index % all.length];
      node[key] = value;
      try {
        expect(check(topologyFrom({ Parameters: { Open: { Type: 'String' } }, Resources })).findings).toBeInstanceOf(
          Array,
        );
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
