import { Unknown } from '../../aws/unknown';
import { Gap, Queue, Topology, unknownSwitchOf } from '../../topology';
import { withComposites } from '../../topology/alerting/composites';
import { signOfAlarmsElsewhere } from '../../topology/alerting/elsewhere';
import { alarmMakerOver, possibleWatchersOf } from '../../topology/alerting/possible-watchers';
import { oncePerTopology } from '../../topology/derived';
import { unseenSetupOf } from '../../topology/handovers';
import { DrilledQueue } from '../harness/drilled-queue';
import { unknownSettings } from '../harness/unknowns';

/**
 * Why an alarm that no run can include may watch a queue on AWS.
 *
 * @param watched The drilled queue, or a dead-letter queue that its drills fill.
 */
export function unknownsOfUnseenAlarms(drilled: DrilledQueue, watched: Queue): Unknown[] {
  const { queue, topology } = drilled;
  const unknowns: Unknown[] = [];
  if (topology.facts.watchedQueues.has(watched.arn)) unknowns.push(new Unknown({ kind: 'alarms-made-elsewhere' }));
  else if (mayHaveAlarmsElsewhere(watched, topology)) unknowns.push(new Unknown({ kind: 'alarms-elsewhere' }));
  const unseenSetup = unseenSetupOf(watched, topology) ?? alarmMakerOver(watched, topology);
  if (unseenSetup) unknowns.push(unseenSetup);

  unknowns.push(...possibleWatchersOf(watched, topology), ...unknownsOfPaging(watched, topology));

  const unreadPieces = topology.gaps
    .filter((gap) => gap.part.source.stack === queue.source.stack && mayHideResources(gap))
    .map(({ part, cause }) => new Unknown({ kind: 'may-hold-alarms', part: part.label, because: cause }));
  return [...unknowns, ...unknownCompositeRules(topology), ...unreadPieces];
}

/** A dead-letter queue that is not in the templates has its alarms elsewhere too. */
function mayHaveAlarmsElsewhere(watched: Queue, topology: Topology): boolean {
  if (topology.facts.isComplete || topology.alarmsOn(watched).length > 0) return false;
  return !topology.find('queue', watched.arn) || signOfAlarmsElsewhere(watched, topology) !== undefined;
}

/** An alarm, its actions or a subscription may be off only by default, and a custom resource may subscribe. */
function unknownsOfPaging(queue: Queue, topology: Topology): Unknown[] {
  const alarms = withComposites(topology.alarmsOn(queue), topology);
  const topics = alarms.flatMap(({ alarmActions }) => alarmActions).flatMap((arn) => topology.find('topic', arn) ?? []);
  const unsubscribed = topics.filter(({ arn }) => topology.routesFrom(arn).length === 0);
  return [
    ...[queue, ...alarms, ...topics].flatMap((part) => unknownSwitchOf(part) ?? []),
    ...unsubscribed.flatMap((topic) => unseenSetupOf(topic, topology) ?? []),
  ];
}

const unknownCompositeRules = oncePerTopology((topology) =>
  topology.all('composite-alarm').flatMap((alarm) => unknownSettings(alarm, { rule: alarm.rule })),
);

/** A gap inside the properties of one resource, such as an API's included definition, hides no other resource. */
function mayHideResources({ part, cause }: Gap): boolean {
  if (cause.kind === 'stray-property' || cause.kind === 'build-variable') return false;
  // An `Fn::Transform` may also stand directly under `Resources`, where it can add any resource.
  return cause.kind !== 'inline-macro' || part.logicalId.endsWith('Transform');
}
