/** Spells alarms on a queue as CloudFormation properties. */
import { queueNameOf } from './expressions';
import { AdvisedMathAlarm } from '../../fixes';
import { Fields } from '../../template/values';

/** Times are in seconds. */
export interface SingleMetricAlarm {
  readonly metricName: string;
  readonly statistic: string;
  readonly period: number;
  /** @default 0 */
  readonly threshold?: number;
}

export interface MathAlarm {
  readonly id?: string;
  readonly label?: string;
  readonly expression: AdvisedMathAlarm['expression'];
  readonly metrics: Readonly<Record<string, Pick<SingleMetricAlarm, 'metricName' | 'statistic'>>>;
  readonly period: number;
  /** @default 1 */
  readonly evaluationPeriods?: number;
}

export function conditionProperties(queueId: string, alarm: SingleMetricAlarm | MathAlarm): Fields {
  const metricOf = (MetricName: string): Fields => ({
    Namespace: 'AWS/SQS',
    MetricName,
    Dimensions: [{ Name: 'QueueName', Value: queueNameOf(queueId) }],
  });
  if ('metricName' in alarm) {
    const { metricName, statistic, period, threshold = 0 } = alarm;
    return { ...metricOf(metricName), Statistic: statistic, Period: period, ...firesAbove(threshold, 1) };
  }
  const { id = 'result', label, expression, metrics, period, evaluationPeriods = 1 } = alarm;
  const queries = Object.entries(metrics).map(([Id, { metricName, statistic }]) => ({
    Id,
    MetricStat: { Metric: metricOf(metricName), Period: period, Stat: statistic },
    ReturnData: false,
  }));
  const result = { Id: id, Label: label, Expression: expression, ReturnData: true };
  return { Metrics: [result, ...queries], ...firesAbove(0, evaluationPeriods) };
}

function firesAbove(Threshold: number, EvaluationPeriods: number): Fields {
  return { ComparisonOperator: 'GreaterThanThreshold', Threshold, EvaluationPeriods, TreatMissingData: 'notBreaching' };
}
