/** New queues, alarms and subscriptions, as CDK code. */
import { constructCode, durationCode, idFor, l2Code, nameConstruct, quoted, takesL2Props } from './code';
import { safeQueuePlaceOf } from './safe-queue-props';
import { CdkEdit, describeEdits, overrideEdit, propEdit, settingEdit } from './settings';
import { MINUTE } from '../../../common/duration';
import { CdkAuthorship, QUEUE_ALARM_IDS } from '../../authorship';
import { AddFix, AdvisedAlarm, AdvisedMathAlarm } from '../../fix';
import { constructOf, PartName } from '../../part-name';

const NOTIFY = 'addAlarmAction(new actions.SnsAction(alertTopic))';
const ALERT_TOPIC = 'alertTopic is a topic that has a subscriber.';
const CONNECT_ALARMS =
  "In the stack, add `new QueueAlerts(this, 'QueueAlerts', { emails: ['you@example.com'] })`, " +
  'or one with a topic or actions. It connects the alarms of every SafeQueue and adopted queue there.';
const UPKEEP = 'Then alarm on the depth and growth of the new queue.';
const ALARM_IDS = {
  stall: 'Stalled',
  'dead-letter': 'NotEmpty',
  'failing-consumer': 'Failing',
  'more-dead-letters': 'Growing',
} as const;

/** Undefined where there is no code to give. */
export function describeCdkAddition(fix: AddFix): string | undefined {
  const construct = constructOf(partToChange(fix));
  if (!construct) return undefined;
  const ownProp = describeOwnProp(fix, construct);
  if (ownProp) return ownProp;
  switch (fix.kind) {
    case 'add-dead-letter-queue':
      return describeRedrive(fix, construct);
    case 'add-delivery-dead-letter-queue': {
      if (!takesL2Props(construct)) return undefined;
      const name = fix.of === 'producer' ? `the target of ${nameConstruct(construct)}` : nameConstruct(construct);
      // The targets of one rule share its construct.
      const target = fix.of === 'producer' ? fix.route.id.split('/').at(-1)!.replace(/\W/g, '') : '';
      const queue = newQueueCode(idFor(construct, `${target}Undelivered`), fix.retention, fix.fifo);
      return `On ${name}, set \`deadLetterQueue: ${queue}\`. ${UPKEEP}`;
    }
    case 'add-alarm':
    case 'add-math-alarm':
      return describeNewAlarms(fix.condition, construct);
    case 'replace-alarm-condition':
      return describeNewCondition(fix, construct);
    case 'add-alarm-action': {
      const edit =
        construct.level === 'L2'
          ? ({ construct, verb: 'call', code: `${constructCode(construct)}.${NOTIFY}` } as const)
          : l1Edit(construct, 'AlarmActions', 'alarmActions', '[alertTopic.topicArn]');
      return `${describeEdits([edit])} ${ALERT_TOPIC}`;
    }
    case 'add-subscriber': {
      const code = `${l2Code(construct)}.addSubscription(new subscriptions.EmailSubscription('you@example.com'))`;
      return describeEdits([{ construct, verb: 'call', code }], ', or subscribe a pager or a chat channel');
    }
  }
}

function partToChange(fix: AddFix): PartName {
  if ('route' in fix) return fix.route;
  if ('topic' in fix) return fix.topic;
  return fix.kind === 'replace-alarm-condition' || fix.kind === 'add-alarm-action' ? fix.alarm : fix.queue;
}

/** What this package's constructs make is changed through their props, never by adding a second one. */
function describeOwnProp(fix: AddFix, construct: CdkAuthorship): string | undefined {
  const isOwnAlarm = construct.library !== undefined && QUEUE_ALARM_IDS.includes(construct.steps.at(-1)!);
  if (fix.kind === 'add-alarm-action' && isOwnAlarm) return CONNECT_ALARMS;
  const place = safeQueuePlaceOf(construct);
  const [prop, value] = (place && ownPropFor(fix, place.below, construct)) ?? [];
  return place && prop ? describeEdits([propEdit(place.owner, place.pathOf(prop), value!)]) : undefined;
}

function ownPropFor(fix: AddFix, below: string, { ownsAgeAlarm }: CdkAuthorship): [string, string] | undefined {
  if (fix.kind === 'add-dead-letter-queue' && below === '') return ['deadLettering', 'true'];
  if (!('condition' in fix)) return undefined;
  const { condition } = fix;
  if (condition.notices === 'stall' && (below === 'AgeAlarm' || ownsAgeAlarm)) {
    return ['maxMessageAge', durationCode(condition.threshold)];
  }
  if (below === '') return condition.notices === 'stall' ? ['alarms', 'true'] : undefined;
  if (below !== 'DeadLetterQueue') return undefined;
  return [condition.notices === 'more-dead-letters' ? 'alarmOnNewDeadLetters' : 'alarms', 'true'];
}

function l1Edit(construct: CdkAuthorship, property: string, prop: string, code: string): CdkEdit {
  return construct.library ? overrideEdit(construct, property, code) : propEdit(construct, prop, code);
}

function describeRedrive(fix: Extract<AddFix, { kind: 'add-dead-letter-queue' }>, construct: CdkAuthorship): string {
  const queue = newQueueCode(idFor(construct, 'Dlq'), fix.retention, fix.fifo);
  const count = `maxReceiveCount: ${fix.maxReceiveCount}`;
  const edit = takesL2Props(construct)
    ? propEdit(construct, 'deadLetterQueue', `{ queue: ${queue}, ${count} }`)
    : l1Edit(construct, 'RedrivePolicy', 'redrivePolicy', `{ deadLetterTargetArn: ${queue}.queueArn, ${count} }`);
  return `${describeEdits([edit])} ${UPKEEP}`;
}

function newQueueCode(id: string, retention: number, fifo: boolean | undefined): string {
  const props = [
    `retentionPeriod: ${durationCode(retention)}`,
    'removalPolicy: RemovalPolicy.RETAIN',
    ...(fifo ? ['fifo: true'] : []),
  ];
  return `new sqs.Queue(this, ${id}, { ${props.join(', ')} })`;
}

function describeNewAlarms(condition: AdvisedAlarm | AdvisedMathAlarm, construct: CdkAuthorship): string {
  const first = describeEdits([{ construct, verb: 'call', code: alarmCode(condition, construct) }]);
  return `${first}${describeAlongside(condition, construct)} ${ALERT_TOPIC}`;
}

function describeAlongside(condition: AdvisedAlarm | AdvisedMathAlarm, queue: CdkAuthorship): string {
  const alongside = 'alongside' in condition ? condition.alongside : undefined;
  return alongside ? ` For later dead letters, also call \`${alarmCode(alongside, queue)}\`.` : '';
}

function describeNewCondition(
  { queue, condition }: Extract<AddFix, { kind: 'replace-alarm-condition' }>,
  alarm: CdkAuthorship,
): string | undefined {
  const queueConstruct = constructOf(queue);
  if (!queueConstruct || !takesL2Props(alarm)) return undefined;
  const edits = [
    propEdit(alarm, 'metric', metricCode(condition, queueConstruct)),
    settingEdit(alarm, 'alarm.threshold', condition.threshold),
    settingEdit(alarm, 'alarm.evaluationPeriods', 1),
    settingEdit(alarm, 'alarm.comparison', 'GreaterThanThreshold'),
  ];
  const ending = alarm.properties.includes('DatapointsToAlarm') ? ', and remove datapointsToAlarm' : '';
  return describeEdits(edits, ending) + describeAlongside(condition, queueConstruct);
}

/** By default, CDK's alarms fire at the threshold as well as above it, so "above 0" is written as 1. */
function alarmCode(condition: AdvisedAlarm | AdvisedMathAlarm, queue: CdkAuthorship): string {
  const isMath = 'expression' in condition;
  const threshold = isMath ? 1 : Math.max(1, condition.threshold);
  const props = `{ threshold: ${threshold}, evaluationPeriods: ${isMath ? condition.evaluationPeriods : 1} }`;
  const metric = isMath ? mathCode(condition, queue) : metricCode(condition, queue);
  return `${metric}.createAlarm(this, ${idFor(queue, ALARM_IDS[condition.notices])}, ${props}).${NOTIFY}`;
}

function metricCode(condition: AdvisedAlarm, queue: CdkAuthorship): string {
  return queueMetricCode(condition, queue, [`period: ${durationCode(MINUTE)}`]);
}

function mathCode({ expression, metrics, period }: AdvisedMathAlarm, queue: CdkAuthorship): string {
  const using = Object.entries(metrics).map(([id, metric]) => `${id}: ${queueMetricCode(metric, queue)}`);
  const props = `expression: ${quoted(expression)}, usingMetrics: { ${using.join(', ')} }`;
  return `new cloudwatch.MathExpression({ ${props}, period: ${durationCode(period)} })`;
}

/** An L2's method has the advised statistic by default. An L1 has no such method, so its metric is spelt out. */
function queueMetricCode(
  { metricName, statistic }: Pick<AdvisedAlarm, 'metricName' | 'statistic'>,
  queue: CdkAuthorship,
  options: readonly string[] = [],
): string {
  const code = constructCode(queue);
  if (queue.level === 'L2') {
    return `${code}.metric${metricName}(${options.length > 0 ? `{ ${options.join(', ')} }` : ''})`;
  }
  const props = [
    `namespace: 'AWS/SQS', metricName: ${quoted(metricName)}`,
    `dimensionsMap: { QueueName: ${code}.attrQueueName }`,
    `statistic: ${quoted(statistic)}`,
    ...options,
  ];
  return `new cloudwatch.Metric({ ${props.join(', ')} })`;
}
