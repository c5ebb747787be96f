import { Part, Resource } from './part';
import { SwitchedOff } from './switches';
import { Cause } from '../aws/cause';
import { Guarded } from '../aws/iam/access';
import { BucketTrigger } from '../aws/s3/notifications';
import { QueueMetadata } from '../aws/sqs/metadata';
import { Value } from '../aws/unknown';
import { Secret } from '../common/secret';

/** `service-managed` is SSE-SQS; `aws-managed` is `alias/aws/sqs` or `alias/aws/sns`. */
export type Encryption =
  | { readonly kind: 'none' | 'service-managed' | 'aws-managed' }
  | {
      readonly kind: 'customer';
      readonly keyArn: string;
      /** What the template wrote, when that is neither a key's id, nor an ARN, nor an alias. */
      readonly malformed?: string;
    };

export interface Redrive {
  readonly targetArn: string;
  readonly maxReceiveCount: Value<number>;
}

export interface RedriveAllow {
  readonly permission: 'allowAll' | 'denyAll' | 'byQueue';
  readonly sourceArns: readonly string[];
}

/** Times are in seconds. A setting that the template leaves out holds AWS's default. */
export interface Queue extends Resource {
  readonly kind: 'queue';
  readonly url: string;
  /** The template gives the name. */
  readonly named: boolean;
  /** Set when that name holds what the template leaves open, such as its stack's name: the name with `*` for that. */
  readonly namePattern?: string;
  /** Its bare name is in an export or an SSM parameter. */
  readonly nameIsExported?: boolean;
  /** An alarm on it that is not created. */
  readonly switchedOff?: SwitchedOff;
  readonly fifo: Value<boolean>;
  readonly visibilityTimeout: Value<number>;
  readonly retention: Value<number>;
  readonly delay: Value<number>;
  readonly receiveWaitTime: Value<number>;
  readonly maximumMessageSize: Value<number>;
  readonly dataKeyReuse: Value<number>;
  /** These three are undefined when not set, since a standard queue may not set them. */
  readonly contentBasedDeduplication: Value<boolean | undefined>;
  readonly deduplicationScope: Value<string | undefined>;
  readonly fifoThroughputLimit: Value<string | undefined>;
  readonly redrive: Value<Redrive | undefined>;
  /** It has no redrive policy by default, but has one in production, and the environment was left open. */
  readonly redrivesOnlyInProduction?: boolean;
  readonly redriveAllow: Value<RedriveAllow | undefined>;
  readonly encryption: Value<Encryption>;
  readonly retainedOnDelete: Value<boolean>;
  readonly retainedOnReplace: Value<boolean>;
  readonly tags: Readonly<Record<string, string>>;
  readonly metadata: QueueMetadata;
  /**
   * The label of a resource that names it as the place for its failures,
   * perhaps where no route or redrive policy shows that.
   */
  readonly takesFailuresOf?: string;
  /** Set when a custom resource or a program may give it a policy that the templates do not show. */
  readonly policySetByCode?: Cause;
  /** For a deployed queue: why the live one may not be as it is judged. */
  readonly liveNotJudged?: readonly Cause[];
}

export interface Topic extends Resource {
  readonly kind: 'topic';
  /** Set when the account was asked for its subscribers. If it is known, the topic's routes are all that it has. */
  readonly live?: Value<{ readonly pending: number; readonly exists: boolean }>;
  /** A subscription to it that is not created. */
  readonly switchedOff?: SwitchedOff;
  readonly named: boolean;
  readonly fifo: Value<boolean>;
  readonly contentBasedDeduplication: Value<boolean>;
  readonly throughputScope: Value<string>;
  readonly signatureVersion: Value<string>;
  readonly displayName: Value<string>;
  /** It has a policy that can block or mask messages for what they hold. */
  readonly protectsData?: boolean;
  readonly tags: Readonly<Record<string, string>>;
  readonly maximumMessageSize: Value<number>;
  readonly encryption: Value<Encryption>;
  /** Set when a custom resource or a program may give it a policy that the templates do not show. */
  readonly policySetByCode?: Cause;
}

/** Who makes a delivery: a service in its own name, or a role. */
export type Sender = { readonly service: string } | { readonly roleArn: string };

interface RouteBase extends Part {
  readonly kind: 'route';
  /** The topic, rule, bucket, schedule, pipe or function that sends. */
  readonly producerArn: string;
  /** A queue, topic or function, or anything else; an e-mail address; or the scheme and host of a URL. */
  readonly targetArn: string;
  /** The whole URL of an HTTP or HTTPS subscription. */
  readonly url?: Secret;
  readonly sender: Sender;
  /** The policy of the function, alias or version that a topic, or a rule without a role, invokes. */
  readonly functionGuard?: Guarded;
  readonly enabled: Value<boolean>;
  /** Where the producer puts what it cannot deliver. */
  readonly deadLetterArn: Value<string | undefined>;
  readonly messageGroupId: Value<string | undefined>;
}

export interface Subscription extends RouteBase {
  readonly via: 'subscription';
  readonly arn: string;
  /** The account that subscribes, which need not be the topic's. */
  readonly account: string;
  /** The topic's ARN spells out a Region, and neither the subscription nor its stack names one to compare it with. */
  readonly mayMissRegion?: true;
  readonly protocol: string;
  readonly rawDelivery: Value<boolean>;
  readonly filterPolicy: Value<object | undefined>;
  readonly filterScope: Value<'MessageAttributes' | 'MessageBody'>;
  /** The retries and the content type of an HTTP subscription. */
  readonly deliveryPolicy?: Value<object | undefined>;
}

/** One target of an EventBridge rule. */
export interface RuleTarget extends RouteBase {
  readonly via: 'rule';
  /** The name of the bus, also when the template gives its ARN. */
  readonly eventBus: string;
  /** Undefined for a scheduled rule. */
  readonly pattern: Value<object | undefined>;
  /** Undefined when the target gets the whole event. */
  readonly input: Value<TargetInput | undefined>;
  /** Set when the templates show that the events which the pattern asks for are not put on the bus. */
  readonly silentSource?: SilentSource;
}

/** A bucket that does not send its events to EventBridge, or a bus that gets none of an AWS service's. */
export type SilentSource = Readonly<
  { kind: 'bucket'; label: string } | { kind: 'custom-bus'; label: string; source: string }
>;

export type TargetInput =
  | { readonly constant: string }
  | { readonly path: string }
  | { readonly template: string; readonly paths: Readonly<Record<string, string>> };

/**
 * An S3 notification, a schedule's or a pipe's target, or where an asynchronous function,
 * a stream mapping or a bus puts
 * its results or its failures. `other` is any further producer that the reader recognises, such as an IoT rule.
 */
export interface PlainRoute extends RouteBase {
  readonly via: 'bucket' | 'schedule' | 'pipe' | 'on-success' | 'on-failure' | 'other';
  /** For a bucket that is created with its notifications: the logical IDs of all that CloudFormation creates first. */
  readonly createdAfter?: readonly string[];
  /** For a bucket: the target is told of whatever matches one of these. */
  readonly triggers?: readonly BucketTrigger[];
  /** For a schedule that sends a text of its own, with no message attributes. */
  readonly body?: string;
  /**
   * For a function's asynchronous invocations: its dead-letter queue gets the event,
   * and a destination a record of the invocation.
   */
  readonly carries?: 'event' | 'record';
  /** For `other`: its request has no `MessageDeduplicationId`. @default true */
  readonly omitsDeduplicationId?: boolean;
  /** A state of a state machine. It may send work, or just as well report a failure. */
  readonly isWorkflowStep?: boolean;
}

/** One path by which AWS delivers messages from a producer to a target. */
export type Route = Subscription | RuleTarget | PlainRoute;

/** Whether the route is the target of an EventBridge rule or schedule. */
export function isEventBridgeTarget({ via }: Route): boolean {
  return via === 'rule' || via === 'schedule';
}

/** The text that stands for the key of a queue or topic, if it can name no key. */
export function malformedKeyOf({ encryption }: Queue | Topic): string | undefined {
  return 'malformed' in encryption ? encryption.malformed : undefined;
}
