import { noteOnSimilarName } from './misnamed-queue';
import { Value } from '../../aws/unknown';
import { Queue, Topology } from '../../topology';
import {
  leavesRoomForAlarmsElsewhere,
  SignOfAlarmsElsewhere,
  signOfAlarmsElsewhere,
} from '../../topology/alerting/elsewhere';
import { alarmMakerOver } from '../../topology/alerting/possible-watchers';
import { unseenSetupOf } from '../../topology/handovers';
import { unlessElsewhere } from '../elsewhere';
import { RuleFault } from '../rule';
import { withSwitch } from '../switched-off';

const SIGNS: Readonly<Record<SignOfAlarmsElsewhere, string>> = {
  'name-exported': "Its stack hands out the queue's name, so another template may declare the alarm",
  tag: 'It has a tag by which a tool may add the alarm',
  agent: "Its stack has no alarms and runs a third party's agent, so that service may watch it",
};

const HOW_TO_VOUCH = ' If it is watched elsewhere, list it under outside.alarmsMadeElsewhere in cdk-safe-queues.yaml.';

/** The fault of a queue that lacks an alarm, with what the templates show about where that alarm may be. */
export function missingAlarm(
  queue: Queue,
  fault: Omit<RuleFault, 'part'> & { reason: string },
  topology: Topology,
): Value<RuleFault> {
  const unseen = unseenSetupOf(queue, topology) ?? alarmMakerOver(queue, topology);
  if (unseen) return unseen;
  if (queue.switchedOff) return withSwitch({ ...fault, part: queue }, queue.switchedOff);
  const sign = signOfAlarmsElsewhere(queue, topology);
  if (sign) {
    const note = `${SIGNS[sign]}. If nothing does, --complete makes this an error.`;
    return { ...fault, part: queue, severity: 'warning', reason: `${fault.reason} ${note}` };
  }
  const howToVouch = leavesRoomForAlarmsElsewhere(queue, topology) ? HOW_TO_VOUCH : '';
  const note = noteOnSimilarName(queue, topology) || unlessElsewhere(queue, 'the alarm') + howToVouch;
  return { ...fault, part: queue, reason: fault.reason + note };
}
