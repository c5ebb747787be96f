import { Series } from './metric-math';

export type AlarmState = 'OK' | 'ALARM' | 'INSUFFICIENT_DATA';

export interface AlarmCriteria {
  /** One of the keys of `COMPARISONS`. */
  readonly comparison: string;
  readonly threshold: number;
  readonly evaluationPeriods: number;
  readonly datapointsToAlarm: number;
  readonly treatMissingData: string;
}

/** The comparisons with a fixed threshold. Those with an anomaly band are not modelled. */
export const COMPARISONS: ReadonlyMap<string, (value: number, threshold: number) => boolean> = new Map([
  ['GreaterThanThreshold', (value: number, threshold: number) => value > threshold],
  ['GreaterThanOrEqualToThreshold', (value: number, threshold: number) => value >= threshold],
  ['LessThanThreshold', (value: number, threshold: number) => value < threshold],
  ['LessThanOrEqualToThreshold', (value: number, threshold: number) => value <= threshold],
]);

/** How many periods CloudWatch reads. AWS gives no formula; its examples read five for three. */
export function lookBack(evaluationPeriods: number): number {
  return evaluationPeriods + 2;
}

/** Counts among an alarm's latest `lookBack` points. Each looks at only so many of the newest. */
export interface PointCounts {
  presentAmong(newest: number): number;
  breachingAmong(newest: number): number;
}

/** The state that an alarm takes, given its latest `lookBack` points. Undefined when it keeps its present state. */
export function evaluateAlarm(condition: AlarmCriteria, points: Series): AlarmState | undefined {
  const breaches = COMPARISONS.get(condition.comparison)!;
  const countAmong = (newest: number, onlyBreaching: boolean): number => {
    let count = 0;
    for (let index = Math.max(0, points.length - newest); index < points.length; index++) {
      const value = points[index];
      if (value !== undefined && (!onlyBreaching || breaches(value, condition.threshold))) count++;
    }
    return count;
  };
  const counts: PointCounts = {
    presentAmong: (newest) => countAmong(newest, false),
    breachingAmong: (newest) => countAmong(newest, true),
  };
  return evaluateCounts(condition, counts, points.length);
}

/** As `evaluateAlarm`, for a caller that keeps counts of so many points. It takes as long for 1,440 as for one. */
export function evaluateCounts(condition: AlarmCriteria, counts: PointCounts, points: number): AlarmState | undefined {
  const { evaluationPeriods, datapointsToAlarm, treatMissingData } = condition;

  // CloudWatch judges the newest points that have data, up to `evaluationPeriods` of them.
  let judged = Math.max(0, Math.ceil(evaluationPeriods));
  while (judged < points && counts.presentAmong(judged) < evaluationPeriods) judged++;
  const present = counts.presentAmong(judged);
  const breaching = counts.breachingAmong(judged);

  const missingButBreaching = treatMissingData === 'breaching' ? evaluationPeriods - present : 0;
  if (breaching + missingButBreaching >= datapointsToAlarm) return 'ALARM';
  const hasHealthyPoint = breaching < present;
  if (hasHealthyPoint || treatMissingData === 'breaching' || treatMissingData === 'notBreaching') return 'OK';
  if (treatMissingData === 'ignore') return undefined;
  if (present === 0) return 'INSUFFICIENT_DATA';
  // Every point breaches, but there are too few. CloudWatch alarms once the oldest of them is old enough.
  const tooRecent = counts.presentAmong(Math.min(Math.ceil(datapointsToAlarm) - 1, judged));
  return tooRecent < present ? 'ALARM' : undefined;
}
