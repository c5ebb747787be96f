import { DeadLetterQueue, failedElsewhere, isShared, presumedSource, recordedSource } from './dead-letter-queue';
import { InputError } from '../../aws/errors';
import { DlqMessage, intendedQueue, wasLeftByService } from '../messages/message';
import { openQueue } from '../sqs/open-queue';
import { SqsQueue } from '../sqs/queue';

/** The user's choice of where messages go. Without any, each returns to its source. */
export interface ReplayDestinations {
  /** Takes the messages in place of their source, except those of a queue that the user did not name. */
  readonly to?: SqsQueue;
  /** Lets `to` take the messages of every queue. */
  readonly anySource?: boolean;
  /** Takes the messages that record no source. */
  readonly fallbackTo?: SqsQueue;
}

export type ReplayRoute = { readonly kind: 'send'; readonly queue: SqsQueue } | NoRoute;

/** Why a message stays in the DLQ. `owner` is the ARN of the queue that it failed in, or was meant for. */
export type NoRoute =
  | { readonly kind: 'no-source' }
  | { readonly kind: 'owner-not-named'; readonly owner: string }
  | { readonly kind: 'event-for-another-queue'; readonly owner: string }
  | { readonly kind: 'owner-unreachable'; readonly owner: string; readonly error: string };

/** Says where each message of a DLQ is replayed to. docs/guides/dead-letters.md has a table of the outcomes. */
export class Router {
  /** Is set when the user named one of several queues that share the DLQ. Only its messages are replayed. */
  public readonly onlyFrom?: SqsQueue;
  /** The ARN of the queue that a message with no recorded source came from, where it can be only one. */
  public readonly presumedSource?: string;
  /** The ARN of the queue that the user named: the work queue itself, or by way of a DLQ that nothing else feeds. */
  public readonly namedSource?: string;
  /** Each source queue is looked up once. The keys are ARNs. */
  private readonly routesBack = new Map<string, Promise<ReplayRoute>>();

  /** Throws if the destinations cannot work for this DLQ. */
  constructor(
    private readonly dlq: DeadLetterQueue,
    public readonly destinations: ReplayDestinations,
  ) {
    const { queue, sources, namedWorkQueue } = dlq;
    const { to, fallbackTo } = destinations;
    if (to) refuseUnfitDestination(queue, to, '--to');
    if (fallbackTo) refuseUnfitDestination(queue, fallbackTo, '--fallback-to');
    if (!to && !fallbackTo && !namedWorkQueue && sources?.length === 0) {
      throw new InputError(
        `No queue has ${queue.name} as its DLQ, so its messages have no source to return to. ` +
          'Name a queue with --fallback-to.',
      );
    }
    this.onlyFrom = isShared(dlq) ? namedWorkQueue : undefined;
    this.presumedSource = presumedSource(dlq);
    this.namedSource = namedWorkQueue?.arn ?? this.presumedSource;
  }

  /** Whether some messages may have to stay because of the queue that they failed in. */
  public get excludesSomeSources(): boolean {
    const { to, anySource } = this.destinations;
    return Boolean(this.onlyFrom || (to && !anySource));
  }

  /** Whether we must see the source of each message to route it, which rules out a move task. */
  public get needsEachSource(): boolean {
    return this.excludesSomeSources || this.destinations.fallbackTo !== undefined;
  }

  /** The queue that the user chose for messages that record no source, if any. */
  public get queueForSourceless(): SqsQueue | undefined {
    const { to, fallbackTo, anySource } = this.destinations;
    // To send one queue's messages elsewhere says nothing of these, which in a shared DLQ may be another's.
    const divertsOneOfSeveral = this.onlyFrom !== undefined && this.onlyFrom.arn !== to?.arn && !anySource;
    return fallbackTo ?? (divertsOneOfSeveral ? undefined : to);
  }

  /** Gives false for another queue's message when the user asked for those of one queue. */
  public includes(message: DlqMessage): boolean {
    return !this.onlyFrom || !failedElsewhere(this.dlq, message);
  }

  public async routeOf(message: DlqMessage): Promise<ReplayRoute> {
    const source = recordedSource(this.dlq, message);
    if (source === undefined) return this.routeWithoutSource(message);
    const { to } = this.destinations;
    if (!to) return this.routeBackTo(source);
    return this.mayTake(to, source) ? { kind: 'send', queue: to } : { kind: 'owner-not-named', owner: source };
  }

  /** SQS records no source on what a service failed to deliver, or on what a program sent to the DLQ. */
  private routeWithoutSource(message: DlqMessage): ReplayRoute | Promise<ReplayRoute> {
    const intended = intendedQueue(message);
    const chosen = intended ? (this.destinations.fallbackTo ?? this.destinations.to) : this.queueForSourceless;
    if (!chosen) {
      const presumed = wasLeftByService(message) ? undefined : this.presumedSource;
      return presumed ? this.routeBackTo(presumed) : { kind: 'no-source' };
    }
    if (intended && !this.mayTake(chosen, intended)) return { kind: 'event-for-another-queue', owner: intended };
    return { kind: 'send', queue: chosen };
  }

  /** A queue may take another's messages only if the user named that other queue, or allowed any source. */
  private mayTake(destination: SqsQueue, owner: string): boolean {
    return owner === destination.arn || owner === this.namedSource || Boolean(this.destinations.anySource);
  }

  private routeBackTo(owner: string): Promise<ReplayRoute> {
    const route = this.routesBack.get(owner) ?? this.lookUpOwner(owner);
    this.routesBack.set(owner, route);
    return route;
  }

  private async lookUpOwner(owner: string): Promise<ReplayRoute> {
    try {
      return { kind: 'send', queue: await openQueue(this.dlq.queue.sqs, owner) };
    } catch (error) {
      return { kind: 'owner-unreachable', owner, error: (error as Error).message };
    }
  }
}

function refuseUnfitDestination(dlq: SqsQueue, destination: SqsQueue, flag: string): void {
  if (destination.arn === dlq.arn) {
    throw new InputError(`${flag} names ${dlq.name} itself. Name the queue that should get its messages.`);
  }
  if (destination.fifo && !dlq.fifo) {
    throw new InputError(
      `${destination.name} is FIFO and ${dlq.name} is not. ` +
        'Export the messages, give each a "groupId", and import them.',
    );
  }
}
