import { aws_sqs as sqs, Duration, RemovalPolicy } from 'aws-cdk-lib';

/** How a queue dead-letters and alarms. */
export interface QueueProtectionOptions {
  /**
   * Whether a queue that is given no dead-letter queue gets one, and likewise the SNS subscriptions, rules and
   * schedules that send to it.
   *
   * Without one, a message that always fails is retried until it expires.
   *
   * @default true
   */
  readonly deadLettering?: boolean;

  /**
   * How many times a message is delivered before it moves to the dead-letter queue that this queue creates.
   *
   * @default - derived from `retryFor`
   */
  readonly maxReceiveCount?: number;

  /**
   * Keep retrying a failing message for at least this long, so that a shorter outage dead-letters nothing.
   *
   * `maxReceiveCount` is derived from this and the visibility timeout, and is at least 5.
   *
   * @default - 30 minutes, unless `maxReceiveCount` is given or the queue has a `BackoffRedrive`; less if that would
   * take over half of the retention period or over 1,000 deliveries
   */
  readonly retryFor?: Duration;

  /**
   * Whether to create the age alarm and the dead-letter alarms.
   *
   * @default true
   */
  readonly alarms?: boolean;

  /**
   * The age of the oldest message above which the age alarm fires.
   *
   * Until then, a consumer that has stopped or is behind pages nobody. One that fails every message still does.
   * A value under about 12 minutes also shortens the alarm's wait, so a brief outage can then page.
   *
   * @default - a consumer that stops pages within 15 minutes plus its longest job, and a backlog when it is old and
   * growing
   */
  readonly maxMessageAge?: Duration;

  /**
   * Whether to create the alarm that fires when a dead-letter queue that already holds messages gains more.
   *
   * CloudWatch notifies only when an alarm changes state, so the dead-letter alarm alone is silent until the queue
   * has been emptied.
   *
   * @default true
   */
  readonly alarmOnNewDeadLetters?: boolean;
}

/** Settings for many queues at once. What a queue sets for itself comes first. */
export interface QueueDefaults extends QueueProtectionOptions {
  /**
   * How long a work queue keeps a message. Dead-letter queues keep theirs for 14 days.
   *
   * @default - 14 days; if your own dead-letter queue keeps less, a day less than it does, and at least 4 days
   */
  readonly retentionPeriod?: Duration;

  /**
   * How long a receive waits for a message.
   *
   * @default Duration.seconds(20)
   */
  readonly receiveMessageWaitTime?: Duration;

  /**
   * What happens to a queue, its dead-letter queue and the key that it created, when they leave the stack.
   *
   * The dead-letter queue and the key take `RETAIN_ON_UPDATE_OR_DELETE` as `RETAIN`, since they have no name to free.
   *
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;

  /**
   * Whether the queue's policy denies requests that do not use TLS, as SQS itself does on an encrypted queue.
   *
   * `true` writes a policy if the app has none for the queue, which overwrites one that was set outside the app.
   * A policy that holds only this statement is retained with its queue. So to allow plain HTTP again, set `false` and
   * also remove the live statement with `aws sqs set-queue-attributes`.
   *
   * @default - in the policy that the app has for the queue, if any, and on every queue that a construct creates
   */
  readonly enforceSSL?: boolean;
}

/**
 * Properties of a `SafeQueue`: all those of `sqs.Queue`, and more.
 *
 * Of the inherited ones, `visibilityTimeout` is by default derived from the consumers, `retentionPeriod` is 14 days,
 * `receiveMessageWaitTime` is 20 seconds, `encryption` is `SQS_MANAGED`, and a `deadLetterQueue` is created.
 * `enforceSSL` and `removalPolicy` have the defaults that `QueueDefaults` gives.
 *
 * A `deadLetterQueue` of your own gets the alarms, and the defaults for retention, polling, encryption and TLS where it
 * sets none. If it would be destroyed with the stack, it takes the queue's removal policy. An imported one gets only
 * the alarms.
 */
export interface SafeQueueProps extends sqs.QueueProps, QueueProtectionOptions {
  /**
   * The timeout of a Lambda consumer that synthesis cannot see, such as an imported function or one in another app.
   *
   * The visibility timeout is at least six times this. Without it, a mapping to such a function gives 3 hours, which
   * covers Lambda's longest timeouts, and a warning.
   *
   * @default - the timeouts of the functions in this app that consume the queue
   */
  readonly consumerTimeout?: Duration;

  /**
   * The longest that a polling worker spends on one message.
   *
   * The visibility timeout is at least `processingTime` × (`messagesPerReceive` + 2).
   *
   * @default - no polling worker
   */
  readonly processingTime?: Duration;

  /**
   * How many messages a polling worker takes at once, to handle in turn. Needs `processingTime`.
   *
   * @default 1
   */
  readonly messagesPerReceive?: number;

  /**
   * Whether the polling worker extends the visibility timeout while it works. Needs `processingTime`.
   *
   * The derived visibility timeout is then at most 5 minutes, so a crashed worker's message soon returns.
   *
   * @default false
   */
  readonly heartbeat?: boolean;
}
