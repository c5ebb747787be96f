import { join } from 'node:path';
import { aws_cloudwatch as cloudwatch, aws_lambda as lambda, aws_sqs as sqs, Duration, Lazy } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { markAsCreated } from './private/access/tls';
import { adoptNow, unprotectedQueueProblem } from './private/queue/adoptions';
import { Protection, protectionOf } from './private/queue/protection';
import { followRemoval, removalForUnnamed } from './private/queue/removal';
import { beforeSynth } from './private/synthesis/before-synth';
import { failSynthesisOn, synthesisError } from './private/synthesis/errors';
import { cfnQueueOf, shareCondition } from './private/synthesis/resources';
import { knownNumber } from './private/synthesis/tokens';
import { scheduleOf, scheduleProblems, setQueueBackoff } from './private/timing/backoff-schedule';
import { SafeQueue } from './safe-queue/safe-queue';
import { SQS } from '../aws/limits';
import { BackoffSchedule, BackoffSettings, WAITING_QUEUE_TAG } from '../aws/sqs/backoff';
import { METADATA_KEY, QueueMetadata } from '../aws/sqs/metadata';
import { FEWEST_RECEIVES } from '../aws/sqs/retries';
import { deadLetterProblems, protectedQueueProblems, queueProblems } from './private/queue/backoff-problems';

const HANDLER_CODE = join(__dirname, '..', '..', 'assets', 'backoff');

/** Properties of a `BackoffRedrive`. */
export interface BackoffRedriveProps {
  /**
   * The standard queue whose failed messages should return to it.
   *
   * It is a `SafeQueue`, or an `sqs.Queue` that a `SafeQueueAdoption` protects. It needs a dead-letter queue that no
   * other queue uses.
   */
  readonly queue: sqs.Queue;

  /**
   * How often a message returns before it is parked, from 1 to 100.
   *
   * Each time it gets 5 deliveries, unless the queue has a `maxReceiveCount` or `retryFor`.
   *
   * @default 5
   */
  readonly rounds?: number;

  /**
   * The longest wait before the first return. Jitter shortens each wait by up to half.
   *
   * @default - 5 minutes, or `maxDelay` if that is shorter
   */
  readonly initialDelay?: Duration;

  /**
   * By how much the wait grows from one round to the next.
   *
   * @default 2
   */
  readonly multiplier?: number;

  /**
   * The wait stops growing here. All waits together may take 14 days.
   *
   * @default - 12 hours, or `initialDelay` if that is longer
   */
  readonly maxDelay?: Duration;

  /**
   * Whether the queue's alarm fires for a consumer that takes messages and finishes none.
   *
   * Otherwise nobody hears of such a consumer until the first message is parked. A stopped one pages either way.
   *
   * @default - true, unless the queue has `alarms: false`
   */
  readonly alarmOnFailingConsumer?: boolean;
}

/** What a `BackoffRedrive` adds to its queue. */
interface BackoffParts {
  readonly waitingQueue: SafeQueue;
  readonly handler: lambda.Function;
  readonly deadLetterQueue: sqs.IQueue;
  readonly failingConsumerAlarm?: cloudwatch.Alarm;
}

/**
 * Returns a queue's failed messages to it after growing, jittered delays.
 *
 * After the last round it parks them in the queue's dead-letter queue. Adding it replaces neither of the two queues.
 * It adds seven resources, and its function's code ships in this package, so synthesis needs no Docker or bundler.
 *
 * A message keeps its body, attributes, message group and trace header, and gains the attribute
 * `cdk-safe-queues.round`. Each return restarts its retention period. SQS delays a message by 15 minutes at most, so a
 * longer wait costs an invocation and three SQS requests every 15 minutes, or a share of them in a batch.
 *
 * With an adopted queue, its properties can be read once the `SafeQueueAdoption` has been created. Reading one adopts
 * the queue at once, so set the queue's removal policy before that.
 */
export class BackoffRedrive extends Construct {
  private builtParts?: BackoffParts;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: BackoffRedriveProps,
  ) {
    super(scope, id);
    failSynthesisOn(this.node.path, [...queueProblems(this, props.queue), ...scheduleProblems(props)]);

    // A plain queue gets its dead-letter queue and its settings only when it is adopted, which is at synthesis.
    if (protectionOf(props.queue)) this.build();
    else beforeSynth(this, 'extend', () => this.builtParts ?? this.build());
  }

  /** Holds messages between their rounds. Its age alarm fires about 30 minutes after `handler` stops moving them. */
  public get waitingQueue(): SafeQueue {
    return this.parts.waitingQueue;
  }

  /** Moves messages out of the waiting queue. */
  public get handler(): lambda.Function {
    return this.parts.handler;
  }

  /** The queue's own dead-letter queue, where messages rest after their last round. */
  public get deadLetterQueue(): sqs.IQueue {
    return this.parts.deadLetterQueue;
  }

  /**
   * Fires when the consumer fails every message, and not for one bad message.
   *
   * It is the queue's `ageAlarm`, if that exists. Undefined with `alarmOnFailingConsumer: false`.
   */
  public get failingConsumerAlarm(): cloudwatch.Alarm | undefined {
    return this.parts.failingConsumerAlarm;
  }

  /** If the app asks for the parts before synthesis, a plain queue is adopted early so that they can be built. */
  private get parts(): BackoffParts {
    if (this.builtParts) return this.builtParts;
    const { queue } = this.props;
    if (adoptNow(queue)) return this.build();
    throw synthesisError(
      this.node.path,
      `Its properties exist only once ${queue.node.path} is protected. ` +
        'Create a SafeQueueAdoption for that queue before reading them, or change its class to SafeQueue.',
    );
  }

  private build(): BackoffParts {
    const { queue } = this.props;
    const protection = protectionOf(queue);
    if (!protection) throw synthesisError(this.node.path, unprotectedQueueProblem(queue));
    failSynthesisOn(this.node.path, protectedQueueProblems(queue));

    // The waiting queue goes between the queue and its dead-letter queue.
    const schedule = scheduleOf(this.props);
    const { queue: deadLetterQueue, maxReceiveCount } = queue.deadLetterQueue!;
    const waitingQueue = this.addWaitingQueue(protection, schedule);
    cfnQueueOf(queue).redrivePolicy = { deadLetterTargetArn: waitingQueue.queueArn, maxReceiveCount };
    const handler = this.addHandler(waitingQueue, deadLetterQueue, schedule);

    const { alarmOnFailingConsumer = protection.ageAlarm !== undefined } = this.props;
    setQueueBackoff(cfnQueueOf(queue), { schedule, waitingQueue, alarmOnFailingConsumer });
    const failingConsumerAlarm = alarmOnFailingConsumer ? this.ageAlarmOf(protection) : undefined;

    beforeSynth(this, 'complete', () => shareCondition(queue, [this]));
    this.node.addValidation({ validate: () => deadLetterProblems(deadLetterQueue, waitingQueue) });
    this.builtParts = { waitingQueue, handler, deadLetterQueue, failingConsumerAlarm };
    return this.builtParts;
  }

  private ageAlarmOf(protection: Protection): cloudwatch.Alarm {
    return protection.ageAlarm ?? protection.createAgeAlarm(this, 'FailingConsumerAlarm');
  }

  private addWaitingQueue({ settings }: Protection, schedule: BackoffSchedule): SafeQueue {
    const { queue } = this.props;
    const { queue: deadLetterQueue, maxReceiveCount: receivesBefore } = queue.deadLetterQueue!;
    // A message brings its receive count along, which must not use up its tries here.
    const produce = (): number =>
      Math.min((knownNumber(queue, receivesBefore) ?? Infinity) + FEWEST_RECEIVES, SQS.maxReceiveCount.max);
    const waitingQueue = new SafeQueue(this, 'Waiting', {
      alarms: settings.alarms,
      alarmOnNewDeadLetters: settings.alarmOnNewDeadLetters,
      enforceSSL: settings.enforceSSL,
      removalPolicy: removalForUnnamed(settings.removalPolicy),
      encryption: queue.encryptionType,
      encryptionMasterKey: queue.encryptionMasterKey,
      retentionPeriod: Duration.seconds(SQS.retention.max),
      maxMessageAge: Duration.seconds(2 * SQS.delay.max),
      deadLetterQueue: { queue: deadLetterQueue, maxReceiveCount: Lazy.uncachedNumber({ produce }) },
    });
    cfnQueueOf(waitingQueue).addMetadata(METADATA_KEY, { backoff: schedule } satisfies QueueMetadata);
    cfnQueueOf(waitingQueue).tags.setTag(WAITING_QUEUE_TAG.key, WAITING_QUEUE_TAG.value);
    markAsCreated(waitingQueue);
    followRemoval(queue, waitingQueue);
    return waitingQueue;
  }

  private addHandler(waitingQueue: SafeQueue, deadLetterQueue: sqs.IQueue, schedule: BackoffSchedule): lambda.Function {
    const { queue } = this.props;
    const settings: BackoffSettings = {
      ...schedule,
      maximumMessageSize: cfnQueueOf(queue).maximumMessageSize ?? SQS.maximumMessageSize.default,
    };
    const handler = new lambda.Function(this, 'Handler', {
      description: 'Returns failed messages to their queue after growing delays',
      runtime: lambda.Runtime.NODEJS_24_X,
      code: lambda.Code.fromAsset(HANDLER_CODE),
      handler: 'index.handler',
      memorySize: 256,
      timeout: Duration.seconds(30),
      // It feeds its own queue on purpose, and the rounds bound that.
      recursiveLoop: lambda.RecursiveLoop.ALLOW,
      environment: {
        BACKOFF: queue.stack.toJsonString(settings),
        WORK_QUEUE_URL: queue.queueUrl,
        WAITING_QUEUE_URL: waitingQueue.queueUrl,
        DEAD_LETTER_QUEUE_URL: deadLetterQueue.queueUrl,
      },
    });
    for (const target of [queue, waitingQueue, deadLetterQueue]) target.grantSendMessages(handler);
    waitingQueue.addLambdaConsumer(handler);
    return handler;
  }
}
