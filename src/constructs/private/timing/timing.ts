import { LAMBDA, SQS } from '../../../aws/limits';
import { FALLBACK_VISIBILITY } from '../../../aws/sqs/longest-job';
import { QueueMetadata } from '../../../aws/sqs/metadata';
import { FEWEST_RECEIVES, RetryTiming } from '../../../aws/sqs/retries';
import { lambdaVisibility, pollingVisibility } from '../../../aws/sqs/visibility';
import { LambdaConsumer } from '../consumers/consumers';

/** Who consumes a queue: the mappings that synthesis found, and what the queue's props declare. */
export interface QueueConsumers {
  readonly lambdas: readonly LambdaConsumer[];
  readonly declared: QueueMetadata;
}

/**
 * A queue's settings in seconds, derived ones included. One that is not known until deployment is undefined, and so
 * is `maxReceiveCount` without a dead-letter queue.
 */
export interface Timing extends QueueConsumers, RetryTiming {
  readonly fifo: boolean;
}

/** The visibility timeout that the most demanding consumer needs. Undefined when no consumer is known. */
export function neededVisibility({ lambdas, declared }: QueueConsumers, retention = Infinity): number | undefined {
  const { consumerTimeoutSeconds: consumerTimeout, processingTimeSeconds: processingTime } = declared;
  const needs = lambdas.map(({ timeout = consumerTimeout, batchingWindow }) =>
    timeout === undefined ? forUnseenFunction(batchingWindow, retention) : forFunction(timeout, batchingWindow),
  );
  if (consumerTimeout) needs.push(forFunction(consumerTimeout, 0));
  if (processingTime) needs.push(forWorker(processingTime, declared));
  return needs.length > 0 ? Math.max(...needs) : undefined;
}

/** The visibility timeout where no consumer is known. It is only a guess, so a short retention period lowers it. */
export function fallbackVisibility({ retention = Infinity, delay = 0, maxReceiveCount }: RetryTiming): number {
  const fitsRetention = Math.floor((retention - delay) / ((maxReceiveCount ?? FEWEST_RECEIVES) + 1));
  return Math.max(SQS.visibilityTimeout.default, Math.min(FALLBACK_VISIBILITY, fitsRetention));
}

function forFunction(timeout: number, batchingWindow: number): number {
  return Math.max(SQS.visibilityTimeout.default, Math.ceil(lambdaVisibility(timeout, batchingWindow)));
}

/**
 * The usual margin for Lambda's longest ordinary timeout, if the retries then fit in the retention period. It is never
 * less than the longest timeout on Managed Instances, so the mapping always deploys.
 */
function forUnseenFunction(batchingWindow: number, retention: number): number {
  const fitsRetention = Math.floor(retention / (FEWEST_RECEIVES + 1));
  const wanted = Math.min(forFunction(LAMBDA.timeout.max, batchingWindow), fitsRetention);
  return Math.max(wanted, LAMBDA.managedInstancesTimeout + batchingWindow);
}

function forWorker(processingTime: number, { messagesPerReceive = 1, heartbeat }: QueueMetadata): number {
  const needed = pollingVisibility(processingTime, messagesPerReceive);
  return heartbeat ? Math.min(needed, FALLBACK_VISIBILITY) : needed;
}
