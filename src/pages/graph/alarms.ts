import { GraphAlarm } from './graph';
import { and, isKnown, or, Value } from '../../aws/unknown';
import { Alarm, Index, isScaling, LambdaFunction, MetricAlarm, Queue, scopedName, Topology } from '../../topology';
import { denialOf } from '../../topology/access/denials';
import { isAnnounced } from '../../topology/alerting/announcements';
import { audienceOf, reachesSomeone } from '../../topology/alerting/audience';
import { isHeard, setOffBy, withComposites } from '../../topology/alerting/composites';
import { oncePerTopology } from '../../topology/derived';
import { outside } from '../../topology/outside';

const alarmsByFunctionName = oncePerTopology(
  (topology) =>
    new Index(topology.all('alarm'), ({ arn, signal }) => {
      const metrics = isKnown(signal) ? signal.metrics : [];
      const ofLambda = metrics.filter(({ namespace }) => namespace === 'AWS/Lambda');
      return ofLambda.map(({ dimensions }) => scopedName(arn, dimensions.FunctionName));
    }),
);

/** The alarms that read the metrics of a queue or function, each with who hears of it. */
export function graphAlarmsOn(part: Queue | LambdaFunction, topology: Topology): GraphAlarm[] {
  const alarms =
    part.kind === 'queue'
      ? topology.alarmsOn(part)
      : alarmsByFunctionName(topology).get(scopedName(part.arn, part.name));
  // The alarms on one resource tend to fire together, so a composite may ask for several of them.
  const firing = setOffBy(alarms, topology);
  return alarms.map((alarm) => {
    const speakers = withComposites([alarm], topology).filter((each) => firing.includes(each));
    const actionArns = new Set(speakers.flatMap(({ alarmActions }) => alarmActions));
    return {
      id: alarm.id,
      arn: alarm.arn,
      label: alarm.label,
      reaches: reachOf(alarm, speakers, topology),
      actions: [...actionArns].map((arn) => topology.labelOf(arn)),
    };
  });
}

/** @param speakers The alarm, and the composite alarms that it sets off. */
function reachOf(alarm: MetricAlarm, speakers: readonly Alarm[], topology: Topology): GraphAlarm['reaches'] {
  if (isScaling(alarm)) return 'capacity';
  const told = or(...speakers.map((speaker) => tellsSomeone(speaker, topology)));
  if (told === true) return 'someone';
  const mayBeHeard = !isKnown(told) || !isKnown(isHeard(alarm, speakers, topology));
  return mayBeHeard ? 'unknown' : 'nobody';
}

function tellsSomeone(alarm: Alarm, topology: Topology): Value<boolean> {
  const byAction = or(...alarm.alarmActions.map((arn) => actionTellsSomeone(alarm, arn, topology)));
  return or(and(alarm.actionsEnabled, byAction), isAnnounced(alarm, topology));
}

function actionTellsSomeone(alarm: Alarm, actionArn: string, topology: Topology): Value<boolean> {
  const audience = audienceOf(actionArn, topology);
  if (!reachesSomeone(audience)) return false;
  if (audience.kind === 'outside') return outside(actionArn);
  const topic = topology.find('topic', actionArn);
  if (!topic) return true;
  const caller = topology.caller({ service: 'cloudwatch.amazonaws.com' }, alarm.arn);
  const denial = denialOf(topology, { caller, action: 'sns:Publish', resource: topic, user: alarm });
  return isKnown(denial) ? denial === undefined : denial;
}
