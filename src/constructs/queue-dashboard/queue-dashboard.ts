import { aws_cloudwatch as cloudwatch, aws_sqs as sqs, CfnOutput, CfnResource, Stack } from 'aws-cdk-lib';
import { Construct, IConstruct } from 'constructs';
import { queueWidgets, WIDGETS_PER_QUEUE } from './queue-widgets';
import { queueAlarmsIn } from '../private/monitoring/queue-alarm';
import { isDeadLetterQueue } from '../private/queue/dead-letters';
import { protectionOf } from '../private/queue/protection';
import { beforeSynth } from '../private/synthesis/before-synth';
import { failSynthesisOn } from '../private/synthesis/errors';
import { constructsIn } from '../private/synthesis/resource-index';
import { dependOnStackOf, isOwnedQueue } from '../private/synthesis/resources';

/** CloudWatch's quotas. */
const MAX_WIDGETS = 500;
const ALARMS_PER_WIDGET = 100;
/** CloudFormation's quota for one stack. */
const MAX_OUTPUTS = 200;

/** Properties of a `QueueDashboard`. */
export interface QueueDashboardProps {
  /**
   * The dashboard's name in CloudWatch.
   *
   * @default - CloudFormation generates one
   */
  readonly dashboardName?: string;

  /**
   * The construct whose queues are shown. Give the app to show those of all stacks.
   *
   * Prefer a dashboard in each stack. A queue in another stack takes five of that stack's 200 outputs, and cannot be
   * removed while the deployed dashboard imports them.
   *
   * @default - the construct that the dashboard is created in
   */
  readonly queuesIn?: IConstruct;
}

/**
 * A CloudWatch dashboard of every queue in its scope, safe or plain.
 *
 * It shows the state of the queue alarms, then a row for each queue: age, depth with dead letters, flow, and time to
 * drain. The last has a gap while the backlog is not shrinking. One dashboard holds 124 queues, and leaves out those
 * under a CloudFormation condition.
 */
export class QueueDashboard extends Construct {
  /** The dashboard. Widgets that you add come before those of the queues. */
  public readonly dashboard: cloudwatch.Dashboard;

  constructor(scope: Construct, id: string, props: QueueDashboardProps = {}) {
    super(scope, id);
    this.dashboard = new cloudwatch.Dashboard(this, 'Resource', { dashboardName: props.dashboardName });
    beforeSynth(this, 'observe', () => this.show(props.queuesIn ?? scope));
  }

  private show(scope: IConstruct): void {
    const queues = workQueuesIn(scope).filter(alwaysExists);
    const alarms = queueAlarmsIn(scope).filter(alwaysExists);
    const widgets = queues.length * WIDGETS_PER_QUEUE + Math.ceil(alarms.length / ALARMS_PER_WIDGET);
    if (widgets > MAX_WIDGETS) {
      failSynthesisOn(this.node.path, [
        `${queues.length} queues need ${widgets} widgets, but a dashboard holds ${MAX_WIDGETS}. ` +
          'Use several dashboards, each with a smaller scope.',
      ]);
    }
    for (let start = 0; start < alarms.length; start += ALARMS_PER_WIDGET) {
      this.dashboard.addWidgets(alarmWidget(alarms.slice(start, start + ALARMS_PER_WIDGET)));
    }
    for (const queue of queues) {
      dependOnStackOf(
        this,
        queue,
        `${this.node.path} shows ${queue.node.path}; to avoid a cycle, move the dashboard to a stack of its own`,
      );
      const maxMessageAge = protectionOf(queue)?.settings.maxMessageAge?.toSeconds({ integral: false });
      this.dashboard.addWidgets(...queueWidgets(queue, deadLetterQueuesOf(queue), maxMessageAge));
    }
    const otherStacks = [...new Set(queues.map(({ stack }) => stack))].filter((stack) => stack !== Stack.of(this));
    this.node.addValidation({ validate: () => otherStacks.flatMap(outputProblems) });
  }
}

/** A stack exports each of its queues and alarms that a dashboard in another stack shows, which takes an output. */
function outputProblems(stack: Stack): string[] {
  const isOwnOutput = (construct: IConstruct): boolean => construct instanceof CfnOutput && construct.stack === stack;
  const outputs = constructsIn(stack).filter(isOwnOutput).length;
  if (outputs <= MAX_OUTPUTS) return [];
  return [
    `With its queues shown here, ${stack.node.path} has ${outputs} outputs, ` +
      `but CloudFormation allows ${MAX_OUTPUTS}. Give that stack a QueueDashboard of its own.`,
  ];
}

/** A dead-letter queue is shown in the row of the queue that it serves. */
function workQueuesIn(scope: IConstruct): sqs.Queue[] {
  const queues = constructsIn(scope).filter(isOwnedQueue);
  const deadLetterQueues = new Set(queues.flatMap(deadLetterQueuesOf));
  return queues.filter((queue) => queue.deadLetterQueue || !deadLetterQueues.has(queue));
}

function deadLetterQueuesOf(queue: sqs.Queue): sqs.IQueue[] {
  const children = queue.node.children.filter(isOwnedQueue).filter(isDeadLetterQueue);
  return [...new Set([queue.deadLetterQueue?.queue ?? [], children].flat())];
}

/** A template cannot refer to a resource that a condition may leave out. */
function alwaysExists(construct: IConstruct): boolean {
  return !(construct.node.findChild('Resource') as CfnResource).cfnOptions.condition;
}

function alarmWidget(alarms: cloudwatch.Alarm[]): cloudwatch.IWidget {
  return new cloudwatch.AlarmStatusWidget({
    title: 'Alarms',
    alarms,
    width: cloudwatch.GRID_WIDTH,
    height: 2 + Math.ceil(alarms.length / 6),
    sortBy: cloudwatch.AlarmStatusWidgetSortBy.STATE_UPDATED_TIMESTAMP,
  });
}
