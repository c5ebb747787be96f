import { hasMistakenAlarm } from './alarm-matches-no-metric';
import { MORE_DEAD_LETTERS } from './conditions';
import { hasWorkingAlarm, isLastStop, watchersOf } from './coverage';
import { mayFireWithin, SECOND_DEAD_LETTER } from './incidents';
import { DAY } from '../../common/duration';
import { pollersOf } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const noRepeatAlarm = defineRule({
  id: 'no-repeat-alarm',
  severity: 'info',
  impact: 'unseen',
  drill: 'poison',
  summary: 'While one dead letter waits, more arrive unnoticed',
  explanation:
    'CloudWatch notifies only when an alarm changes state, and an alarm on depth stays on until the queue is ' +
    'emptied. Add an alarm on growth.',
  yieldsTo: ['no-dlq-alarm', 'dlq-alarm-cannot-fire'],
  on: ['queue'],
  *judge(queue, topology) {
    const takesRedrives = topology.failuresInto(queue).some(({ kind }) => kind === 'queue');
    if (!takesRedrives || !isLastStop(queue, topology) || pollersOf(queue, topology).length > 0) return;
    if (topology.facts.watchedQueues.has(queue.arn)) return;
    if (mayFireWithin(DAY, watchersOf(queue, topology), queue, SECOND_DEAD_LETTER)) return;
    // The advice for a queue whose first dead letter goes unnoticed covers the later ones too.
    if (!hasWorkingAlarm(queue, topology) && !hasMistakenAlarm(queue, topology)) return;
    yield {
      part: queue,
      reason: `No alarm fires again when ${queue.label} already holds a dead letter and more arrive.`,
      fix: { kind: 'add-math-alarm', queue, condition: MORE_DEAD_LETTERS },
    };
  },
});
