/** Scaling that can stop a worker while it holds a message. */
import { isScaling, MetricAlarm, Signal } from './alarms';
import { oncePerTopology } from './derived';
import { judgements, known } from './fault';
import { Index } from './lookup-index';
import { Queue } from './messaging';
import { mayShareAccount } from './place';
import { ScalingPolicy } from './scaling';
import { Topology } from './topology';
import { DEPTH_METRIC, IN_FLIGHT_METRIC } from '../aws/sqs/metric-names';
import { isKnown, knownOr } from '../aws/unknown';
import { fitsWildcard } from '../common/wildcard';

const LOAD_METRIC = /CPU|Memory/;

/** An alarm or a policy scales workers in without regard to the messages in flight. */
export interface BlindScaleIn {
  readonly part: MetricAlarm | ScalingPolicy;
  /** The metric of CPU or memory that it goes by. Undefined if it goes by the visible messages. */
  readonly loadMetric?: string;
  /** The queues whose workers it stops, as far as they are in the templates. */
  readonly queues: readonly Queue[];
}

const byRole = oncePerTopology((topology) => ({
  workers: new Index(topology.all('worker'), ({ roleArn }) => [roleArn]),
  policies: new Index(topology.all('scaling'), ({ taskRoleArn }) => (taskRoleArn ? [taskRoleArn] : [])),
}));

const byQueue = oncePerTopology((topology) => {
  const parts = [...topology.all('alarm'), ...topology.all('scaling')];
  const scaleIns = parts.flatMap((part) => judgements(blindScaleInsBy(part, topology))).filter(isKnown);
  return new Index(scaleIns, ({ queues }) => queues.map(({ id }) => id));
});

const queuesByName = oncePerTopology((topology) => new Index(topology.all('queue'), ({ name }) => [name]));

/** Those that are certain to concern this queue's workers. */
export function blindScaleInsOf({ id }: Queue, topology: Topology): readonly BlindScaleIn[] {
  return byQueue(topology).get(id);
}

/** It reads values through `known`, so run it as a judgement. */
export function* blindScaleInsBy(part: MetricAlarm | ScalingPolicy, topology: Topology): Iterable<BlindScaleIn> {
  if (!scalesIn(part)) return;
  const signal = known(part.kind === 'scaling' ? part.tracks : part.signal);
  const names = sqsMetricsOf(signal);
  if (names.length === 0) return yield* scaleInsOnLoad(part, signal, topology);
  if (!names.includes(DEPTH_METRIC) || names.includes(IN_FLIGHT_METRIC)) return;

  const queueNames = new Set(signal!.metrics.flatMap(({ dimensions }) => dimensions.QueueName ?? []));
  const queues = [...queueNames].flatMap((name) => queuesByName(topology).get(name));
  yield { part, queues: queues.filter((queue) => mayShareAccount(part, queue)) };
}

function scalesIn(part: MetricAlarm | ScalingPolicy): boolean {
  if (part.kind === 'scaling') return known(part.scalesIn);
  return isScaling(part) && known(part.comparison).startsWith('LessThan');
}

function sqsMetricsOf(signal: Signal | undefined): string[] {
  return (signal?.metrics ?? []).filter(({ namespace }) => namespace === 'AWS/SQS').map(({ metricName }) => metricName);
}

function* scaleInsOnLoad(
  part: MetricAlarm | ScalingPolicy,
  signal: Signal | undefined,
  topology: Topology,
): Iterable<BlindScaleIn> {
  const policies =
    part.kind === 'scaling' ? [part] : part.alarmActions.flatMap((arn) => topology.find('scaling', arn) ?? []);
  for (const { taskRoleArn, predefinedMetric } of policies) {
    const loadMetric = predefinedMetric ?? signal?.metrics[0]?.metricName ?? '';
    if (!taskRoleArn || !LOAD_METRIC.test(loadMetric)) continue;
    const queues = queuesPolledAs(taskRoleArn, topology);
    if (queues.length === 0 || mayProtectTasks(taskRoleArn, topology)) continue;
    if (part.kind === 'scaling' && tracksMessagesInFlight(taskRoleArn, topology)) continue;
    yield { part, loadMetric, queues };
  }
}

function queuesPolledAs(roleArn: string, topology: Topology): Queue[] {
  const workers = byRole(topology).workers.get(roleArn);
  return workers.flatMap(({ queueArn }) => topology.find('queue', queueArn) ?? []);
}

function mayProtectTasks(roleArn: string, topology: Topology): boolean {
  const statements = topology.find('role', roleArn)?.policy.filter(isKnown) ?? [];
  const allowed = statements.filter(({ effect }) => effect === 'Allow').flatMap(({ actions }) => actions.values);
  return allowed.some((action) => fitsWildcard(action.toLowerCase(), 'ecs:updatetaskprotection'));
}

/** Target tracking scales in only when all of a service's tracking policies that may do so agree. */
function tracksMessagesInFlight(roleArn: string, topology: Topology): boolean {
  return byRole(topology)
    .policies.get(roleArn)
    .some((each) => each.scalesIn === true && sqsMetricsOf(knownOr(each.tracks, undefined)).includes(IN_FLIGHT_METRIC));
}
