import { MessageAttribute, MessageAttributes, messageSize } from '../../aws/message';
import { md5OfAttributes } from '../../aws/sqs/digest';
import { parseJson } from '../../common/json';
import { Delivery, Message, systemAttributes } from '../sqs/message';

/** About how many bytes the other fields of a record add to its body. */
const RECORD_OVERHEAD = 700;

/** The bytes that a message takes in an event. */
export function payloadSize({ body, details }: Message): number {
  return messageSize(body, details.attributes) + RECORD_OVERHEAD;
}

/** One record of the event that a mapping passes to its function. */
export function sqsRecord(delivery: Delivery): Record<string, unknown> {
  const { message, receiptHandle } = delivery;
  const { attributes } = message.details;
  const record: Record<string, unknown> = {
    messageId: message.id,
    receiptHandle,
    body: message.body,
    attributes: systemAttributes(delivery),
    messageAttributes: attributes ? recordAttributes(attributes) : {},
    md5OfBody: message.md5OfBody,
    eventSource: 'aws:sqs',
    eventSourceARN: message.queue.arn,
    awsRegion: message.queue.region,
  };
  if (attributes) record.md5OfMessageAttributes = md5OfAttributes(attributes);
  return record;
}

function recordAttributes(attributes: MessageAttributes): object {
  return Object.fromEntries(Object.entries(attributes).map(([name, attribute]) => [name, recordAttribute(attribute)]));
}

function recordAttribute({ DataType, StringValue, BinaryValue }: MessageAttribute): object {
  const value = StringValue === undefined ? { binaryValue: BinaryValue } : { stringValue: StringValue };
  return { ...value, stringListValues: [], binaryListValues: [], dataType: DataType };
}

/** The record as a filter sees it: a body that is a JSON object is matched as one. */
export function filterableRecord(delivery: Delivery): Record<string, unknown> {
  const body = parseJson(delivery.message.body);
  return { ...sqsRecord(delivery), ...(typeof body === 'object' && body !== null && { body }) };
}
