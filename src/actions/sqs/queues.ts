import { addressedQueue, noSuchQueue, queueNamed, queuesInRegion, requiredText, urlFor } from './address';
import { AttributeChanges, readChange, readChanges } from './attribute-changes';
import { applyChanges, settableAttributesOf } from './attributes';
import { recordOf } from './record';
import { AwsError } from '../../aws/errors';
import { inRange, SQS } from '../../aws/limits';
import { invalidValue } from '../../aws/sqs/message';
import { nameProblems } from '../../aws/sqs/settings';
import { MINUTE } from '../../common/duration';
import { JsonObject } from '../../common/json';
import { millis } from '../../emulator/clock';
import { EmulatedQueue } from '../../emulator/sqs/queue';
import { DEFAULT_QUEUE_SETTINGS } from '../../emulator/sqs/settings';
import { World } from '../../emulator/world';
import { requireAccess } from '../access';
import { Actions, Context, localArn } from '../context';
import { integer, parseFlag, text, textMap } from '../input';
import { isPageToken, page, ResultPage } from '../pages';
import { stateFor } from '../state-for';

const PAGE_SIZE = { min: 1, max: 1000 };
const recentlyDeleted = stateFor<World, Set<string>>(() => new Set());

export const queueActions: Actions = {
  CreateQueue(input, context) {
    const name = requiredText(input.QueueName, 'QueueName');
    const attributes = textMap(input.Attributes, 'Attributes');
    const tags = textMap(input.tags, 'tags');
    const arn = localArn('sqs', name, context);
    const fifo = parseFlag(attributes.get('FifoQueue') ?? '') === true;
    requireAccess('sqs:CreateQueue', { arn }, context);
    validateName(name, fifo);
    const existing = queueNamed(name, context);
    if (existing) {
      requireSameAttributes(existing, attributes, context);
      return { QueueUrl: urlFor(existing, context) };
    }
    const changes = readChanges(attributes, { arn, fifo }, DEFAULT_QUEUE_SETTINGS, context);
    if (recentlyDeleted(context.world).has(arn)) {
      throw new AwsError(
        'QueueDeletedRecently',
        'You must wait 60 seconds after deleting a queue before you can create another with the same name.',
      );
    }
    const queue = new EmulatedQueue(context.world, { arn, fifo });
    applyChanges(queue, changes, context);
    for (const [key, value] of tags) recordOf(queue).tags.set(key, value);
    return { QueueUrl: urlFor(queue, context) };
  },

  DeleteQueue(input, context) {
    const queue = addressedQueue(input, 'sqs:DeleteQueue', context);
    queue.destroy();
    blockName(queue.arn, context.world);
    return {};
  },

  PurgeQueue(input, context) {
    const queue = addressedQueue(input, 'sqs:PurgeQueue', context);
    const record = recordOf(queue);
    const { now } = context.world.clock;
    if (now < record.purgedAt + millis(SQS.purgeInterval)) {
      throw new AwsError(
        'PurgeQueueInProgress',
        `Only one PurgeQueue operation on ${queue.name} is allowed every ${SQS.purgeInterval} seconds.`,
      );
    }
    record.purgedAt = now;
    queue.purge();
    return {};
  },

  GetQueueUrl(input, context) {
    const name = requiredText(input.QueueName, 'QueueName');
    const account = text(input.QueueOwnerAWSAccountId, 'QueueOwnerAWSAccountId');
    const queue = queueNamed(name, context, account);
    if (!queue) throw noSuchQueue();
    requireAccess('sqs:GetQueueUrl', queue.guard, context);
    return { QueueUrl: urlFor(queue, context) };
  },

  ListQueues(input, context) {
    requireAccess('sqs:ListQueues', { arn: localArn('sqs', '*', context) }, context);
    const prefix = text(input.QueueNamePrefix, 'QueueNamePrefix') ?? '';
    const queues = queuesInRegion(context).filter(({ name }) => name.startsWith(prefix));
    const { items, nextToken } = pageOfUrls(queues, input, context);
    return { QueueUrls: items.length > 0 ? items : undefined, NextToken: nextToken };
  },

  ListDeadLetterSourceQueues(input, context) {
    const queue = addressedQueue(input, 'sqs:ListDeadLetterSourceQueues', context);
    const { items, nextToken } = pageOfUrls(sourcesOf(queue), input, context);
    return { queueUrls: items, NextToken: nextToken };
  },
};

/** The queues whose redrive policy names this one. */
export function sourcesOf(target: EmulatedQueue): EmulatedQueue[] {
  return [...target.world.queues.values()].filter((queue) => queue.deadLetterQueue === target);
}

/** SQS lets nobody use the name of a deleted queue for a minute. */
function blockName(arn: string, world: World): void {
  recentlyDeleted(world).add(arn);
  world.clock.after(MINUTE, () => recentlyDeleted(world).delete(arn));
}

function validateName(name: string, fifo: boolean): void {
  if (nameProblems('queue', name, fifo).length === 0) return;
  throw new AwsError(
    'InvalidParameterValue',
    fifo
      ? 'The name of a FIFO queue can only include alphanumeric characters, hyphens, or underscores, ' +
          'must end with .fifo suffix and be 1 to 80 in length.'
      : 'Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length',
  );
}

function requireSameAttributes(queue: EmulatedQueue, attributes: ReadonlyMap<string, string>, context: Context): void {
  const current = settableAttributesOf(queue);
  for (const [name, value] of attributes) {
    const change = Object.entries(readChange(name, value, queue, context));
    const isSame = change.every(
      ([key, wanted]) => JSON.stringify(wanted) === JSON.stringify(current[key as keyof AttributeChanges]),
    );
    if (isSame) continue;
    throw new AwsError(
      'QueueNameExists',
      `A queue already exists with the same name and a different value for attribute ${name}`,
    );
  }
}

/** SQS gives a token only to a caller who set `MaxResults`. */
function pageOfUrls(queues: readonly EmulatedQueue[], input: JsonObject, context: Context): ResultPage<string> {
  const size = integer(input.MaxResults, 'MaxResults');
  if (size !== undefined && !inRange(size, PAGE_SIZE)) {
    throw invalidValue('MaxResults', size, `MaxResults must be an integer between 1 and ${PAGE_SIZE.max}.`);
  }
  const token = text(input.NextToken, 'NextToken');
  if (token && !isPageToken(token)) throw new AwsError('InvalidParameterValue', 'Invalid NextToken value.');
  const urls = queues.map((queue) => urlFor(queue, context));
  const { items, nextToken } = page(urls, (url) => url, size ?? PAGE_SIZE.max, token);
  return { items, nextToken: size === undefined ? undefined : nextToken };
}
