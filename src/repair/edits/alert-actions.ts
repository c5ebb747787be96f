/** Decides who is told by the alarms that are added. */
import { logicalIdIn, onlyIf } from './expressions';
import { isWrittenOut, locate, Located, locateWritten, propertiesOf, propertiesPathOf, Site } from './site';
import { parseArn } from '../../aws/arn';
import { hasPlaceholder, STAND_IN_REGION } from '../../aws/unknown';
import { groupBy } from '../../common/group-by';
import { PartName } from '../../fixes';
import { ref } from '../../template/sam/expressions';
import { Fields, fieldsOf, functionName, listOf } from '../../template/values';
import { Alarm, Resource, Topology } from '../../topology';
import { audienceOf, reachesSomeone } from '../../topology/alerting/audience';
import { oncePerTopology } from '../../topology/derived';
import { Blocked } from '../obstacle';

const TOPIC_ID = 'QueueAlertsTopic';

/** What an alarm is added for. It shares that part's template and condition. */
type Subject = Located<Resource & Located['part']>;

/** The properties of an alarm that say who is told. */
export function alertProperties(site: Site, subject: Subject): Fields {
  const { alertsTo } = site;
  if (!alertsTo) return asOtherAlarms(site, subject);
  if ('email' in alertsTo) return { AlarmActions: [ref(topicFor(alertsTo.email, subject))] };

  const region = parseArn(subject.part.arn)?.region ?? STAND_IN_REGION;
  const isKnownRegion = region !== STAND_IN_REGION && !hasPlaceholder(region);
  if (isKnownRegion && region !== parseArn(alertsTo.topicArn)?.region) {
    throw new Blocked({ kind: 'alerts-in-other-region', region });
  }
  return { AlarmActions: [alertsTo.topicArn] };
}

export function addAlarmAction(site: Site, name: PartName): void {
  const alarm = locate<'alarm'>(site, name);
  const path = [...propertiesPathOf(alarm), 'AlarmActions'];
  const { AlarmActions } = alertProperties(site, alarm);
  const present = JSON.stringify(alarm.draft.get(path) ?? []);
  // An alarm on several queues is reported for each of them.
  if (listOf(AlarmActions).every((action) => present.includes(JSON.stringify(action)))) return;
  if (!Array.isArray(AlarmActions)) return alarm.draft.set(path, AlarmActions);
  for (const action of AlarmActions) alarm.draft.append(path, action);
}

export function addSubscriber(site: Site, name: PartName): void {
  const { part, draft, owner, condition } = locateWritten(site, name);
  if (!site.alertsTo || !('email' in site.alertsTo)) throw new Blocked('no-alert-address');
  const Properties = { TopicArn: ref(part.logicalId), Protocol: 'email', Endpoint: site.alertsTo.email };
  const subscription = { Type: 'AWS::SNS::Subscription', Condition: condition, Properties };
  const id = `${part.logicalId}EmailSubscription`;
  if (!draft.isAddedAs(id)) draft.addResource(id, subscription, owner);
}

/** The topic that this run or an earlier one made for the address. It has no policy, so SNS's default admits alarms. */
function topicFor(email: string, { draft, owner, condition }: Subject): string {
  const subscription = { Protocol: 'email', Endpoint: email };
  for (let id = TOPIC_ID, count = 2; draft.isTaken(id); id = `${TOPIC_ID}${count++}`) {
    const { Condition, Properties } = draft.resource(id);
    const subscriptions = listOf(fieldsOf(Properties).Subscription).map(fieldsOf);
    if (!subscriptions.some(({ Protocol, Endpoint }) => Protocol === 'email' && Endpoint === email)) continue;
    if (Condition === undefined || Condition === condition) return id;
    if (!draft.isAdded(id)) continue;
    draft.set(['Resources', id, 'Condition'], undefined);
    return id;
  }
  const topic = { Type: 'AWS::SNS::Topic', Condition: condition, Properties: { Subscription: [subscription] } };
  return draft.addResource(TOPIC_ID, topic, owner);
}

/** By stack, one alarm for each set of topics and condition, with the best example first. */
const examplesByStack = oncePerTopology((topology) => {
  const alarms = [...topology.all('alarm'), ...topology.all('composite-alarm')].filter(notifiesOnlyTopics);
  const groups = groupBy(alarms, ({ source, alarmActions }) => JSON.stringify([source.stack, alarmActions]));
  const onQueues = new Set<Alarm>(topology.all('queue').flatMap((queue) => topology.alarmsOn(queue)));
  const ranked = [...groups.values()].sort(
    (a, b) =>
      Number(isHeard(b[0], topology)) - Number(isHeard(a[0], topology)) ||
      b.filter((alarm) => onQueues.has(alarm)).length - a.filter((alarm) => onQueues.has(alarm)).length ||
      b.length - a.length,
  );
  return groupBy(ranked, ([{ source }]) => source.stack);
});

/** Copies the actions as they are written, so that they go on following the template's parameters and conditions. */
function asOtherAlarms(site: Site, subject: Subject): Fields {
  const [alike = []] = examplesByStack(site.topology).get(subject.part.source.stack) ?? [];
  const written = alike.filter(({ source }) => subject.draft.resource(source.logicalId).Type !== undefined);
  const located = (alarm: Alarm): Located => locate(site, alarm);
  const example = written.find((alarm) => existsWithSubject(located(alarm), subject)) ?? written[0];
  if (!example || !isWrittenOut(located(example))) throw new Blocked('no-alert-target');

  const model = located(example);
  const { AlarmActions, ActionsEnabled } = propertiesOf(model);
  // The example's condition may be what keeps it from naming a topic that is not created, or an empty parameter.
  const guards = existsWithSubject(model, subject) || namesOnlyCertainTopics(model) ? [] : [model.condition!];
  return {
    ActionsEnabled: functionName(ActionsEnabled) === undefined ? undefined : onlyIf(guards, ActionsEnabled),
    AlarmActions: onlyIf(guards, AlarmActions),
  };
}

function existsWithSubject({ condition }: Located, subject: Subject): boolean {
  return condition === undefined || condition === subject.condition;
}

function namesOnlyCertainTopics(alarm: Located): boolean {
  return listOf(propertiesOf(alarm).AlarmActions).every((action) => {
    const { Type, Condition } = alarm.draft.resource(logicalIdIn(action) ?? '');
    return Type === 'AWS::SNS::Topic' && Condition === undefined;
  });
}

/** An action that is not known is taken for a topic. A function, unlike a topic, needs a permission for each alarm. */
function notifiesOnlyTopics({ alarmActions, actionsEnabled }: Alarm): boolean {
  const isTopic = (arn: string): boolean => (parseArn(arn)?.service ?? (hasPlaceholder(arn) && 'sns')) === 'sns';
  return actionsEnabled !== false && alarmActions.length > 0 && alarmActions.every(isTopic);
}

function isHeard({ alarmActions }: Alarm, topology: Topology): boolean {
  return alarmActions.some((arn) => reachesSomeone(audienceOf(arn, topology)));
}
