import { DrillRun } from './run';
import { unknownExistence, unknownSettings } from './unknowns';
import { describePlaceholders, Unknown } from '../../aws/unknown';
import { formatDuration } from '../../common/duration';
import { EmulatorEvent } from '../../emulator';
import { Alarm, Route, Topic } from '../../topology';
import { isAnnounced, isRoutedElsewhere } from '../../topology/alerting/announcements';
import { Audience, audienceOf } from '../../topology/alerting/audience';

type Notification = Extract<EmulatorEvent, { type: 'notified' }>;

/** An alarm told someone about the drill's fault. */
export interface AlarmPage {
  readonly alarm: Alarm;
  /** Who was told, as a name for people. */
  readonly recipient: string;
  /** Seconds since the scenario began. */
  readonly after: number;
  /** Why the page may not have reached anyone after all. It is certain if there are none. */
  readonly unknowns: readonly Unknown[];
}

/** A whole sentence: "OrdersAge told on-call@example.com after 16 min." */
export function describePage({ alarm, recipient, after }: AlarmPage): string {
  return `${alarm.label} told ${recipient} after ${formatDuration(after)}.`;
}

/** Collects a run's pages: the notifications that its fault caused and that reached someone, or may have. */
export class Pager {
  /** In order of time. */
  public readonly pages: AlarmPage[] = [];

  /** @param ignoredAlarms The ARNs of alarms that also fire when nothing is wrong. */
  constructor(
    private readonly run: DrillRun,
    readonly ignoredAlarms: ReadonlySet<string>,
  ) {
    run.emulator.listen((event) => {
      if (event.type !== 'notified' && event.type !== 'alarm-changed') return;
      if (event.state !== 'ALARM' || ignoredAlarms.has(event.alarm.arn)) return;
      if (event.type === 'notified') this.onNotification(event);
      else this.onAlarm(event.alarm);
    });
  }

  public get hasPaged(): boolean {
    return this.pages.length > 0;
  }

  /** The first certain page at or after this many seconds, or else the first uncertain one. */
  public firstPage(notBefore = 0): AlarmPage | undefined {
    if (!this.hasPaged) return undefined;
    const pages = this.pages.filter(({ after }) => after >= notBefore);
    return pages.find(({ unknowns }) => unknowns.length === 0) ?? pages[0];
  }

  /** An EventBridge rule may pass on an alarm's change of state, even if the alarm has no actions. */
  private onAlarm(alarm: Alarm): void {
    if (isRoutedElsewhere(alarm, this.run.drilled.topology)) {
      this.run.assumptions.push(`The settings say that someone is told when ${alarm.label} fires.`);
      return this.addPage(alarm, 'someone by a route outside these templates', unknownExistence(alarm));
    }
    if (isAnnounced(alarm, this.run.drilled.topology) === false) return;
    this.addPage(alarm, 'an EventBridge rule', [new Unknown({ kind: 'alarm-rule-not-run' })]);
  }

  private onNotification({ alarm, actionArn, audience: deliveredTo }: Notification): void {
    const { topology } = this.run.emulator;
    const audience = audienceOf(actionArn, topology, deliveredTo);
    if (this.isCertainlyNobody(audience)) return;
    if (audience.kind === 'vouched') this.run.assumptions.push(`The settings say that ${audience.name} pages someone.`);
    const actionLabel = audience.kind === 'vouched' ? audience.name : topology.labelOf(actionArn);
    const recipient = deliveredTo?.length ? deliveredTo.map(describePlaceholders).join(' and ') : actionLabel;
    this.addPage(alarm, recipient, [
      ...unknownSettings(alarm, { ActionsEnabled: alarm.actionsEnabled }),
      ...unknownExistence(alarm),
      ...unknownSuppression(alarm),
      ...this.unknownsOfAudience(audience, actionLabel),
    ]);
  }

  private addPage(alarm: Alarm, recipient: string, unknowns: readonly Unknown[]): void {
    if (!this.hasPaged) this.run.mark('paged');
    this.pages.push({ alarm, recipient, after: this.run.elapsed, unknowns });
  }

  /** A topic without subscribers reaches nobody, unless another template can subscribe to it. */
  private isCertainlyNobody(audience: Audience): boolean {
    if (audience.kind !== 'unsubscribed') return audience.kind === 'nobody';
    const { live, shared } = audience.topic;
    return live ? !(live instanceof Unknown) : !shared;
  }

  /** Why an alarm action that may reach someone may also reach nobody. */
  private unknownsOfAudience(audience: Audience, actionLabel: string): Unknown[] {
    switch (audience.kind) {
      case 'nobody':
      case 'responder':
        return [];
      case 'vouched':
        return audience.topic ? this.unknownsOfTopic(audience.topic, []) : [];
      case 'outside':
        return [new Unknown({ kind: 'topic-outside', topic: actionLabel })];
      case 'unsubscribed':
        if (audience.topic.live instanceof Unknown) return [audience.topic.live];
        return [new Unknown({ kind: 'subscribers-elsewhere', topic: audience.topic.label })];
      case 'subscribers':
        if (audience.topic.live instanceof Unknown) return [audience.topic.live];
        return this.unknownsOfTopic(audience.topic, audience.subscriptions);
    }
  }

  /** Why the topic may not deliver on AWS, although it did in the run. */
  private unknownsOfTopic(topic: Topic, subscriptions: readonly Route[]): Unknown[] {
    const { topology, caveats } = this.run.emulator;
    const areAllConditional = subscriptions.every(({ conditional }) => conditional);
    const unknowns = areAllConditional ? subscriptions.flatMap(unknownExistence) : [];
    for (const { subject, cause } of caveats) {
      if (subject === topic.arn) unknowns.push(new Unknown({ kind: 'caveat-on', part: topic.label, because: cause }));
    }
    const count = topology.policiesOf(topic).length;
    if (count > 1) unknowns.push(new Unknown({ kind: 'rival-policies', topic: topic.label, count }));
    return unknowns;
  }
}

/** The emulator does not run a suppressor, which on AWS delays the page and may hold it back. */
function unknownSuppression(alarm: Alarm): Unknown[] {
  if (alarm.kind !== 'composite-alarm' || !alarm.hasSuppressor) return [];
  const because = { kind: 'property-not-applied', property: 'ActionsSuppressor' } as const;
  return [new Unknown({ kind: 'caveat-on', part: alarm.label, because })];
}
