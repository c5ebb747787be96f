/** An alarm keeps running counts and sliding periods. These tests hold them against reading every minute afresh. */
import fc from 'fast-check';
import { AlarmState, evaluateAlarm, lookBack } from '../../../src/aws/cloudwatch/alarm-evaluation';
import { compileMetricMath, isPointwise, MathInput, Series } from '../../../src/aws/cloudwatch/metric-math';
import { statisticOf } from '../../../src/aws/cloudwatch/statistics';
import { DAY, MINUTE } from '../../../src/common/duration';
import { Clock } from '../../../src/emulator/clock';
import { EmulatedAlarm } from '../../../src/emulator/cloudwatch/alarm';
import { MetricSource } from '../../../src/emulator/cloudwatch/metric-source';
import { MetricWatch } from '../../../src/emulator/cloudwatch/metric-watch';
import { MetricQuery } from '../../../src/topology';
import { emulated, resource } from '../../support/emulator';
import { AGE, alarm as alarmOn, DEPTH, mathAlarm } from '../../support/sound-stack';

const compile = (expression: string) =>
  compileMetricMath('result', ['m'], [{ id: 'result', expression }]) as (input: MathInput) => Series;

class ScriptedSource extends MetricSource {
  public reads = 0;

  constructor(
    clock: Clock,
    private readonly script: Map<number, number[]>,
  ) {
    super(clock);
    for (const minute of script.keys()) clock.after(minute * MINUTE - 1, () => this.touch());
  }

  public collect(_metric: string, minute: number, values: number[]) {
    this.reads++;
    if (minute * MINUTE * 1000 <= this.clock.now) values.push(...(this.script.get(minute) ?? []));
  }
}

function watch({ minutes, statistic, expression, ...condition }: any, script: Map<number, number[]>) {
  const clock = new Clock(0);
  const source = new ScriptedSource(clock, script);
  const alarm = { state: 'INSUFFICIENT_DATA', set: (state: AlarmState) => void (alarm.state = state) };
  const query = { id: 'm', metricName: 'Any', period: minutes * MINUTE, statistic } as MetricQuery;
  const math = compile(expression);
  const signal = { math, isPointwise: isPointwise(math, ['m']), isPlain: expression === 'm', bounds: [[]] };
  new MetricWatch(clock, alarm as EmulatedAlarm, condition, [{ query, source, bounds: [] }], signal);
  return { clock, source, alarm };
}

function alarmWith({ metric, minutes, statistic, expression, threshold, ...criteria }: any) {
  const properties = {
    ComparisonOperator: criteria.comparison,
    EvaluationPeriods: criteria.evaluationPeriods,
    DatapointsToAlarm: criteria.datapointsToAlarm,
    TreatMissingData: criteria.treatMissingData,
  };
  const Period = minutes * MINUTE;
  if (expression === 'm') return alarmOn('Queue', metric, threshold, { ...properties, Period, Statistic: statistic });
  const withMath: any = mathAlarm('Queue', expression.replace(/\bm\b/g, 'm0'), [metric], threshold, properties);
  Object.assign(withMath.Properties.Metrics[1].MetricStat, { Period, Stat: statistic });
  return withMath;
}

const POINTWISE = ['m', 'FILL(m, 0)', 'FILL(m, 9)', 'IF(m > 2, m)', 'MAX([m, 3]) - 1', 'SUM(FILL(METRICS(), 1))'];
const ACROSS_PERIODS = ['DIFF(m)', 'RATE(m)', 'FILL(m, REPEAT)', 'FILL(METRICS(), REPEAT)', 'IF(m, m - AVG(m))'];

test('math is pointwise unless a function reads other periods', () => {
  const pointwise = [...POINTWISE, ...ACROSS_PERIODS].filter((expression) => isPointwise(compile(expression), ['m']));
  expect(pointwise).toEqual(POINTWISE);
});

test('at every minute an alarm is in the state that its points, read afresh, give', () => {
  const settings = fc.record({
    minutes: fc.constantFrom(1, 2, 5),
    statistic: fc.constantFrom('Sum', 'Average', 'Maximum', 'Minimum', 'SampleCount', 'p50', 'p99'),
    expression: fc.constantFrom(...POINTWISE, ...ACROSS_PERIODS),
    comparison: fc.constantFrom('GreaterThanThreshold', 'LessThanOrEqualToThreshold'),
    threshold: fc.integer({ min: 0, max: 5 }),
    evaluationPeriods: fc.integer({ min: 1, max: 6 }),
    datapointsToAlarm: fc.integer({ min: 1, max: 4 }),
    treatMissingData: fc.constantFrom('missing', 'ignore', 'breaching', 'notBreaching'),
  });
  const values = fc.oneof(
    { arbitrary: fc.integer({ min: 0, max: 6 }).map((value) => [value]), weight: 9 },
    { arbitrary: fc.constantFrom([0.1], [1, 4]), weight: 1 },
  );
  const data = fc.array(fc.tuple(fc.constantFrom(1, 1, 1, 1, 2, 3, 11, 60), values), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(settings, data, (setting, steps) => {
      let last = 0;
      const script = new Map(steps.map(([pause, published]) => [(last += pause), published]));
      const { clock, alarm } = watch(setting, script);
      const { minutes, statistic, expression, evaluationPeriods } = setting;
      const math = compile(expression);
      const pointAt = (end: number) => {
        const samples = Array.from({ length: minutes }, (_, at) => script.get(end - minutes + 1 + at) ?? []).flat();
        return samples.length > 0 ? statisticOf(statistic)!(samples) : undefined;
      };
      const points = lookBack(evaluationPeriods);
      const expected: string[] = [];
      const actual: string[] = [];
      for (let minute = 1; minute <= last + 50; minute++) {
        const m = Array.from({ length: points }, (_, index) => pointAt(minute - (points - 1 - index) * minutes));
        const series = math({ metrics: { m }, period: minutes * MINUTE });
        expected.push(evaluateAlarm(setting, series) ?? expected.at(-1) ?? 'INSUFFICIENT_DATA');
        clock.advance(MINUTE);
        actual.push(alarm.state);
      }
      expect(actual).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('an alarm on a queue that is quiet for hours changes state just when its points, read afresh, say', () => {
  const settings = fc.record({
    metric: fc.constantFrom(AGE, DEPTH, 'NumberOfMessagesSent'),
    minutes: fc.constantFrom(1, 5, 60),
    statistic: fc.constantFrom('Sum', 'Average', 'Maximum', 'Minimum', 'SampleCount', 'p50'),
    expression: fc.constantFrom('m', 'm', 'm', 'FILL(m, 0)', 'IF(m > 1, m)', 'DIFF(m)', 'm - AVG(m)'),
    comparison: fc.constantFrom('GreaterThanThreshold', 'LessThanOrEqualToThreshold'),
    threshold: fc.constantFrom(0, 1, 2.5, 40, 900, 5000),
    evaluationPeriods: fc.constantFrom(1, 3, 8, 20),
    datapointsToAlarm: fc.constantFrom(1, 2, 8, 20),
    treatMissingData: fc.constantFrom('missing', 'ignore', 'breaching', 'notBreaching'),
  });
  const step = fc.tuple(fc.constantFrom(20, 60, 420, 4000, 30_000), fc.constantFrom('send', 'send', 'send', 'purge'));
  fc.assert(
    fc.property(settings, fc.array(step, { minLength: 1, maxLength: 6 }), (setting, steps) => {
      const { metric, minutes, statistic, expression, evaluationPeriods } = setting;
      const criteria = { ...setting, datapointsToAlarm: Math.min(setting.datapointsToAlarm, evaluationPeriods) };
      const run = emulated({
        Queue: resource('SQS::Queue', { MessageRetentionPeriod: 36_000 }),
        OnCall: resource('SNS::Topic'),
        Alarm: alarmWith(criteria),
      });
      for (const [pause, action] of steps) {
        run.clock.advance(pause);
        if (action === 'send') run.queue().send({ body: 'waiting' });
        else run.queue().purge();
      }
      run.clock.advance(2 * DAY);

      const source = run.emulator.metrics.ofQueue(run.queue());
      const published = Array.from({ length: 1 + run.clock.now / 60_000 }, (_, minute) => {
        const values: number[] = [];
        source.collect(metric, minute, values);
        return values;
      });
      const points = published.map((_, end) => {
        const samples = published.slice(Math.max(0, end - minutes + 1), end + 1).flat();
        return samples.length > 0 ? statisticOf(statistic)!(samples) : undefined;
      });
      const math = compile(expression);
      const backs = Array.from({ length: lookBack(evaluationPeriods) }, (_, back) => back).reverse();
      const expected: { at: number; state: AlarmState }[] = [];
      for (let minute = 1; minute < points.length; minute++) {
        const m = backs.map((back) => points[minute - back * minutes]);
        const state = evaluateAlarm(criteria, math({ metrics: { m }, period: minutes * MINUTE }));
        const before = expected.at(-1)?.state ?? 'INSUFFICIENT_DATA';
        if (state && state !== before) expected.push({ at: minute * 60_000, state });
      }
      expect(run.events('alarm-changed').map(({ at, state }) => ({ at, state }))).toEqual(expected);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("an hour's sum of the depth falls to the threshold while the minutes with a message leave the period", () => {
  const run = emulated({
    Queue: resource('SQS::Queue'),
    OnCall: resource('SNS::Topic'),
    Alarm: alarmOn('Queue', DEPTH, 10, { Period: 3600, Statistic: 'Sum' }),
  });
  run.queue().send({ body: 'waiting' });
  run.clock.advance(180 * MINUTE);
  run.queue().purge();
  run.clock.advance(DAY);
  // The depth was 1 in minutes 1 to 180. The period that ends at minute 230 holds only the last ten of them.
  expect(run.events('alarm-changed').map(({ at, state }) => [at / 60_000, state])).toEqual([
    [1, 'OK'],
    [11, 'ALARM'],
    [230, 'OK'],
  ]);
});

test.each([
  [1, 1440],
  [1440, 7],
])('with periods of %d minutes, %d of them, each minute is read once', (minutes, evaluationPeriods) => {
  const script = new Map(Array.from({ length: 2880 }, (_, minute) => [minute + 1, [minute]]));
  const criteria = { comparison: 'GreaterThanThreshold', threshold: 0, evaluationPeriods, datapointsToAlarm: 2 };
  const { clock, source, alarm } = watch({ ...criteria, minutes, statistic: 'p99', expression: 'm' }, script);
  clock.advance(2 * DAY);
  expect(alarm.state).toBe('ALARM');
  expect(source.reads).toBe(2880);
});
