import {
  aws_dynamodb as dynamodb,
  aws_iam as iam,
  aws_kms as kms,
  aws_lambda as lambda,
  aws_sqs as sqs,
  Duration,
  RemovalPolicy,
} from 'aws-cdk-lib';
import { Construct, IConstruct } from 'constructs';
import { SQS } from '../aws/limits';
import { mappingsOf } from './private/consumers/consumers';
import { DEFAULT_REMOVAL } from './private/queue/removal';
import { failSynthesisOn, synthesisError } from './private/synthesis/errors';
import { Mark } from './private/synthesis/mark';
import { ResourceIndex } from './private/synthesis/resource-index';
import { ownerPathOf } from './private/synthesis/resources';
import { knownNumber, knownSeconds, resolveLazy } from './private/synthesis/tokens';
import { spanWithBackoff } from './private/timing/backoff-schedule';
import { timeToDeadLetter } from '../aws/sqs/retries';
import { formatDuration } from '../common/duration';

/**
 * A copy of a message can wait out the longest retention period in its queue, in a FIFO dead-letter queue, and in its
 * queue after a replay.
 */
const DEFAULT_EXPIRY = 3 * SQS.retention.max;
const ACTIONS = ['dynamodb:GetItem', 'dynamodb:PutItem', 'dynamodb:UpdateItem', 'dynamodb:DeleteItem'];

const TABLE_OF_FUNCTION = new Mark<IConstruct>('idempotencyTable');

/** Properties of an `IdempotencyTable`. */
export interface IdempotencyTableProps {
  /**
   * How long finished work is remembered. A copy of the message that arrives later is worked on again.
   *
   * Synthesis fails if this ends while a queue of the function still retries, the rounds of a `BackoffRedrive`
   * included. A value that covers only the retries does not protect a later replay.
   *
   * @default Duration.days(42) - the longest that SQS can hold a copy through retries, the dead-letter queue and one
   * replay
   */
  readonly expiresAfter?: Duration;

  /**
   * The customer key that encrypts the table.
   *
   * @default - a key that DynamoDB owns
   */
  readonly encryptionKey?: kms.IKey;

  /**
   * What happens to the table when it leaves the stack.
   *
   * @default RemovalPolicy.RETAIN
   */
  readonly removalPolicy?: RemovalPolicy;
}

/** How a function uses an `IdempotencyTable`. */
export interface IdempotentFunctionOptions {
  /**
   * Keeps this function's records apart from those of others. Functions with the same prefix skip each other's work.
   *
   * @default - the function's construct path, which unlike its name survives a replacement
   */
  readonly keyPrefix?: string;
}

/**
 * The DynamoDB table in which the idempotency utility of Powertools for AWS Lambda remembers finished work.
 *
 * It is billed on demand, has point-in-time recovery and outlives its stack.
 */
export class IdempotencyTable extends Construct {
  /** The table, with the attribute names that Powertools uses by default. */
  public readonly table: dynamodb.Table;

  /** How long finished work is remembered. */
  public readonly expiresAfter: Duration;

  constructor(scope: Construct, id: string, props: IdempotencyTableProps = {}) {
    super(scope, id);
    this.expiresAfter = props.expiresAfter ?? Duration.seconds(DEFAULT_EXPIRY);
    const seconds = knownSeconds(this.expiresAfter);
    if (!seconds || !Number.isInteger(seconds)) {
      throw synthesisError(
        this.node.path,
        `expiresAfter is ${seconds === undefined ? 'a token' : formatDuration(seconds)}. ` +
          `Give a literal duration of one or more whole seconds, or leave it out.`,
      );
    }
    this.table = new dynamodb.Table(this, 'Table', {
      partitionKey: { name: 'id', type: dynamodb.AttributeType.STRING },
      timeToLiveAttribute: 'expiration',
      billingMode: dynamodb.BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      encryptionKey: props.encryptionKey,
      removalPolicy: props.removalPolicy ?? DEFAULT_REMOVAL,
    });
  }

  /**
   * Lets a function use the table, and sets the variables that its handler passes to Powertools.
   *
   * They are `IDEMPOTENCY_TABLE_NAME`, `IDEMPOTENCY_EXPIRES_AFTER_SECONDS` and `IDEMPOTENCY_KEY_PREFIX`.
   *
   * @param handler The function. It can use one table.
   * @param options Overrides the key prefix.
   */
  public addFunction(handler: lambda.Function, options: IdempotentFunctionOptions = {}): void {
    const { keyPrefix = handler.node.path } = options;
    failSynthesisOn(this.node.path, functionProblems(handler, keyPrefix));
    TABLE_OF_FUNCTION.set(handler, this);
    this.grantReadWrite(handler);
    handler.addEnvironment('IDEMPOTENCY_TABLE_NAME', this.table.tableName);
    handler.addEnvironment('IDEMPOTENCY_EXPIRES_AFTER_SECONDS', String(this.expiresAfter.toSeconds()));
    handler.addEnvironment('IDEMPOTENCY_KEY_PREFIX', keyPrefix);
    this.node.addValidation({
      validate: () => queuesOf(handler).flatMap((queue) => expiryProblems(this.expiresAfter.toSeconds(), queue)),
    });
  }

  /** Grants the four item actions that Powertools uses, and the use of the table's customer key. */
  public grantReadWrite(grantee: iam.IGrantable): iam.Grant {
    this.table.encryptionKey?.grantEncryptDecrypt(grantee);
    return this.table.grant(grantee, ...ACTIONS);
  }
}

function functionProblems(handler: lambda.Function, keyPrefix: string): string[] {
  const problems: string[] = [];
  const earlier = TABLE_OF_FUNCTION.get(handler);
  if (earlier) {
    problems.push(
      `${handler.node.path} already uses ${earlier.node.path}, and its variables can name only one table. Add it once.`,
    );
  }
  if (keyPrefix.trim() === '') problems.push('keyPrefix is blank. Give a name for the work, or leave it out.');
  return problems;
}

/** The queues that the function consumes. */
function queuesOf(handler: lambda.Function): sqs.CfnQueue[] {
  const mappings = mappingsOf(handler.node.defaultChild as lambda.CfnFunction);
  return mappings.flatMap(
    (mapping) => ResourceIndex.of(mapping).queuesIn(mapping, mapping.eventSourceArn) as sqs.CfnQueue[],
  );
}

function expiryProblems(expiry: number, queue: sqs.CfnQueue): string[] {
  const retries = retrySpanOf(queue);
  if (retries === undefined || expiry >= retries) return [];
  return [
    `expiresAfter is ${formatDuration(expiry)}, but ${ownerPathOf(queue)} ` +
      `can deliver a message again for ${formatDuration(retries)}, ` +
      'so finished work would be repeated. Remove expiresAfter, or raise it.',
  ];
}

/**
 * For how many seconds the queue keeps delivering a message that is not deleted. Undefined when that is not known until
 * deployment.
 */
function retrySpanOf(queue: sqs.CfnQueue): number | undefined {
  const redrive = resolveLazy(queue, queue.redrivePolicy) as { maxReceiveCount?: unknown } | undefined;
  if (!redrive) return knownNumber(queue, queue.messageRetentionPeriod ?? SQS.retention.default);
  const visibility = knownNumber(queue, queue.visibilityTimeout ?? SQS.visibilityTimeout.default);
  const maxReceiveCount = knownNumber(queue, redrive.maxReceiveCount);
  return visibility && maxReceiveCount && spanWithBackoff(queue, timeToDeadLetter({ visibility, maxReceiveCount }));
}
