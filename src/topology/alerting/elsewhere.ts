/** Signs that a team keeps its alarms, or their routing, outside the templates. Rules and drills both go by this. */
import { hasStateChangeRule } from './announcements';
import { groupBy } from '../../common/group-by';
import { Alarm, isScaling } from '../alarms';
import { oncePerTopology } from '../derived';
import { Queue } from '../messaging';
import { Part } from '../part';
import { isStackMacro, Topology } from '../topology';

export type SignOfAlarmsElsewhere = 'name-exported' | 'tag' | 'agent' | 'macro';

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
    withMacro: stacksOf(topology.gaps.filter(isStackMacro).map(({ part }) => part)),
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
  const { withAlarms, withAgent, withMacro } = stacks(topology);
  // Little but an alarm needs a queue's bare name.
  if (queue.nameIsExported) return 'name-exported';
  if (Object.entries(queue.tags).some(([key, value]) => ALARM_TAG.test(key) && !SWITCHED_OFF.test(value))) return 'tag';
  if (withAlarms.has(stack)) return undefined;
  if (withAgent.has(stack)) return 'agent';
  return withMacro.has(stack) ? 'macro' : undefined;
}

const stacksOfBareAlarms = oncePerTopology((topology) => {
  const alarms = [...topology.all('alarm').filter((alarm) => !isScaling(alarm)), ...topology.all('composite-alarm')];
  const isBare = (alarm: Alarm): boolean => alarm.alarmActions.length === 0 && !alarm.switchedOff;
  const byStack = [...groupBy(alarms, ({ source }) => source.stack)];
  return new Set(byStack.filter(([, own]) => own.length > 1 && own.every(isBare)).map(([stack]) => stack));
});

/** Whether the alarm is one of several in a lone template, none with an action, as where a rule forwards them all. */
export function expectsRoutingElsewhere({ source }: Alarm, topology: Topology): boolean {
  // Where the templates or the settings show the routing, it is judged as they show it.
  const { isComplete, routedAlarms } = topology.facts;
  if (isComplete || routedAlarms.size > 0 || hasStateChangeRule(topology)) return false;
  return source.standalone === true && stacksOfBareAlarms(topology).has(source.stack);
}
