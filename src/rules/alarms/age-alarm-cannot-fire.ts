import { stallCondition } from './conditions';
import { isWatched, troubleOn, watchersOf } from './coverage';
import { fires, MANY, reads } from './situation';
import { AGE_METRIC } from '../../aws/sqs/metric-names';
import { Value } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { Fix } from '../../fixes';
import { MetricAlarm } from '../../topology';
import { known } from '../../topology/fault';
import { holdsFailures } from '../../topology/queue-use';
import { defineRule } from '../rule';
import { besideSwitchedOffAlarm } from '../switched-off';

/** An alarm that needs more of the retention than this comes too late to be of much use. */
export const LATEST_SHARE = 0.8;

export const ageAlarmCannotFire = defineRule({
  id: 'age-alarm-cannot-fire',
  severity: 'error',
  impact: 'unseen',
  drill: 'outage',
  summary: 'Messages expire before the age alarm can fire',
  explanation:
    'The threshold, in seconds, plus the evaluation periods must fit within the retention. An alarm that fires in ' +
    'the last fifth of the retention is a warning.',
  yieldsTo: ['delay-reaches-retention', 'retries-outlast-retention'],
  restsOn: ['queue.retention'],
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    const alarms = watchersOf(queue, topology);
    if (holdsFailures(queue, topology) || alarms.length === 0) return;
    const retention = known(queue.retention);
    const firesWithin = (alarm: MetricAlarm, within: number): Value<boolean> =>
      fires(alarm, queue, { ...troubleOn(queue, topology), within });
    const mayFireInTime = (alarm: MetricAlarm): boolean => firesWithin(alarm, retention * LATEST_SHARE) !== false;
    if (known(isWatched(queue, topology)) && alarms.some(mayFireInTime)) return;

    const limit = `the ${formatDuration(retention)} retention of ${queue.label}`;
    for (const alarm of alarms.filter((each) => reads(each, queue, AGE_METRIC))) {
      const fix: Fix = {
        kind: 'replace-alarm-condition',
        alarm,
        queue,
        condition: stallCondition(queue, objectivesOf(queue)),
      };
      const common = { part: alarm, setting: 'alarm.threshold', related: [queue], fix } as const;
      const opening = `With a threshold of ${alarm.threshold}, ${alarm.label}`;
      if (known(firesWithin(alarm, retention))) {
        const reason = `${opening} fires only at the end of ${limit}, which leaves little time to save the messages.`;
        yield { ...common, severity: 'warning', reason };
      } else if (known(firesWithin(alarm, MANY))) {
        const reason = `${opening} cannot fire within ${limit}. Messages expire first, unnoticed.`;
        yield besideSwitchedOffAlarm(queue, { ...common, reason });
      } else {
        const reason =
          `${alarm.label} does not fire however old the messages on ${queue.label} get, ` +
          'so a stalled consumer goes unnoticed.';
        yield besideSwitchedOffAlarm(queue, { ...common, setting: 'alarm.comparison', reason });
      }
    }
  },
});
