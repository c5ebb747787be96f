import { BackoffQueues, DeadLetterQueue } from './dead-letter-queue';
import { nameInArn } from '../../aws/arn';
import { InputError } from '../../aws/errors';
import { WAITING_QUEUE_TAG } from '../../aws/sqs/backoff';
import { isDeniedCall } from '../sqs/call-error';
import { SqsConnection } from '../sqs/connection';
import { openQueue, parseQueueReference } from '../sqs/open-queue';
import { SqsQueue } from '../sqs/queue';

const SOURCES_PER_PAGE = 1000;

/**
 * The last word of the name says so, or is one that our constructs give to the DLQ of a subscription or a rule.
 * CDK may add a hash to it, and CloudFormation a suffix.
 */
const ENDS_AS_DLQ =
  /(dlq|dead[-_]?letters?([-_]?queue)?|(Delivery|Target)Failures)([\dA-F]{8})?(-[a-z\d]{12,13})?(\.fifo)?$/i;

type Warn = (text: string) => void;

/**
 * Finds the queue that the user means by a name, URL or ARN. For a work queue that is its DLQ. Any other queue is
 * taken as it is, and so is a DLQ that has a DLQ of its own.
 *
 * @param asNamed Takes even a work queue as it is.
 */
export async function findDeadLetterQueue(
  sqs: SqsConnection,
  reference: string,
  warn: Warn,
  { asNamed = false } = {},
): Promise<DeadLetterQueue> {
  const named = await openQueue(sqs, reference);
  const sources = await listSourcesIfAllowed(named, warn);
  const isWorkQueue = named.deadLetterTarget !== undefined && !sources?.length;
  if (isWorkQueue && !asNamed) return deadLetterQueueOf(named, warn);
  return withBackoff({ queue: named, sources }, await findBackoffInFrontOf(named, sources));
}

/** Whether a queue sends its failures here. A backoff's waiting queue gets them too, but is still retrying them. */
export async function isKnownDlq({ queue, sources, namedWorkQueue }: DeadLetterQueue): Promise<boolean> {
  if (namedWorkQueue) return true;
  return Boolean(sources?.length) && !(await isWaitingQueue(queue));
}

/** SQS does not know what a topic, a rule or a function fails into, so such a DLQ has only its name to show. */
export function isNamedAsDlq({ queue }: DeadLetterQueue): boolean {
  return ENDS_AS_DLQ.test(queue.name);
}

/** Follows the work queue's redrive policy, past a backoff's waiting queue if there is one. */
async function deadLetterQueueOf(work: SqsQueue, warn: Warn): Promise<DeadLetterQueue> {
  const target = await openQueue(work.sqs, work.deadLetterTarget!);
  const targetIsWaitingQueue = await isWaitingQueue(target).catch((error) => {
    if (!isDeniedCall(error)) throw error;
    const choices = `${target.name}, or ${nameInArn(target.deadLetterTarget!)} behind a BackoffRedrive`;
    throw new InputError(error.message, [`Without it, name the DLQ itself: ${choices}.`]);
  });
  const queue = targetIsWaitingQueue ? await openQueue(work.sqs, target.deadLetterTarget!) : target;
  const backoff = targetIsWaitingQueue ? { work: work.arn, waiting: target.arn } : undefined;
  const sources = await listSourcesIfAllowed(queue, warn);
  return withBackoff({ queue, sources, namedWorkQueue: work }, backoff);
}

/**
 * A role that may look only at the DLQ finds no backoff. Its replay then goes to the waiting queue, whose function
 * passes the messages on to the work queue.
 */
async function findBackoffInFrontOf(dlq: SqsQueue, sources?: readonly string[]): Promise<BackoffQueues | undefined> {
  if (dlq.fifo || sources?.length !== 1) return undefined;
  try {
    const source = await openQueue(dlq.sqs, sources[0]);
    const sourcesOfSource = await listSources(source);
    const isBackoff = sourcesOfSource.length === 1 && (await isWaitingQueue(source));
    return isBackoff ? { work: sourcesOfSource[0], waiting: source.arn } : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Among the sources, the work queue takes the place of the waiting queue. */
function withBackoff(dlq: DeadLetterQueue, backoff?: BackoffQueues): DeadLetterQueue {
  const sources = dlq.sources?.map((source) => (source === backoff?.waiting ? backoff.work : source));
  return { ...dlq, backoff, sources };
}

async function isWaitingQueue(queue: SqsQueue): Promise<boolean> {
  if (!queue.deadLetterTarget) return false;
  const { Tags } = await queue.sqs.call('ListQueueTags', queue, { QueueUrl: queue.url });
  return Tags?.[WAITING_QUEUE_TAG.key] === WAITING_QUEUE_TAG.value;
}

async function listSourcesIfAllowed(queue: SqsQueue, warn: Warn): Promise<string[] | undefined> {
  try {
    return await listSources(queue);
  } catch (error) {
    if (!isDeniedCall(error)) throw error;
    warn(error.message);
    return undefined;
  }
}

/** The ARNs of the queues whose redrive policies name this one. They are always in its account and Region. */
async function listSources(queue: SqsQueue): Promise<string[]> {
  const sources: string[] = [];
  let nextToken: string | undefined;
  do {
    const page = await queue.sqs.call('ListDeadLetterSourceQueues', queue, {
      QueueUrl: queue.url,
      MaxResults: SOURCES_PER_PAGE,
      NextToken: nextToken,
    });
    for (const url of page.queueUrls ?? []) sources.push(queue.neighbourArn(parseQueueReference(url).name));
    nextToken = page.NextToken;
  } while (nextToken);
  return sources;
}
