import { LATEST_SHARE } from './age-alarm-cannot-fire';
import { deadLetterCondition, failingCondition, stallCondition } from './conditions';
import { hasWorkingAlarm, isWatched, watchersOf } from './coverage';
import { failingConsumerIncident, firstDeadLetter, mayFireWithin, STOPPED_CONSUMER } from './incidents';
import { fires, IDLE } from './situation';
import { retrySpan } from '../../aws/sqs/backoff';
import { AGE_METRIC, METRIC_WAKE_DELAY } from '../../aws/sqs/metric-names';
import { isKnown, knownOr } from '../../aws/unknown';
import { formatDuration, MINUTE } from '../../common/duration';
import { Index, isScaling, MetricAlarm, Queue, Topology } from '../../topology';
import { backoffAt, backoffBehind } from '../../topology/backoff';
import { oncePerTopology } from '../../topology/derived';
import { ResolvedObjectives } from '../../topology/objectives';
import { holdsFailures, pollersOf } from '../../topology/queue-use';
import { receivesToRideOut } from '../dead-letters/advice';
import { severityAgainst } from '../missed-objective';
import { defineRule, RuleFault } from '../rule';
import { advisedVisibility } from '../timing/consumer-times';

/** The first sample, and the alarm's evaluation of it. */
const TIME_TO_NOTICE = 2 * MINUTE;

export const pagesLate = defineRule({
  id: 'pages-late',
  severity: 'info',
  impact: 'unseen',
  drill: 'outage',
  summary: 'The alarms fire too late',
  explanation:
    'Someone should be notified within an hour when a consumer stops, fails on everything, or dead-letters a ' +
    'message. The age metric of a standard queue skips messages received three times, so it can miss a failing ' +
    'consumer. If you set your own objective, missing it is usually an error.',
  yieldsTo: ['delay-reaches-retention', 'redrive-cycle', 'alarm-fires-when-idle'],
  restsOn: ['queue.visibilityTimeout', 'queue.redrive'],
  on: ['queue'],
  *judge(queue, topology, objectivesOf) {
    if (backoffAt(queue, topology)) return;
    const objectives = objectivesOf(queue);
    if (!holdsFailures(queue, topology) && !topology.facts.watchedQueues.has(queue.arn)) {
      yield* lateForStoppedConsumer(queue, topology, objectives);
      yield* lateForFailingConsumer(queue, topology, objectives);
    }
    yield* lateForDeadLetter(queue, topology, objectives);
  },
});

function* lateForStoppedConsumer(
  queue: Queue,
  topology: Topology,
  objectives: ResolvedObjectives,
): Iterable<RuleFault> {
  const { seconds } = objectives.pageWithin;
  const alarms = watchersOf(queue, topology);
  // Other rules report a queue whose alarms never fire, or only as its messages expire.
  if (mayFireWithin(seconds, alarms, queue, STOPPED_CONSUMER) || !hasWorkingAlarm(queue, topology)) return;
  if (!mayFireWithin(knownOr(queue.retention, 0) * LATEST_SHARE, alarms, queue, STOPPED_CONSUMER)) return;
  const alarm = alarms.find(readsOnlyAge);
  const condition = stallCondition(queue, objectives);
  yield {
    part: alarm ?? queue,
    setting: alarm && 'alarm.threshold',
    related: [queue],
    aspect: 'stopped',
    severity: severityAgainst(objectives.pageWithin),
    reason: `If the consumer of ${queue.label} stops, no alarm fires within ${formatDuration(seconds)}.`,
    fix: alarm ? { kind: 'replace-alarm-condition', alarm, queue, condition } : { kind: 'add-alarm', queue, condition },
  };
}

/** Takes the other advice as followed, so that it asks for an alarm only where those would not be enough. */
function* lateForFailingConsumer(
  queue: Queue,
  topology: Topology,
  objectives: ResolvedObjectives,
): Iterable<RuleFault> {
  const { seconds } = objectives.pageWithin;
  const { redrive, visibilityTimeout, fifo } = queue;
  if (!isKnown(redrive) || !isKnown(visibilityTimeout)) return;
  const count = redrive?.maxReceiveCount ?? 0;
  if (!isKnown(count)) return;
  const schedule = backoffBehind(queue, topology)?.schedule;
  const ridesOut = schedule !== undefined || (count - 1) * visibilityTimeout >= objectives.rideOut.seconds;
  const receives = ridesOut ? count : Math.max(count, receivesToRideOut(queue, topology, objectives));
  const windows = pollersOf(queue, topology).map(({ batchingWindow }) => knownOr(batchingWindow, 0));
  const visibility = ridesOut ? Math.max(visibilityTimeout, 1) : advisedVisibility(queue, topology);
  const parkedAfter = retrySpan(schedule, knownOr(queue.delay, 0) + receives * (visibility + Math.max(0, ...windows)));
  if (mayPageForDeadLetterWithin(seconds - parkedAfter, queue, topology)) return;

  const incident = failingConsumerIncident(fifo === true, visibility, receives);
  const alarms = watchersOf(queue, topology);
  if (mayFireWithin(seconds, [...alarms, ...errorAlarmsOf(queue, topology)], queue, incident)) return;
  // Its alarms may be made elsewhere, and nothing is known of those.
  if (!hasWorkingAlarm(queue, topology) && isWatched(queue, topology) !== false) return;
  const getsAgeAlarm = !mayFireWithin(seconds, alarms, queue, STOPPED_CONSUMER);
  const oldest = incident.during(seconds / MINUTE)[AGE_METRIC];
  if (getsAgeAlarm && oldest > stallCondition(queue, objectives).threshold) return;

  const parking = redrive ? `The first message takes ${formatDuration(parkedAfter)} to be parked. ` : '';
  yield {
    part: queue,
    aspect: 'failing',
    // This is an estimate, which the outage drill settles.
    severity: objectives.pageWithin.isDefault ? 'info' : 'warning',
    reason:
      `${parking}If the consumer of ${queue.label} fails on everything, ` +
      `no alarm fires within ${formatDuration(seconds)}.`,
    fix: { kind: 'add-math-alarm', queue, condition: failingCondition(objectives) },
  };
}

function* lateForDeadLetter(queue: Queue, topology: Topology, objectives: ResolvedObjectives): Iterable<RuleFault> {
  const { seconds } = objectives.pageWithin;
  const deadLetterQueue = finalQueueOf(queue, topology);
  if (!deadLetterQueue || mayPageForDeadLetterWithin(seconds, queue, topology)) return;
  const drained = pollersOf(deadLetterQueue, topology).length > 0;
  // No alarm could be quicker than SQS's metrics.
  if (seconds < TIME_TO_NOTICE + (drained ? 0 : METRIC_WAKE_DELAY)) return;
  yield {
    severity: severityAgainst(objectives.pageWithin),
    part: deadLetterQueue,
    aspect: 'parked',
    reason: `When a message is parked in ${deadLetterQueue.label}, no alarm fires within ${formatDuration(seconds)}.`,
    fix: { kind: 'add-alarm', queue: deadLetterQueue, condition: deadLetterCondition({ drained }) },
  };
}

/** A dead-letter queue that no sound alarm watches yet is taken to get the alarm that other rules advise. */
function mayPageForDeadLetterWithin(seconds: number, queue: Queue, topology: Topology): boolean {
  const deadLetterQueue = finalQueueOf(queue, topology);
  const isDrained = deadLetterQueue !== undefined && pollersOf(deadLetterQueue, topology).length > 0;
  const timeForAlarm = seconds - (isDrained ? 0 : METRIC_WAKE_DELAY);
  if (timeForAlarm < TIME_TO_NOTICE) return false;
  if (!deadLetterQueue || topology.facts.watchedQueues.has(deadLetterQueue.arn)) return true;
  const alarms = watchersOf(deadLetterQueue, topology);
  const mayFire = mayFireWithin(timeForAlarm - MINUTE, alarms, deadLetterQueue, firstDeadLetter(isDrained));
  const isFaulty = (alarm: MetricAlarm): boolean => fires(alarm, deadLetterQueue, IDLE) === true;
  return mayFire || alarms.some(isFaulty) || !hasWorkingAlarm(deadLetterQueue, topology);
}

function finalQueueOf(queue: Queue, topology: Topology): Queue | undefined {
  return backoffBehind(queue, topology)?.deadLetters ?? topology.deadLetterQueueOf(queue);
}

function readsOnlyAge({ signal }: MetricAlarm): boolean {
  return isKnown(signal) && signal.metrics.every(({ metricName }) => metricName === AGE_METRIC);
}

/** The alarms on the errors of the functions that consume the queue. */
function errorAlarmsOf(queue: Queue, topology: Topology): MetricAlarm[] {
  return pollersOf(queue, topology).flatMap((poller) => {
    const fn = topology.find('function', poller.kind === 'mapping' ? poller.functionArn : poller.targetArn);
    return fn ? errorAlarmsByFunction(topology).get(fn.name) : [];
  });
}

const errorAlarmsByFunction = oncePerTopology((topology) => {
  const alarms = topology.all('alarm').filter((alarm) => !isScaling(alarm));
  return new Index(alarms, ({ signal }) => {
    const errors = knownOr(signal, undefined)?.metrics.filter(({ metricName }) => metricName === 'Errors') ?? [];
    return errors.flatMap(({ dimensions }) => dimensions.FunctionName ?? []);
  });
});
