import { addressedTopic } from './address';
import { rejectIfProtected } from './data-protection';
import { isPhoneNumber } from './subscribe';
import { AwsError } from '../../aws/errors';
import { SNS } from '../../aws/limits';
import { messageSize } from '../../aws/message';
import { invalidParameter, parseMessageStructure, validateSnsMessage } from '../../aws/sns/message';
import { JsonObject } from '../../common/json';
import { sumOf } from '../../common/sum';
import { sequenceNumber } from '../../emulator/ids';
import { EmulatedTopic, Publication } from '../../emulator/sns/topic';
import { batchEntries, BatchRules, MAX_ID_LENGTH } from '../batch';
import { Actions, Context } from '../context';
import { messageAttributes, text } from '../input';
import { notEmulated } from '../not-emulated';

const RULES: BatchRules = {
  maxEntries: SNS.batchEntries,
  empty: "The batch request doesn't contain any entries.",
  tooMany: () => 'The batch request contains more entries than permissible.',
  invalidId: (id) => {
    const problem = id.length > MAX_ID_LENGTH ? 'is too long' : 'contains an impermissible character';
    return `The Id of a batch entry in the batch request ${problem}: ${id}`;
  },
  repeatedId: () => 'Two or more batch entries in the request have the same Id.',
};

export const publishActions: Actions = {
  Publish(input, context) {
    const topic = addressedTopic(input, 'sns:Publish', context, topicParameter(input));
    const publication = readPublication(input, '', context);
    return publish(topic, validated(topic, publication, input));
  },

  /** One entry that SNS refuses fails the whole call. */
  PublishBatch(input, context) {
    const topic = addressedTopic(input, 'sns:Publish', context);
    const entries = batchEntries(input.PublishBatchRequestEntries, RULES);
    const given = entries.map((entry, index) =>
      readPublication(entry, `publishBatchRequestEntries.${index + 1}.member.`, context),
    );
    const totalSize = sumOf(given, ({ body, attributes }) => messageSize(body, attributes));
    if (totalSize > topic.settings.maximumMessageSize) {
      throw new AwsError('BatchRequestTooLong', 'The length of all the messages put together is more than the limit.');
    }
    const publications = given.map((publication, index) => validated(topic, publication, entries[index]));
    return {
      Successful: publications.map((publication, index) => ({ Id: entries[index].Id, ...publish(topic, publication) })),
      Failed: [],
    };
  },
};

/** The name of the parameter that holds the topic. Throws if the message is for a phone or a mobile app instead. */
function topicParameter(input: JsonObject): string {
  const phoneNumber = text(input.PhoneNumber, 'PhoneNumber');
  const target = text(input.TargetArn, 'TargetArn');
  if (phoneNumber !== undefined) {
    throw isPhoneNumber(phoneNumber)
      ? notEmulated('Publishing to a phone number')
      : invalidParameter(`PhoneNumber Reason: ${phoneNumber} is not valid to publish to`);
  }
  if (target?.includes(':endpoint/')) {
    throw invalidParameter('TargetArn Reason: No endpoint found for the target arn specified');
  }
  return target === undefined ? 'TopicArn' : 'TargetArn';
}

/** `memberPath` is where the message stands in the request, as SNS's errors spell it. */
function readPublication(input: JsonObject, memberPath: string, { options, traceHeader }: Context): Publication {
  const attributes = messageAttributes(input.MessageAttributes, 'MessageAttributes');
  const untyped = Object.entries(attributes ?? {}).find(([, { DataType }]) => !DataType)?.[0];
  if (untyped !== undefined) {
    const member = `${memberPath}messageAttributes.${untyped}.member.dataType`;
    throw new AwsError(
      'ValidationError',
      `1 validation error detected: Value null at '${member}' failed to satisfy constraint: Member must not be null`,
    );
  }
  return {
    ...options.lineage,
    body: text(input.Message, 'Message') ?? '',
    subject: text(input.Subject, 'Subject'),
    attributes,
    groupId: text(input.MessageGroupId, 'MessageGroupId'),
    deduplicationId: text(input.MessageDeduplicationId, 'MessageDeduplicationId'),
    traceHeader,
  };
}

/** Throws unless SNS accepts the message. A structured message comes back with a body for each protocol. */
function validated(topic: EmulatedTopic, publication: Publication, input: JsonObject): Publication {
  const bodies =
    input.MessageStructure === 'json' && publication.body ? parseMessageStructure(publication.body) : undefined;
  const rules = { ...topic.settings, fifo: topic.fifo };
  validateSnsMessage(publication, rules);
  if (!bodies) return publication;
  const structured = { ...publication, body: bodies.default, bodies };
  validateSnsMessage(structured, rules);
  return structured;
}

function publish(topic: EmulatedTopic, publication: Publication): object {
  rejectIfProtected(topic);
  const serial = topic.publish(publication);
  return { MessageId: topic.world.ids.uuid(serial), SequenceNumber: topic.fifo ? sequenceNumber(serial) : undefined };
}
