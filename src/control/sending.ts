/** The calls that put a message into the app. They go through AWS's own actions, and so meet the same limits. */
import { Endpoint, OBJECT, TEXT } from './endpoint';
import { ControlError } from './errors';
import { busCalled, queueCalled, topicCalled } from './find';
import { perform, urlOf } from '../actions';
import { parseArn } from '../aws/arn';
import { bodyOf, messageAttributesOf } from '../aws/plain-message';
import { JsonObject } from '../common/json';
import { ANY_VALUE, wholeNumberIn } from '../common/option-rules';
import { plural } from '../common/text';
import { Emulator } from '../emulator';

interface MessageInput {
  readonly body: unknown;
  readonly attributes?: JsonObject;
  readonly groupId?: string;
  readonly deduplicationId?: string;
}

type SendInput = MessageInput & { readonly delay?: number };
type PublishInput = MessageInput & { readonly subject?: string };

interface TrafficInput extends Omit<MessageInput, 'deduplicationId'> {
  readonly queue?: string;
  readonly topic?: string;
  readonly perMinute: number;
}

interface EventResult {
  readonly EventId?: string;
  readonly ErrorMessage?: string;
}

/** In the body and the group of steady traffic, this stands for the message's number. */
const NUMBER_MARK = '{{n}}';
const MOST_PER_MINUTE = 6000;

const MESSAGE_FIELDS = { body: ANY_VALUE, attributes: OBJECT, groupId: TEXT, deduplicationId: TEXT };

export const send: Endpoint<SendInput & { readonly queue: string }> = {
  method: 'POST',
  fields: { queue: TEXT, ...MESSAGE_FIELDS, delay: wholeNumberIn(0) },
  required: ['queue', 'body'],
  answer(given, { emulator, server }) {
    return sendTo(queueCalled(given.queue, emulator, server.endpoint).arn, given, emulator);
  },
};

export const publish: Endpoint<PublishInput & { readonly topic: string }> = {
  method: 'POST',
  fields: { topic: TEXT, ...MESSAGE_FIELDS, subject: TEXT },
  required: ['topic', 'body'],
  answer(given, { emulator }) {
    return publishTo(topicCalled(given.topic, emulator).arn, given, emulator);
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

export const traffic: Endpoint<TrafficInput> = {
  method: 'POST',
  fields: {
    queue: TEXT,
    topic: TEXT,
    perMinute: wholeNumberIn(0, MOST_PER_MINUTE),
    body: ANY_VALUE,
    attributes: OBJECT,
    groupId: TEXT,
  },
  required: ['perMinute'],
  answer({ queue, topic, perMinute, body = `{"n": ${NUMBER_MARK}}`, attributes, groupId }, app) {
    const { emulator, server, feed } = app;
    if ((queue === undefined) === (topic === undefined)) {
      throw new ControlError(400, 'traffic needs either the field queue or the field topic.');
    }
    const { arn, label, fifo } = queue ? queueCalled(queue, emulator, server.endpoint) : topicCalled(topic!, emulator);
    const text = bodyOf(body);
    const group = groupId ?? (fifo ? NUMBER_MARK : undefined);
    const sendNumber = (number: number, live: Emulator): void => {
      const message = {
        body: text.replaceAll(NUMBER_MARK, String(number)),
        attributes,
        groupId: group?.replaceAll(NUMBER_MARK, String(number)),
        deduplicationId: fifo ? live.ids.uuid() : undefined,
      };
      (queue ? sendTo : publishTo)(arn, message, live);
    };
    if (perMinute === 0) app.traffic.stop(arn);
    else app.traffic.start({ arn, perMinute, size: text.length, send: sendNumber }, emulator);
    const change = perMinute === 0 ? 'was stopped' : `started, at ${plural(perMinute, 'message')} a minute`;
    feed.noteChange(label, `steady traffic ${change}`, emulator);
    return { perMinute };
  },
};

function sendTo(arn: string, given: SendInput, emulator: Emulator): object {
  const input = {
    QueueUrl: urlOf(arn, emulator.topology, undefined),
    MessageBody: bodyOf(given.body),
    DelaySeconds: given.delay,
    ...sharedFields(given),
  };
  return idIn(perform(emulator, { service: 'sqs', action: 'SendMessage', input, region: parseArn(arn)?.region }));
}

function publishTo(arn: string, given: PublishInput, emulator: Emulator): object {
  const input = { TopicArn: arn, Message: bodyOf(given.body), Subject: given.subject, ...sharedFields(given) };
  return idIn(perform(emulator, { service: 'sns', action: 'Publish', input, region: parseArn(arn)?.region }));
}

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
