import { aws_cloudwatch as cloudwatch, aws_sns as sns, aws_sqs as sqs } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { subscribeQueue } from './subscribe-queue';
import { QueueSubscriptionOptions } from './subscription-options';
import { nameProblems } from '../../aws/sqs/settings';
import { FifoWorkQueue } from '../fifo-work-queue';
import { checkForRivalPolicies, keepDefaultAccess } from '../private/access/topic-policy';
import { lostDeliveriesAlarm } from '../private/monitoring/dead-letter-alarms';
import { withDefaults } from '../private/queue/defaults';
import { beforeSynth } from '../private/synthesis/before-synth';
import { describeProblem, failSynthesisOn } from '../private/synthesis/errors';
import { shareCondition } from '../private/synthesis/resources';
import { literal } from '../private/synthesis/tokens';
import { SafeQueueProps } from '../safe-queue/props';
import { SafeQueue } from '../safe-queue/safe-queue';

/** Properties of a `FanOutTopic`: those of `sns.Topic`, with `enforceSSL` true by default. */
export interface FanOutTopicProps extends sns.TopicProps {
  /**
   * Whether to create the alarm on messages that reached neither a queue nor its dead-letter queue.
   *
   * @default true
   */
  readonly alarms?: boolean;
}

/** A new queue, and how it subscribes. */
export interface FanOutQueueProps extends SafeQueueProps, QueueSubscriptionOptions {}

/**
 * An SNS topic, standard or FIFO, that copies each message to several queues.
 *
 * Each subscription has an alarmed dead-letter queue for failed deliveries, and every queue policy and key grant that
 * it needs. Where an opt-in Region is involved, those admit that Region's SNS principal.
 *
 * The topic accepts only TLS. Its policy keeps SNS's default statement, which admits the account's alarms. A service
 * that this does not admit, such as EventBridge, needs `grantPublish`.
 */
export class FanOutTopic extends sns.Topic {
  /** Fires when a message reached neither a queue nor its dead-letter queue. Undefined with `alarms: false`. */
  public readonly lostDeliveriesAlarm?: cloudwatch.Alarm;

  constructor(scope: Construct, id: string, props: FanOutTopicProps = {}) {
    // `sns.Topic` adds `.fifo` to a FIFO topic's name by itself, so there the name may have the suffix or lack it.
    const needsSuffix = props.fifo ? undefined : false;
    const problems = nameProblems('topic', literal(props.topicName), needsSuffix).map(describeProblem);
    failSynthesisOn(`${scope.node.path}/${id}`, problems);
    const { alarms = true, enforceSSL = true } = withDefaults(scope, {
      alarms: props.alarms,
      enforceSSL: props.enforceSSL,
    });
    super(scope, id, { ...props, enforceSSL });

    if (enforceSSL) keepDefaultAccess(this);
    if (alarms) this.lostDeliveriesAlarm = lostDeliveriesAlarm(this);
    beforeSynth(this, 'complete', () =>
      shareCondition(this, [this.lostDeliveriesAlarm, this.node.tryFindChild('Policy')]),
    );
    checkForRivalPolicies(this);
  }

  /**
   * Creates a queue and subscribes it: a `SafeQueue`, or on a FIFO topic a `FifoWorkQueue` unless `fifo` is false.
   *
   * @param id The queue's construct ID under the topic.
   * @param props The queue's properties, and its filter and delivery format.
   */
  public addQueue(id: string, props: FanOutQueueProps = {}): SafeQueue {
    const queue = (props.fifo ?? this.fifo) ? new FifoWorkQueue(this, id, props) : new SafeQueue(this, id, props);
    this.subscribeQueue(queue, props);
    return queue;
  }

  /**
   * Subscribes an existing queue, which may be in another stack. It replaces an `SqsSubscription` without replacing the
   * subscription.
   *
   * A stack in another account is added to the topic's policy, to subscribe queues only. A stack in another Region
   * needs a `deliveryDeadLetterQueue` in the topic's Region, since SNS uses no other.
   *
   * @param queue Any queue.
   * @param options Its filter and delivery format.
   */
  public subscribeQueue(queue: sqs.IQueue, options: QueueSubscriptionOptions = {}): sns.Subscription {
    return subscribeQueue(this, queue, options);
  }
}
