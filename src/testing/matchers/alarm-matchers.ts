import { MatcherContext, matcherResult } from './result';
import { describeCause } from '../../aws/cause-wording';
import { canNotify } from '../../aws/cloudwatch/alarm-actions';
import { withoutUrlSecrets } from '../../aws/sns/endpoint-url';
import { showPlaceholders } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { EmulatorEvent } from '../../emulator';
import { describeEvent, formatTime } from '../../emulator/narration';
import { Alarm, Topology } from '../../topology';
import { isAnnounced, isRoutedElsewhere } from '../../topology/alerting/announcements';
import { audienceOf, reachesSomeone } from '../../topology/alerting/audience';
import { NotChecked } from '../api/emulation';
import { MatcherResult } from '../api/matchers';
import { TestEmulation } from '../emulation/emulation';
import { SESSION, Session } from '../emulation/session';
import { TestAlarm } from '../handles/alarm';
import { TestTopic } from '../handles/topic';

type Notification = Extract<EmulatorEvent, { type: 'notified' }>;
type AlarmFilter = (change: { alarm: Alarm; state: string }) => boolean;

export function toHaveFired(this: MatcherContext, alarm: unknown): MatcherResult {
  if (!(alarm instanceof TestAlarm)) {
    throw new TypeError(
      'toHaveFired is for an emulated alarm: write expect(aws.alarm(orders.ageAlarm)).toHaveFired().',
    );
  }
  const session = alarm[SESSION];
  const { firedAt } = alarm;
  return matcherResult(session, alarm.label, this, {
    pass: firedAt !== undefined,
    expectation: 'have fired',
    actual:
      firedAt === undefined
        ? `it is ${alarm.state} at ${formatTime(session.emulator.clock.now)}`
        : `it fired at ${formatDuration(firedAt)}`,
    restsOn: [alarm.arn],
  });
}

export function toHavePaged(this: MatcherContext, received: unknown, who?: string | TestTopic): MatcherResult {
  if (!(received instanceof TestEmulation || received instanceof TestAlarm)) {
    throw new TypeError('toHavePaged is for an emulation or one of its alarms: write expect(aws).toHavePaged().');
  }
  if (who !== undefined && typeof who !== 'string' && !(who instanceof TestTopic)) {
    throw new TypeError('toHavePaged takes an address, or aws.topic(onCall).');
  }
  const session = received[SESSION];
  const { topology, emulator, events } = session;
  const only = received instanceof TestAlarm ? received : undefined;
  const name = typeof who === 'object' ? who.label : who;
  const isFiring: AlarmFilter = ({ alarm, state }) => state === 'ALARM' && (!only || alarm.arn === only.arn);

  const notifications = events.filter((event) => event.type === 'notified').filter(isFiring);
  // A topic that the test names counts even if the templates give it no subscriber.
  const pages = notifications.filter(
    ({ actionArn, audience }) =>
      topology.labelOf(actionArn) === name || reachesSomeone(audienceOf(actionArn, topology, audience)),
  );
  const page = pages.find((each) => name === undefined || recipientsOf(each, topology).includes(name));
  const routed = events
    .filter((event) => event.type === 'alarm-changed')
    .find((change) => name === undefined && isFiring(change) && isRoutedElsewhere(change.alarm, topology));
  const shown = page ?? routed ?? pages[0] ?? notifications.find(({ actionArn }) => canNotify(actionArn));
  const alarms = only ? [only] : topology.all('queue').flatMap((queue) => topology.alarmsOn(queue));

  return matcherResult(session, only?.label ?? 'an alarm', this, {
    pass: (page ?? routed) !== undefined,
    expectation: `have paged ${withoutUrlSecrets(name ?? 'anyone')}`,
    actual: shown
      ? `at ${formatTime(shown.at)}, ${describeEvent(shown, emulator)}`
      : `nobody was notified in ${formatTime(emulator.clock.now)}`,
    restsOn: [
      ...alarms.map(({ arn }) => arn),
      ...notifications.flatMap(({ alarm, actionArn }) => [alarm.arn, actionArn]),
    ],
    untested:
      (page ?? routed) ? undefined : (pageThroughEventBridge(session, isFiring) ?? pageByUnseenAlarm(topology, only)),
  });
}

/** Each name by which a test may ask who was told. */
function recipientsOf({ actionArn, audience = [], urls = [] }: Notification, topology: Topology): string[] {
  return [topology.labelOf(actionArn), ...audience, ...urls.map((url) => showPlaceholders(url.reveal()))];
}

/** An alarm that fired and that may have paged someone by a way that is not emulated. */
function pageThroughEventBridge({ events, topology }: Session, isFiring: AlarmFilter): NotChecked | undefined {
  const announced = events
    .filter((event) => event.type === 'alarm-changed')
    .find((change) => isFiring(change) && isAnnounced(change.alarm, topology) !== false);
  const reason = 'an EventBridge rule passes its state on, and the emulator does not run that rule';
  return announced && { resource: announced.alarm.label, reason };
}

/** A queue whose alarms the settings place elsewhere, unless the test asks about one alarm. */
function pageByUnseenAlarm(topology: Topology, only: TestAlarm | undefined): NotChecked | undefined {
  const [arn] = topology.facts.watchedQueues;
  if (only || arn === undefined) return undefined;
  return { resource: topology.labelOf(arn), reason: describeCause({ kind: 'alarms-made-elsewhere' }) };
}
