/**
 * The one alarm that watches a work queue's consumer, as CloudWatch metric math.
 *
 * The age of the oldest message cannot do this alone. On a standard queue it passes over a message from its third
 * receive, so it stays low while a consumer fails everything, and it is high during any healthy burst. A consumer that
 * works shows itself in another way: while it has work, the time between two deletions is at most its longest job.
 *
 * So the alarm fires when, in every period of its window, the consumer is stalled (`signOfStall`) or messages are too
 * old (`signsOfOldMessages`). For a standard queue with a function of 30 s, that is four periods of three minutes with:
 *
 *     deleted == 0 AND (visible > 0 OR received > 2)    there is work, and none is finished
 *     OR received == 0 AND DIFF(visible) > 0            the backlog grows, and nothing takes from it
 *     OR age > 900 AND DIFF(visible) > 0                the backlog is old, and still grows
 *     OR age > 302400                                   a quarter of the retention period has passed
 */
import { FEWEST_RECEIVES } from './retries';
import { MINUTE } from '../../common/duration';
import { SQS } from '../limits';

/**
 * How long nothing may be deleted, on top of the longest job, without a page. A five-minute outage must page nobody,
 * and two more minutes cover the wait for the next message and the next sample.
 */
const TOLERATED_PAUSE = 7 * MINUTE;
/**
 * When to page, on top of the longest job. The promise is 15 minutes, of which the first message and the first sample
 * may take a minute each. Half a minute is spare.
 */
const PAGING_TIME = 12.5 * MINUTE;
/** At one message a minute, three minutes seldom pass without one. Four such periods outlast a short outage. */
const SHORTEST_PERIOD = 3 * MINUTE;
const LONGEST_PERIOD = 5 * MINUTE;
const FEWEST_PERIODS = 4;
/** One bad message, even with a duplicate, is a matter for the dead-letter queue's alarm. */
const TOLERATED_BAD_MESSAGES = 2;
/** On a standard queue the age metric passes over a message that has been received this often. */
const RECEIVES_UNTIL_AGE_SKIPS = 3;
/** A backlog that is younger than this is not worth a page, even while it grows. */
const HARMLESS_AGE = 15 * MINUTE;

/** The metrics that the expression may read, by their ids in it. */
export const STALL_METRICS = {
  visible: { metricName: 'ApproximateNumberOfMessagesVisible', statistic: 'Minimum' },
  /** The messages in flight. */
  held: { metricName: 'ApproximateNumberOfMessagesNotVisible', statistic: 'Maximum' },
  received: { metricName: 'NumberOfMessagesReceived', statistic: 'Sum' },
  deleted: { metricName: 'NumberOfMessagesDeleted', statistic: 'Sum' },
  age: { metricName: 'ApproximateAgeOfOldestMessage', statistic: 'Maximum' },
  /** Of the queue in which failed messages wait between the rounds of a backoff. */
  waiting: { metricName: 'ApproximateNumberOfMessagesDelayed', statistic: 'Maximum' },
} as const;
export type StallMetricId = keyof typeof STALL_METRICS;

/** The id and label of the expression. */
export const STALL_RESULT = { id: 'stalled', label: 'Consumer is stalled' } as const;

/** What the alarm needs to know of a queue. Times are in seconds, and undefined when they are unknown. */
export interface WatchedQueue {
  readonly fifo: boolean;
  /** The longest that a healthy consumer holds a message before it deletes one. */
  readonly longestJob: number;
  readonly visibility?: number;
  readonly retention?: number;
  readonly delay?: number;
  readonly maxReceiveCount?: number;
  /** The age that its owner tolerates. It is text when it is not known until deployment. */
  readonly maxMessageAge?: number | string;
  /** False if only a stopped or slow consumer should page. */
  readonly watchesFailures: boolean;
  /** True if failed messages rest in a waiting queue for so short a time that they count as being retried. */
  readonly countsWaiting: boolean;
}

/** The alarm fires when the expression is above zero in every one of the periods. */
export interface StallAlarmPlan {
  readonly expression: string;
  readonly metrics: readonly StallMetricId[];
  /** In seconds. */
  readonly period: number;
  readonly evaluationPeriods: number;
}

/** The periods that must all breach before the alarm fires. Times are in seconds. */
interface Window {
  readonly period: number;
  readonly evaluationPeriods: number;
  /** The least time from the first breach to the page, since the first period needs to breach only at its end. */
  readonly span: number;
}

export function planStallAlarm(queue: WatchedQueue): StallAlarmPlan {
  const window = windowFor(queue);
  const expression = anyOf([signOfStall(queue, window), ...signsOfOldMessages(queue, window)]);
  const words = new Set(expression.split(/\W+/));
  return {
    expression: `IF(${expression}, 1, 0)`,
    metrics: (Object.keys(STALL_METRICS) as StallMetricId[]).filter((id) => words.has(id)),
    period: window.period,
    evaluationPeriods: window.evaluationPeriods,
  };
}

export function describeStallAlarm(queueName: string, fifo: boolean): string {
  return (
    `The consumer of ${queueName} has stopped, fails every message or is too slow` +
    `${fifo ? ', or one message is blocking its group' : ''}. ` +
    "Check the consumer's errors, throttles and last deployment, and the services that it calls. " +
    'Messages that outlive the retention period are deleted, not dead-lettered.'
  );
}

/** The age at which the alarm fires whatever the consumer does. A quarter of the retention leaves time to act. */
export function ageLimitOf({ maxMessageAge, retention = SQS.retention.default }: WatchedQueue): number | string {
  return maxMessageAge ?? Math.floor(retention / 4);
}

/** Long enough to hold a short outage and the longest job after it, unless messages may not get so old. */
function windowFor(queue: WatchedQueue): Window {
  const longestPause = queue.longestJob + TOLERATED_PAUSE;
  const usual = canWaitForAge(queue) ? windowCovering(longestPause) : windowSpanning(longestPause);
  const ageLimit = ageLimitOf(queue);
  if (typeof ageLimit === 'string' || usual.span <= ageLimit) return usual;
  return windowOf(MINUTE, Math.max(2, Math.floor(ageLimit / MINUTE)));
}

/**
 * A window whose periods add up to about this time, for an alarm that also waits for `ageBeforePaging`. Its periods are
 * long, since a period in which uneven traffic brings no message starts the count again.
 */
function windowCovering(time: number): Window {
  const wholeMinutes = Math.floor(time / FEWEST_PERIODS / MINUTE) * MINUTE;
  const period = Math.min(Math.max(wholeMinutes, SHORTEST_PERIOD), LONGEST_PERIOD);
  return windowOf(period, Math.max(FEWEST_PERIODS, Math.ceil(time / period)));
}

/** A window whose `span` is at least this time, for an alarm that only the window holds back. */
function windowSpanning(time: number): Window {
  return windowOf(SHORTEST_PERIOD, Math.max(FEWEST_PERIODS, Math.ceil(time / SHORTEST_PERIOD) + 1));
}

function windowOf(period: number, evaluationPeriods: number): Window {
  return { period, evaluationPeriods, span: period * (evaluationPeriods - 1) };
}

/**
 * Whether failing messages stay in the age metric for long enough that the alarm can wait for them to get old. On a
 * standard queue they leave it after two visibility timeouts.
 */
function canWaitForAge({ fifo, visibility = 0 }: WatchedQueue): boolean {
  return fifo || visibility >= LONGEST_PERIOD;
}

/**
 * The age that the oldest message must have before a period counts as stalled, or 0 if any age will do. It holds the
 * page back until the paging time is nearly over, so that a retry after a short outage has its chance.
 */
function ageBeforePaging(queue: WatchedQueue, { span }: Window): number {
  const { fifo, longestJob, visibility = 0, delay = 0 } = queue;
  const ageLimit = ageLimitOf(queue);
  if (!canWaitForAge(queue)) return 0;
  const wanted = longestJob + PAGING_TIME - span;
  // On a standard queue, the age of failing messages is sure to stay only above one visibility timeout.
  const reachable = fifo ? wanted : Math.min(wanted, visibility);
  return Math.floor(Math.min(delay + reachable, typeof ageLimit === 'string' ? Infinity : ageLimit));
}

/** The consumer finishes none of its work, or takes none of a growing backlog. */
function signOfStall(queue: WatchedQueue, window: Window): Condition {
  const hasUnfinishedWork = anyOf(signsOfUnfinishedWork(queue, window));
  const isStalled = anyOf([
    hasUnfinishedWork && allOf(['deleted == 0', hasUnfinishedWork]),
    // A consumer that has stopped may still finish the long jobs that it had begun, which must not put the page off.
    queue.maxMessageAge === undefined && allOf(['received == 0', 'DIFF(visible) > 0']),
  ]);
  const leastAge = ageBeforePaging(queue, window);
  return isStalled && allOf([leastAge > 0 && `age > ${leastAge}`, isStalled]);
}

/** Each of these, in a period with no deletion, shows that there was work to finish. */
function signsOfUnfinishedWork(queue: WatchedQueue, window: Window): Condition[] {
  const { fifo, maxMessageAge, watchesFailures, countsWaiting } = queue;
  const mayWait = maxMessageAge !== undefined;
  return [
    // Nothing takes the messages, or the first of a FIFO group fails and blocks the rest.
    !mayWait && 'visible > 0',
    // Waiting alone is allowed here, but not waiting behind a message of the group that is in flight and fails.
    mayWait && fifo && watchesFailures && allOf(['visible > 0', 'held > 0']),
    // The consumer keeps taking messages. Counting those in flight instead would page for a short outage whose
    // messages are only waiting out their visibility timeout.
    watchesFailures && `received > ${toleratedReceives(queue, window)}`,
    watchesFailures && countsWaiting && `waiting > ${TOLERATED_BAD_MESSAGES}`,
  ];
}

/** The retries of the tolerated bad messages cannot exceed this count in every period of the window. */
function toleratedReceives(queue: WatchedQueue, { period, evaluationPeriods }: Window): number {
  const { visibility, maxReceiveCount = Infinity } = queue;
  const triesInWindow = Math.ceil((period * evaluationPeriods) / (visibility || SQS.visibilityTimeout.default));
  const triesPerPeriod = Math.min(triesInWindow / evaluationPeriods, maxReceiveCount);
  return Math.floor(TOLERATED_BAD_MESSAGES * triesPerPeriod);
}

/** These page even if the consumer finishes some messages. */
function signsOfOldMessages(queue: WatchedQueue, { span }: Window): Condition[] {
  const { maxMessageAge } = queue;
  const isTooOld = `age > ${ageLimitOf(queue)}`;
  if (maxMessageAge === undefined) return [allOf([`age > ${laggingAge(queue)}`, 'DIFF(visible) > 0']), isTooOld];
  if (typeof maxMessageAge === 'string') return [isTooOld];
  // With no deletion the age keeps rising, so the periods can be counted before the limit is reached.
  return [allOf(['deleted == 0', `age > ${Math.max(0, maxMessageAge - span)}`]), isTooOld];
}

/** A backlog that is older than one message's retries, and still grows, has a consumer that is too slow. */
function laggingAge(queue: WatchedQueue): number {
  const { fifo, longestJob, visibility = 0, delay = 0, maxReceiveCount = FEWEST_RECEIVES } = queue;
  const retries = Math.max(visibility, longestJob) * (fifo ? maxReceiveCount : RECEIVES_UNTIL_AGE_SKIPS);
  return Math.floor(delay + Math.max(HARMLESS_AGE, retries));
}

/** A piece of metric math. One that does not apply to this queue is false or empty. */
type Condition = string | false;

const allOf = (conditions: readonly Condition[]): string => join(conditions, 'AND');
const anyOf = (conditions: readonly Condition[]): string => join(conditions, 'OR');

/** Puts every operand in brackets, so that nothing rests on the precedence of CloudWatch's operators. */
function join(conditions: readonly Condition[], operator: string): string {
  const operands = conditions.filter((condition): condition is string => Boolean(condition));
  return operands.length === 1 ? operands[0] : operands.map((operand) => `(${operand})`).join(` ${operator} `);
}
