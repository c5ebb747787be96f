import { describePlaceholders } from '../../aws/unknown';
import { Index, MetricAlarm, Queue, Topology } from '../../topology';
import { strayNamesIn } from '../../topology/alerting/possible-watchers';
import { oncePerTopology } from '../../topology/derived';

const queuesByLooseName = oncePerTopology(
  (topology) =>
    new Index(topology.all('queue'), ({ source, logicalId, label, name }) =>
      [logicalId, label, name].map((each) => `${source.stack} ${loosely(each)}`),
    ),
);

/**
 * The queue of the alarm's own stack that a `QueueName` is meant for, but does not name: it holds the logical ID, a
 * reference that nothing substitutes, or the name in another case, with other punctuation or without `.fifo`.
 */
export function queueMisnamedBy(alarm: MetricAlarm, name: string, topology: Topology): Queue | undefined {
  const { stack } = alarm.source;
  const [queue] = queuesByLooseName(topology).get(`${stack} ${loosely(name)}`);
  if (!queue || queue.name === name) return undefined;
  return strayNamesIn(stack, topology).some((stray) => stray.name === name) ? queue : undefined;
}

/** A sentence for a queue without an alarm, if an alarm in its stack watches a similar name that no queue has. */
export function noteOnSimilarName(queue: Queue, topology: Topology): string {
  const own = loosely(queue.name);
  const similar = strayNamesIn(queue.source.stack, topology).find(({ name }) => {
    const other = loosely(name);
    return other !== '' && (own.includes(other) || other.includes(own));
  });
  if (!similar) return '';
  return ` ${similar.alarm.label} watches "${describePlaceholders(similar.name)}", which no queue here is called.`;
}

function loosely(name: string): string {
  return name
    .replace(/\.(fifo|QueueName\}?)$/, '')
    .replace(/[^A-Za-z0-9]/g, '')
    .toLowerCase();
}
