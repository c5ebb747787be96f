import { deadLetterCondition } from './conditions';
import { isLastStop, isWatched, troubleOn, watchersOf } from './coverage';
import { fires, MANY, reads, Situation } from './situation';
import { AGE_METRIC, DEPTH_METRIC, SENT_METRIC } from '../../aws/sqs/metric-names';
import { Unknown } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { MetricAlarm, Queue } from '../../topology';
import { known } from '../../topology/fault';
import { defineRule, RuleFault } from '../rule';
import { besideSwitchedOffAlarm } from '../switched-off';

export const dlqAlarmCannotFire = defineRule({
  id: 'dlq-alarm-cannot-fire',
  severity: 'error',
  impact: 'unseen',
  drill: 'poison',
  summary: 'The alarm on a dead-letter queue does not fire for one dead letter',
  explanation:
    'Usually its threshold needs two messages, or it watches NumberOfMessagesSent, which does not count dead ' +
    'letters. RATE or DIFF without FILL also misses the first one. This is a warning if a consumer drains the ' +
    'queue.',
  yieldsTo: ['alarm-matches-no-metric'],
  on: ['queue'],
  *judge(queue, topology) {
    if (!isLastStop(queue, topology)) return;
    const watchers = watchersOf(queue, topology);
    const situation = troubleOn(queue, topology);
    if (!known(isWatched(queue, topology))) {
      return yield* watchers.map((alarm) =>
        besideSwitchedOffAlarm(queue, {
          ...whyQuiet(alarm, queue, situation),
          // A message that a consumer takes does not expire unseen.
          ...(situation.drained && { severity: 'warning' }),
          part: alarm,
          related: [queue],
          fix: { kind: 'replace-alarm-condition', alarm, queue, condition: deadLetterCondition(situation) },
        }),
      );
    }
    const firing = watchers.filter((alarm) => fires(alarm, queue, situation) === true);
    const hasNoSource = topology.failuresInto(queue).length === 0 && queue.takesFailuresOf === undefined;
    const noticesRedrive = (alarm: MetricAlarm): boolean =>
      fires(alarm, queue, { ...situation, sent: false }) !== false;
    if (hasNoSource && !firing.some(noticesRedrive)) {
      yield new Unknown({ kind: 'dead-letter-source', queue: queue.label });
    }
    const firesAfterIdling = firing.some((alarm) => fires(alarm, queue, { ...situation, asleep: true }) !== false);
    if (firing.length === 0 || firesAfterIdling) return;
    yield {
      part: firing[0],
      setting: 'alarm.metrics',
      related: [queue],
      reason:
        `${firing[0].label} looks for a rise, but ${queue.label} publishes nothing after six idle hours, ` +
        'so its first dead letter shows none.',
      fix: manualStep('fill-missing-data'),
    };
  },
});

function whyQuiet(
  alarm: MetricAlarm,
  queue: Queue,
  situation: Situation,
): Pick<RuleFault, 'setting'> & { reason: string } {
  const condition = `${alarm.comparison} ${alarm.threshold}`;
  if (fires(alarm, queue, { ...situation, messages: MANY }) === true) {
    const reason =
      `${alarm.label} needs more than one message on ${queue.label} (${condition}), ` +
      'so a single dead letter goes unnoticed.';
    return { setting: 'alarm.threshold', reason };
  }
  if (fires(alarm, queue, { ...situation, midPeriod: true }) === true) {
    const reason =
      `${alarm.label} fires only if one period holds samples from before and after a dead letter. ` +
      `${queue.label} publishes nothing after six idle hours, so its first dead letter goes unnoticed.`;
    return { setting: 'alarm.metrics', reason };
  }
  const setting = 'alarm.metricName';
  if (situation.drained && (reads(alarm, queue, DEPTH_METRIC) || reads(alarm, queue, AGE_METRIC))) {
    const reason = `A consumer drains ${queue.label} before its depth is sampled, so ${alarm.label} stays quiet.`;
    return { setting, reason };
  }
  if (!situation.sent && reads(alarm, queue, SENT_METRIC)) {
    const reason =
      `${alarm.label} watches ${SENT_METRIC}, which does not count messages that SQS moves to ${queue.label}, ` +
      'so it never fires.';
    return { setting, reason };
  }
  const { metrics, expressions, watched } = known(alarm.signal);
  const names = [...new Set(metrics.map(({ metricName }) => metricName))].join(' and ');
  const signal = expressions.some(({ id }) => id === watched) ? `its expression on ${names}` : names;
  const reason = `A dead letter on ${queue.label} never meets the condition of ${alarm.label}: ${signal} ${condition}.`;
  return { setting, reason };
}
