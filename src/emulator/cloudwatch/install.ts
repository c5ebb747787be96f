import { EmulatedAlarm } from './alarm';
import { compileSignal } from './compiled-signal';
import { MetricSource } from './metric-source';
import { MetricWatch } from './metric-watch';
import { Metrics } from './metrics';
import { AlarmInput } from './series-reader';
import { Cause } from '../../aws/cause';
import { AlarmCriteria, AlarmState, COMPARISONS } from '../../aws/cloudwatch/alarm-evaluation';
import { compileAlarmRule } from '../../aws/cloudwatch/alarm-rule';
import { statisticOf } from '../../aws/cloudwatch/statistics';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { DAY } from '../../common/duration';
import { once } from '../../common/once';
import { CompositeAlarm, MetricAlarm, MetricQuery, Topology } from '../../topology';
import { Reminder } from '../clock';
import { EmulatedQueue } from '../sqs/queue';
import { World } from '../world';

/** In seconds: the shortest period of an alarm, and the most that all its evaluation periods may span. */
const SHORTEST_PERIOD = 10;
const LONGEST_EVALUATION = 7 * DAY;

/** Undefined for a metric that is not modelled. */
type SourceLookup = (query: MetricQuery) => MetricSource | undefined;

/**
 * Sets a topology's alarms running, and returns them by ARN. One that cannot be evaluated gets a caveat, and never
 * changes state.
 */
export function installAlarms(world: World, topology: Topology, metrics: Metrics): Map<string, EmulatedAlarm> {
  const declared = [...topology.all('alarm'), ...topology.all('composite-alarm')];
  const alarms = new Map(declared.map((alarm) => [alarm.arn, new EmulatedAlarm(world, alarm)]));
  const queuesByAlarm = new Map<MetricAlarm, EmulatedQueue[]>();
  for (const queue of topology.all('queue')) {
    for (const alarm of topology.alarmsOn(queue)) {
      queuesByAlarm.set(alarm, [...(queuesByAlarm.get(alarm) ?? []), world.queues.get(queue.arn)!]);
    }
  }
  for (const emulated of alarms.values()) {
    const { alarm } = emulated;
    if (alarm.kind === 'alarm') startMetricAlarm(world, emulated, alarm, metrics, queuesByAlarm.get(alarm) ?? []);
    else noteProblem(world, alarm.arn, watchAlarms(world, emulated, alarm, alarms));
  }
  return alarms;
}

function notEvaluated(problem: Unknown): Cause {
  return { kind: 'alarm-not-evaluated', because: problem.cause };
}

function noteProblem(world: World, arn: string, problem: Unknown | undefined): void {
  if (problem) world.addCaveat(arn, notEvaluated(problem));
}

/** An alarm on the application's own metrics starts once a handler publishes one. Until then it is a caveat. */
function startMetricAlarm(
  world: World,
  emulated: EmulatedAlarm,
  alarm: MetricAlarm,
  metrics: Metrics,
  queues: EmulatedQueue[],
): void {
  const modelled: SourceLookup = (query) =>
    metrics.sourceOf(
      query,
      queues.find(({ name }) => name === query.dimensions.QueueName),
    );
  const problem = watchMetrics(world, emulated, alarm, modelled);
  noteProblem(world, alarm.arn, problem);
  if (problem?.cause.kind !== 'unmodelled-metric' || !isKnown(alarm.signal)) return;

  const customQueries = alarm.signal.metrics.filter(({ namespace }) => !namespace.startsWith('AWS/'));
  const withCustom: SourceLookup = (query) =>
    customQueries.includes(query) ? metrics.custom.sourceOf(query) : modelled(query);
  const start = once(() => {
    world.removeCaveat(alarm.arn, notEvaluated(problem));
    noteProblem(world, alarm.arn, watchMetrics(world, emulated, alarm, withCustom));
    return emulated;
  });
  for (const query of customQueries) metrics.custom.whenPublished(query, start);
}

/** Starts to evaluate a metric alarm. Returns the reason if it cannot be evaluated. */
function watchMetrics(
  world: World,
  emulated: EmulatedAlarm,
  alarm: MetricAlarm,
  sourceOf: SourceLookup,
): Unknown | undefined {
  const { signal } = alarm;
  const condition = conditionOf(alarm);
  if (!isKnown(signal)) return signal;
  if (!isKnown(condition)) return condition;
  const compiled = compileSignal(signal);
  if (!isKnown(compiled)) return compiled;
  const inputs: AlarmInput[] = [];
  for (const [index, query] of signal.metrics.entries()) {
    if (!statisticOf(query.statistic)) return new Unknown({ kind: 'unmodelled-statistic', statistic: query.statistic });
    const span = query.period * condition.evaluationPeriods;
    const isValidPeriod = query.period >= SHORTEST_PERIOD && span <= LONGEST_EVALUATION;
    if (!isValidPeriod) return new Unknown({ kind: 'invalid-period' });
    const source = sourceOf(query);
    if (!source) {
      return new Unknown({ kind: 'unmodelled-metric', namespace: query.namespace, metricName: query.metricName });
    }
    inputs.push({ query, source, bounds: compiled.bounds[index] });
  }
  if (inputs.length === 0) return new Unknown({ kind: 'no-metric' });
  new MetricWatch(world.clock, emulated, condition, inputs, compiled);
  return undefined;
}

function conditionOf({
  comparison,
  threshold,
  evaluationPeriods,
  datapointsToAlarm,
  treatMissingData,
}: MetricAlarm): Value<AlarmCriteria> {
  const condition = { comparison, threshold, evaluationPeriods, datapointsToAlarm, treatMissingData };
  if (isKnown(comparison) && !COMPARISONS.has(comparison)) {
    return new Unknown({ kind: 'unmodelled-comparison', comparison });
  }
  return Object.values(condition).find((value) => value instanceof Unknown) ?? (condition as AlarmCriteria);
}

/** Starts to evaluate a composite alarm. Returns the reason if it cannot be evaluated. */
function watchAlarms(
  world: World,
  emulated: EmulatedAlarm,
  alarm: CompositeAlarm,
  alarms: Map<string, EmulatedAlarm>,
): Unknown | undefined {
  const rule = isKnown(alarm.rule) ? compileAlarmRule(alarm.rule) : alarm.rule;
  if (!isKnown(rule)) return rule;
  if (alarm.hasSuppressor) world.addCaveat(alarm.arn, { kind: 'property-not-applied', property: 'ActionsSuppressor' });
  const arnPrefix = alarm.arn.slice(0, alarm.arn.length - alarm.name.length);
  const children = new Map(rule.alarmNames.map((name) => [name, alarms.get(arnPrefix + name)]));
  const stateOf = (name: string): AlarmState => children.get(name)?.state ?? 'OK';
  let evaluatedAt = -1;
  const reminder = new Reminder(world.clock, () => {
    evaluatedAt = world.clock.now;
    emulated.set(rule.holds(stateOf) ? 'ALARM' : 'OK');
  });
  // A second evaluation in one instant waits a second, so that rules that read each other cannot stop the clock.
  const evaluateSoon = (): void =>
    reminder.noLaterThan(evaluatedAt === world.clock.now ? evaluatedAt + 1000 : world.clock.now);
  for (const [name, child] of children) {
    if (child) child.watchers.push(evaluateSoon);
    else world.addCaveat(alarm.arn, { kind: 'child-alarm-outside', name });
  }
  evaluateSoon();
  return undefined;
}
