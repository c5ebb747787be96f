import { notificationsOf } from './notifications';
import { isKnown, Value } from '../../aws/unknown';
import { manualStep } from '../../fixes';
import { Alarm, Topic, Topology } from '../../topology';
import { AccessFault } from '../../topology/access/attempt';
import { denialOf } from '../../topology/access/denials';
import { notifies } from '../../topology/alerting/audience';
import { feedsQueue } from '../../topology/queue-use';
import { defineRule } from '../rule';

export const alarmTopicDenied = defineRule({
  id: 'alarm-topic-denied',
  severity: 'error',
  impact: 'unseen',
  drill: 'poison',
  summary: 'CloudWatch cannot publish to the topic of an alarm',
  explanation:
    'The alarm fires and nobody is told. Any topic policy, even a TLS-only one, replaces the default that admits ' +
    'CloudWatch. FIFO topics and the key alias/aws/sns never work.',
  on: ['queue', 'alarm', 'composite-alarm'],
  *judge(part, topology) {
    const notifications =
      part.kind === 'queue' ? notificationsOf(part, topology) : ordinaryNotifications(part, topology);
    for (const notification of notifications) {
      const denial = isKnown(notification)
        ? publishDenial(notification.alarm, notification.topic, topology)
        : notification;
      if (!isKnown(denial)) yield denial;
      else if (denial) yield { ...denial, reason: `${denial.reason}, so alarm notifications fail.` };
    }
  },
});

/** An alarm on something other than a queue is judged if its topic feeds a queue, or its policy only denies. */
function ordinaryNotifications(alarm: Alarm, topology: Topology): { alarm: Alarm; topic: Topic }[] {
  if (notifies(alarm) === false) return [];
  return alarm.alarmActions
    .flatMap((arn) => topology.find('topic', arn) ?? [])
    .filter((topic) => feedsQueue(topic, topology) || onlyDenies(topic, topology))
    .map((topic) => ({ alarm, topic }));
}

function onlyDenies(topic: Topic, topology: Topology): boolean {
  const statements = topology.policiesOf(topic).flatMap(({ policy }) => policy);
  return statements.length > 0 && statements.every((statement) => isKnown(statement) && statement.effect === 'Deny');
}

function publishDenial(alarm: Alarm, topic: Topic, topology: Topology): Value<AccessFault | undefined> {
  if (topic.fifo === true) {
    return {
      part: topic,
      setting: 'topic.fifo',
      related: [alarm],
      reason: `CloudWatch cannot publish to the FIFO topic ${topic.label}`,
      fix: manualStep('use-standard-topic'),
    };
  }
  const caller = topology.caller({ service: 'cloudwatch.amazonaws.com' }, alarm.arn);
  return denialOf(topology, { caller, action: 'sns:Publish', resource: topic, user: alarm });
}
