import { Courier } from './courier';
import { localUrl } from './local-url';
import { Sender } from './sender';
import { issueToken } from '../../actions/sns/confirmation';
import { DEFAULT_CONTENT_TYPE, effectiveSubscriptionPolicy } from '../../actions/sns/delivery-policy';
import { saveSubscription, subscriptionRecordOf } from '../../actions/sns/subscription-record';
import { topicAttributes } from '../../actions/sns/topic-attributes';
import { retryDelays } from '../../aws/sns/retry-policy';
import { Emulator } from '../../emulator/emulator';
import { HttpFailure } from '../../emulator/failures';
import { endDelivery } from '../../emulator/routes/delivery';
import { confirmation, ConfirmationType } from '../../emulator/sns/envelope';
import { HttpSubscribers } from '../../emulator/sns/http-subscribers';
import { EmulatedSubscription } from '../../emulator/sns/subscription';
import { EmulatedTopic } from '../../emulator/sns/topic';
import { Content } from '../../emulator/sqs/message';
import { RunningServer } from '../server';

/** SNS's side of the talk with the HTTP subscribers on this machine. */
export class LocalSubscribers implements HttpSubscribers {
  public readonly origin: string;
  private readonly courier: Courier;
  /** The subscriptions, by ARN, whose request for a confirmation failed. A notification makes it again. */
  private readonly unreached = new Set<string>();
  /** The last token that each subscription was sent, by its ARN. Only that one is retried. */
  private readonly lastTokens = new Map<string, string>();

  /** Asks the subscribers that the templates declare to confirm. */
  constructor(
    private emulator: Emulator,
    private readonly server: Pick<RunningServer, 'endpoint' | 'clockSync' | 'isExposed'>,
    sender: Sender,
  ) {
    this.origin = server.endpoint;
    this.courier = new Courier(emulator, sender, server.clockSync);
    this.greetDeclared(undefined);
  }

  /** Goes on in the emulator that a reload made, with every confirmation and every retry. */
  public moveTo(next: Emulator): void {
    const previous = this.emulator;
    this.emulator = next;
    this.courier.moveTo(next);
    this.greetDeclared(previous);
  }

  public close(): void {
    this.courier.close();
  }

  public reaches({ protocol, path }: EmulatedSubscription): boolean {
    // Otherwise anyone on the network could post to the ports that only this machine can reach.
    if (this.server.isExposed && !this.emulator.paths.has(path.id)) return false;
    return path.url !== undefined && localUrl(path.url.reveal())?.protocol === `${protocol}:`;
  }

  public notify(subscription: EmulatedSubscription, messageId: string, content: Content): void {
    const { arn, path, rawDelivery } = subscription;
    const { emulator } = this;
    if (subscriptionRecordOf(subscription, emulator.topology).pending) {
      emulator.emit({ type: 'unconfirmed', at: emulator.clock.now, path, content });
      if (this.unreached.has(arn)) this.sendToken(subscription, 'SubscriptionConfirmation');
      return;
    }
    emulator.emit({ type: 'posted', at: emulator.clock.now, path, content });
    const { delays, contentType } = this.policyOf(subscription);
    this.courier.carry({
      url: path.url!,
      delays,
      headers: {
        ...headersOf('Notification', messageId, subscription),
        'Content-Type': contentType,
        ...(rawDelivery && { 'x-amz-sns-rawdelivery': 'true' }),
      },
      body: content.body,
      onRetry: (cause, seconds) =>
        this.emulator.emit({ type: 'retrying', at: this.emulator.clock.now, path, content, cause, seconds }),
      onEnd: (cause) => endDelivery(this.emulator, { ...path, outside: false }, content, cause),
    });
  }

  public sendToken(subscription: EmulatedSubscription, type: ConfirmationType): void {
    const { arn, path } = subscription;
    const { emulator } = this;
    const messageId = emulator.ids.uuid();
    const token = issueToken(subscription, emulator);
    const body = confirmation(type, token, {
      messageId,
      topicArn: path.producerArn,
      subscriptionArn: arn,
      snsOrigin: this.origin,
      timestamp: emulator.clock.timestamp,
      signatureVersion: this.topicOf(subscription).settings.signatureVersion,
    });
    const isRequest = type === 'SubscriptionConfirmation';
    this.unreached.delete(arn);
    this.lastTokens.set(arn, token);
    this.courier.carry({
      url: path.url!,
      delays: isRequest ? this.policyOf(subscription).delays : [],
      headers: headersOf(type, messageId, subscription),
      body,
      isWanted: () => !isRequest || (this.lastTokens.get(arn) === token && this.isStillPending(subscription)),
      onRetry: (cause) => this.noteReach(subscription, cause),
      onEnd: (cause) => isRequest && this.noteReach(subscription, cause),
    });
  }

  /** Takes the outcome of a request for a confirmation. Of failures in a row, only the first is reported. */
  private noteReach({ arn, path }: EmulatedSubscription, cause: HttpFailure | undefined): void {
    if (!cause) return void this.unreached.delete(arn);
    if (this.unreached.has(arn)) return;
    this.unreached.add(arn);
    const names = { label: path.producerLabel, subscriber: path.targetLabel };
    this.emulator.emit({ type: 'confirmation-failed', at: this.emulator.clock.now, ...names, cause });
  }

  private isStillPending(subscription: EmulatedSubscription): boolean {
    const current = versionIn(this.emulator, subscription);
    return current !== undefined && subscriptionRecordOf(current, this.emulator.topology).pending;
  }

  /** A subscription that the previous emulator had confirmed, at the same URL, is not asked again. */
  private greetDeclared(previous: Emulator | undefined): void {
    const { emulator } = this;
    emulator.httpSubscribers = this;
    for (const topic of emulator.topics.values()) {
      for (const subscription of topic.subscriptions.values()) {
        if (!emulator.paths.has(subscription.path.id) || !this.reaches(subscription)) continue;
        if (previous && wasConfirmed(subscription, previous)) continue;
        saveSubscription(topic, { ...subscriptionRecordOf(subscription, emulator.topology), pending: true });
        this.sendToken(subscription, 'SubscriptionConfirmation');
      }
    }
  }

  private policyOf(subscription: EmulatedSubscription): { delays: number[]; contentType: string } {
    const { attributes } = subscriptionRecordOf(subscription, this.emulator.topology);
    const ofTopic = topicAttributes(this.topicOf(subscription)).get('DeliveryPolicy');
    const { healthyRetryPolicy, requestPolicy } = effectiveSubscriptionPolicy(attributes.DeliveryPolicy, ofTopic);
    const { headerContentType } = requestPolicy;
    const contentType = typeof headerContentType === 'string' ? headerContentType : DEFAULT_CONTENT_TYPE;
    return { delays: retryDelays(healthyRetryPolicy), contentType };
  }

  private topicOf({ path }: EmulatedSubscription): EmulatedTopic {
    return this.emulator.topics.get(path.producerArn)!;
  }
}

function wasConfirmed(subscription: EmulatedSubscription, previous: Emulator): boolean {
  const before = versionIn(previous, subscription);
  return before !== undefined && !subscriptionRecordOf(before, previous.topology).pending;
}

/** The subscription as that emulator has it. Undefined if it has none with the same URL. */
function versionIn({ topics }: Emulator, { arn, path }: EmulatedSubscription): EmulatedSubscription | undefined {
  const version = topics.get(path.producerArn)?.subscriptions.get(arn);
  return version?.path.url?.reveal() === path.url?.reveal() ? version : undefined;
}

function headersOf(type: string, messageId: string, { arn, path }: EmulatedSubscription): Record<string, string> {
  return {
    'x-amz-sns-message-type': type,
    'x-amz-sns-message-id': messageId,
    'x-amz-sns-topic-arn': path.producerArn,
    ...(type !== 'SubscriptionConfirmation' && { 'x-amz-sns-subscription-arn': arn }),
    'Content-Type': DEFAULT_CONTENT_TYPE,
    'User-Agent': 'Amazon Simple Notification Service Agent',
    'Accept-Encoding': 'gzip,deflate',
  };
}
