/** An app as a page draws it. It is plain data that survives JSON, and every string is ready to show. */
export interface AppGraph {
  readonly nodes: readonly GraphNode[];
  readonly lines: readonly GraphLine[];
}

export type GraphNodeKind =
  | 'queue'
  | 'dead-letter-queue'
  | 'topic'
  | 'bus'
  | 'rule'
  | 'schedule'
  | 'bucket'
  | 'function'
  | 'pipe'
  /** A container or other program, which the templates show only by its role. */
  | 'program'
  /** An e-mail address, a phone number or a URL's host. */
  | 'subscriber'
  | 'other';

export interface GraphNode {
  /** The id of its part of the topology, or its ARN if it is no part. */
  readonly id: string;
  /** As the topology has it, so it may hold placeholders. A program has its role's, and a subscriber its address. */
  readonly arn: string;
  readonly kind: GraphNodeKind;
  /** What it is, such as "FIFO queue". */
  readonly caption: string;
  readonly label: string;
  readonly details: readonly string[];
  readonly alarms: readonly GraphAlarm[];
}

/** An alarm on a queue or function. One that reads several is listed on each. */
export interface GraphAlarm {
  readonly id: string;
  readonly arn: string;
  readonly label: string;
  /** Who hears of it. `capacity` is an alarm that only scales something. */
  readonly reaches: 'someone' | 'nobody' | 'unknown' | 'capacity';
  /** The labels of what its actions name. */
  readonly actions: readonly string[];
}

export type GraphLineKind =
  /** AWS delivers from a topic, bus, rule, schedule, bucket or the like. */
  | 'delivery'
  /** From a queue to what consumes it. */
  | 'polling'
  /** From code to a queue or topic that its role is granted by name. */
  | 'sending'
  /** From a queue to its dead-letter queue. */
  | 'redrive'
  /** From a topic, rule or schedule to where it puts what it cannot deliver. */
  | 'undeliverable'
  /** From a function, pipe or bus to where it puts what it failed on. */
  | 'failure';

/** One path that messages can take. */
export interface GraphLine {
  readonly from: string;
  readonly to: string;
  readonly kind: GraphLineKind;
  /** Set when no message takes it: it is disabled, or a policy or key refuses the sender. */
  readonly blocked?: 'off' | 'denied';
  /** For `undeliverable`: the node that the delivery was meant for. */
  readonly meantFor?: string;
}

/** Whether only messages that something gave up on take the line. */
export function carriesFailures({ kind }: GraphLine): boolean {
  return kind === 'redrive' || kind === 'undeliverable' || kind === 'failure';
}
