import fc from 'fast-check';
import { MessageStore } from '../../../src/emulator/sqs/store';
import { AGE, alarm, DEPTH, DRAINED, FIFO, POLLED, QUIET_ALARMS, SECOND_CONSUMER } from '../../support/sound-stack';
import { drillWith, NO_DLQ } from '../drilling';

let mockRunsEveryRetry = false;
jest.mock('../../../src/drills/harness/alike-retries', () => {
  const { skipAlikeRetries } = jest.requireActual('../../../src/drills/harness/alike-retries');
  return { skipAlikeRetries: (...args) => (mockRunsEveryRetry ? [] : skipAlikeRetries(...args)) };
});

const IN_FLIGHT = 'ApproximateNumberOfMessagesNotVisible';

const skip = jest.spyOn(MessageStore.prototype, 'skipReceives');

function drill(name: 'poison' | 'outage', changes: object[], runsEveryRetry = false) {
  mockRunsEveryRetry = runsEveryRetry;
  skip.mockClear();
  const { queue: _queue, ...result } = drillWith(name, changes, { charts: true });
  return { result, hasSkipped: skip.mock.calls.length > 0 };
}

test('skipping alike retries changes no verdict, figure, story or chart', () => {
  const settings = fc.record({
    'Jobs.VisibilityTimeout': fc.constantFrom(20, 60, 97, 120, 600),
    'Jobs.DelaySeconds': fc.constantFrom(0, 0, 45),
    'Jobs.RedrivePolicy.maxReceiveCount': fc.integer({ min: 35, max: 90 }),
    'Jobs.MessageRetentionPeriod': fc.constantFrom(604_800, 604_800, 7200),
    'Trigger.MaximumBatchingWindowInSeconds': fc.constantFrom(0, 0, 5, 90),
    'Trigger.FunctionResponseTypes': fc.constantFrom(['ReportBatchItemFailures'], []),
    JobsAge: fc.constantFrom(alarm('Jobs', AGE, 100), alarm('Jobs', AGE, 3000, { EvaluationPeriods: 3 })),
    Backlog: fc.oneof(
      fc.constant(undefined),
      fc
        .tuple(fc.constantFrom(DEPTH, IN_FLIGHT), fc.constantFrom(0, 1, 3, 20), fc.constantFrom(60, 300))
        .map(([metric, threshold, Period]) => alarm('Jobs', metric, threshold, { Period })),
    ),
  });
  const fifo = { ...FIFO, 'Trigger.MaximumBatchingWindowInSeconds': undefined };
  const kind = fc.constantFrom({}, fifo, { ...fifo, 'Trigger.BatchSize': 10 }, POLLED, SECOND_CONSUMER, QUIET_ALARMS);
  const parking = fc.constantFrom({}, {}, { ...NO_DLQ, 'JobsAge.EvaluationPeriods': 120 });
  let skipped = 0;
  fc.assert(
    fc.property(fc.constantFrom('poison', 'outage'), fc.tuple(settings, kind, parking), (name, changes) => {
      const { result, hasSkipped } = drill(name, changes);
      expect(drill(name, changes, true)).toEqual({ result, hasSkipped: false });
      if (hasSkipped) skipped++;
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(skipped).toBeGreaterThan(15);
});

test('retries are skipped without a DLQ, too', () => {
  const changes = [NO_DLQ, { 'JobsAge.EvaluationPeriods': 120 }];
  expect(drill('outage', changes)).toEqual({ ...drill('outage', changes, true), hasSkipped: true });
});

test.each([
  ['an alarm counts the receives', { Receives: alarm('Jobs', 'NumberOfMessagesReceived', 500) }],
  ['a retry takes the depth over a threshold', { Backlog: alarm('Jobs', DEPTH, 0) }],
  ['a consumer reads the DLQ', DRAINED],
])('every retry is run when %s', (_, change) => {
  const manyRetries = { 'Jobs.RedrivePolicy.maxReceiveCount': 50, Backlog: alarm('Jobs', DEPTH, 20) };
  expect(drill('poison', [manyRetries]).hasSkipped).toBe(true);
  expect(drill('poison', [manyRetries, change]).hasSkipped).toBe(false);
});
