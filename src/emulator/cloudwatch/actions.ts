import { parseArn } from '../../aws/arn';
import { AlarmState } from '../../aws/cloudwatch/alarm-evaluation';
import { Caller } from '../../aws/iam/access';
import { Secret } from '../../common/secret';
import { Alarm } from '../../topology';
import { DeliveryFailure } from '../failures';
import { sendToTarget } from '../routes/delivery';
import { Publication } from '../sns/topic';
import { World } from '../world';

const ACTIONS = { ALARM: 'alarmActions', OK: 'okActions', INSUFFICIENT_DATA: 'insufficientDataActions' } as const;

/** Publishes a state change to each of the alarm's actions, as CloudWatch, and reports who got it. */
export function runActions(world: World, alarm: Alarm, state: AlarmState, previous: AlarmState): void {
  const actions = alarm[ACTIONS[state]];
  if (actions.length === 0) return;
  if (!world.assume(alarm.arn, 'whether its actions are enabled', alarm.actionsEnabled, true)) return;
  const { clock } = world;
  const body = JSON.stringify({
    AlarmName: alarm.name,
    AlarmDescription: alarm.description === undefined ? null : world.urls.withQueueUrls(alarm.description),
    AWSAccountId: parseArn(alarm.arn)?.account,
    NewStateValue: state,
    StateChangeTime: new Date(clock.timestamp).toISOString().replace('Z', '+0000'),
    AlarmArn: alarm.arn,
    OldStateValue: previous,
  });
  const notification = { body, subject: `${state}: "${alarm.name}"` };
  const caller: Caller = { kind: 'service', service: 'cloudwatch.amazonaws.com', sourceArn: alarm.arn };
  for (const actionArn of actions) {
    const outcome = notify(world, caller, actionArn, notification);
    world.emit({ ...outcome, at: clock.now, alarm, state, actionArn });
  }
}

type ActionOutcome =
  | { readonly type: 'notified'; readonly audience: string[] | undefined; readonly urls?: Secret[] }
  | { readonly type: 'notification-failed'; readonly cause: DeliveryFailure };

/** Sends the notification to one action's topic or function, and watches whom it is delivered to. */
function notify(world: World, caller: Caller, actionArn: string, notification: Publication): ActionOutcome {
  const fn = world.functions.get(actionArn);
  if (!fn && !world.topics.has(actionArn)) return { type: 'notified', audience: undefined };
  const audience = fn ? [fn.label] : [];
  const urls: Secret[] = [];
  const stopListening = world.listen((event) => {
    if ((event.type !== 'delivered' && event.type !== 'posted') || event.path.producerArn !== actionArn) return;
    audience.push(event.path.targetLabel);
    if (event.path.url) urls.push(event.path.url);
  });
  const cause = sendToTarget(world, { caller }, actionArn, notification);
  stopListening();
  return cause ? { type: 'notification-failed', cause } : { type: 'notified', audience, urls };
}
