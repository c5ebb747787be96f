import { runDrills } from '../../../src/drills';
import { arn, FROM_TOPIC, PIPED, REPEAT_ALARM, resource, stackWith } from '../../support/sound-stack';
import { topologyFrom } from '../../support/topology';
import { drillTemplate, drillWith } from '../drilling';

const MINUTE = 60;
const HOUR = 3600;

describe('paging in time', () => {
  const AT_EIGHT_HOURS = { 'JobsAge.Threshold': 8 * HOUR };

  test.each([
    [{}, { verdict: 'fail', severity: 'warning', impact: 'unseen', harm: 'late' }],
    [{ pageWithin: HOUR }, { verdict: 'fail', severity: 'error' }],
    [{ pageWithin: 9 * HOUR }, { verdict: 'pass' }],
    [{ pageWithin: HOUR, perQueue: { Jobs: { pageWithin: 9 * HOUR } } }, { verdict: 'pass' }],
    [{ perQueue: { Jobs: { rideOut: MINUTE }, Parked: { pageWithin: HOUR } } }, { severity: 'warning' }],
  ])('a stopped consumer that pages after eight hours, under %j', (objectives, expected) => {
    expect(drillWith('outage', [AT_EIGHT_HOURS], objectives)).toMatchObject(expected);
  });

  test('a failing consumer is timed too', () => {
    const result = drillWith('outage', [{ 'Jobs.RedrivePolicy.maxReceiveCount': 100 }]);

    expect(result).toMatchObject({ harm: 'late', severity: 'warning' });
    expect(result.figures.pagedAfter).toBeLessThan(20 * MINUTE);
    expect(result.figures.failingPagedAfter).toBeGreaterThan(100 * 120);
  });

  test('a poison message is timed from when it is parked', () => {
    const retriedForHours = { 'Jobs.RedrivePolicy.maxReceiveCount': 100 };
    const slowAlarm = { 'ParkedDepth.Period': 300, 'ParkedDepth.EvaluationPeriods': 24, 'ParkedDepth.Threshold': 0 };

    expect(drillWith('poison', [retriedForHours], { pageWithin: 20 * MINUTE }).verdict).toBe('pass');
    expect(drillWith('poison', [slowAlarm], { pageWithin: HOUR })).toMatchObject({ harm: 'late', severity: 'error' });
  });
});

describe('riding out a failing dependency', () => {
  // Six receives, two minutes apart, put the last try at ten minutes.
  test.each([
    [6, {}, { verdict: 'pass' }],
    [5, {}, { severity: 'warning', impact: 'lost', harm: 'parked' }],
    [5, { rideOut: 8 * MINUTE }, { verdict: 'pass' }],
    [5, { rideOut: 0 }, { verdict: 'pass' }],
    [6, { rideOut: 11 * MINUTE }, { severity: 'error', harm: 'parked' }],
  ])('%i receives under %j', (receives, objectives, expected) => {
    expect(drillWith('outage', [{ 'Jobs.RedrivePolicy.maxReceiveCount': receives }], objectives)).toMatchObject(
      expected,
    );
  });

  test('a warning does not hide that the rest could not be judged', () => {
    const result = drillWith('outage', [
      { 'Jobs.RedrivePolicy.maxReceiveCount': 5, 'JobsAge.AlarmActions': ['arn:aws:sns:us-east-1:111122223333:x'] },
    ]);

    expect(result).toMatchObject({ verdict: 'fail', severity: 'warning', isUnsettled: true });
  });
});

test('a second dead letter needs an alarm of its own, and silence is a warning whatever the objective', () => {
  const silent = drillTemplate('poison', stackWith(), { pageWithin: HOUR });
  const heard = drillTemplate('poison', stackWith(REPEAT_ALARM));

  expect(silent).toMatchObject({ severity: 'warning', harm: 'unseen', figures: { pagedAgainAfter: null } });
  expect(heard.verdict).toBe('pass');
  expect(heard.figures.pagedAgainAfter).toBeLessThanOrEqual(2 * MINUTE);
});

describe('grades', () => {
  test('wiring that works ranks below wiring that is broken', () => {
    const unguarded = drillWith('delivery', [FROM_TOPIC, { 'Feed.RedrivePolicy': undefined }]);
    const broken = drillWith('delivery', [FROM_TOPIC, { 'Feed.RedrivePolicy': undefined, JobsPolicy: undefined }], {
      complete: true,
    });

    expect(unguarded).toMatchObject({ harm: 'fragile', severity: 'warning', impact: 'lost' });
    expect(unguarded.summary).toContain('The wiring works.');
    expect(broken).toMatchObject({ harm: 'lost', severity: 'error', impact: 'broken' });
  });

  test.each([
    ['warning', 7 * 24 * HOUR, {}],
    ['error', 4 * 24 * HOUR, {}],
    ['error', 4 * 24 * HOUR, { 'JobsAge.Threshold': 3 * 24 * HOUR }],
    ['error', 2 * 24 * HOUR, {}],
  ])('a DLQ that drops a late failure is a %s with %i s and %j', (severity, retention, change) => {
    const result = drillWith('outage', [{ 'Parked.MessageRetentionPeriod': retention }, change]);

    expect(result).toMatchObject({ harm: 'lost', severity });
  });

  test('work that is repeated only after throttling is a thin margin', () => {
    expect(drillWith('slow', [{ 'Jobs.VisibilityTimeout': 100 }])).toMatchObject({
      severity: 'warning',
      impact: 'margin',
    });
  });

  test.each([
    ['a mapping that is off', [{ 'Trigger.Enabled': false }]],
    ['a pipe that is stopped', [PIPED, { 'Trigger.DesiredState': 'STOPPED' }]],
    ['a function with no concurrency', [{ 'Runner.ReservedConcurrentExecutions': 0 }]],
  ])('%s is one failure', (_name, changes) => {
    const verdicts = runDrills(topologyFrom(stackWith(...changes))).map(({ verdict }) => verdict);

    expect(verdicts).toEqual(['fail', ...Array(5).fill('skipped')]);
    expect(drillWith('burst', changes)).toMatchObject({ severity: 'error', impact: 'broken' });
  });

  test.each([
    ['LambdaFunctionParameters', {}],
    [
      'StepFunctionStateMachineParameters',
      { Flow: resource('StepFunctions::StateMachine'), 'Trigger.Target': arn('Flow') },
    ],
  ])('a pipe that fires and forgets by its %s loses a poison message', (parameters, target) => {
    const forgets = { 'Trigger.TargetParameters': { [parameters]: { InvocationType: 'FIRE_AND_FORGET' } } };

    expect(drillWith('poison', [PIPED, target, forgets])).toMatchObject({
      harm: 'lost',
      figures: { parkedAfter: null },
    });
  });
});
