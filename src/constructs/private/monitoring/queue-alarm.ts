import { Annotations, aws_cloudwatch as cloudwatch, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { groupBy } from '../../../common/group-by';
import { Mark } from '../synthesis/mark';
import { constructsIn, ResourceIndex } from '../synthesis/resource-index';
import { resolveLazy } from '../synthesis/tokens';

/** Leaves room for the commands and a runbook link in the 1,024 characters that CloudWatch allows a description. */
const MAX_PATH_LENGTH = 150;

/** What `QueueAlerts` needs to know to route an alarm. */
export interface AlarmRole {
  readonly kind: 'stalledConsumer' | 'deadLetters';
  /** False for an alarm on an event, which returns to OK by itself although nothing was put right. */
  readonly tellsOfRecovery: boolean;
}

const ROLE = new Mark<AlarmRole>('alarmRole');

/** Makes an alarm that `QueueAlerts` routes, and that synthesis reports if it reaches nobody. */
export function queueAlarm(
  scope: IConstruct,
  id: string,
  role: AlarmRole,
  props: cloudwatch.AlarmProps,
): cloudwatch.Alarm {
  const alarm = new cloudwatch.Alarm(scope, id, {
    comparisonOperator: cloudwatch.ComparisonOperator.GREATER_THAN_THRESHOLD,
    treatMissingData: cloudwatch.TreatMissingData.NOT_BREACHING,
    ...props,
  });
  ROLE.set(alarm, role);
  alarm.node.addValidation({
    validate: () => {
      // The first alarm to be validated warns for all the alarms of the stage.
      const resources = ResourceIndex.of(alarm);
      resources.memo(warnOfSilentAlarms, () => warnOfSilentAlarms(resources));
      return [];
    },
  });
  return alarm;
}

/** Undefined for an alarm that the user made. */
export function roleOfAlarm(alarm: cloudwatch.Alarm): AlarmRole | undefined {
  return ROLE.get(alarm);
}

export function queueAlarmsIn(scope: IConstruct): cloudwatch.Alarm[] {
  return constructsIn(scope).filter((construct): construct is cloudwatch.Alarm => ROLE.has(construct));
}

export function cfnAlarmOf(alarm: cloudwatch.Alarm): cloudwatch.CfnAlarm {
  return alarm.node.defaultChild as cloudwatch.CfnAlarm;
}

/** The ARNs that the alarm notifies when it fires. */
export function actionsOf(alarm: cloudwatch.Alarm): unknown[] {
  return [resolveLazy(alarm, cfnAlarmOf(alarm).alarmActions) ?? []].flat();
}

/** The construct's path, short enough for an alarm's description. */
export function shortPathOf({ node: { path } }: IConstruct): string {
  return path.length > MAX_PATH_LENGTH ? `...${path.slice(-MAX_PATH_LENGTH)}` : path;
}

/** One warning for each stack, however many alarms it has. */
function warnOfSilentAlarms(resources: ResourceIndex): void {
  const alarms = resources.all('AWS::CloudWatch::Alarm').map((resource) => resource.node.scope as cloudwatch.Alarm);
  const silent = alarms.filter((alarm) => ROLE.has(alarm) && actionsOf(alarm).length === 0);
  for (const [stack, [first, ...others]] of groupBy(silent, (alarm) => Stack.of(alarm))) {
    const names = others.length > 0 ? `${first.node.path} and ${others.length} more` : first.node.path;
    Annotations.of(stack).addWarningV2(
      'cdk-safe-queues:silentAlarms',
      `${names} would notify nobody. ` +
        "Add new QueueAlerts(this, 'Alerts', { emails: [...] }) to the stack, or give it a topic or actions.",
    );
  }
}
