import { Emulator, EmulatorEvent } from '../emulator';
import { audienceOf, reachesSomeone } from '../topology/alerting/audience';

export type Notification = Extract<EmulatorEvent, { type: 'notified' }>;

/** Whether an alarm fired and told someone. A topic without a subscriber tells nobody. */
export function isPage(event: Notification, { topology }: Emulator): boolean {
  return event.state === 'ALARM' && reachesSomeone(audienceOf(event.actionArn, topology, event.audience));
}
