import { FunctionCode } from './function-code';
import { Part, Resource } from './part';
import { SwitchedOff } from './switches';
import { Value } from '../aws/unknown';

export interface LambdaFunction extends Resource {
  readonly kind: 'function';
  /** In seconds. */
  readonly timeout: Value<number>;
  /** For a durable function: how long a caller waits for the whole execution, in seconds. */
  readonly executionTimeout?: Value<number | undefined>;
  readonly memorySize: Value<number>;
  readonly architecture: Value<string>;
  readonly reservedConcurrency: Value<number | undefined>;
  readonly roleArn: string;
  /** Values may hold placeholders. */
  readonly environment: Readonly<Record<string, string>>;
  /** Read only to run the function. Undefined for a function that a drill made up. */
  readonly code?: () => FunctionCode;
  /** `RecursiveLoop` is `Allow`. */
  readonly allowsRecursion: Value<boolean>;
  /**
   * These two are from its `EventInvokeConfig`, and undefined where that leaves them to Lambda. The age is in seconds.
   */
  readonly asyncRetries?: Value<number | undefined>;
  readonly maximumEventAge?: Value<number | undefined>;
}

/** The longest that a mapping or pipe waits for the function to handle one batch, in seconds. */
export function longestRunOf(fn: LambdaFunction): Value<number> {
  return fn.executionTimeout ?? fn.timeout;
}

/** A Lambda event source mapping whose source is, or may be, a queue. */
export interface Mapping extends Part {
  readonly kind: 'mapping';
  /** Set when a parameter is why it is disabled. */
  readonly switchedOff?: SwitchedOff;
  readonly queueArn: string;
  /** The function itself, also when the mapping names an alias or a version. */
  readonly functionArn: string;
  /** The alias or version, when the mapping names one. */
  readonly qualifier?: string;
  readonly enabled: Value<boolean>;
  readonly batchSize: Value<number>;
  /** In seconds. */
  readonly batchingWindow: Value<number>;
  readonly reportsBatchItemFailures: Value<boolean>;
  readonly maximumConcurrency: Value<number | undefined>;
  readonly provisionedPollers: Value<{ readonly min: number; readonly max: number } | undefined>;
  /** Parsed patterns; one that is not JSON stays a string. */
  readonly filters: Value<readonly unknown[]>;
  /** Properties that are set although they apply only to streams, such as `MaximumRetryAttempts`. */
  readonly streamOnlyProperties: readonly string[];
}

/** An EventBridge pipe whose source is a queue. What it sends on is a route. */
export interface Pipe extends Part {
  readonly kind: 'pipe';
  readonly queueArn: string;
  readonly roleArn: string;
  readonly targetArn: string;
  /** The target as written, with its alias or version. */
  readonly invokedArn: string;
  /** It holds the messages until a function or workflow returns, as opposed to `FIRE_AND_FORGET`. */
  readonly waits: Value<boolean>;
  readonly enabled: Value<boolean>;
  readonly batchSize: Value<number>;
  readonly batchingWindow: Value<number>;
  readonly filters: Value<readonly unknown[]>;
  /** An enrichment or an input template changes what the target gets. */
  readonly transforms: boolean;
}

/** The ARN of what a mapping or pipe hands its messages to, without an alias or version. */
export function recipientArnOf(poller: Mapping | Pipe): string {
  return poller.kind === 'mapping' ? poller.functionArn : poller.targetArn;
}

/**
 * A container or other program that polls: the template lets its role receive from the queue,
 * and no mapping explains that.
 */
export interface Worker extends Part {
  readonly kind: 'worker';
  readonly queueArn: string;
  readonly roleArn: string;
  /** The most tasks that run it, where an ECS service settles that. */
  readonly mostCopies?: number;
  /** The variables of its containers, read only to run it. Values may hold placeholders. */
  readonly variables?: () => Readonly<Record<string, string>>;
}

export type Consumer = Mapping | Pipe | Worker;
