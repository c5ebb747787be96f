/** Finds the dead-letter queues of an account from the attributes of its queues. It receives no message. */
import { Account, isAbsent } from './account';
import { QueueAttributes, messagesIn, readAttributes } from './queue-attributes';
import { nameInArn } from '../aws/arn';
import { InputError } from '../aws/errors';
import { WAITING_QUEUE_TAG } from '../aws/sqs/backoff';
import { isKnown, Unknown, Value } from '../aws/unknown';
import { addTo } from '../common/group-by';
import { isJsonObject, parseJson } from '../common/json';
import { inParallel } from '../dlq/sqs/concurrency';

/** Without this, SQS stops at 1,000 queues and gives no token. */
const QUEUES_PER_PAGE = 1000;
const DEAD_LETTER_NAME = /dlq|dead[-_]?letter/i;

export interface ListedQueue {
  readonly name: string;
  readonly arn?: string;
  /** Visible, in flight and delayed together. Unknown if the queue could not be read, or no longer exists. */
  readonly messages: Value<number>;
  /** The names of the queues whose failures end here. */
  readonly sources: readonly string[];
}

export interface DeadLetterListing {
  /** How many queues the account has in the Region. */
  readonly queues: number;
  /** Those that a redrive policy names, fullest first. */
  readonly deadLetterQueues: readonly ListedQueue[];
  /** Those that only have such a name, fullest first. SQS does not know what a topic, rule or function fails into. */
  readonly namedAlike: readonly ListedQueue[];
  readonly notChecked: readonly { readonly name: string; readonly unknown: Unknown }[];
}

interface ReadQueue {
  readonly url: string;
  readonly attributes: Value<QueueAttributes>;
}

export async function listDeadLetterQueues(
  account: Account,
  onProgress: (done: number, total: number) => void,
): Promise<DeadLetterListing> {
  const queues = await readQueues(account, onProgress);
  const sourcesByTarget = new Map<string, string[]>();
  for (const [name, queue] of queues) {
    const target = redriveTargetOf(queue);
    if (target !== undefined) addTo(sourcesByTarget, target, name);
  }
  const waiting = await findWaitingQueues(account, queues, sourcesByTarget);
  const behindBackoff = (source: string): string[] =>
    waiting.get(source) === true ? sourcesByTarget.get(source)! : [source];

  const listed = (name: string): ListedQueue => {
    const attributes = queues.get(name)?.attributes ?? new Unknown({ kind: 'not-in-account', subject: name });
    const sources = (sourcesByTarget.get(name) ?? []).flatMap(behindBackoff).sort();
    if (!isKnown(attributes)) return { name, messages: attributes, sources };
    return { name, arn: attributes.QueueArn, messages: messagesIn(attributes), sources };
  };
  const targets = [...sourcesByTarget.keys()].filter((name) => waiting.get(name) !== true);
  const namedAlike = [...queues.keys()].filter((name) => DEAD_LETTER_NAME.test(name) && !sourcesByTarget.has(name));
  const notChecked = [...queues].flatMap(([name, { attributes }]) => {
    const unknown = [attributes, waiting.get(name)].find((value) => value instanceof Unknown);
    return unknown ? { name, unknown } : [];
  });
  return {
    queues: queues.size,
    deadLetterQueues: targets.map(listed).sort(fullestFirst),
    namedAlike: namedAlike.map(listed).sort(fullestFirst),
    notChecked: notChecked.sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

/** By name. A queue that is deleted meanwhile is left out. */
async function readQueues(
  account: Account,
  onProgress: (done: number, total: number) => void,
): Promise<Map<string, ReadQueue>> {
  const { region } = account;
  const subject = { name: `the queues in ${region}`, region };
  const urls = await account.list('ListQueues', subject, { MaxResults: QUEUES_PER_PAGE }, (page) => page.QueueUrls);
  if (!isKnown(urls)) throw new InputError(`the queues cannot be listed: ${urls.reason}.`);
  const queues = new Map<string, ReadQueue>();
  await inParallel(urls, async (url) => {
    const name = url.slice(url.lastIndexOf('/') + 1);
    const attributes = await readAttributes(account, { name, region }, url);
    if (!isAbsent(attributes)) queues.set(name, { url, attributes });
    onProgress(queues.size, urls.length);
  });
  return queues;
}

/** The waiting queue of a `BackoffRedrive` is a redrive target, but its messages are still being tried. */
async function findWaitingQueues(
  account: Account,
  queues: ReadonlyMap<string, ReadQueue>,
  sourcesByTarget: ReadonlyMap<string, unknown>,
): Promise<Map<string, Value<boolean>>> {
  const candidates = [...queues].filter(([name, queue]) => sourcesByTarget.has(name) && redriveTargetOf(queue));
  const waiting = new Map<string, Value<boolean>>();
  await inParallel(candidates, async ([name, { url }]) => {
    const reply = await account.read('ListQueueTags', { name, region: account.region }, { QueueUrl: url });
    waiting.set(name, isKnown(reply) ? reply.Tags?.[WAITING_QUEUE_TAG.key] === WAITING_QUEUE_TAG.value : reply);
  });
  return waiting;
}

/** The name is enough, as a dead-letter queue is always in the account and Region of its source. */
function redriveTargetOf({ attributes }: ReadQueue): string | undefined {
  const policy = isKnown(attributes) ? parseJson(attributes.RedrivePolicy ?? '') : undefined;
  const arn = isJsonObject(policy) ? policy.deadLetterTargetArn : undefined;
  return typeof arn === 'string' ? nameInArn(arn) : undefined;
}

/** A queue whose size is unknown comes first, since it may be the fullest. */
function fullestFirst(a: ListedQueue, b: ListedQueue): number {
  const [first, second] = [a, b].map(({ messages }) => (isKnown(messages) ? messages : Number.MAX_SAFE_INTEGER));
  return second - first || (a.name < b.name ? -1 : 1);
}
