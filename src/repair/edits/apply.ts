import { addAgeAlarm, addAlarms } from './alarms';
import { addAlarmAction, addSubscriber } from './alert-actions';
import { addRedrive } from './dead-letter-queues';
import { addDeliveryFailures } from './delivery-failures';
import { nameQueueInDimensions } from './dimensions';
import { addGrant } from './grants';
import { removeValue, setValues } from './settings';
import { Site } from './site';
import { Fix } from '../../fixes';
import { Finding } from '../../rules';
import { Blocked } from '../obstacle';

/** Makes one of a finding's fixes in the drafts. Throws `Blocked` if it cannot, perhaps after some edits. */
export function applyFix(site: Site, fix: Fix, { part, rule }: Pick<Finding, 'part' | 'rule'>): void {
  switch (fix.kind) {
    case 'set':
      return setValues(site, fix, part);
    case 'remove':
      return removeValue(site, fix, part);
    case 'add-dead-letter-queue':
      return addRedrive(site, fix);
    case 'add-delivery-dead-letter-queue':
      return addDeliveryFailures(site, fix);
    case 'add-alarm':
    case 'replace-alarm-condition': {
      const isForObjective = rule === 'pages-late' && fix.condition.notices === 'stall';
      return (isForObjective ? addAgeAlarm : addAlarms)(site, fix.queue, fix.condition);
    }
    case 'add-math-alarm':
      return addAlarms(site, fix.queue, fix.condition);
    case 'add-alarm-action':
      return addAlarmAction(site, fix.alarm);
    case 'add-subscriber':
      return addSubscriber(site, fix.topic);
    case 'manual':
      if (fix.step === 'name-queue-in-dimension') return nameQueueInDimensions(site, part, fix.queue);
      throw new Blocked('needs-decision');
    default:
      return addGrant(site, fix);
  }
}
