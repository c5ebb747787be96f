import fc from 'fast-check';
import { evaluateAlarm } from '../../../src/aws/cloudwatch/alarm-evaluation';

// The two tables in CloudWatch's guide to missing data, for three evaluation periods.
test.each([
  [3, '0-X-X', 'OK', 'OK', 'OK', 'OK'],
  [3, '0----', 'OK', 'OK', 'OK', 'OK'],
  [3, '-----', 'INSUFFICIENT_DATA', undefined, 'ALARM', 'OK'],
  [3, '0XX-X', 'ALARM', 'ALARM', 'ALARM', 'ALARM'],
  [3, '--X--', 'ALARM', undefined, 'ALARM', 'OK'],
  [2, '0-X-X', 'ALARM', 'ALARM', 'ALARM', 'ALARM'],
  [2, '00X0X', 'ALARM', 'ALARM', 'ALARM', 'ALARM'],
  [2, '0-X--', 'OK', 'OK', 'ALARM', 'OK'],
  [2, '----0', 'OK', 'OK', 'ALARM', 'OK'],
  [2, '---X-', 'ALARM', undefined, 'ALARM', 'OK'],
])('%d of 3 over %s', (datapointsToAlarm, row, ...expected) => {
  const points = [...row].map((point) => ({ 0: 0, X: 1 })[point]);
  const condition = { comparison: 'GreaterThanThreshold', threshold: 0, evaluationPeriods: 3, datapointsToAlarm };
  const states = ['missing', 'ignore', 'breaching', 'notBreaching'].map((treatMissingData) =>
    evaluateAlarm({ ...condition, treatMissingData }, points),
  );
  expect(states).toEqual(expected);
});

test.each([
  ['GreaterThanThreshold', ['OK', 'OK', 'ALARM']],
  ['GreaterThanOrEqualToThreshold', ['OK', 'ALARM', 'ALARM']],
  ['LessThanThreshold', ['ALARM', 'OK', 'OK']],
  ['LessThanOrEqualToThreshold', ['ALARM', 'ALARM', 'OK']],
])('%s, below, at and above the threshold', (comparison, expected) => {
  const condition = {
    comparison,
    threshold: 5,
    evaluationPeriods: 1,
    datapointsToAlarm: 1,
    treatMissingData: 'missing',
  };
  expect([4, 5, 6].map((value) => evaluateAlarm(condition, [value]))).toEqual(expected);
});

test('judging by counts agrees with walking back through the points', () => {
  const series = fc.array(fc.constantFrom(undefined, undefined, 0, 1), { maxLength: 8 });
  const periods = fc.integer({ min: 1, max: 6 });
  fc.assert(
    fc.property(series, periods, periods, (points, evaluationPeriods, datapointsToAlarm) => {
      const judged = points
        .map((value, index) => ({ value, age: points.length - index }))
        .filter(({ value }) => value !== undefined)
        .slice(-evaluationPeriods);
      const breaching = judged.filter(({ value }) => value === 1).length;
      const plainly = () => {
        if (breaching >= datapointsToAlarm) return 'ALARM';
        if (breaching < judged.length) return 'OK';
        if (judged.length === 0) return 'INSUFFICIENT_DATA';
        return judged[0].age >= datapointsToAlarm ? 'ALARM' : undefined;
      };
      const criteria = { comparison: 'GreaterThanThreshold', threshold: 0, treatMissingData: 'missing' };
      expect(evaluateAlarm({ ...criteria, evaluationPeriods, datapointsToAlarm }, points)).toBe(plainly());
    }),
    { seed: 1, numRuns: 2000 },
  );
});
