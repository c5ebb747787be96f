import { notificationsOf } from './notifications';
import { isKnown, or, Unknown } from '../../aws/unknown';
import { plural } from '../../common/text';
import { existsWith, Route, Topic } from '../../topology';
import { isRoutedElsewhere } from '../../topology/alerting/announcements';
import { audienceOf, reachesSomeone } from '../../topology/alerting/audience';
import { known } from '../../topology/fault';
import { unseenSetupOf } from '../../topology/handovers';
import { unlessElsewhere } from '../elsewhere';
import { defineRule } from '../rule';
import { withSwitch } from '../switched-off';

export const alarmTopicUnsubscribed = defineRule({
  id: 'alarm-topic-unsubscribed',
  severity: 'error',
  impact: 'unseen',
  drill: 'poison',
  summary: 'The topic of an alarm has no subscriber',
  explanation:
    'SNS drops the notification. This is a warning if the topic is named or exported, since another stack may ' +
    'subscribe.',
  on: ['queue'],
  *judge(queue, topology) {
    for (const { alarm, topic } of [...notificationsOf(queue, topology)].filter(isKnown)) {
      const audience = audienceOf(topic.arn, topology);
      if (audience.kind === 'vouched' || isRoutedElsewhere(alarm, topology)) continue;
      const { live } = topic;
      if (live instanceof Unknown) {
        yield live;
        continue;
      }
      const listening = audience.kind === 'subscribers' ? audience.subscriptions : [];
      yield* listening.flatMap(unknownFilterOf);
      if (known(or(...listening.map((route) => existsWith(route, topic, alarm))))) continue;
      const unseenSetup = live ? undefined : unseenSetupOf(topic, topology);
      if (unseenSetup) {
        yield unseenSetup;
        continue;
      }
      const subscriptions = topology.routesFrom(topic.arn);
      const hasOtherAction = alarm.alarmActions.some((arn) => reachesSomeone(audienceOf(arn, topology)));
      const lack = lackOf(live, subscriptions);
      const elsewhere = live ? '' : unlessElsewhere(topic, 'one');
      yield withSwitch(
        {
          part: topic,
          related: [alarm, ...subscriptions],
          severity: (topic.shared && !live) || hasOtherAction ? 'warning' : 'error',
          reason: `${topic.label} ${lack}, so what alarms send to it reaches nobody.${elsewhere}`,
          fix: { kind: 'add-subscriber', topic },
        },
        topic.switchedOff,
      );
    }
  },
});

function lackOf(live: Exclude<Topic['live'], Unknown>, subscriptions: readonly Route[]): string {
  if (live?.exists === false) return 'does not exist';
  if (live?.pending) return `has ${plural(live.pending, 'subscription')} that nobody has confirmed`;
  if (subscriptions.length === 0) return 'has no subscription';
  return 'has only subscriptions that filter on attributes, which alarms do not send';
}

/** A filter that is not known may keep alarms out. */
function unknownFilterOf(route: Route): Unknown[] {
  if (route.via !== 'subscription' || route.filterPolicy === undefined) return [];
  return [route.filterPolicy, route.filterScope].filter((value) => value instanceof Unknown);
}
