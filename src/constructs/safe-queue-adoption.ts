import { aws_sqs as sqs, Stage } from 'aws-cdk-lib';
import { Construct, IConstruct } from 'constructs';
import { registerAdoption } from './private/queue/adoptions';
import { deadLetterUsersOf } from './private/queue/dead-letter-users';
import { isDeadLetterQueue, protectDeadLetterQueue } from './private/queue/dead-letters';
import { withDefaults } from './private/queue/defaults';
import { propProblems } from './private/queue/prop-problems';
import { protectionOf, protectQueue, protectUsersDeadLetterQueue } from './private/queue/protection';
import { replaceDefaultRemoval } from './private/queue/removal';
import { beforeSynth } from './private/synthesis/before-synth';
import { failSynthesisOn, synthesisError } from './private/synthesis/errors';
import { constructsIn, ResourceIndex } from './private/synthesis/resource-index';
import { cfnQueueOf, isOwnedQueue } from './private/synthesis/resources';
import { QueueDefaults } from './safe-queue/props';

/** The settings for adopted queues, and the queues to leave out. */
export interface SafeQueueAdoptionProps extends QueueDefaults {
  /**
   * Queues to leave as they are, or constructs that hold them.
   *
   * @default - none
   */
  readonly exclude?: IConstruct[];
}

/**
 * Gives every `sqs.Queue` in its scope the protection of a `SafeQueue`, replacing none of them.
 *
 * The scope is the construct that it is created in. What a queue sets for itself is kept, except the removal policy
 * `DESTROY`, which cannot be told from CDK's default. A queue that takes others' failures is protected as a dead-letter
 * queue: it gets the dead-letter alarms, and no dead-letter queue of its own. An SNS subscription, rule or schedule
 * without a dead-letter queue gets one. Event source mappings, imported queues and bare `CfnQueue`s are not edited.
 */
export class SafeQueueAdoption extends Construct {
  private readonly excluded: ReadonlySet<IConstruct>;

  constructor(scope: Construct, id: string, props: SafeQueueAdoptionProps = {}) {
    super(scope, id);
    const { exclude, ...settings } = props;
    failSynthesisOn(this.node.path, propProblems(settings));
    this.excluded = new Set(exclude);
    beforeSynth(scope, 'adopt', () => {
      this.checkForNestedStages(scope);
      this.adopt(constructsIn(scope).filter(isOwnedQueue), settings);
    });
    registerAdoption(scope, (queue) => {
      ResourceIndex.forget(scope);
      const inScope = withDeadLetterQueues(queue).filter(({ node }) => node.scopes.includes(scope));
      if (inScope.includes(queue)) this.adopt(inScope, settings);
    });
  }

  private adopt(candidates: readonly sqs.Queue[], settings: QueueDefaults): void {
    const queues = candidates.filter((queue) => this.wants(queue));
    const deadLetterQueues = new Set(queues.filter(isUsedAsDeadLetterQueue));
    const workQueues = queues.filter((queue) => !deadLetterQueues.has(queue));

    // All the work queues come first, because one of them may also be another's dead-letter queue.
    for (const queue of workQueues) adoptWorkQueue(queue, withDefaults(queue, settings));
    for (const queue of workQueues) {
      const target = queue.deadLetterQueue?.queue;
      if (target && !this.excludes(target)) protectUsersDeadLetterQueue(target, protectionOf(queue)!.settings);
    }
    for (const queue of deadLetterQueues) protectDeadLetterQueue(queue, withDefaults(queue, settings));
  }

  private wants(queue: sqs.IQueue): boolean {
    return !protectionOf(queue) && !isDeadLetterQueue(queue) && !this.excludes(queue);
  }

  private excludes(queue: sqs.IQueue): boolean {
    return queue.node.scopes.some((scope) => this.excluded.has(scope));
  }

  /** A stage is synthesized before the scope that holds it, so its queues would be passed over in silence. */
  private checkForNestedStages(scope: IConstruct): void {
    const queues = scope.node.findAll().filter(isOwnedQueue);
    const missed = queues.find((queue) => Stage.of(queue) !== Stage.of(this) && this.wants(queue));
    if (!missed) return;
    throw synthesisError(
      this.node.path,
      `${missed.node.path} is in a stage of its own, which cannot be adopted from outside. ` +
        'Create a SafeQueueAdoption inside that stage, or exclude it.',
    );
  }
}

function adoptWorkQueue(queue: sqs.Queue, settings: QueueDefaults): void {
  const removalPolicy = replaceDefaultRemoval(queue, settings.removalPolicy);
  protectQueue(queue, { ...settings, removalPolicy });
}

/** The queue, its dead-letter queue, that one's dead-letter queue, and so on. */
function withDeadLetterQueues(queue: sqs.IQueue | undefined): sqs.Queue[] {
  return queue && isOwnedQueue(queue) ? [queue, ...withDeadLetterQueues(queue.deadLetterQueue?.queue)] : [];
}

/** A queue that has a dead-letter queue of its own counts as a work queue, whatever fails into it. */
function isUsedAsDeadLetterQueue(queue: sqs.Queue): boolean {
  return cfnQueueOf(queue).redrivePolicy === undefined && deadLetterUsersOf(queue).length > 0;
}
