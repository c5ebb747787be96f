import { hasMistakenAlarm } from './alarm-matches-no-metric';
import { deadLetterCondition } from './conditions';
import { isLastStop, isWatched, troubleOn, watchersOf } from './coverage';
import { missingAlarm } from './missing-alarm';
import { Queue, Topology } from '../../topology';
import { known } from '../../topology/fault';
import { activeMappingsOf } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const noDlqAlarm = defineRule({
  id: 'no-dlq-alarm',
  severity: 'error',
  impact: 'unseen',
  drill: 'poison',
  summary: 'No alarm watches a dead-letter queue',
  explanation:
    'Failed messages pile up and expire unnoticed. This is a warning if a consumer drains the queue, or if alarms ' +
    'seem to be defined elsewhere.',
  yieldsTo: ['alarm-matches-no-metric', 'redrive-cycle'],
  on: ['queue'],
  *judge(queue, topology) {
    if (!isLastStop(queue, topology) || known(isWatched(queue, topology))) return;
    // An alarm that is there but stays quiet is reported by dlq-alarm-cannot-fire or alarm-matches-no-metric.
    if (watchersOf(queue, topology).length > 0 || hasMistakenAlarm(queue, topology)) return;
    const situation = troubleOn(queue, topology);
    const fate = situation.drained ? 'pass through it' : 'pile up and expire';
    const isUnused = servesOnlyPolledFunctions(queue, topology);
    const note = isUnused ? ' It takes only failed asynchronous calls, and these templates make none.' : '';
    yield missingAlarm(
      queue,
      {
        severity: situation.drained || isUnused ? 'warning' : 'error',
        reason: `No alarm watches the dead-letter queue ${queue.label}, so failures ${fate} unnoticed.` + note,
        fix: { kind: 'add-alarm', queue, condition: deadLetterCondition(situation) },
      },
      topology,
    );
  },
});

/** A mapping calls its function synchronously, so the function's own dead-letter queue gets nothing from it. */
function servesOnlyPolledFunctions(queue: Queue, topology: Topology): boolean {
  const sources = topology.failuresInto(queue);
  const isOnlyPolled = (arn: string): boolean => {
    const fn = topology.find('function', arn);
    return fn !== undefined && activeMappingsOf(fn, topology).length > 0 && topology.routesTo(arn).length === 0;
  };
  return (
    sources.length > 0 &&
    sources.every((source) => 'carries' in source && source.carries !== undefined && isOnlyPolled(source.producerArn))
  );
}
