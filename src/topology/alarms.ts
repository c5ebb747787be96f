import { Resource } from './part';
import { SwitchedOff } from './switches';
import { isUnattended } from '../aws/cloudwatch/alarm-actions';
import { Value } from '../aws/unknown';

export interface MetricQuery {
  /** `m1` for an alarm on a single metric. */
  readonly id: string;
  readonly namespace: string;
  readonly metricName: string;
  /** Values may hold placeholders. */
  readonly dimensions: Readonly<Record<string, string>>;
  readonly statistic: string;
  /** When given, only data in this unit counts. */
  readonly unit?: string;
  /** In seconds. */
  readonly period: number;
}

export interface ExpressionQuery {
  readonly id: string;
  readonly expression: string;
}

/** The metrics and the metric math that an alarm or a scaling policy reads. */
export interface Signal {
  readonly metrics: readonly MetricQuery[];
  readonly expressions: readonly ExpressionQuery[];
  /** The id of the metric or expression that is compared with the threshold. */
  readonly watched: string;
}

interface AlarmBase extends Resource {
  readonly description?: string;
  readonly actionsEnabled: Value<boolean>;
  /** ARNs. An action that may or may not be there is a placeholder. */
  readonly alarmActions: readonly string[];
  readonly okActions: readonly string[];
  readonly insufficientDataActions: readonly string[];
  /** Set when a parameter is why it has no enabled action. */
  readonly switchedOff?: SwitchedOff;
}

export interface MetricAlarm extends AlarmBase {
  readonly kind: 'alarm';
  readonly signal: Value<Signal>;
  readonly comparison: Value<string>;
  readonly threshold: Value<number>;
  readonly evaluationPeriods: Value<number>;
  readonly datapointsToAlarm: Value<number>;
  readonly treatMissingData: Value<string>;
}

export interface CompositeAlarm extends AlarmBase {
  readonly kind: 'composite-alarm';
  readonly rule: Value<string>;
  /** Another alarm can delay its actions, or hold them back. */
  readonly hasSuppressor: boolean;
}

export type Alarm = MetricAlarm | CompositeAlarm;

/** Whether the alarm is there only to change capacity. */
export function isScaling({ alarmActions }: Alarm): boolean {
  return alarmActions.length > 0 && alarmActions.every(isUnattended);
}
