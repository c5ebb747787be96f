/** A longer visibility timeout stretches every retry, and so delays the dead-letter queue and its alarm. */
import { Located, propertiesPathOf, Site } from './site';
import { DEFAULT_RETRY_TIME, receivesFor, timeToDeadLetter } from '../../aws/sqs/retries';
import { knownOr } from '../../aws/unknown';
import { Queue } from '../../topology';
import { backoffBehind } from '../../topology/backoff';
import { isPlainValue } from '../draft';

/**
 * Lowers `maxReceiveCount` where the raised timeout would keep a failing message past the time to page. The message is
 * still retried for as long as it was before.
 */
export function keepRetryTime({ topology, objectivesOf }: Site, located: Located<Queue>): void {
  const { part: queue, draft } = located;
  const properties = propertiesPathOf(located);
  const countPath = [...properties, 'RedrivePolicy', 'maxReceiveCount'];
  const before = knownOr(queue.visibilityTimeout, undefined);
  const visibility = Number(draft.get([...properties, 'VisibilityTimeout']));
  // In front of a backoff, the count is part of its schedule.
  if (!before || visibility <= before || !isPlainValue(draft.get(countPath)) || backoffBehind(queue, topology)) return;

  const maxReceiveCount = Number(draft.get(countPath));
  const { pageWithin, rideOut } = objectivesOf(queue);
  const enough = receivesFor(Math.max((maxReceiveCount - 1) * before, DEFAULT_RETRY_TIME, rideOut.seconds), visibility);
  const isLate = timeToDeadLetter({ visibility, maxReceiveCount }) > pageWithin.seconds;
  if (isLate && enough < maxReceiveCount) draft.set(countPath, enough);
}
