import { AsyncEvent, AsyncFunction, Destination } from './async-event';
import { FunctionDefinition, Handler, Invocation, InvokeRequest, InvocationOutcome } from './invocation';
import { Caller } from '../../aws/iam/access';
import { LAMBDA } from '../../aws/limits';
import { Clock, millis } from '../clock';
import { Ids } from '../ids';
import { DeliveryWorld } from '../routes/delivery';
import { Content } from '../sqs/message';

/** A number of invocations that may still start. */
interface Concurrency {
  free: number;
}

export interface FunctionWorld extends DeliveryWorld {
  /** What the functions without a reservation share. */
  readonly unreservedConcurrency: Concurrency;
}

/** A Lambda function: its concurrency, its timeout and its asynchronous retries. What it does is up to its handler. */
export class EmulatedFunction implements AsyncFunction {
  public readonly arn: string;
  public readonly label: string;
  public readonly timeout: number;
  public readonly caller: Caller;
  public readonly clock: Clock;
  public readonly ids: Ids;
  public running = 0;
  public invocations = 0;
  /** Until this time, every invocation is throttled, as if other functions had used up the account's concurrency. */
  public throttledUntil = 0;
  /** Where asynchronous invocations report to. */
  public readonly destinations: Destination[] = [];
  /** The asynchronous events that are running, or wait for an attempt. */
  public readonly asyncEvents = new Set<AsyncEvent>();
  private readonly capacity: Concurrency;
  private handler?: Handler;
  private readonly handlerWatchers: (() => void)[] = [];

  constructor(
    readonly world: FunctionWorld,
    readonly definition: FunctionDefinition,
  ) {
    this.arn = definition.arn;
    this.label = definition.label;
    this.timeout = definition.timeout;
    this.caller = definition.caller;
    this.clock = world.clock;
    this.ids = world.ids;
    const reserved = definition.reservedConcurrency;
    this.capacity = reserved === undefined ? world.unreservedConcurrency : { free: reserved };
  }

  /** Without a handler, its mappings do not poll, and an asynchronous event is only recorded as delivered. */
  public get hasHandler(): boolean {
    return this.handler !== undefined;
  }

  /** Gives the handler that it replaces. */
  public handle(handler: Handler | undefined): Handler | undefined {
    const replaced = this.handler;
    this.handler = handler;
    for (const notify of this.handlerWatchers) notify();
    return replaced;
  }

  /** Takes the handler away, unless another has replaced it. */
  public release(handler: Handler): void {
    if (this.handler === handler) this.handle(undefined);
  }

  /** See `Handler.admits`. */
  public admits(retry: () => void): boolean {
    return this.handler?.admits?.(retry) ?? true;
  }

  public onHandlerChange(notify: () => void): void {
    this.handlerWatchers.push(notify);
  }

  /** Starts an invocation, or returns false if the function is throttled. `done` is never called synchronously. */
  public invoke(
    { event, deliveries = [], readsResponse = false, hops = 0, origin, serial }: InvokeRequest,
    done: (outcome: InvocationOutcome) => void,
  ): boolean {
    const { world, capacity, handler } = this;
    const { clock } = world;
    if (capacity.free <= 0 || !handler || clock.now < this.throttledUntil) {
      world.emit({
        type: 'throttled',
        at: clock.now,
        functionArn: this.arn,
        label: this.label,
        messages: deliveries.map(({ message }) => message),
      });
      return false;
    }
    capacity.free--;
    this.running++;
    this.invocations++;
    const deadline = clock.now + millis(this.timeout);
    const timeOut = (): void => invocation.complete({ kind: 'timed-out' });
    let timeout = clock.at(deadline, timeOut);
    const invocation: Invocation & { outcome: InvocationOutcome | undefined; deadline: number } = {
      fn: this,
      serial: serial ?? world.ids.nextSerial(),
      deliveries,
      readsResponse,
      event,
      hops: hops + 1,
      origin,
      startedAt: clock.now,
      deadline,
      outcome: undefined,
      setDeadline: (time) => {
        timeout.cancel();
        invocation.deadline = time;
        if (time < Infinity && !invocation.outcome) timeout = clock.at(time, timeOut);
      },
      complete: (outcome) => {
        if (invocation.outcome) return;
        invocation.outcome = outcome;
        timeout.cancel();
        // No invocation takes less than a millisecond, so a loop of them cannot stop the clock.
        clock.at(invocation.startedAt + 1, () => {
          capacity.free++;
          this.running--;
          world.emit({ type: 'completed', at: clock.now, invocation, outcome });
          done(outcome);
        });
      },
    };
    world.emit({ type: 'invoked', at: clock.now, invocation });
    if (hops < LAMBDA.recursionLimit || this.definition.allowsRecursion) {
      handler(invocation);
    } else {
      invocation.complete({
        kind: 'threw',
        error: new Error(`Lambda stopped a recursive loop after ${LAMBDA.recursionLimit} invocations`),
      });
    }
    return true;
  }

  /** Invokes it as SNS, S3 and EventBridge do. `source` is the message that the event was made from. */
  public invokeAsync(payload: unknown, source: Content): void {
    if (this.handler) new AsyncEvent(this, payload, source);
  }
}
