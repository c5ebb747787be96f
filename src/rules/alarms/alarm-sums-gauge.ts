import { AGE_METRIC, DEPTH_METRIC } from '../../aws/sqs/metric-names';
import { isKnown } from '../../aws/unknown';
import { setTo } from '../../fixes';
import { known } from '../../topology/fault';
import { defineRule } from '../rule';

export const alarmSumsGauge = defineRule({
  id: 'alarm-sums-gauge',
  severity: 'warning',
  impact: 'margin',
  summary: 'An alarm adds up samples of depth or age',
  explanation: 'Sum counts the same messages once for each sample, so the alarm fires too early. Use Maximum.',
  yieldsTo: ['dlq-alarm-cannot-fire', 'age-alarm-cannot-fire', 'alarm-matches-no-metric'],
  on: ['alarm'],
  *judge(alarm) {
    const summed = (isKnown(alarm.signal) ? alarm.signal.metrics : []).find(
      ({ namespace, metricName, statistic }) =>
        namespace === 'AWS/SQS' && statistic === 'Sum' && [AGE_METRIC, DEPTH_METRIC].includes(metricName),
    );
    if (!summed || known(alarm.threshold) <= 1) return;
    yield {
      part: alarm,
      setting: 'alarm.statistic',
      reason:
        `${alarm.label} takes the Sum of ${summed.metricName}, which counts the same messages once for each sample, ` +
        `so it misjudges its threshold of ${alarm.threshold}.`,
      fix: setTo('alarm.statistic', 'Maximum'),
    };
  },
});
