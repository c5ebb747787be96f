import { aws_ec2 as ec2, aws_ecs as ecs, aws_sqs as sqs, Duration } from 'aws-cdk-lib';

/** Properties of a `FargateWorker`. */
export interface FargateWorkerProps {
  /** The queue to poll: a `SafeQueue`, or an `sqs.Queue` that a `SafeQueueAdoption` protects. */
  readonly queue: sqs.Queue;

  /**
   * The longest that the program spends on one message. Give it here or on the queue; an adopted queue has none.
   *
   * The queue's visibility timeout and this service's scaling follow from it.
   *
   * @default - the queue's `processingTime`
   */
  readonly processingTime?: Duration;

  /**
   * How many messages the program takes at once, to handle in turn. Needs `processingTime` here.
   *
   * @default - 1 if `processingTime` is given here, otherwise the queue's `messagesPerReceive`
   */
  readonly messagesPerReceive?: number;

  /**
   * Whether the program extends the visibility timeout while it works. Needs `processingTime` here.
   *
   * @default - false if `processingTime` is given here, otherwise the queue's `heartbeat`
   */
  readonly heartbeat?: boolean;

  /** The cluster to run in. */
  readonly cluster: ecs.ICluster;

  /** The program that polls. On SIGTERM it must take no more messages, and finish those that it holds. */
  readonly image: ecs.ContainerImage;

  /**
   * The fewest tasks. At 0, the first message after six idle hours can wait 15 minutes for SQS to resume its metrics.
   *
   * @default 1
   */
  readonly minTasks?: number;

  /**
   * The most tasks. On a FIFO queue, tasks beyond the number of active message groups sit idle.
   *
   * @default - 10, or `minTasks` if that is more
   */
  readonly maxTasks?: number;

  /**
   * How many jobs one task works on side by side.
   *
   * @default 1
   */
  readonly concurrency?: number;

  /**
   * How many messages, waiting or in flight, call for one task.
   *
   * @default - as many as a task finishes in 5 minutes, and at least as many as it holds
   */
  readonly backlogPerTask?: number;

  /**
   * Whether the program turns on ECS task scale-in protection while it holds a message. The task is then allowed to.
   *
   * Work that can outlast Fargate's longest stop timeout, 120 seconds, needs it.
   *
   * @default false
   */
  readonly scaleInProtection?: boolean;

  /**
   * The CPU units of a task.
   *
   * @default 256
   */
  readonly cpu?: number;

  /**
   * The memory of a task, in MiB.
   *
   * @default 512
   */
  readonly memoryLimitMiB?: number;

  /**
   * The operating system and processor that the image is built for.
   *
   * @default - Linux on x86-64
   */
  readonly runtimePlatform?: ecs.RuntimePlatform;

  /**
   * The command to run.
   *
   * @default - the image's own
   */
  readonly command?: string[];

  /**
   * Variables besides those that describe the queue.
   *
   * @default - none
   */
  readonly environment?: { [name: string]: string };

  /**
   * Variables whose values ECS reads from Secrets Manager or Parameter Store.
   *
   * @default - none
   */
  readonly secrets?: { [name: string]: ecs.Secret };

  /**
   * Where the program's output goes.
   *
   * @default - a new log group that keeps it for a month
   */
  readonly logging?: ecs.LogDriver;

  /**
   * The subnets of the tasks. They need a route to SQS and to the image.
   *
   * @default - public subnets with `assignPublicIp`, otherwise the first there is of private, isolated and public
   */
  readonly vpcSubnets?: ec2.SubnetSelection;

  /**
   * Whether tasks get a public address, which in a public subnet is their only route out.
   *
   * @default false
   */
  readonly assignPublicIp?: boolean;

  /**
   * The security groups of the tasks.
   *
   * @default - a new one that lets nothing in
   */
  readonly securityGroups?: ec2.ISecurityGroup[];
}
