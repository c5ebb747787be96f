/** How fast a queue's consumers can work off a burst. */
import { Consumer, LambdaFunction, Pipe, recipientArnOf } from './consumers';
import { Queue } from './messaging';
import { ResolvedObjectives } from './objectives';
import { pollersOf } from './queue-use';
import { Topology } from './topology';
import { LAMBDA } from '../aws/limits';
import { knownOr } from '../aws/unknown';
import { sumOf } from '../common/sum';

/** The messages in a burst, unless the user gives a size. */
export const DEFAULT_BURST = 100;
/** The groups of a burst on a FIFO queue whose producers choose their own. */
export const BURST_GROUPS = 20;
/** The seconds that one message takes when neither the templates nor the options tell. */
export const DEFAULT_PROCESSING_TIME = 0.1;
/** How many copies of a polling program run when the templates do not tell. */
export const USUAL_WORKER_COUNT = 10;

/** The seconds that a consumer spends on one message, if the queue's metadata or an objective tells. */
export function processingTimeOf(queue: Queue, topology: Topology, objectives: ResolvedObjectives): number | undefined {
  const { processingTimeSeconds, consumerTimeoutSeconds } = queue.metadata;
  const ofWorker =
    pollersOf(queue, topology).length === 0 ? (processingTimeSeconds ?? consumerTimeoutSeconds) : undefined;
  return ofWorker ?? objectives.processingTime;
}

/** The most batches that the queue's consumers work on at once, whatever its message groups allow. */
export function mostAtOnce(queue: Queue, topology: Topology): number {
  const pollers = pollersOf(queue, topology);
  const consumers = pollers.length > 0 ? pollers : topology.consumersOf(queue).filter(({ kind }) => kind === 'worker');
  if (consumers.length === 0) return USUAL_WORKER_COUNT;
  return sumOf(consumers, (consumer) => concurrencyOf(consumer, topology));
}

function concurrencyOf(consumer: Consumer, topology: Topology): number {
  if (consumer.kind === 'worker') return consumer.mostCopies ?? USUAL_WORKER_COUNT;
  const fn = topology.find('function', recipientArnOf(consumer));
  const reserved = knownOr(fn?.reservedConcurrency, undefined) || Infinity;
  const cap = consumer.kind === 'mapping' ? knownOr(consumer.maximumConcurrency, undefined) : undefined;
  return Math.min(reserved, cap ?? LAMBDA.mappingConcurrency);
}

/** The function that the pipe waits for, if it has a reserved concurrency. No setting holds a pipe to that. */
export function functionThrottling(pipe: Pipe, topology: Topology): LambdaFunction | undefined {
  const fn = pipe.waits === false ? undefined : topology.find('function', pipe.targetArn);
  const reserved = knownOr(fn?.reservedConcurrency, undefined);
  return reserved && reserved < LAMBDA.accountConcurrency ? fn : undefined;
}
