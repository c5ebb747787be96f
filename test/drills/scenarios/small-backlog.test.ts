/** A run with a chart sends every message, so it is the measure for one that sends fewer. */
import fc from 'fast-check';
import { DrillRun } from '../../../src/drills/harness/run';
import { AGE, alarm, arn, DEPTH, FIFO, grant, POLLED, queuePolicy, ref, resource } from '../../support/sound-stack';
import { drillWith } from '../drilling';

const send = jest.spyOn(DrillRun.prototype, 'send');

function outage(changes: object[], options: object) {
  send.mockClear();
  const { queue: _queue, runs: _runs, ...result } = drillWith('outage', changes, options);
  return { result, sent: send.mock.calls.length };
}

const SILENT = { AlarmActions: [] };
const IDLENESS = alarm('Runner', 'Invocations', 1, {
  Namespace: 'AWS/Lambda',
  Dimensions: [{ Name: 'FunctionName', Value: ref('Runner') }],
  ComparisonOperator: 'LessThanThreshold',
  TreatMissingData: 'breaching',
  EvaluationPeriods: 5,
});

test('a backlog in small changes no verdict, figure or story', () => {
  const settings = fc.record({
    'Jobs.MessageRetentionPeriod': fc.constantFrom(600, 7230, 28_800, 28_800, 28_800),
    'Jobs.VisibilityTimeout': fc.constantFrom(20, 120),
    'Runner.ReservedConcurrentExecutions': fc.constantFrom(undefined, undefined, undefined, 1, 4),
    'Trigger.ScalingConfig': fc.constantFrom(undefined, undefined, undefined, { MaximumConcurrency: 7 }),
    'Trigger.BatchSize': fc.constantFrom(1, 3, 7, 10),
    JobsAge: fc.oneof(
      fc.integer({ min: 60, max: 9000 }).map((threshold) => alarm('Jobs', AGE, threshold)),
      fc.integer({ min: 0, max: 600 }).map((threshold) => alarm('Jobs', DEPTH, threshold)),
      fc.constantFrom(undefined, alarm('Jobs', AGE, 300, SILENT), alarm('Jobs', DEPTH, 50, SILENT)),
    ),
  });
  const unusual = [FIFO, POLLED, { Idleness: IDLENESS }, { 'Jobs.DelaySeconds': 900 }];
  const kind = fc.oneof({ arbitrary: fc.constant({}), weight: 2 }, fc.constantFrom<object>(...unusual));
  const options = fc.record({
    rate: fc.constantFrom(undefined, 0.1),
    processingTime: fc.constantFrom(undefined, undefined, 0.7, 2.5),
  });
  const shortened = { drained: 0, lost: 0 };
  fc.assert(
    fc.property(fc.tuple(settings, kind), options, (changes, given) => {
      const [quick, full] = [outage(changes, given), outage(changes, { ...given, charts: true })];
      expect(quick.result).toEqual(full.result);
      if (quick.sent < full.sent) shortened['drainedAfter' in full.result.figures ? 'drained' : 'lost']++;
    }),
    { seed: 1, numRuns: 50 },
  );
  expect(Math.min(shortened.drained, shortened.lost)).toBeGreaterThan(4);
});

const TOLD_OF_ITS_OWN_ALARMS = {
  JobsPolicy: queuePolicy('Jobs', grant('sns', 'sqs:SendMessage', ref('OnCall'))),
  Feed: resource('SNS::Subscription', { TopicArn: ref('OnCall'), Protocol: 'sqs', Endpoint: arn('Jobs') }),
};
const SLOW_BACKLOG_ALARM = {
  'Jobs.MessageRetentionPeriod': 7200,
  JobsAge: alarm('Jobs', DEPTH, 50, { EvaluationPeriods: 100 }),
};
const SLOW_FUNCTION = { 'Runner.Timeout': 900, 'Jobs.VisibilityTimeout': 5400, 'Trigger.BatchSize': 1 };

test.each([
  ['an alarm adds a message to the backlog', TOLD_OF_ITS_OWN_ALARMS, { processingTime: 1.5 }],
  ['a maximum concurrency splits the waves', { 'Trigger.ScalingConfig': { MaximumConcurrency: 7 } }, { rate: 0.2 }],
  ['a backlog alarm is within reach, but too slow', SLOW_BACKLOG_ALARM, {}],
  ['the drain uses up the concurrency of the account', SLOW_FUNCTION, { rate: 0.25, processingTime: 600 }],
])('the figures are those of the full run when %s', (_, change, options) => {
  expect(outage([change], options).result).toEqual(outage([change], { ...options, charts: true }).result);
});
