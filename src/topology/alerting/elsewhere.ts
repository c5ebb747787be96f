/** Signs that a team keeps its alarms outside the templates. Rules and drills both go by this. */
import { isScaling } from '../alarms';
import { oncePerTopology } from '../derived';
import { Queue } from '../messaging';
import { Part } from '../part';
import { Topology } from '../topology';

export type SignOfAlarmsElsewhere = 'name-exported' | 'tag' | 'agent';

/** The tags by which tools find what to put alarms on. */
const ALARM_TAG = /alarm|monitor/i;
const SWITCHED_OFF = /^(false|no|off|none|disabled)$/i;
/** The variables that the agents of Datadog, New Relic, Dynatrace and Lumigo read. */
const AGENT_VARIABLE = /^(DD|NEW_RELIC|DT|LUMIGO)_/;

const stacksOf = (parts: readonly Part[]): Set<string> => new Set(parts.map(({ source }) => source.stack));

const stacks = oncePerTopology((topology) => {
  const alarms = topology.all('alarm').filter((alarm) => !isScaling(alarm));
  const hasAgent = topology
    .all('function')
    .filter(({ environment }) => Object.keys(environment).some((name) => AGENT_VARIABLE.test(name)));
  return {
    withAlarms: stacksOf(alarms),
    withWatchedQueues: stacksOf(topology.all('queue').filter((queue) => topology.alarmsOn(queue).length > 0)),
    withAgent: stacksOf(hasAgent),
  };
});

/** Whether the queue's alarms could be outside the templates. A stack that watches one queue is taken to watch all. */
export function leavesRoomForAlarmsElsewhere({ source }: Queue, topology: Topology): boolean {
  return !topology.facts.isComplete && !stacks(topology).withWatchedQueues.has(source.stack);
}

/**
 * Why the queue's alarms may well be in a template that was not given, or come from another tool.
 * A fixed name is no sign: most queues have one, watched or not.
 */
export function signOfAlarmsElsewhere(queue: Queue, topology: Topology): SignOfAlarmsElsewhere | undefined {
  if (!leavesRoomForAlarmsElsewhere(queue, topology)) return undefined;
  const { stack } = queue.source;
  const { withAlarms, withAgent } = stacks(topology);
  // Little but an alarm needs a queue's bare name.
  if (queue.nameIsExported) return 'name-exported';
  if (Object.entries(queue.tags).some(([key, value]) => ALARM_TAG.test(key) && !SWITCHED_OFF.test(value))) return 'tag';
  return withAgent.has(stack) && !withAlarms.has(stack) ? 'agent' : undefined;
}
