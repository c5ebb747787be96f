import fc from 'fast-check';
import { DAY } from '../../../src/common/duration';
import { RunAccount, runDrills } from '../../../src/drills';
import { FIFO, FROM_TOPIC, POLLED, stackWith } from '../../support/sound-stack';
import { topologyFrom } from '../../support/topology';
import { drillWith, NO_ALARMS, NO_DLQ } from '../drilling';

const runsOf = (drill, ...changes: object[]) => drillWith(drill, changes, { charts: true }).runs!;
const figuresOf = ({ figures }: RunAccount) => Object.fromEntries(figures.map(({ name, value }) => [name, value]));

test('an outage has four runs, each with its own chart and figures', () => {
  const runs = runsOf('outage');

  expect(runs.map(({ chart }) => chart!.marks[0].text)).toEqual([
    'consumer stopped',
    'consumer failing',
    'a dependency fails',
    'consumer stopped',
  ]);
  expect(runs.map(({ figures }) => figures[0].name)).toEqual([
    'pagedAfter',
    'failingPagedAfter',
    'rideOutHarmed',
    'lateReadableFor',
  ]);
});

test('a delivery that is lost counts as lost, apart from the one that arrived', () => {
  const runs = runsOf('delivery', FROM_TOPIC, { 'Feed.RedrivePolicy': undefined });

  expect(runs[0]).toMatchObject({ title: 'News sends a message', harms: [] });
  expect(figuresOf(runs[0])).toEqual({ sent: 1, delivered: 1 });
  expect(runs.at(-1)).toMatchObject({ harms: ['fragile'], isDeciding: true });
  expect(figuresOf(runs.at(-1)!)).toEqual({ sent: 1, delivered: 0, lost: 1 });
});

test('the healthy messages that a poison message takes with it are in a figure', () => {
  const [run] = runsOf('poison', NO_DLQ, { 'Trigger.FunctionResponseTypes': undefined });
  expect(figuresOf(run).healthyLost).toBe(9);
});

test('a loss that nobody sees is still a loss', () => {
  expect(runsOf('outage', NO_ALARMS)[0].harms).toEqual(['unseen', 'lost']);
});

test("whatever the settings, a run's figures agree with its chart", () => {
  const settings = fc.record({
    'Jobs.VisibilityTimeout': fc.constantFrom(20, 121, 3600),
    'Jobs.MessageRetentionPeriod': fc.constantFrom(3600, 14 * DAY),
    'Jobs.DelaySeconds': fc.constantFrom(0, 30),
    'Jobs.RedrivePolicy.maxReceiveCount': fc.constantFrom(1, 3, 40),
  });
  const variants = fc.subarray<object>([FIFO, POLLED, NO_DLQ]);
  const MARKS = {
    pagedAfter: 'paged',
    failingPagedAfter: 'paged',
    failingParkedAfter: 'first dead letter',
  };

  fc.assert(
    fc.property(settings, variants, fc.constantFrom(10, 3000), (changes, chosen, burst) => {
      const results = runDrills(topologyFrom(stackWith(changes, ...chosen)), {
        charts: true,
        burst,
        processingTime: 1,
      });
      for (const run of results.flatMap(({ runs }) => runs!).filter(({ chart }) => chart)) {
        const { points, marks } = run.chart!;
        const figures = figuresOf(run);
        const marked = Object.entries(MARKS)
          .filter(([name]) => name in figures)
          .map(([name, mark]) => [name, marks.find(({ text }) => text === mark)?.at ?? null]);
        const peak = 'peakDepth' in figures ? [['peakDepth', Math.max(...points.map(({ depth }) => depth))]] : [];
        expect(figures).toMatchObject(Object.fromEntries([...marked, ...peak]));
      }
    }),
    { seed: 3, numRuns: 15 },
  );
});
