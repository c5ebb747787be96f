import {
  aws_cloudwatch as cloudwatch,
  aws_iam as iam,
  aws_lambda as lambda,
  aws_lambda_event_sources as sources,
  aws_sqs as sqs,
  RemovalPolicy,
} from 'aws-cdk-lib';
import { Construct, IConstruct } from 'constructs';
import { QueueDefaults, SafeQueueProps } from './props';
import { withoutBucketReference } from '../private/access/key-access';
import { addLambdaConsumer } from '../private/consumers/lambda-consumer';
import { depthAlarmOf } from '../private/queue/dead-letters';
import { setDefaults, withDefaults } from '../private/queue/defaults';
import { propProblems } from '../private/queue/prop-problems';
import { protectionOf, protectQueue, protectUsersDeadLetterQueue } from '../private/queue/protection';
import { applyRemoval } from '../private/queue/removal';
import { failSynthesisOn } from '../private/synthesis/errors';

/**
 * An SQS queue that is right by default.
 *
 * It derives its visibility timeout from its consumers, long-polls, keeps messages for 14 days, accepts only TLS and
 * outlives its stack. It retries a failing message for 30 minutes, and then moves it to a dead-letter queue. Its alarms
 * fire for a stalled consumer and for dead letters.
 * Replacing `new Queue` with `new SafeQueue` keeps the queue and its messages.
 */
export class SafeQueue extends sqs.Queue {
  /**
   * Sets defaults for every `SafeQueue`, `FifoWorkQueue` and adopted queue in a scope, such as the app.
   *
   * Call it before creating the queues. A nearer scope wins, and a queue's own props win over all.
   */
  public static setDefaults(scope: IConstruct, defaults: QueueDefaults): void {
    const problems = propProblems(defaults);
    const earlierQueue = scope.node.findAll().find(protectionOf);
    if (earlierQueue) {
      problems.push(
        `${earlierQueue.node.path} already exists and would miss these defaults. ` +
          'Call SafeQueue.setDefaults() before creating any queue.',
      );
    }
    failSynthesisOn(scope.node.path || 'App', problems);
    setDefaults(scope, defaults);
  }

  /** Fires when the consumer stops, fails every message or falls behind. Undefined with `alarms: false`. */
  public readonly ageAlarm?: cloudwatch.Alarm;

  /** Fires while the dead-letter queue holds messages. Undefined with `alarms: false` or `deadLettering: false`. */
  public readonly deadLetterAlarm?: cloudwatch.Alarm;

  constructor(scope: Construct, id: string, props: SafeQueueProps = {}) {
    const settings = withDefaults(scope, props);
    failSynthesisOn(`${scope.node.path}/${id}`, propProblems(settings));
    // An `enforceSSL` from the defaults is left to `protectQueue`, which adds to the policy that the app already has.
    // `sqs.Queue` would write a second policy.
    super(scope, id, { ...settings, enforceSSL: props.enforceSSL });

    applyRemoval(this, settings.removalPolicy);
    // At this point `deadLetterQueue` is set only if the user gave one. Otherwise `protectQueue` creates and sets it.
    if (this.deadLetterQueue) protectUsersDeadLetterQueue(this.deadLetterQueue.queue, settings);
    this.ageAlarm = protectQueue(this, settings).ageAlarm;
    this.deadLetterAlarm = this.deadLetterQueue && depthAlarmOf(this.deadLetterQueue.queue);
  }

  /**
   * Has a function consume the queue, through an `SqsEventSource` with safer defaults.
   *
   * `reportBatchItemFailures` is on, `batchSize` is 1 on a FIFO queue, and `maxConcurrency` is this mapping's share of
   * the function's reserved concurrency, if it has any. Each mapping needs a share of at least 2. A mapping that you
   * made yourself counts as a share, but is not edited. Synthesis warns where the reservation cannot be shared.
   *
   * @param handler The function, alias or version.
   * @param options Overrides any of those defaults.
   */
  public addLambdaConsumer(
    handler: lambda.IFunction,
    options: sources.SqsEventSourceProps = {},
  ): sources.SqsEventSource {
    return addLambdaConsumer(this, handler, options);
  }

  /** Grants actions on the queue's customer key, without making the key depend on a bucket that it may encrypt. */
  public grantOnKey(grantee: iam.IGrantable, ...actions: string[]): iam.GrantOnKeyResult {
    return super.grantOnKey(withoutBucketReference(this, grantee), ...actions);
  }

  /** Applies the policy to the queue, and to the key and the other queues that were created for it. */
  public applyRemovalPolicy(policy: RemovalPolicy): void {
    applyRemoval(this, policy);
  }
}
