/** How a part was written, where that was not as a plain CloudFormation resource. It decides the words of a fix. */
export type Authorship = CdkAuthorship | SamAuthorship;

export interface CdkAuthorship {
  readonly tool: 'cdk';
  /** Of the CloudFormation resource, such as `AWS::SQS::Queue`. */
  readonly type: string;
  /** The properties that the template gives the resource. */
  readonly properties: readonly string[];
  /** An L1 takes CloudFormation's properties in camel case. An L2 has props of its own. */
  readonly level: 'L1' | 'L2';
  /** As an app writes it, such as `sqs.Queue`, `sqs.CfnQueue`, `SqsEventSource` or `SafeQueue`. */
  readonly className: string;
  /** The path in the stack of the construct that the app has in hand: this one, or one that it lies in. */
  readonly holder: string;
  /** The ids that lead from the holder down to this construct. */
  readonly steps: readonly string[];
  /** The holder's class, if that is a library's construct that chooses this one's props. */
  readonly library?: string;
  /** For a queue: it is a `SafeQueue`, or has been adopted. */
  readonly isProtected?: boolean;
  /** For a protected queue: its dead-letter queue is the one that was created for it. */
  readonly ownsDeadLetterQueue?: boolean;
  /** For a protected queue: it has the alarm on a stalled consumer. */
  readonly ownsAgeAlarm?: boolean;
}

export interface SamAuthorship {
  readonly tool: 'sam';
  /** Of the CloudFormation resource that SAM makes. */
  readonly type: string;
  /** The logical ID of the resource in the file. */
  readonly owner: string;
  /** The file does not have this resource: SAM makes it for the owner. */
  readonly isGenerated: boolean;
  /** The keys under the owner's `Properties` that it is made from, such as `Events` and the event's name. */
  readonly keys: readonly string[];
  /** The `Type` of that event. */
  readonly eventType?: string;
  /** The owner's properties that only `Globals.Function` gives. */
  readonly fromGlobals: readonly string[];
}

/** The ids of the alarms that this package's constructs create, and that `QueueAlerts` connects. */
export const QUEUE_ALARM_IDS: readonly string[] = [
  'AgeAlarm',
  'DepthAlarm',
  'GrowthAlarm',
  'LostDeliveriesAlarm',
  'FailingConsumerAlarm',
];

export const SAFE_QUEUE_CLASSES: readonly string[] = ['SafeQueue', 'FifoWorkQueue'];
