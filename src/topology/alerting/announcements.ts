import { formatArn, parseArn } from '../../aws/arn';
import { AwsError } from '../../aws/errors';
import { eventEnvelope } from '../../aws/eventbridge/envelope';
import { compileEventPattern } from '../../aws/patterns';
import { and, hasPlaceholder, isKnown, or, Unknown, Value } from '../../aws/unknown';
import { Alarm } from '../alarms';
import { oncePerTopology } from '../derived';
import { RuleTarget } from '../messaging';
import { mayShareAccount } from '../place';
import { Topology } from '../topology';

const SOURCE = 'aws.cloudwatch';
const DETAIL_TYPE = 'CloudWatch Alarm State Change';

/**
 * What a pattern may ask for that our sample event cannot answer: it leaves out the alarm's configuration, and its
 * account, Region and name may be stand-ins.
 */
const BEYOND_SAMPLE = /"(configuration|reason|account|region|prefix|suffix|wildcard)"|:[1-9]\d{11}:/;

const stateChangeRules = oncePerTopology((topology) => {
  const rules = topology.all('route').filter((route) => route.via === 'rule');
  return rules.filter(listensToAlarms);
});

/** Whether the team vouches that something outside the templates tells a person when this alarm fires. */
export function isRoutedElsewhere({ arn }: Alarm, { facts }: Topology): boolean {
  return facts.routedAlarms.has(arn);
}

/** Whether the news that this alarm fires is passed on without an alarm action, as an EventBridge rule does. */
export function isAnnounced(alarm: Alarm, topology: Topology): Value<boolean> {
  if (isRoutedElsewhere(alarm, topology)) return true;
  const rules = stateChangeRules(topology).filter(({ producerArn, source }) =>
    mayShareAccount({ arn: producerArn, source }, alarm),
  );
  return or(...rules.map((rule) => and(rule.enabled, matches(rule, alarm))));
}

/** CloudWatch puts state changes on the default bus. */
function listensToAlarms({ pattern, eventBus }: RuleTarget): boolean {
  const written = JSON.stringify(pattern ?? '');
  const mayBeDefaultBus = eventBus === 'default' || hasPlaceholder(eventBus);
  return mayBeDefaultBus && (written.includes(SOURCE) || written.includes(DETAIL_TYPE));
}

function matches({ label, pattern, producerArn }: RuleTarget, alarm: Alarm): Value<boolean> {
  if (!isKnown(pattern)) return pattern;
  try {
    if (compileEventPattern(pattern)(stateChangeOf(alarm, producerArn))) return true;
  } catch (error) {
    if (!(error instanceof AwsError)) throw error;
  }
  const written = JSON.stringify(pattern);
  const mayMatchRealEvent = BEYOND_SAMPLE.test(written) || hasPlaceholder(written + alarm.name);
  return mayMatchRealEvent && new Unknown({ kind: 'rule-may-match-alarm', rule: label, alarm: alarm.label });
}

/** The event as the rule would see it, with the alarm in the rule's own account and Region. */
function stateChangeOf({ name }: Alarm, ruleArn: string): object {
  const { partition = '', account = '', region = '' } = parseArn(ruleArn) ?? {};
  const arn = formatArn({ partition, service: 'cloudwatch', region, account, resource: `alarm:${name}` });
  const detail = { alarmName: name, state: { value: 'ALARM' }, previousState: { value: 'OK' } };
  return eventEnvelope({
    id: '',
    source: SOURCE,
    detailType: DETAIL_TYPE,
    account,
    region,
    time: new Date(0),
    resources: [arn],
    detail,
  });
}
