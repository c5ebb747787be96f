/** Explains a run in which nobody was paged, and says how sure that is. */
import { unknownsOfUnseenAlarms } from './unseen-alarms';
import { Cause, rootCause } from '../../aws/cause';
import { canNotify, isUnattended } from '../../aws/cloudwatch/alarm-actions';
import { DEPTH_METRIC } from '../../aws/sqs/metric-names';
import { hasPlaceholder, isKnown, Unknown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { describeDeliveryFailure } from '../../emulator';
import { Alarm, isScaling, MetricAlarm, Queue } from '../../topology';
import { isAnnounced } from '../../topology/alerting/announcements';
import { withComposites } from '../../topology/alerting/composites';
import { metricNamesOf } from '../harness/alarm-needs';
import { Pager } from '../harness/pager';
import { DrillRun } from '../harness/run';

/** AWS's own namespaces, and `SQS`, which is the usual misspelling of `AWS/SQS`. */
const AWS_NAMESPACE = /^(aws\/|sqs$)/i;

/** Why nobody was told about trouble on this queue, as a clause. */
export function explainSilence(run: DrillRun, pager: Pager, queue: Queue): string {
  const alarms = run.emulator.topology.alarmsOn(queue);
  if (alarms.length === 0) return `no alarm reads the metrics of ${queue.label}`;

  const firingOf = (candidates: readonly MetricAlarm[]) =>
    run.findEvent(
      'alarm-changed',
      ({ state, alarm }) => state === 'ALARM' && candidates.some((each) => each === alarm),
    );
  // An alarm that only changes capacity was never meant to tell anyone, so the fault lies with the others.
  const others = alarms.filter((alarm) => !isScaling(alarm));
  const meantToTell = others.length > 0 ? others : alarms;

  const firing = firingOf(meantToTell.filter((alarm) => mayReachSomeone(run, alarm))) ?? firingOf(meantToTell);
  if (firing) {
    const after = formatDuration(run.secondsAt(firing.at));
    return `${firing.alarm.label} fired after ${after}, but ${whyNotHeard(run, pager, firing.alarm)}`;
  }
  const clauses = meantToTell.map((alarm) => {
    return `${alarm.label} (on ${metricNamesOf(alarm).join(', ')}) ${whyNotFired(run, alarm)}`;
  });
  return clauses.join(', and ');
}

/** Why someone may be told on AWS, although nobody was in the run. */
export function unknownsOfSilence(run: DrillRun, queue: Queue): Unknown[] {
  const unevaluated = run.emulator.topology.all('alarm').flatMap((alarm) => {
    const because = whyNotEvaluated(run, alarm);
    if (!because || !mayReachSomeone(run, alarm)) return [];
    return new Unknown({ kind: 'caveat-on', part: alarm.label, because });
  });
  return [...unevaluated, ...unknownsOfUnseenAlarms(run.drilled, queue)];
}

/** Whether an alarm that may reach someone stayed quiet only because the run's backlog was too small for it. */
export function needsLargerBacklog(run: DrillRun, queue: Queue): boolean {
  return run.emulator.topology.alarmsOn(queue).some((alarm) => {
    const { comparison, threshold } = alarm;
    const firesOnRise = isKnown(comparison) && comparison.startsWith('Greater');
    const isOutOfReach = isKnown(threshold) && threshold >= run.messages.peakDepth;
    return metricNamesOf(alarm).join() === DEPTH_METRIC && firesOnRise && isOutOfReach && mayReachSomeone(run, alarm);
  });
}

function whyNotFired(run: DrillRun, alarm: MetricAlarm): string {
  if (run.emulator.alarms.get(alarm.arn)!.state === 'ALARM') return 'was in alarm before anything went wrong';
  return whyNotEvaluated(run, alarm) ? 'could not be evaluated' : 'did not fire';
}

/** Follows an alarm that fired towards its subscribers, and names the first thing that stopped the news. */
function whyNotHeard(run: DrillRun, pager: Pager, alarm: Alarm): string {
  if (pager.ignoredAlarms.has(alarm.arn)) return 'it also fires when nothing is wrong';

  // The actions may be on the alarm itself, or on a composite alarm above it.
  const { topology } = run.emulator;
  const notifier = withComposites([alarm], topology).find(({ alarmActions }) => alarmActions.length > 0);
  if (!notifier) return 'it has no action';

  const notifierFired = run.findEvent('alarm-changed', (event) => event.alarm === notifier && event.state === 'ALARM');
  if (!notifierFired) return `that did not set off ${notifier.label}`;
  if (notifier.actionsEnabled === false) {
    return notifier === alarm ? 'its actions are switched off' : `the actions of ${notifier.label} are switched off`;
  }
  if (notifier.alarmActions.every(isUnattended)) return 'it only changes capacity';

  const failure = run.findEvent('notification-failed', (event) => event.alarm === notifier);
  if (failure) return describeDeliveryFailure(failure.cause);
  const topics = notifier.alarmActions.map((arn) => topology.labelOf(arn));
  return `${topics.join(' and ')} passed it to no subscriber`;
}

/** Why the emulator could not evaluate the alarm. It is undefined if it could, or if the alarm could not have fired. */
function whyNotEvaluated({ emulator }: DrillRun, alarm: MetricAlarm): Cause | undefined {
  const caveat = emulator.caveats.find(
    ({ subject, cause }) => subject === alarm.arn && cause.kind === 'alarm-not-evaluated',
  );
  if (!caveat) return undefined;

  // The emulator has every AWS metric that a drill's fault raises. Any other AWS metric is either misspelt or, like
  // a function's Duration, not raised by the fault.
  const lacksMetric = rootCause(caveat.cause).kind === 'unmodelled-metric';
  return lacksMetric && firesOnRiseInAwsMetric(alarm) ? undefined : caveat.cause;
}

function firesOnRiseInAwsMetric({ signal, comparison }: MetricAlarm): boolean {
  if (!isKnown(signal) || !isKnown(comparison) || !comparison.startsWith('Greater')) return false;
  return signal.metrics.every(
    ({ namespace, metricName }) => AWS_NAMESPACE.test(namespace) && !hasPlaceholder(namespace + metricName),
  );
}

/** Whether the alarm, or a composite above it, has an action or an EventBridge rule that may tell a person. */
function mayReachSomeone({ emulator, drilled }: DrillRun, alarm: Alarm): boolean {
  return withComposites([alarm], emulator.topology).some(
    (each) => each.alarmActions.some(canNotify) || isAnnounced(each, drilled.topology) !== false,
  );
}
