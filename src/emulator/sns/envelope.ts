import { MessageAttributes } from '../../aws/message';

/** A published message as one subscription sees it. */
export interface Notification {
  readonly messageId: string;
  readonly topicArn: string;
  readonly subscriptionArn: string;
  /** The scheme and host of the links in the envelope. */
  readonly snsOrigin: string;
  readonly subject?: string;
  readonly message: string;
  readonly attributes?: MessageAttributes;
  /** Unix time in milliseconds. */
  readonly timestamp: number;
  readonly signatureVersion: string;
  /** On FIFO topics only, whose notifications are not signed. */
  readonly sequenceNumber?: string;
}

export const CERTIFICATE_PATH = '/SimpleNotificationService-emulated.pem';
/** The subscription's ARN follows. */
export const UNSUBSCRIBE_PATH = '/?Action=Unsubscribe&SubscriptionArn=';

/** The topic's ARN and the token follow. */
export const CONFIRM_PATH = '/?Action=ConfirmSubscription&';

export type ConfirmationType = 'SubscriptionConfirmation' | 'UnsubscribeConfirmation';

/** Nothing is signed here, and the text says so to anyone who decodes it. */
const SIGNATURE = Buffer.from('emulated, not signed').toString('base64');

/** The body that a queue gets without raw delivery. */
export function envelope(notification: Notification): string {
  const { messageId, topicArn, subject, message, timestamp, sequenceNumber } = notification;
  const { certificate, unsubscribe } = urls(notification);
  const attributes = typedAttributes(notification);
  return JSON.stringify({
    Type: 'Notification',
    MessageId: messageId,
    SequenceNumber: sequenceNumber,
    TopicArn: topicArn,
    Subject: subject,
    Message: message,
    Timestamp: new Date(timestamp).toISOString(),
    ...(sequenceNumber === undefined && {
      SignatureVersion: notification.signatureVersion,
      Signature: SIGNATURE,
      SigningCertURL: certificate,
    }),
    UnsubscribeURL: unsubscribe,
    MessageAttributes: Object.keys(attributes).length > 0 ? attributes : undefined,
  });
}

/** The body that asks an HTTP subscriber to confirm, or tells it how to restore a subscription that has ended. */
export function confirmation(type: ConfirmationType, token: string, about: Omit<Notification, 'message'>): string {
  const { topicArn, subscriptionArn, snsOrigin } = about;
  const [choice, offer] =
    type === 'SubscriptionConfirmation'
      ? [`subscribe to the topic ${topicArn}`, 'confirm the subscription']
      : [`deactivate subscription ${subscriptionArn}`, 'cancel this operation and restore the subscription'];
  return JSON.stringify({
    Type: type,
    MessageId: about.messageId,
    Token: token,
    TopicArn: topicArn,
    Message: `You have chosen to ${choice}.\nTo ${offer}, visit the SubscribeURL included in this message.`,
    SubscribeURL: `${snsOrigin}${CONFIRM_PATH}TopicArn=${topicArn}&Token=${token}`,
    Timestamp: new Date(about.timestamp).toISOString(),
    SignatureVersion: about.signatureVersion,
    Signature: SIGNATURE,
    SigningCertURL: snsOrigin + CERTIFICATE_PATH,
  });
}

/** The event that a subscribed function gets. */
export function lambdaEvent(notification: Notification): object {
  const { certificate, unsubscribe } = urls(notification);
  const Sns = {
    Type: 'Notification',
    MessageId: notification.messageId,
    TopicArn: notification.topicArn,
    Subject: notification.subject ?? null,
    Message: notification.message,
    Timestamp: new Date(notification.timestamp).toISOString(),
    SignatureVersion: notification.signatureVersion,
    Signature: SIGNATURE,
    SigningCertUrl: certificate,
    UnsubscribeUrl: unsubscribe,
    MessageAttributes: typedAttributes(notification),
  };
  return {
    Records: [{ EventSource: 'aws:sns', EventVersion: '1.0', EventSubscriptionArn: notification.subscriptionArn, Sns }],
  };
}

function typedAttributes({ attributes = {} }: Notification): object {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, { DataType, StringValue, BinaryValue }]) => [
      name,
      { Type: DataType, Value: StringValue ?? BinaryValue },
    ]),
  );
}

function urls({ snsOrigin, subscriptionArn }: Notification): { certificate: string; unsubscribe: string } {
  return { certificate: snsOrigin + CERTIFICATE_PATH, unsubscribe: snsOrigin + UNSUBSCRIBE_PATH + subscriptionArn };
}
