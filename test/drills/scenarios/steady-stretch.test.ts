/** A run with a chart plays every minute, so it is the measure for one that skips the minutes that repeat. */
import fc from 'fast-check';
import { DrillRun } from '../../../src/drills/harness/run';
import { Metrics } from '../../../src/emulator/cloudwatch/metrics';
import { AGE, alarm, DEPTH, DRAINED, FIFO, mathAlarm, POLLED, ref, stackWith } from '../../support/sound-stack';
import { drillTemplate } from '../drilling';

/** The outage drill's result, the changes of each alarm during the outages, and whether it skipped a stretch. */
function outage(changes: object[], options: object) {
  const skip = jest.spyOn(Metrics.prototype, 'repeatLastMinute');
  const begin = jest.spyOn(DrillRun.prototype, 'startScenarioNow');
  const { queue: _queue, runs: _runs, ...result } = drillTemplate('outage', stackWith(...changes), options);
  const states = begin.mock.contexts.map(({ events }) =>
    events
      .flatMap((event) => (event.type === 'alarm-changed' ? `${event.alarm.label} ${event.at} ${event.state}` : []))
      .sort(),
  );
  const hasSkipped = skip.mock.calls.length > 0;
  jest.restoreAllMocks();
  return { result, states, hasSkipped };
}

function skipsWithoutTrace(changes: object[], options: object = {}) {
  const { hasSkipped, ...quick } = outage(changes, options);
  expect(outage(changes, { ...options, charts: true })).toEqual({ ...quick, hasSkipped: false });
  return hasSkipped;
}

const window = fc.constantFrom(
  { Period: 60, EvaluationPeriods: 400 },
  { Period: 3600, EvaluationPeriods: 6, DatapointsToAlarm: 4 },
  { Period: 21_600, EvaluationPeriods: 1 },
  { Period: 300, EvaluationPeriods: 2 },
);
const anyAlarm = (queue: string, metrics: string[], thresholds: number[]) =>
  fc
    .record({
      metric: fc.constantFrom(...metrics),
      threshold: fc.constantFrom(...thresholds),
      periods: window,
      Statistic: fc.constantFrom('Maximum', 'Average', 'Sum', 'Minimum'),
      TreatMissingData: fc.constantFrom('notBreaching', 'missing'),
    })
    .map(({ metric, threshold, periods, ...more }) => alarm(queue, metric, threshold, { ...periods, ...more }));

/** These page nobody, so that the run goes on, and their changes show what the metrics were. */
const SILENT = { AlarmActions: [] };
const witness = fc.constantFrom(
  mathAlarm('Parked', 'DIFF(m0)', [DEPTH], 0, SILENT),
  mathAlarm('Parked', 'IF(m0 > 150 AND m0 < 250, 1, 0)', [DEPTH], 0, { ...SILENT, EvaluationPeriods: 20 }),
  alarm('Jobs', 'NumberOfMessagesReceived', 1, { ...SILENT, ComparisonOperator: 'LessThanThreshold' }),
  alarm('Jobs', 'SentMessageSize', 300, { ...SILENT, Statistic: 'Sum', Period: 10_800 }),
  alarm('Runner', 'Errors', 200, {
    ...SILENT,
    Namespace: 'AWS/Lambda',
    Dimensions: [{ Name: 'FunctionName', Value: ref('Runner') }],
    Statistic: 'Sum',
    Period: 14_400,
  }),
);

test('skipping the minutes that repeat changes no result, and no alarm', () => {
  const stacks = fc.tuple(
    fc.record({
      'Jobs.VisibilityTimeout': fc.constantFrom(30, 60, 97, 120, 185),
      'Jobs.DelaySeconds': fc.constantFrom(0, 0, 45),
      'Jobs.RedrivePolicy.maxReceiveCount': fc.integer({ min: 1, max: 5 }),
      'Parked.MessageRetentionPeriod': fc.constantFrom(1_209_600, 1_209_600, 14_400),
      'Trigger.MaximumBatchingWindowInSeconds': fc.constantFrom(0, 0, 5, 90),
      JobsAge: anyAlarm('Jobs', [AGE, AGE, 'ApproximateNumberOfMessagesNotVisible'], [2, 100, 400]),
      ParkedDepth: anyAlarm('Parked', [DEPTH, DEPTH, AGE], [0, 200, 450]),
      Witness: witness,
    }),
    fc.constantFrom({}, {}, { ...FIFO, 'Trigger.MaximumBatchingWindowInSeconds': undefined }, POLLED),
  );
  let skipped = 0;
  fc.assert(
    fc.property(stacks, fc.constantFrom(undefined, undefined, 0.05), ([settings, kind], rate) => {
      const withoutFunction = kind === POLLED && JSON.stringify(settings.Witness).includes('AWS/Lambda');
      if (skipsWithoutTrace([settings, kind, withoutFunction ? { Witness: undefined } : {}], { rate })) skipped++;
    }),
    { seed: 1, numRuns: 16 },
  );
  expect(skipped).toBeGreaterThan(5);
});

test('an alarm that needs nearly all the dead letters pages at the same moment', () => {
  const Witness = alarm('Jobs', 'ApproximateNumberOfMessagesNotVisible', 5, SILENT);
  const change = { ParkedDepth: alarm('Parked', DEPTH, 450), Witness };
  expect(skipsWithoutTrace([change])).toBe(true);
  expect(outage([change], {}).result.figures.failingPagedAfter).toBeGreaterThan(450 * 60);
});

const LONG_ALARMS = { 'JobsAge.EvaluationPeriods': 600, 'ParkedDepth.EvaluationPeriods': 600 };

test('the traffic reaches its limit on events at the same moment', () => {
  const silent = { 'ParkedDepth.AlarmActions': [], 'JobsAge.Period': 3600, 'JobsAge.EvaluationPeriods': 48 };
  expect(skipsWithoutTrace([LONG_ALARMS, silent], { rate: 0.1 })).toBe(true);
  expect(outage([LONG_ALARMS, silent], { rate: 0.1 }).result.summary).toMatch(/traffic/);
});

test.each([
  ['a consumer reads the DLQ', [DRAINED], {}],
  ['the minutes get unequal numbers of messages', [], { rate: 0.0168 }],
  ['the function is throttled', [{ 'Runner.ReservedConcurrentExecutions': 1, 'Trigger.BatchSize': 1 }], { rate: 0.05 }],
])('nothing is skipped when %s', (_, changes, options) => {
  expect(outage([LONG_ALARMS, ...changes], options).hasSkipped).toBe(false);
});
