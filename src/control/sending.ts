/** The calls that put a message into the app. They go through AWS's own actions, and so meet the same limits. */
import { Endpoint, OBJECT, TEXT } from './endpoint';
import { ControlError } from './errors';
import { busCalled, queueCalled, topicCalled } from './find';
import { perform, urlOf } from '../actions';
import { parseArn } from '../aws/arn';
import { bodyOf, messageAttributesOf } from '../aws/plain-message';
import { JsonObject } from '../common/json';
import { ANY_VALUE, wholeNumberIn } from '../common/option-rules';

interface MessageInput {
  readonly body: unknown;
  readonly attributes?: JsonObject;
  readonly groupId?: string;
  readonly deduplicationId?: string;
}

interface EventResult {
  readonly EventId?: string;
  readonly ErrorMessage?: string;
}

const MESSAGE_FIELDS = { body: ANY_VALUE, attributes: OBJECT, groupId: TEXT, deduplicationId: TEXT };

export const send: Endpoint<MessageInput & { readonly queue: string; readonly delay?: number }> = {
  method: 'POST',
  fields: { queue: TEXT, ...MESSAGE_FIELDS, delay: wholeNumberIn(0) },
  required: ['queue', 'body'],
  answer(given, { emulator, server }) {
    const { arn, region } = queueCalled(given.queue, emulator, server.endpoint);
    const input = {
      QueueUrl: urlOf(arn, emulator.topology, server.endpoint),
      MessageBody: bodyOf(given.body),
      DelaySeconds: given.delay,
      ...sharedFields(given),
    };
    return idIn(perform(emulator, { service: 'sqs', action: 'SendMessage', input, region }));
  },
};

export const publish: Endpoint<MessageInput & { readonly topic: string; readonly subject?: string }> = {
  method: 'POST',
  fields: { topic: TEXT, ...MESSAGE_FIELDS, subject: TEXT },
  required: ['topic', 'body'],
  answer(given, { emulator }) {
    const { arn } = topicCalled(given.topic, emulator);
    const input = { TopicArn: arn, Message: bodyOf(given.body), Subject: given.subject, ...sharedFields(given) };
    return idIn(perform(emulator, { service: 'sns', action: 'Publish', input, region: parseArn(arn)?.region }));
  },
};

export const putEvent: Endpoint<{ bus?: string; source: string; detailType: string; detail?: JsonObject }> = {
  method: 'POST',
  fields: { bus: TEXT, source: TEXT, detailType: TEXT, detail: OBJECT },
  required: ['source', 'detailType'],
  answer({ bus = 'default', source, detailType, detail = {} }, { emulator }) {
    const entry = {
      EventBusName: busCalled(bus, emulator),
      Source: source,
      DetailType: detailType,
      Detail: JSON.stringify(detail),
    };
    const output = perform(emulator, { service: 'events', action: 'PutEvents', input: { Entries: [entry] } });
    const [{ EventId, ErrorMessage }] = (output as { Entries: EventResult[] }).Entries;
    if (ErrorMessage) throw new ControlError(400, ErrorMessage);
    return { id: EventId };
  },
};

function sharedFields(given: MessageInput): JsonObject {
  return {
    MessageAttributes: messageAttributesOf(given),
    MessageGroupId: given.groupId,
    MessageDeduplicationId: given.deduplicationId,
  };
}

function idIn(output: object): object {
  return { id: (output as { MessageId: string }).MessageId };
}
