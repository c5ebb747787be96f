/** Adds the alarms that the constructs would give a queue. */
import { conditionProperties, MathAlarm, SingleMetricAlarm } from './alarm-properties';
import { alertProperties } from './alert-actions';
import { Located, locateWritten, Site } from './site';
import {
  DEPTH_ALARM,
  describeDepthAlarm,
  describeGrowthAlarm,
  DRAINED_DEPTH_ALARM,
  GROWTH_ALARM,
} from '../../aws/sqs/dead-letter-alarms';
import { longestJob } from '../../aws/sqs/longest-job';
import { describeStallAlarm, planStallAlarm, STALL_METRICS, STALL_RESULT } from '../../aws/sqs/stall-alarm';
import { knownOr } from '../../aws/unknown';
import { MINUTE } from '../../common/duration';
import { AdvisedAlarm, AdvisedMathAlarm, PartName } from '../../fixes';
import { longestRunOf, Queue, recipientArnOf, Topology } from '../../topology';
import { pollersOf } from '../../topology/queue-use';

/** A dead-letter queue, which may itself be new. */
export interface DeadLetterQueue {
  readonly logicalId: string;
  /** The resource that its alarms are written after. */
  readonly after: string;
  readonly isDrained?: boolean;
  /** Where to replay messages that SQS did not move, and so do not record their source. It may use `Fn::Sub`. */
  readonly fallback?: string;
}

/** An alarm of the user's own that does not fire is kept, since it may be there for another purpose. */
export function addAlarms(site: Site, name: PartName, advised: AdvisedAlarm | AdvisedMathAlarm): void {
  const queue = locateWritten<'queue'>(site, name);
  const { part, owner } = queue;
  const { logicalId } = part;
  if (advised.notices === 'dead-letter') {
    const hasOtherSenders = site.topology.failuresInto(part).some(({ kind }) => kind !== 'queue');
    const isDrained = pollersOf(part, site.topology).length > 0;
    addDeadLetterAlarms(site, queue, { logicalId, after: owner, isDrained, fallback: hasOtherSenders ? 'QUEUE' : '' });
  } else if (advised.notices === 'more-dead-letters') {
    addGrowthAlarm(site, queue, { logicalId, after: owner });
  } else if ('expression' in advised) {
    addConsumerAlarm(site, queue, 'FailingAlarm', advised);
  } else {
    addConsumerAlarm(site, queue, 'AgeAlarm', stallAlarmOf(part, site.topology));
  }
}

/** For an objective that the constructs' alarm is too slow to meet. */
export function addAgeAlarm(site: Site, name: PartName, advised: AdvisedAlarm): void {
  addConsumerAlarm(site, locateWritten<'queue'>(site, name), 'AgeLimitAlarm', { ...advised, period: MINUTE });
}

/** @param subject The alarms share its template and its condition. */
export function addDeadLetterAlarms(site: Site, subject: Located<Queue>, queue: DeadLetterQueue): void {
  const { logicalId, isDrained, fallback } = queue;
  const description = { 'Fn::Sub': describeDepthAlarm(logicalId, `\${${logicalId}.Arn}`, fallback) };
  addAlarm(
    site,
    subject,
    { ...queue, suffix: 'DepthAlarm', description },
    isDrained ? DRAINED_DEPTH_ALARM : DEPTH_ALARM,
  );
  addGrowthAlarm(site, subject, queue);
}

function addGrowthAlarm(site: Site, subject: Located<Queue>, queue: DeadLetterQueue): void {
  const description = { 'Fn::Sub': describeGrowthAlarm(queue.logicalId, `\${${queue.logicalId}.Arn}`) };
  addAlarm(site, subject, { ...queue, suffix: 'GrowthAlarm', description }, GROWTH_ALARM);
}

function addConsumerAlarm(
  site: Site,
  queue: Located<Queue>,
  suffix: string,
  alarm: SingleMetricAlarm | MathAlarm,
): void {
  const { logicalId, fifo } = queue.part;
  const description = describeStallAlarm(logicalId, fifo === true);
  addAlarm(site, queue, { logicalId, after: queue.owner, suffix, description }, alarm);
}

function addAlarm(
  site: Site,
  subject: Located<Queue>,
  { logicalId, after, suffix, description }: DeadLetterQueue & { suffix: string; description: unknown },
  alarm: SingleMetricAlarm | MathAlarm,
): void {
  const { draft, condition } = subject;
  // Several findings may ask for it, and so may each stack that is made from this template.
  if (draft.isAddedAs(logicalId + suffix)) return;
  const Properties = {
    AlarmDescription: description,
    ...conditionProperties(logicalId, alarm),
    ...alertProperties(site, subject),
  };
  draft.addResource(logicalId + suffix, { Type: 'AWS::CloudWatch::Alarm', Condition: condition, Properties }, after);
}

function stallAlarmOf(queue: Queue, topology: Topology): MathAlarm {
  const visibility = knownOr(queue.visibilityTimeout, undefined);
  const lambdas = pollersOf(queue, topology).flatMap((poller) => {
    const fn = topology.find('function', recipientArnOf(poller));
    return fn || poller.kind === 'mapping' ? { timeout: fn && knownOr(longestRunOf(fn), undefined) } : [];
  });
  const redrive = knownOr(queue.redrive, undefined);
  const plan = planStallAlarm({
    fifo: queue.fifo === true,
    longestJob: longestJob({ lambdas, declared: queue.metadata, visibility }),
    visibility,
    retention: knownOr(queue.retention, undefined),
    delay: knownOr(queue.delay, undefined),
    maxReceiveCount: redrive && knownOr(redrive.maxReceiveCount, undefined),
    watchesFailures: true,
    countsWaiting: false,
  });
  return { ...plan, ...STALL_RESULT, metrics: Object.fromEntries(plan.metrics.map((id) => [id, STALL_METRICS[id]])) };
}
