import { isLastStop, watchersOf } from './coverage';
import { fires, IDLE, reads } from './situation';
import { AGE_METRIC } from '../../aws/sqs/metric-names';
import { manualStep, setTo } from '../../fixes';
import { defineRule } from '../rule';

export const alarmFiresWhenIdle = defineRule({
  id: 'alarm-fires-when-idle',
  severity: 'error',
  impact: 'unseen',
  summary: 'An alarm is already firing when nothing is wrong',
  explanation:
    'Real trouble then changes no state and notifies nobody. Treating missing data as breaching is a warning on a ' +
    'dead-letter queue, which stops publishing metrics after six idle hours.',
  yieldsTo: ['dlq-alarm-cannot-fire', 'age-alarm-cannot-fire'],
  on: ['queue'],
  *judge(queue, topology) {
    const lastStop = isLastStop(queue, topology);
    for (const alarm of watchersOf(queue, topology).filter((each) => lastStop || reads(each, queue, AGE_METRIC))) {
      const common = { part: alarm, related: [queue] };
      if (fires(alarm, queue, IDLE) === true) {
        yield {
          ...common,
          setting: 'alarm.threshold',
          reason:
            `${alarm.label} is in alarm while ${queue.label} is empty (${alarm.comparison} ${alarm.threshold}), ` +
            'so real trouble changes nothing and tells nobody.',
          fix: manualStep('stay-quiet-when-empty'),
        };
      } else if (lastStop && alarm.treatMissingData === 'breaching') {
        yield {
          ...common,
          setting: 'alarm.treatMissingData',
          severity: 'warning',
          reason:
            `${alarm.label} treats missing data as breaching, and ${queue.label} stops publishing when idle. ` +
            'The alarm is then on already when a dead letter arrives.',
          fix: setTo('alarm.treatMissingData', 'notBreaching'),
        };
      }
    }
  },
});
