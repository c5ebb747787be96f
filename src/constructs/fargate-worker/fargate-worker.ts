import { aws_ecs as ecs, aws_iam as iam, aws_logs as logs, Duration, Lazy, Stack, Tokenization } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { BacklogScaling } from './backlog-scaling';
import { declareWorker } from './declare-worker';
import { FargateWorkerProps } from './props';
import { MAX_STOP_TIMEOUT, planWorker, WorkerPlan } from './worker-plan';
import { MINUTE } from '../../common/duration';
import { DEFAULT_REMOVAL } from '../private/queue/removal';
import { failSynthesisOn } from '../private/synthesis/errors';
import { cfnQueueOf } from '../private/synthesis/resources';

/**
 * A Fargate service that polls a queue, scales on its backlog, and lets a job finish before its task stops.
 *
 * The program is told `QUEUE_URL`, `VISIBILITY_TIMEOUT_SECONDS`, `MESSAGES_PER_RECEIVE`, `CONCURRENCY` and, with
 * `scaleInProtection`, `TASK_PROTECTION_MINUTES`.
 *
 * Each minute, the service gets the tasks that the backlog needs, and no fewer than the messages in flight keep busy.
 * It returns to `minTasks` after 5 minutes in which it needed no more. Over a range of more than 20 tasks, it rounds up
 * to one of 20 sizes. A deployment starts new tasks before it stops old ones, and rolls back if they fail to start.
 */
export class FargateWorker extends Construct implements iam.IGrantable {
  /** The service. */
  public readonly service: ecs.FargateService;

  /** The task definition, to which sidecars can be added. */
  public readonly taskDefinition: ecs.FargateTaskDefinition;

  /** The container that polls. */
  public readonly container: ecs.ContainerDefinition;

  /** The task's role, so that the worker can be given to any `grant` method. */
  public readonly grantPrincipal: iam.IPrincipal;

  constructor(scope: Construct, id: string, props: FargateWorkerProps) {
    super(scope, id);
    const { queue, cluster, cpu, memoryLimitMiB, runtimePlatform, vpcSubnets, assignPublicIp, securityGroups } = props;
    declareWorker(this, props);
    const plan = planWorker(this.node.path, props);

    this.taskDefinition = new ecs.FargateTaskDefinition(this, 'Task', { cpu, memoryLimitMiB, runtimePlatform });
    this.grantPrincipal = this.taskDefinition.taskRole;
    this.container = this.addContainer(props, plan);
    queue.grantConsumeMessages(this);
    if (props.scaleInProtection) this.allowTaskProtection(cluster);

    // With no desired count, a deployment leaves the number of tasks where scaling put it.
    this.service = new ecs.FargateService(this, 'Service', {
      cluster,
      taskDefinition: this.taskDefinition,
      desiredCount: plan.minTasks === plan.maxTasks ? plan.minTasks : undefined,
      minHealthyPercent: 100,
      circuitBreaker: { rollback: true },
      vpcSubnets,
      assignPublicIp,
      securityGroups,
    });
    if (plan.minTasks < plan.maxTasks) new BacklogScaling(this, 'Scaling', { ...plan, service: this.service, queue });
  }

  private addContainer(props: FargateWorkerProps, plan: WorkerPlan): ecs.ContainerDefinition {
    const { image, command, secrets, environment } = props;
    const variables = variablesFor(props, plan);
    const clashes = Object.keys({ ...environment, ...secrets }).filter((name) => Object.hasOwn(variables, name));
    failSynthesisOn(this.node.path, clashes.map(clashProblem));
    return this.taskDefinition.addContainer('Worker', {
      image,
      command,
      secrets,
      environment: { ...environment, ...variables },
      logging: props.logging ?? this.defaultLogging(),
      // A program that has finished exits sooner, so the longest wait costs nothing.
      stopTimeout: Duration.seconds(MAX_STOP_TIMEOUT),
    });
  }

  private defaultLogging(): ecs.LogDriver {
    const logGroup = new logs.LogGroup(this, 'Logs', {
      retention: logs.RetentionDays.ONE_MONTH,
      removalPolicy: DEFAULT_REMOVAL,
    });
    return ecs.LogDrivers.awsLogs({ logGroup, streamPrefix: 'worker' });
  }

  private allowTaskProtection({ clusterName }: ecs.ICluster): void {
    this.taskDefinition.addToTaskRolePolicy(
      new iam.PolicyStatement({
        actions: ['ecs:GetTaskProtection', 'ecs:UpdateTaskProtection'],
        resources: [Stack.of(this).formatArn({ service: 'ecs', resource: 'task', resourceName: `${clusterName}/*` })],
      }),
    );
  }
}

function clashProblem(variable: string): string {
  return (
    `${variable} is set from the queue and the other props, so that they agree. ` +
    'Remove it from environment and secrets.'
  );
}

function variablesFor({ queue, scaleInProtection }: FargateWorkerProps, plan: WorkerPlan): Record<string, string> {
  const { messagesPerReceive, concurrency, work } = plan;
  const variables = {
    QUEUE_URL: queue.queueUrl,
    VISIBILITY_TIMEOUT_SECONDS: Lazy.uncachedString({
      produce: () => Tokenization.stringifyNumber(cfnQueueOf(queue).visibilityTimeout!),
    }),
    MESSAGES_PER_RECEIVE: String(messagesPerReceive),
    CONCURRENCY: String(concurrency),
  };
  if (!scaleInProtection) return variables;
  // Twice the work, so that a job that overruns is still safe and a hung task does not hold up deployments for long.
  return { ...variables, TASK_PROTECTION_MINUTES: String(Math.ceil((2 * work) / MINUTE)) };
}
