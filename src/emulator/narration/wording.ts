import { describeCause } from '../../aws/cause-wording';
import { isUnattended } from '../../aws/cloudwatch/alarm-actions';
import { describeDenial } from '../../aws/iam/access';
import { describePlaceholders } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { plural, printable } from '../../common/text';
import { AlarmEvent, EmulatorEvent, MessageEvent, RouteEvent } from '../events';
import { describeConsumerFailure, describeDeliveryFailure, describeUndelivered } from '../failure-wording';
import { World } from '../world';

/** An event in words. It names parts by their labels and holds no id or generated name, so it suits a snapshot. */
export interface Wording {
  /** The queue, topic, producer, function or alarm where it happened. */
  readonly place: string;
  /** What happened, without a subject, so that it can follow "3 messages": `expired`, `processed by Billing`. */
  readonly text: string;
}

/**
 * One line that is safe for a terminal: `Orders: moved to Orders/DeadLetters after 5 receives`.
 * The place is left out if its label is `home`.
 */
export function describeEvent(event: EmulatorEvent, world: World, home?: string): string {
  const { place, text } = wordingOf(event, world);
  return printable(world.conceal(place === home ? text : `${place}: ${text}`));
}

export function wordingOf(event: EmulatorEvent, world: World): Wording {
  if ('message' in event) return { place: event.message.queue.label, text: messageText(event) };
  if ('path' in event) return { place: event.path.producerLabel, text: routeText(event) };
  if ('alarm' in event) return { place: event.alarm.label, text: alarmText(event, world) };
  switch (event.type) {
    case 'empty-receive':
      return { place: event.queue.label, text: 'polled in vain' };
    case 'late-delete':
      return { place: event.queue.label, text: 'a delete came too late' };
    case 'deduplicated':
      return { place: event.queue.label, text: 'dropped as a duplicate' };
    case 'denied':
      return { place: event.queue.label, text: `${event.consumer} is refused: ${describeDenial(event.cause)}` };
    case 'published':
      return { place: event.label, text: 'published' };
    case 'publish-deduplicated':
      return { place: event.label, text: 'dropped as a duplicate' };
    case 'confirmed':
      return { place: event.label, text: `${event.subscriber} confirmed its subscription` };
    case 'confirmation-failed':
      return {
        place: event.label,
        text:
          `could not ask ${event.subscriber} to confirm its subscription: ${describeDeliveryFailure(event.cause)}. ` +
          'It is asked again at the next message',
      };
    case 'invoked':
      return { place: event.invocation.fn.label, text: 'invoked' };
    case 'completed':
      return {
        place: event.invocation.fn.label,
        text: event.outcome.kind === 'returned' ? 'returned' : describeConsumerFailure(event.outcome),
      };
    case 'discarded':
      return {
        place: event.label,
        text: `lost for want of a failure destination: the function ${describeConsumerFailure(event.cause)}`,
      };
    case 'logged':
      return { place: event.label, text: `logged${event.level ? ` ${event.level.toUpperCase()}` : ''}: ${event.text}` };
    case 'call-failed':
      return { place: event.label, text: `${event.action} failed with ${event.code}: ${event.problem}` };
    case 'call-not-checked':
      return { place: event.label, text: `not checked: ${describeCause(event.cause)}` };
    case 'throttled':
      return { place: event.label, text: 'throttled' };
  }
}

function messageText(event: MessageEvent): string {
  switch (event.type) {
    case 'sent':
      return 'sent';
    case 'duplicated':
      return 'duplicated by SQS';
    case 'received':
      return event.receiveCount === 1 ? 'received' : `received again (receive ${event.receiveCount})`;
    case 'visible':
      return event.message.receives === 0 ? 'visible after the delay' : 'visible again';
    case 'visibility-changed':
      return event.seconds === 0 ? 'released' : `kept hidden for ${formatDuration(event.seconds)}`;
    case 'processed':
      return `processed by ${event.consumer}`;
    case 'failed':
      return `failed: ${event.consumer} ${describeConsumerFailure(event.cause)}`;
    case 'filtered':
      return `discarded by the filter of ${event.consumer}`;
    case 'deleted':
      return 'deleted';
    case 'delete-lost':
      return 'deleted, but SQS kept a copy';
    case 'dead-lettered':
      return `moved to ${event.copy.queue.label} after ${plural(event.message.receives, 'receive')}`;
    case 'expired':
      return 'expired and lost';
    case 'purged':
      return 'purged';
  }
}

function routeText(event: RouteEvent): string {
  const { targetLabel } = event.path;
  switch (event.type) {
    case 'delivered':
      return `delivered to ${targetLabel}`;
    case 'posted':
      return `posted to ${targetLabel}`;
    case 'retrying': {
      const problem = describeDeliveryFailure(event.cause);
      return `not delivered to ${targetLabel}: ${problem}; the next try is in ${formatDuration(event.seconds)}`;
    }
    case 'unconfirmed':
      return `not sent to ${targetLabel}, which has not confirmed its subscription`;
    case 'filtered-out':
      return `filtered out for ${targetLabel}`;
    case 'diverted':
      return `dead-lettered on the way to ${targetLabel}: ${describeUndelivered(event)}`;
    case 'dropped':
      return `lost on the way to ${targetLabel}: ${describeUndelivered(event)}`;
  }
}

function alarmText(event: AlarmEvent, world: World): string {
  if (event.type === 'alarm-changed') return `went to ${event.state}`;
  const { actionArn } = event;
  if (isUnattended(actionArn)) return 'asked for a change of capacity';
  const target =
    (world.topics.get(actionArn) ?? world.functions.get(actionArn))?.label ?? describePlaceholders(actionArn);
  if (event.type === 'notification-failed') {
    return `could not notify ${target}: ${describeDeliveryFailure(event.cause)}`;
  }
  const subscribers = world.topics.has(actionArn)
    ? ` (${event.audience?.join(', ') || 'no subscriber in these templates'})`
    : '';
  return `notified ${target}${subscribers}`;
}
