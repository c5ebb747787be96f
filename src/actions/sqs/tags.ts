import { addressedQueue } from './address';
import { recordOf } from './record';
import { missingParameter } from '../../aws/sqs/message';
import { Actions } from '../context';
import { textMap, texts } from '../input';

export const queueTagActions: Actions = {
  TagQueue(input, context) {
    const { tags } = recordOf(addressedQueue(input, 'sqs:TagQueue', context));
    const added = textMap(input.Tags, 'Tags');
    if (added.size === 0) throw missingParameter('Tags');
    for (const [key, value] of added) tags.set(key, value);
    return {};
  },

  UntagQueue(input, context) {
    const { tags } = recordOf(addressedQueue(input, 'sqs:UntagQueue', context));
    for (const key of texts(input.TagKeys, 'TagKeys')) tags.delete(key);
    return {};
  },

  ListQueueTags(input, context) {
    const { tags } = recordOf(addressedQueue(input, 'sqs:ListQueueTags', context));
    return tags.size > 0 ? { Tags: Object.fromEntries(tags) } : {};
  },
};
