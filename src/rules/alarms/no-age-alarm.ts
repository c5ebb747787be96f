import { stallCondition } from './conditions';
import { isWatched, watchersOf } from './coverage';
import { missingAlarm } from './missing-alarm';
import { fires, MANY } from './situation';
import { isKnown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { known } from '../../topology/fault';
import { isPausedOnPurpose } from '../../topology/pauses';
import { shouldFlow } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const noAgeAlarm = defineRule({
  id: 'no-age-alarm',
  severity: 'error',
  impact: 'unseen',
  drill: 'outage',
  summary: 'No alarm notices that a queue has stalled',
  explanation:
    'When a consumer stops, nothing is dead-lettered, and messages expire unnoticed. This is a warning if an alarm ' +
    'fires for a large backlog, or if alarms seem to be defined elsewhere.',
  yieldsTo: ['age-alarm-cannot-fire', 'alarm-matches-no-metric', 'delay-reaches-retention'],
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    // Messages are meant to wait in a paused queue, so an alarm on their age would always fire.
    if (isPausedOnPurpose(queue, topology)) return;
    if (!shouldFlow(queue, topology) || known(isWatched(queue, topology))) return;
    const backlogAlarm = watchersOf(queue, topology).find(
      (alarm) => fires(alarm, queue, { messages: MANY, sent: false, drained: false }) === true,
    );
    const expiry = isKnown(queue.retention) ? ` after ${formatDuration(queue.retention)}` : '';
    const backlogNote = backlogAlarm ? `, and ${backlogAlarm.label} needs a backlog to fire` : '';
    yield missingAlarm(
      queue,
      {
        related: [backlogAlarm],
        severity: backlogAlarm ? 'warning' : 'error',
        reason:
          `No alarm watches the age of messages on ${queue.label}${backlogNote}. ` +
          `If the consumer stalls, they expire unnoticed${expiry}.`,
        fix: { kind: 'add-alarm', queue, condition: stallCondition(queue, objectivesOf(queue)) },
      },
      topology,
    );
  },
});
