import fc from 'fast-check';
import { drillTemplate, drillWith, NO_ALARMS, NO_DLQ } from './drilling';
import { DAY } from '../../src/common/duration';
import { DRILL_NAMES, runDrills } from '../../src/drills';
import { arn, FIFO, FROM_TOPIC, POLLED, queue, ref, REPEAT_ALARM, stackWith } from '../support/sound-stack';
import { topologyFrom } from '../support/topology';

const drillAll = (template, options = {}) => runDrills(topologyFrom(template), options);
const verdictsOf = (results, id = 'Jobs') =>
  Object.fromEntries(
    results.filter((each) => each.queue.logicalId === id).map(({ drill, verdict }) => [drill, verdict]),
  );
const withParameter = (...changes) => ({
  ...stackWith(REPEAT_ALARM, ...changes),
  Parameters: { Given: { Type: 'String' } },
});
const every = (verdict) => Object.fromEntries(DRILL_NAMES.map((name) => [name, verdict]));

test('each work queue gets each drill, and a dead-letter queue none of its own', () => {
  const results = drillAll(stackWith(REPEAT_ALARM, FROM_TOPIC));

  expect(results.map((result) => `${result.queue.label} ${result.drill} ${result.verdict}`)).toEqual(
    DRILL_NAMES.map((name) => `Jobs ${name} pass`),
  );
});

describe('what the templates do not tell', () => {
  test('an unknown visibility holds back the drills that rest on it, and names the option', () => {
    const template = withParameter({ 'Jobs.VisibilityTimeout': ref('Given') });

    expect(verdictsOf(drillAll(template))).toMatchObject({
      delivery: 'pass',
      poison: 'skipped',
      slow: 'skipped',
      flaky: 'pass',
    });
    expect(drillTemplate('slow', template).summary).toContain('--parameter Given=VALUE');
    expect(verdictsOf(runDrills(topologyFrom(template, { parameters: { Given: '120' } })))).toEqual(every('pass'));
  });

  test('an unknown retention gives no figure for how long an outage is survived', () => {
    const { figures } = drillTemplate('outage', withParameter({ 'Jobs.MessageRetentionPeriod': ref('Given') }));

    expect([figures.pagedAfter, figures.survivedFor]).toEqual([960, undefined]);
  });

  test('it does not excuse a failure that it could not overturn', () => {
    expect(drillTemplate('poison', withParameter(NO_DLQ, { 'Jobs.VisibilityTimeout': ref('Given') })).verdict).toBe(
      'fail',
    );
  });

  test('an unknown redrive policy is no proof of loss', () => {
    const template = withParameter(NO_DLQ, {
      'Jobs.RedrivePolicy': {
        'Fn::If': ['Wanted', { deadLetterTargetArn: ref('Given'), maxReceiveCount: 5 }, ref('AWS::NoValue')],
      },
    });

    expect(
      drillTemplate('poison', { ...template, Conditions: { Wanted: { 'Fn::Equals': [ref('Given'), 'x'] } } }).headline,
    ).toBe('lost?');
  });

  test('a dead-letter queue in another template still takes the message', () => {
    const { verdict, figures } = drillTemplate(
      'poison',
      withParameter(NO_DLQ, { 'Jobs.RedrivePolicy': { deadLetterTargetArn: ref('Given'), maxReceiveCount: 2 } }),
    );

    expect([verdict, figures.parkedAfter, figures.readableFor]).toEqual(['skipped', 240, undefined]);
  });

  test('a page to a topic in another template is timed, but is no pass', () => {
    const { verdict, figures } = drillTemplate('outage', withParameter({ 'JobsAge.AlarmActions': [ref('Given')] }));

    expect([verdict, figures.pagedAfter]).toEqual(['skipped', 960]);
  });

  test('an alarm that cannot be evaluated is neither a page nor silence', () => {
    expect(drillTemplate('outage', withParameter({ 'JobsAge.Threshold': ref('Given') })).headline).toBe('unseen?');
  });

  test('a queue that hands out its name may have alarms elsewhere, unless one is here or nothing else is', () => {
    const nameOf = (id) => ({ Value: { 'Fn::GetAtt': [id, 'QueueName'] }, Export: { Name: id } });
    const Outputs = { JobsName: nameOf('Jobs'), ParkedName: nameOf('Parked') };
    const verdictWith = (changes, options = {}) =>
      drillTemplate('outage', { ...stackWith(changes), Outputs }, options).verdict;

    expect(verdictWith(NO_ALARMS)).toBe('skipped');
    expect(verdictWith(NO_ALARMS, { complete: true })).toBe('fail');
    expect(verdictWith({ JobsAge: undefined })).toBe('fail');
  });

  test('a function in another template leaves the settings of its mapping to be drilled', () => {
    const template = withParameter({
      Runner: undefined,
      RunnerRole: undefined,
      'Trigger.FunctionName': ref('Given'),
      'Trigger.FunctionResponseTypes': [],
    });

    expect(verdictsOf(drillAll(template))).toMatchObject({ delivery: 'skipped', poison: 'fail', slow: 'skipped' });
  });

  test('a macro may change anything', () => {
    expect(verdictsOf(drillAll({ ...stackWith(NO_DLQ), Transform: 'Harden' }))).toEqual(every('skipped'));
  });
});

describe('a stack that AWS would refuse', () => {
  const Chores = queue({ RedrivePolicy: { deadLetterTargetArn: arn('Parked'), maxReceiveCount: 5 } });

  test('fails the queue concerned with the reason, and lets no other pass', () => {
    const results = drillAll(stackWith({ 'Jobs.VisibilityTimeout': 19, Chores }));

    expect(verdictsOf(results)).toEqual(every('fail'));
    expect(results[0].summary).toContain('below the 20 s timeout');
    expect(verdictsOf(results, 'Chores')).toEqual({ ...every('skipped'), poison: 'fail', outage: 'fail' });
  });

  test('fails every queue when the fault concerns none of them', () => {
    expect(verdictsOf(drillAll(stackWith({ 'OnCall.TopicName': 'no spaces' })))).toEqual(every('fail'));
  });
});

test('a consumer that processes nothing fails the first drill, and the others are skipped', () => {
  const results = drillAll(stackWith({ 'Trigger.Enabled': false }));

  expect(verdictsOf(results)).toEqual({ ...every('skipped'), delivery: 'fail' });
  expect(results[0].summary).toContain('switched off');
});

test('a chart follows depth, age and the alarm through an outage', () => {
  const { points, alarms, marks } = drillWith('outage', [], { charts: true }).runs![0].chart!;

  expect(marks.map(({ at, text }) => [at, text])).toEqual([
    [0, 'consumer stopped'],
    [960, 'paged'],
    [4560, 'consumer back'],
  ]);
  expect(Math.max(...points.map(({ age }) => age))).toBeCloseTo(4560, -1);
  expect(points.at(-1)!.depth).toBe(0);
  expect(alarms.find(({ alarm }) => alarm === 'JobsAge')!.changes).toContainEqual({ at: 960, state: 'ALARM' });
});

test('any settings give an answer, which a seed replays and charts do not change', () => {
  const settings = fc.record({
    'Jobs.VisibilityTimeout': fc.constantFrom(0, 20, 121, 43_200),
    'Jobs.MessageRetentionPeriod': fc.constantFrom(60, 3600, 14 * DAY),
    'Jobs.DelaySeconds': fc.constantFrom(0, 30, 900),
    'Jobs.RedrivePolicy.maxReceiveCount': fc.constantFrom(1, 3, 40),
  });
  const variants = fc.subarray<object>([FIFO, POLLED, NO_DLQ]);

  fc.assert(
    fc.property(settings, variants, fc.nat(), (changes, chosen, seed) => {
      const template = stackWith(changes, ...chosen);
      const [plain, charted] = [false, true].map((charts) => drillAll(template, { seed, charts, processingTime: 1 }));
      const essence = (results) =>
        results.map(({ verdict, summary, figures, story }) => ({ verdict, summary, figures, story }));

      expect(plain.map(({ verdict }) => verdict)).not.toContain('skipped');
      expect(plain.map(({ summary }) => summary).join()).not.toMatch(/undefined|NaN|Infinity/);
      expect(essence(charted)).toEqual(essence(plain));
    }),
    { seed: 5, numRuns: 20 },
  );
});
