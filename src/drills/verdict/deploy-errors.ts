import { Observation } from './observation';
import { Unknown } from '../../aws/unknown';
import { Index, Part, Queue, Topology } from '../../topology';
import { wordFault } from '../../topology/advice';
import { DeployError, deployErrors } from '../../topology/deploy-errors';
import { isDeployed } from '../../topology/part';
import { holdsFailures } from '../../topology/queue-use';
import { unknownExistence } from '../harness/unknowns';

/** Assigns each deploy error to the queues whose drills it fails. */
export class DeployErrorsByQueue {
  /**
   * The queues that get all six drills. These are the work queues, and the dead-letter queues of a refused stack
   * that has no work queue, so that the error is still reported.
   */
  public readonly workQueues: readonly Queue[];
  private readonly byPart: Index<DeployError>;
  private readonly byStack: Index<DeployError>;
  /** The errors that concern at least one of `workQueues`. */
  private readonly assigned: ReadonlySet<DeployError>;

  constructor(private readonly topology: Topology) {
    const errors = deployErrors(topology);
    this.byPart = new Index(errors, (error) => partsOf(error).map(({ id }) => id));
    this.byStack = new Index(errors, ({ part }) => [part.source.stack]);
    this.workQueues = this.findWorkQueues();
    this.assigned = new Set(this.workQueues.flatMap((queue) => this.concerning(queue)));
  }

  /** The error that fails the queue's drills: one that concerns it, or one in its stack that concerns no queue. */
  public observeError(queue: Queue): Observation | undefined {
    const inStack = this.byStack.get(queue.source.stack);
    const error = this.concerning(queue)[0] ?? inStack.find((each) => !this.assigned.has(each));
    if (!error) return undefined;
    const otherParts = partsOf(error).filter((part) => part.id !== queue.id);
    const refusal = isDeployed(queue)
      ? 'This stack is deployed, but AWS would not accept it again as it is now.'
      : 'AWS would refuse to deploy this stack.';
    return {
      text: `${refusal} ${wordFault(error, this.topology).reason}`,
      harm: 'refused',
      unknowns: otherParts.flatMap(unknownExistence),
    };
  }

  /** No drill passes in a stack that cannot be deployed, even if the error concerns another queue. */
  public againstPassing(queue: Queue): Unknown[] {
    const [error] = this.byStack.get(queue.source.stack);
    return error ? [new Unknown({ kind: 'stack-refused', part: error.part.label, isDeployed: isDeployed(queue) })] : [];
  }

  private findWorkQueues(): Queue[] {
    const { topology } = this;
    const queues = topology.all('queue');
    // Every queue on a redrive cycle is a dead-letter queue, but one of them was meant for work.
    const isOnCycle = (queue: Queue): boolean =>
      this.byPart.get(queue.id).some(({ kind, part }) => kind === 'redrive-cycle' && part !== queue);
    const forWork = new Set(queues.filter((queue) => !holdsFailures(queue, topology) || isOnCycle(queue)));

    const stacksWithWork = new Set([...forWork].map(({ source }) => source.stack));
    const mustReportError = ({ source }: Queue): boolean =>
      !stacksWithWork.has(source.stack) && this.byStack.get(source.stack).length > 0;
    return queues.filter((queue) => forWork.has(queue) || mustReportError(queue));
  }

  private concerning(queue: Queue): DeployError[] {
    const { topology } = this;
    const own = [queue, ...topology.consumersOf(queue), ...topology.routesTo(queue.arn), ...topology.alarmsOn(queue)];
    const ofOwnParts = own.flatMap(({ id }) => this.byPart.get(id));
    const deadLetterQueue = topology.deadLetterQueueOf(queue);
    if (!deadLetterQueue) return ofOwnParts;

    // A shared dead-letter queue that refuses one source is sound for the others, so only its own faults count.
    const ofDeadLetterQueue = this.byPart
      .get(deadLetterQueue.id)
      .filter((error) => partsOf(error).every((part) => part === deadLetterQueue));
    return [...ofOwnParts, ...ofDeadLetterQueue];
  }
}

function partsOf({ part, related = [] }: DeployError): Part[] {
  return [part, ...related.filter((other) => other !== undefined)];
}
