import { envelope, lambdaEvent, Notification } from './envelope';
import { causeOfMiss } from './filter-miss';
import { HttpSubscribers } from './http-subscribers';
import { EmulatedSubscription } from './subscription';
import { nameInArn } from '../../aws/arn';
import { Guarded } from '../../aws/iam/access';
import { SNS } from '../../aws/limits';
import { validateSnsAdmission } from '../../aws/sns/message';
import { sha256 } from '../../aws/sqs/digest';
import { Topic } from '../../topology';
import { DeduplicationWindow } from '../deduplication';
import { sequenceNumber } from '../ids';
import { deliver, DeliveryWorld } from '../routes/delivery';
import { Simulation } from '../simulation';
import { Content } from '../sqs/message';

export interface TopicSettings {
  readonly contentBasedDeduplication: boolean;
  /** `Topic` or `MessageGroup`. */
  readonly throughputScope: string;
  readonly maximumMessageSize: number;
  readonly signatureVersion: string;
}

const DEFAULTS: TopicSettings = {
  contentBasedDeduplication: false,
  throughputScope: 'Topic',
  maximumMessageSize: SNS.maximumMessageSize.default,
  signatureVersion: '1',
};

export function topicSettingsOf(topic: Topic, simulation: Simulation): TopicSettings {
  const read = <K extends keyof TopicSettings>(name: K): TopicSettings[K] =>
    simulation.assume(topic.arn, name, topic[name] as TopicSettings[K], DEFAULTS[name]);
  return {
    contentBasedDeduplication: read('contentBasedDeduplication'),
    throughputScope: read('throughputScope'),
    maximumMessageSize: read('maximumMessageSize'),
    signatureVersion: read('signatureVersion'),
  };
}

/** A simulation that keeps its topics by ARN. A new topic adds itself. */
export interface TopicWorld extends DeliveryWorld {
  readonly topics: Map<string, EmulatedTopic>;
  readonly httpSubscribers?: HttpSubscribers;
}

export interface TopicDefinition {
  readonly arn: string;
  /** The template's topic, unless this one was made through the API. */
  readonly declared?: Topic;
  /** @default the name */
  readonly label?: string;
  readonly fifo?: boolean;
  readonly settings?: Partial<TopicSettings>;
  /** @default the default policy and no key */
  readonly guard?: Guarded;
}

export interface Publication extends Content {
  readonly subject?: string;
  /** With `MessageStructure: json`, the bodies that differ from the default, by protocol. */
  readonly bodies?: Readonly<Record<string, string>>;
}

/** One SNS topic. It does not check access itself: its publishers check theirs against `guard`. */
export class EmulatedTopic {
  public readonly arn: string;
  public readonly name: string;
  public readonly label: string;
  public readonly fifo: boolean;
  public readonly declared: Topic | undefined;
  public settings: TopicSettings;
  /** Replace it to change the policy or the key. */
  public guard: Guarded;
  /** By subscription ARN. */
  public readonly subscriptions = new Map<string, EmulatedSubscription>();
  private readonly deduplication: DeduplicationWindow;

  constructor(
    readonly world: TopicWorld,
    { arn, declared, label, fifo = false, settings, guard }: TopicDefinition,
  ) {
    this.arn = arn;
    this.name = nameInArn(arn);
    this.label = label ?? this.name;
    this.fifo = fifo;
    this.declared = declared;
    this.settings = { ...DEFAULTS, ...settings };
    this.guard = guard ?? { arn };
    this.deduplication = new DeduplicationWindow(world.clock);
    world.topics.set(arn, this);
  }

  /**
   * Delivers the message at once. Returns its serial, from which its id and sequence number follow.
   * For a duplicate, it returns the original's.
   */
  public publish(publication: Publication): number {
    const { world } = this;
    validateSnsAdmission(publication, { ...this.settings, fifo: this.fifo });
    const serial = world.ids.nextSerial();
    const deduplicationId = this.fifo ? (publication.deduplicationId ?? sha256(publication.body)) : undefined;
    const scope = this.settings.throughputScope === 'MessageGroup' ? publication.groupId : undefined;
    const first = deduplicationId === undefined ? serial : this.deduplication.firstUse(deduplicationId, scope, serial);
    const content = { ...publication, deduplicationId, origin: publication.origin ?? serial };
    world.emit({
      type: first === serial ? 'published' : 'publish-deduplicated',
      at: world.clock.now,
      topicArn: this.arn,
      label: this.label,
      content,
    });
    if (first === serial) {
      for (const subscription of this.subscriptions.values()) this.notify(subscription, content, serial);
    }
    return first;
  }

  /** Takes over from the topic that this one replaces: its deduplication ids, and what the API subscribed. */
  public takeOver(previous: EmulatedTopic, wasDeclared: (subscription: EmulatedSubscription) => boolean): void {
    this.deduplication.takeOver(previous.deduplication);
    for (const [arn, subscription] of previous.subscriptions) {
      if (!wasDeclared(subscription)) this.subscriptions.set(arn, subscription);
    }
  }

  private notify(subscription: EmulatedSubscription, publication: Publication, serial: number): void {
    const { arn, protocol, path, rawDelivery, accepts } = subscription;
    const { world } = this;
    const { subject, attributes, groupId, deduplicationId, origin, hops, traceHeader } = publication;
    const message = publication.bodies?.[protocol] ?? publication.body;
    if (accepts && !accepts(message, attributes)) {
      return world.emit({
        type: 'filtered-out',
        at: world.clock.now,
        path,
        content: publication,
        cause: causeOfMiss(subscription.filterScope, message, attributes),
      });
    }
    const http = path.url && world.httpSubscribers?.reaches(subscription) ? world.httpSubscribers : undefined;
    const notification = (): Notification => ({
      messageId: world.ids.uuid(serial),
      topicArn: this.arn,
      subscriptionArn: arn,
      snsOrigin: http?.origin ?? world.urls.snsOrigin(this.arn),
      subject,
      message,
      attributes,
      timestamp: world.clock.timestamp,
      signatureVersion: this.settings.signatureVersion,
      sequenceNumber: this.fifo ? sequenceNumber(serial) : undefined,
    });
    const raw = rawDelivery || protocol === 'email' || protocol === 'sms';
    // A FIFO topic passes the group and the deduplication id on only to a FIFO queue.
    const keepsIds = !this.fifo || (world.queues.get(path.targetArn)?.fifo ?? path.targetArn.endsWith('.fifo'));
    const content = {
      body: raw ? message : envelope(notification()),
      attributes: raw ? attributes : undefined,
      groupId: keepsIds ? groupId : undefined,
      deduplicationId: keepsIds ? deduplicationId : undefined,
      origin,
      hops,
      traceHeader,
    };
    if (http) return http.notify(subscription, world.ids.uuid(serial), content);
    deliver(world, path, content, protocol === 'lambda' ? lambdaEvent(notification()) : undefined);
  }
}
