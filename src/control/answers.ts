/** The shapes of the control API's answers. The console's script reads them too, so nothing here needs Node. */

/**
 * What consumes a queue. `normal` leaves it to the app's code or the user's own process. Under the other three, those
 * get no message: `stand-in` deletes each one, `failing` fails on each one, and `stopped` lets them wait.
 */
export const CONSUMER_MODES = ['normal', 'stand-in', 'failing', 'stopped'] as const;
export type ConsumerMode = (typeof CONSUMER_MODES)[number];

/** `elapsed` is in seconds, and is the scale of every `at`, `sentAt` and `firedAt`. */
export interface ClockReading {
  readonly time: string;
  readonly elapsed: number;
}

export interface AdvanceAnswer extends ClockReading {
  /** With `until`: the page that ended the advance, or null if none went out. */
  readonly page?: { readonly alarm: string; readonly text: string } | null;
}

/** How a client finds a queue. One that the API made has no logical ID. */
export interface QueueAddress {
  readonly label: string;
  readonly logicalId: string | null;
  readonly url: string;
  readonly arn: string;
}

export type LedgerStatus = Readonly<
  Record<'accepted' | 'deleted' | 'expired' | 'purged' | 'deadLettered' | 'held', number>
>;

export interface QueueStatus extends QueueAddress {
  readonly fifo: boolean;
  readonly visible: number;
  readonly inFlight: number;
  readonly delayed: number;
  /** Seconds since its oldest message was sent. */
  readonly oldestAge: number | null;
  readonly ledger: LedgerStatus;
  readonly consumer: ConsumerMode;
  /** Whether the server itself consumes it in the mode `normal`, with the app's code or a pipe. */
  readonly runsConsumer: boolean;
  /** The latest replay of its messages. */
  readonly replay: ReplayStatus | null;
}

export interface ReplayStatus {
  readonly status: string;
  readonly moved: number;
  readonly toMove: number;
  readonly failureReason: string | null;
}

export interface AlarmStatus {
  readonly label: string;
  readonly logicalId: string;
  readonly arn: string;
  readonly state: string;
  readonly firedAt: number | null;
  /** Its actions only change capacity, so for it ALARM is no sign of trouble. */
  readonly onlyScales: boolean;
}

export interface TrafficStatus {
  /** Of the queue or topic. */
  readonly arn: string;
  readonly perMinute: number;
  readonly sent: number;
}

/** What the status of a queue and that of a function share. */
export type ConsumerStatus = Pick<QueueStatus, 'consumer' | 'runsConsumer'>;

export interface FunctionStatus {
  readonly label: string;
  readonly arn: string;
  /** The mode of the function itself. Each queue that it polls has its own. */
  readonly consumer: ConsumerMode;
  /** Whether the server runs its code in the mode `normal`. */
  readonly runsConsumer: boolean;
}

export interface AppState extends ClockReading {
  readonly speed: number;
  /** It changes whenever the answer to `graph` may have. */
  readonly graphVersion: string;
  readonly queues: readonly QueueStatus[];
  readonly functions: readonly FunctionStatus[];
  readonly ledger: LedgerStatus;
  readonly alarms: readonly AlarmStatus[];
  readonly traffic: readonly TrafficStatus[];
  readonly notChecked: readonly { readonly resource: string; readonly reason: string }[];
}

export interface MessageView {
  readonly id: string;
  readonly body: string;
  /** The body's length in characters, before any was cut off. */
  readonly length: number;
  readonly attributes: Readonly<Record<string, unknown>>;
  readonly groupId: string | null;
  readonly state: string;
  readonly receiveCount: number;
  readonly sentAt: number;
}

export interface MessagesAnswer {
  readonly total: number;
  readonly messages: readonly MessageView[];
}

export interface StoryStepView {
  readonly at: number;
  /** The event's type, or `omitted` for the middle of a long story. */
  readonly type: string;
  /** One line, which starts with the resource. */
  readonly text: string;
  readonly resource: string | null;
  /** The text without the resource, and with its line breaks. */
  readonly detail: string;
}

export interface StoryAnswer {
  readonly complete: boolean;
  /** The start of the body that it was first recorded with. */
  readonly body: string | null;
  readonly steps: readonly StoryStepView[];
}

/** `change` is something that was done through this API. */
export type FeedKind = 'page' | 'alarm' | 'problem' | 'log' | 'change';

export interface FeedEntry {
  readonly id: number;
  readonly at: number;
  readonly kind: FeedKind;
  readonly type: string;
  readonly resource: string;
  readonly text: string;
  /** How often this has happened at the resource. The other fields tell of the latest time. */
  readonly count: number;
  readonly messageId: string | null;
  /** Of an alarm. */
  readonly state: string | null;
}

export interface EventsAnswer {
  readonly version: number;
  /** Oldest first. */
  readonly events: readonly FeedEntry[];
}
