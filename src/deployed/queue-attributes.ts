import { Account, Subject } from './account';
import { isKnown, Value } from '../aws/unknown';
import { sumOf } from '../common/sum';

export type QueueAttributes = Readonly<Partial<Record<string, string>>>;

const COUNTS = [
  'ApproximateNumberOfMessages',
  'ApproximateNumberOfMessagesNotVisible',
  'ApproximateNumberOfMessagesDelayed',
];

/** The URL only names the queue. The call goes to the account's endpoint, whatever the URL's host. */
export async function readAttributes(account: Account, queue: Subject, url: string): Promise<Value<QueueAttributes>> {
  const reply = await account.read('GetQueueAttributes', queue, { QueueUrl: url, AttributeNames: ['All'] });
  return isKnown(reply) ? (reply.Attributes ?? {}) : reply;
}

export function messagesIn(attributes: QueueAttributes): number {
  return sumOf(COUNTS, (name) => Number(attributes[name] ?? 0));
}
