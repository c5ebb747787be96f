import { troubleOn, watchersOf } from './coverage';
import { fires } from './situation';
import { canNotify } from '../../aws/cloudwatch/alarm-actions';
import { manualStep, setTo } from '../../fixes';
import { Alarm, Queue, Topology } from '../../topology';
import { notifies } from '../../topology/alerting/audience';
import { isHeard, setOffBy, withComposites } from '../../topology/alerting/composites';
import { known } from '../../topology/fault';
import { defineRule, RuleFault } from '../rule';
import { withSwitch } from '../switched-off';

const HOW_TO_VOUCH = 'If a rule elsewhere forwards it, set outside.alarmsRoutedElsewhere in cdk-safe-queues.yaml.';

export const alarmNotifiesNobody = defineRule({
  id: 'alarm-notifies-nobody',
  severity: 'error',
  impact: 'unseen',
  drill: 'poison',
  summary: 'An alarm on a queue fires, and no action runs',
  explanation:
    'It needs enabled actions, a composite alarm with actions, or an EventBridge rule that forwards it. If another ' +
    'alarm on the queue does notify, this is only information.',
  on: ['queue'],
  *judge(queue, topology) {
    const watchers = watchersOf(queue, topology);
    const firing = watchers.filter((alarm) => fires(alarm, queue, troubleOn(queue, topology)) !== false);
    // The alarms on one queue tend to fire together, so a composite may ask for several of them.
    const setOff = setOffBy(watchers, topology);
    const heard = (alarm: Alarm): boolean => known(isHeard(alarm, setOff, topology));
    const covered = firing.some(heard);
    for (const alarm of watchers.filter((each) => !heard(each))) {
      const fault = diagnose(alarm, queue, topology);
      const mayBeRouted = !covered && fault.setting === 'alarm.actions' && !topology.facts.isComplete;
      const reason = mayBeRouted ? `${fault.reason} ${HOW_TO_VOUCH}` : fault.reason;
      const severity = covered ? 'info' : 'error';
      yield withSwitch({ ...fault, reason, related: [queue, alarm], severity }, fault.part.switchedOff);
    }
  },
});

/** Finds where the news stops, among the alarm and the composite alarms above it. */
function diagnose(alarm: Alarm, queue: Queue, topology: Topology): RuleFault & { part: Alarm; reason: string } {
  const chain = withComposites([alarm], topology);
  const masking = chain.find((each) => notifies(each) === true);
  const consequence = `so nobody is told about trouble on ${queue.label}.`;
  if (masking) {
    return {
      part: masking,
      setting: 'alarm.rule',
      reason: `The rule of ${masking.label} stays false when only ${alarm.label} fires, ${consequence}`,
      fix: manualStep('join-alarms-with-or'),
    };
  }
  const disabled = chain.find(({ alarmActions }) => alarmActions.some(canNotify));
  if (disabled) {
    return {
      part: disabled,
      setting: 'alarm.actionsEnabled',
      reason: `The actions of ${disabled.label} are disabled, ${consequence}`,
      fix: setTo('alarm.actionsEnabled', true),
    };
  }
  const top = chain[chain.length - 1];
  const lack = top.alarmActions.some((action) => action !== '')
    ? `names ${top.alarmActions.join(', ')}, which CloudWatch cannot notify`
    : 'has no alarm actions';
  return {
    part: top,
    setting: 'alarm.actions',
    reason: `${top.label} ${lack}, ${consequence}`,
    fix: { kind: 'add-alarm-action', alarm: top },
  };
}
