import { addressedQueue } from './address';
import { entriesReader, performEach } from './batch';
import { countCall } from './throughput';
import { AwsError } from '../../aws/errors';
import { SQS } from '../../aws/limits';
import { MessageAttributes, messageSize } from '../../aws/message';
import { md5, md5OfAttributes } from '../../aws/sqs/digest';
import { missingFifoId, validateSqsContent, validateSqsSize } from '../../aws/sqs/message';
import { JsonObject } from '../../common/json';
import { sequenceNumber } from '../../emulator/ids';
import { Content } from '../../emulator/sqs/message';
import { EmulatedQueue } from '../../emulator/sqs/queue';
import { Actions, Context } from '../context';
import { integer, messageAttributes, text } from '../input';

interface MessageToSend extends Content {
  readonly systemAttributes: MessageAttributes | undefined;
}

const readEntries = entriesReader('SendMessageBatch');

export const sendActions: Actions = {
  SendMessage(input, context) {
    const queue = addressedQueue(input, 'sqs:SendMessage', context);
    const message = readMessage(input, context);
    countCall(queue, 'send', context, [message]);
    return send(queue, message, undefined);
  },

  SendMessageBatch(input, context) {
    const queue = addressedQueue(input, 'sqs:SendMessage', context);
    const entries = readEntries(input.Entries);
    const messages = entries.map((entry) => readMessage(entry, context));
    const sizes = messages.map(({ body, attributes }) => messageSize(body, attributes));
    const totalSize = sizes.reduce((sum, size) => sum + size);
    validateBatch(queue, messages, totalSize);
    countCall(queue, 'send', context, messages);
    return performEach(entries, ({ Id }, index) => {
      validateSqsSize(sizes[index], queue.settings.maximumMessageSize, true);
      return send(queue, messages[index], Id);
    });
  },
};

function readMessage(input: JsonObject, { options, traceHeader }: Context): MessageToSend {
  const body = text(input.MessageBody, 'MessageBody') ?? '';
  const systemAttributes = messageAttributes(input.MessageSystemAttributes, 'MessageSystemAttributes');
  return {
    body,
    digest: md5(body),
    attributes: messageAttributes(input.MessageAttributes, 'MessageAttributes'),
    groupId: text(input.MessageGroupId, 'MessageGroupId'),
    deduplicationId: text(input.MessageDeduplicationId, 'MessageDeduplicationId'),
    delay: integer(input.DelaySeconds, 'DelaySeconds'),
    systemAttributes,
    traceHeader: systemAttributes?.AWSTraceHeader?.StringValue ?? traceHeader,
    origin: options.lineage?.origin,
    // Lambda counts a chain of invocations in the trace header, and the message's own header replaces the request's.
    hops: systemAttributes?.AWSTraceHeader ? undefined : options.lineage?.hops,
  };
}

/** Throws for the faults that fail the whole call rather than one entry. */
function validateBatch(queue: EmulatedQueue, messages: readonly MessageToSend[], size: number): void {
  const { max } = SQS.maximumMessageSize;
  if (size > max) {
    throw new AwsError(
      'BatchRequestTooLong',
      `Batch requests cannot be longer than ${max} bytes. You have sent ${size} bytes.`,
    );
  }
  if (!queue.fifo) return;
  for (const message of messages) {
    const error = missingFifoId(message, queue.settings.contentBasedDeduplication);
    if (error) throw new AwsError('InvalidParameterValue', error.message);
  }
}

function send(queue: EmulatedQueue, message: MessageToSend, entryId: string | undefined): object {
  const { body, attributes, systemAttributes } = message;
  validateSqsContent(body, attributes);
  if (systemAttributes) validateSystemAttributes(systemAttributes);
  const serial = queue.send(message);
  return {
    Id: entryId,
    MessageId: queue.world.ids.uuid(serial),
    MD5OfMessageBody: message.digest,
    MD5OfMessageAttributes: attributes && md5OfAttributes(attributes),
    MD5OfMessageSystemAttributes: systemAttributes && md5OfAttributes(systemAttributes),
    SequenceNumber: queue.fifo ? sequenceNumber(serial) : undefined,
  };
}

function validateSystemAttributes(attributes: MessageAttributes): void {
  for (const [name, { DataType, StringValue }] of Object.entries(attributes)) {
    if (name !== 'AWSTraceHeader') {
      throw new AwsError('InvalidParameterValue', `Message system attribute name '${name}' is invalid.`);
    }
    if (DataType !== 'String' || !StringValue) {
      throw new AwsError(
        'InvalidParameterValue',
        `Message system attribute '${name}' must contain a non-empty value of type 'String'.`,
      );
    }
  }
}
