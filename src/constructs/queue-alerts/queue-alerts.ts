import {
  aws_cloudwatch as cloudwatch,
  aws_cloudwatch_actions as actions,
  aws_sns as sns,
  aws_sns_subscriptions as subscriptions,
  Stack,
} from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { forManyAlarms, opensTicket, topicOf } from './alert-actions';
import { admitAlarms, alertTopicProblems } from './alert-topic';
import { linkRunbook, runbookProblems } from './runbook';
import { tlsOnlyTopic } from '../private/access/topic-policy';
import { actionsOf, queueAlarmsIn, roleOfAlarm } from '../private/monitoring/queue-alarm';
import { beforeSynth } from '../private/synthesis/before-synth';
import { areKnownToDiffer } from '../private/synthesis/environments';
import { failSynthesisOn, synthesisError } from '../private/synthesis/errors';
import { Mark } from '../private/synthesis/mark';
import { dependOnStackOf } from '../private/synthesis/resources';
import { literal } from '../private/synthesis/tokens';

/** CloudWatch's quota for one state of an alarm. */
const MAX_ACTIONS = 5;
const ONE_ADDRESS = /^[^\s@,;]+@[^\s@,;]+$/;

/** What has been connected to an alert topic, so that overlapping scopes add nothing twice. */
interface Connections {
  readonly accounts: Set<string>;
  readonly alarms: Set<cloudwatch.Alarm>;
  readonly recoveries: Set<cloudwatch.Alarm>;
}

const CONNECTIONS = new Mark<Connections>('alertConnections');

/** What an alarm is about. */
export enum QueueAlarmKind {
  /** A queue's consumer has stopped, fails every message or is too slow. */
  STALLED_CONSUMER = 'stalledConsumer',

  /** Messages have reached a dead-letter queue, or a topic could not put them there. */
  DEAD_LETTERS = 'deadLetters',
}

/** Who hears of queue alarms. Give at least one of `topic`, `emails` and `actions`. */
export interface QueueAlertsProps {
  /**
   * The topic to notify. It must be a standard topic in the alarms' Region, and not use the key `alias/aws/sns`.
   *
   * CloudWatch is granted the topic's customer key, and added to its policy if it has one. A topic without a policy is
   * left alone, since SNS's default admits the account's alarms. An imported topic's policy is not verified.
   *
   * @default - a new topic if `emails` is given, otherwise none
   */
  readonly topic?: sns.ITopic;

  /**
   * Addresses to subscribe to the topic. Each gets nothing until its owner confirms the subscription.
   *
   * @default - none
   */
  readonly emails?: string[];

  /**
   * Other alarm actions, such as a function or an incident response plan.
   *
   * The function of a `LambdaAction` gets one permission, for all alarms of the account and Region.
   *
   * @default - none
   */
  readonly actions?: cloudwatch.IAlarmAction[];

  /**
   * The alarms to route. Add a second `QueueAlerts` to send the other kind elsewhere.
   *
   * @default - all kinds
   */
  readonly kinds?: QueueAlarmKind[];

  /**
   * Whether to notify again when the consumer works again, or the dead-letter queue has been emptied.
   *
   * CloudWatch also sends this notification once for each new alarm, when it first finds all well. The alarms
   * for new dead letters and for lost deliveries clear by themselves, so they send none.
   *
   * @default false
   */
  readonly notifyOnRecovery?: boolean;

  /**
   * A link, of at most 200 characters, to put at the end of the description of each alarm that is routed.
   *
   * @default - none
   */
  readonly runbookUrl?: string;
}

/**
 * Routes the alarms of the safe queues and fan-out topics in its scope, and lets CloudWatch publish to the topic.
 *
 * The scope is the construct that it is created in: a stack, part of one, or a whole app or stage. Queues may be
 * created before or after it. Each `Stage` needs its own `QueueAlerts`.
 */
export class QueueAlerts extends Construct {
  /** The topic that is notified. Undefined when only `actions` were given. */
  public readonly topic?: sns.ITopic;

  private readonly addedAlarms: cloudwatch.Alarm[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: QueueAlertsProps,
  ) {
    super(scope, id);
    failSynthesisOn(this.node.path, alertsProblems(this, props));

    const emails = new Set(props.emails);
    this.topic = props.topic ?? (emails.size > 0 ? tlsOnlyTopic(this, 'Topic') : undefined);
    for (const email of emails) this.topic?.addSubscription(new subscriptions.EmailSubscription(email));

    beforeSynth(this, 'observe', () => {
      const found = queueAlarmsIn(scope).filter((alarm) => this.routesKindOf(alarm));
      for (const alarm of new Set([...found, ...this.addedAlarms])) this.route(alarm);
    });
  }

  /** Routes an alarm of your own in the same way, whatever `kinds` says. */
  public addAlarm(alarm: cloudwatch.Alarm): void {
    this.addedAlarms.push(alarm);
  }

  private routesKindOf(alarm: cloudwatch.Alarm): boolean {
    return this.props.kinds?.includes(roleOfAlarm(alarm)!.kind as QueueAlarmKind) ?? true;
  }

  private notifiesOnRecoveryOf(alarm: cloudwatch.Alarm): boolean {
    return Boolean(this.props.notifyOnRecovery) && (roleOfAlarm(alarm)?.tellsOfRecovery ?? true);
  }

  private route(alarm: cloudwatch.Alarm): void {
    const { actions: otherActions = [], runbookUrl } = this.props;
    if (runbookUrl) linkRunbook(alarm, runbookUrl, this);
    if (this.topic) this.notifyTopic(alarm, this.topic);
    for (const action of otherActions) {
      const topic = topicOf(this, action);
      if (topic) this.notifyTopic(alarm, topic);
      else this.runAction(alarm, action);
    }
    if (otherActions.length > 0) failSynthesisOn(alarm.node.path, actionCountProblems(alarm));
  }

  private runAction(alarm: cloudwatch.Alarm, action: cloudwatch.IAlarmAction): void {
    alarm.addAlarmAction(forManyAlarms(action));
    if (this.notifiesOnRecoveryOf(alarm) && !opensTicket(action)) alarm.addOkAction(forManyAlarms(action));
  }

  private notifyTopic(alarm: cloudwatch.Alarm, topic: sns.ITopic): void {
    const connected = CONNECTIONS.ensure(topic, () => ({
      accounts: new Set(),
      alarms: new Set(),
      recoveries: new Set(),
    }));
    if (!connected.alarms.has(alarm)) {
      this.checkReach(alarm, topic);
      if (!connected.accounts.has(alarm.env.account)) admitAlarms(this, topic, alarm.env.account);
      alarm.addAlarmAction(new actions.SnsAction(topic));
      connected.accounts.add(alarm.env.account);
      connected.alarms.add(alarm);
    }
    if (this.notifiesOnRecoveryOf(alarm) && !connected.recoveries.has(alarm)) {
      alarm.addOkAction(new actions.SnsAction(topic));
      connected.recoveries.add(alarm);
    }
  }

  /** Fails synthesis for a topic in another Region, and for one whose stack would form a cycle with the alarm's. */
  private checkReach(alarm: cloudwatch.Alarm, topic: sns.ITopic): void {
    if (areKnownToDiffer(alarm.env.region, topic.env.region)) {
      throw synthesisError(
        this.node.path,
        `${alarm.node.path} is in ${alarm.env.region}, but an alarm cannot notify a topic in ${topic.env.region}. ` +
          'Use one QueueAlerts and one topic for each Region.',
      );
    }
    if (topic instanceof sns.Topic) {
      const advice = 'move that topic to a stack of its own, or give this stack its own QueueAlerts';
      dependOnStackOf(alarm, topic, `queue alarms notify ${topic.node.path}; to avoid a cycle, ${advice}`);
    }
  }
}

function actionCountProblems(alarm: cloudwatch.Alarm): string[] {
  const count = actionsOf(alarm).length;
  if (count <= MAX_ACTIONS) return [];
  return [
    `The alarm has ${count} actions, but CloudWatch allows ${MAX_ACTIONS}. ` +
      'Notify one topic and subscribe the rest to it.',
  ];
}

function alertsProblems(alerts: Construct, props: QueueAlertsProps): string[] {
  const { topic, emails = [], actions: otherActions = [] } = props;
  if (!topic && emails.length === 0 && otherActions.length === 0) {
    return ['Nobody would be told. Give topic, emails or actions.'];
  }
  if (!topic && emails.length > 0 && !alerts.node.scopes.some(Stack.isStack)) {
    return [
      'emails needs a topic, which cannot be created outside a stack. Create a topic in a stack and pass it as topic.',
    ];
  }
  const topics = [topic, ...otherActions.map((action) => topicOf(alerts, action))];
  const problems = topics.flatMap((each) => (each ? alertTopicProblems(each) : []));
  for (const email of emails) {
    if (literal(email) === undefined || ONE_ADDRESS.test(email)) continue;
    problems.push(`emails holds ${JSON.stringify(email)}, which is not an address. Give one address for each entry.`);
  }
  if (props.kinds?.length === 0) {
    problems.push('kinds is empty, so no alarm would be routed. Name a kind, or leave it out.');
  }
  return [...problems, ...runbookProblems(props.runbookUrl)];
}
