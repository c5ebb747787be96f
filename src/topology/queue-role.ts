import { isScaling, MetricAlarm } from './alarms';
import { Consumer } from './consumers';
import { Queue, Route } from './messaging';
import { DEPTH_METRIC } from '../aws/sqs/metric-names';
import { isKnown } from '../aws/unknown';

/** `dead-letter`: it holds what a queue or a producer gave up on. `work`: everything else. */
export type QueueRole = 'work' | 'dead-letter';

/** The links of a topology from which a queue's role follows. */
export interface QueueLinks {
  routesTo(arn: string): readonly Route[];
  consumersOf(queue: Queue): readonly Consumer[];
  failuresInto(queue: Queue): readonly (Queue | Route)[];
  deadLetterQueueOf(queue: Queue): Queue | undefined;
  alarmsOn(queue: Queue): readonly MetricAlarm[];
}

const DEAD_LETTER_NAME = /dead[\W_]?letter|dlq/i;
const ENDS_AS_DEAD_LETTERS = /(dead[\W_]?letters?|dlq)[\W_]?(queue)?(\.fifo)?$/i;
const FAILURES_NAME = /dead[\W_]?letter|dlq|failed|failure|poison|errors?[\W_]?(queue)?$/i;
/** Such as `QueueWithoutDlq`, which speaks of a dead-letter queue but is not one. */
const NAME_OF_A_SOURCE = /(no|with|without)[\W_]?(dead|dlq)/i;

export function roleOf(queue: Queue, links: QueueLinks): QueueRole {
  if (hasProducer(queue, links)) return 'work';
  const cycle = redriveCycleOf(queue, links);
  if (cycle.length > 0) return roleInCycle(queue, cycle, links);
  const takesFailures = links.failuresInto(queue).length > 0 || queue.takesFailuresOf !== undefined;
  return takesFailures || isUnwiredDeadLetterQueue(queue, links) ? 'dead-letter' : 'work';
}

/** The queues whose redrive policies lead from this one back to it. Empty when they do not. */
export function redriveCycleOf(queue: Queue, links: QueueLinks): Queue[] {
  if (links.failuresInto(queue).length === 0) return [];
  const visited = new Set([queue]);
  let next = links.deadLetterQueueOf(queue);
  while (next && !visited.has(next)) {
    visited.add(next);
    next = links.deadLetterQueueOf(next);
  }
  return next === queue ? [...visited] : [];
}

function hasProducer(queue: Queue, links: QueueLinks): boolean {
  const maySendFailures = (route: Route): boolean => route.via === 'on-failure' || 'isWorkflowStep' in route;
  return !links.routesTo(queue.arn).every(maySendFailures);
}

/** Every queue of a cycle takes failures, so the surest sign of work that any of them shows decides. */
function roleInCycle(queue: Queue, cycle: readonly Queue[], links: QueueLinks): QueueRole {
  const signsOfWork = [
    (member: Queue) => hasProducer(member, links),
    (member: Queue) => links.consumersOf(member).length > 0,
    (member: Queue) => !DEAD_LETTER_NAME.test(member.logicalId),
  ];
  const isWork = signsOfWork.find((sign) => cycle.some(sign));
  return !isWork || isWork(queue) ? 'work' : 'dead-letter';
}

/** A queue that nothing here fails into, and whose name, alarms or allowed sources say that it is for failures. */
function isUnwiredDeadLetterQueue(queue: Queue, links: QueueLinks): boolean {
  if (queue.redrive !== undefined) return false;
  // What reads a dead-letter queue is often named after it, and so may that reader's own queue be.
  if (links.consumersOf(queue).length > 0) return hasName(queue, ENDS_AS_DEAD_LETTERS);
  const alarms = links.alarmsOn(queue);
  const listsSources = isKnown(queue.redriveAllow) && queue.redriveAllow?.permission === 'byQueue';
  return listsSources || hasName(queue, FAILURES_NAME) || (alarms.length > 0 && alarms.every(firesOnAnyMessage));
}

function hasName({ source, logicalId, named, name }: Queue, pattern: RegExp): boolean {
  const constructPath = source.constructPath?.replace(/\/Resource$/, '');
  const ownId = constructPath?.split('/').at(-1) ?? logicalId;
  const names = named ? [ownId, name] : [ownId];
  return names.some((each) => pattern.test(each) && !NAME_OF_A_SOURCE.test(each));
}

/** Nobody wants to be told of every message on a work queue. An alarm that scales workers up tells nobody. */
function firesOnAnyMessage(alarm: MetricAlarm): boolean {
  const { signal, comparison, threshold } = alarm;
  const readsDepth = isKnown(signal) && signal.metrics.every(({ metricName }) => metricName === DEPTH_METRIC);
  const firesAboveZero =
    (comparison === 'GreaterThanThreshold' && threshold === 0) ||
    (comparison === 'GreaterThanOrEqualToThreshold' && threshold === 1);
  return readsDepth && firesAboveZero && !isScaling(alarm);
}
