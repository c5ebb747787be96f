import { findTopic } from './address';
import { AwsError } from '../../aws/errors';
import { invalidParameter } from '../../aws/sns/message';
import { JsonObject } from '../../common/json';
import { EmulatedTopic } from '../../emulator/sns/topic';
import { requireAccess } from '../access';
import { Actions, Context } from '../context';
import { declaredTags } from '../declared-tags';
import { structures, text, texts } from '../input';
import { settingsFor } from '../state-for';

const MAX_TAGS = 50;

const tagsOf = settingsFor<EmulatedTopic, Map<string, string>>(({ declared, world }) =>
  declaredTags(declared, world.urls),
);

export const topicTagActions: Actions = {
  TagResource(input, context) {
    addTags(taggedTopic(input, 'sns:TagResource', context), readTags(input));
    return {};
  },

  UntagResource(input, context) {
    const tags = tagsOf(taggedTopic(input, 'sns:UntagResource', context));
    for (const key of texts(input.TagKeys, 'TagKeys')) tags.delete(key);
    return {};
  },

  ListTagsForResource(input, context) {
    const tags = tagsOf(taggedTopic(input, 'sns:ListTagsForResource', context));
    return { Tags: [...tags].map(([Key, Value]) => ({ Key, Value })) };
  },
};

export function readTags(input: JsonObject): Map<string, string> {
  const list = structures(input.Tags, 'Tags');
  const tags = new Map(list.map(({ Key, Value }) => [text(Key, 'Key') ?? '', text(Value, 'Value') ?? '']));
  if (tags.size < list.length) throw invalidParameter('Duplicated keys are not allowed.');
  validateTagCount(tags.size);
  return tags;
}

export function addTags(topic: EmulatedTopic, added: ReadonlyMap<string, string>): void {
  const tags = tagsOf(topic);
  validateTagCount(new Map([...tags, ...added]).size);
  for (const [key, value] of added) tags.set(key, value);
}

export function hasTags(topic: EmulatedTopic, tags: ReadonlyMap<string, string>): boolean {
  return [...tags].every(([key, value]) => tagsOf(topic).get(key) === value);
}

function validateTagCount(count: number): void {
  if (count > MAX_TAGS) {
    throw new AwsError('TagLimitExceeded', 'Could not complete request: tag quota of per resource exceeded');
  }
}

function taggedTopic(input: JsonObject, action: string, context: Context): EmulatedTopic {
  const topic = findTopic(input, context, 'ResourceArn');
  if (!topic) throw new AwsError('ResourceNotFound', 'Resource does not exist');
  requireAccess(action, topic.guard, context);
  return topic;
}
