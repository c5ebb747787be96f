import { errorText, FunctionDefinition, InvokeRequest, InvocationOutcome } from './invocation';
import { MessageAttributes } from '../../aws/message';
import { HOUR, MINUTE } from '../../common/duration';
import { millis } from '../clock';
import { deliver, DeliveryWorld } from '../routes/delivery';
import { DeliveryPath } from '../routes/path';
import { Content } from '../sqs/message';

/** The waits before the retries of a failed invocation. */
const RETRY_WAITS = [MINUTE, 2 * MINUTE];
/** In seconds. The wait after a throttle doubles from the first to the longest. */
const FIRST_THROTTLE_WAIT = 1;
const LONGEST_THROTTLE_WAIT = 5 * MINUTE;
const DEFAULT_MAXIMUM_AGE = 6 * HOUR;
const ERROR_MESSAGE_LENGTH = 1024;

/** Where a function reports to. A dead-letter queue gets the event, and a destination a record of the invocation. */
export interface Destination {
  readonly path: DeliveryPath;
  readonly carries: 'event' | 'record';
}

/** What an asynchronous event needs of its function. */
export interface AsyncFunction {
  readonly world: DeliveryWorld;
  readonly definition: FunctionDefinition;
  readonly destinations: readonly Destination[];
  readonly asyncEvents: Set<AsyncEvent>;
  /** Returns false if the function is throttled. */
  invoke(request: InvokeRequest, done: (outcome: InvocationOutcome) => void): boolean;
}

/** How an event ended, as the record for a destination names it. */
type Condition = 'Success' | 'RetriesExhausted' | 'EventAgeExceeded' | 'ZeroReservedConcurrency';

/** One event in Lambda's own queue, from its first attempt until it is reported or discarded. */
export class AsyncEvent {
  private readonly requestSerial: number;
  private readonly expiresAt: number;
  private attempts = 0;
  private outcome?: InvocationOutcome;

  constructor(
    private readonly fn: AsyncFunction,
    readonly payload: unknown,
    readonly source: Content,
  ) {
    const { clock, ids } = fn.world;
    this.requestSerial = ids.nextSerial();
    this.expiresAt = clock.now + millis(fn.definition.maximumEventAge ?? DEFAULT_MAXIMUM_AGE);
    fn.asyncEvents.add(this);
    clock.after(0, () => this.attempt());
  }

  /** @param throttleWait Seconds until the next attempt, should this one be throttled. */
  private attempt(throttleWait = FIRST_THROTTLE_WAIT): void {
    const { fn, payload } = this;
    const { clock } = fn.world;
    if (clock.now > this.expiresAt) return this.report('EventAgeExceeded');
    const { hops, origin } = this.source;
    const request = { event: () => structuredClone(payload), hops, origin, serial: this.requestSerial };
    const started = fn.invoke(request, (outcome) => this.finish(outcome));
    if (started) return;
    if (fn.definition.reservedConcurrency === 0) this.report('ZeroReservedConcurrency');
    else clock.after(throttleWait, () => this.attempt(Math.min(2 * throttleWait, LONGEST_THROTTLE_WAIT)));
  }

  private finish(outcome: InvocationOutcome): void {
    const { world, definition } = this.fn;
    const retryWait = RETRY_WAITS.slice(0, definition.asyncRetries).at(this.attempts++);
    this.outcome = outcome;
    if (outcome.kind === 'returned') this.report('Success');
    else if (retryWait === undefined) this.report('RetriesExhausted');
    else world.clock.after(retryWait, () => this.attempt());
  }

  private report(condition: Condition): void {
    const { source, outcome } = this;
    const { world, definition, destinations } = this.fn;
    this.fn.asyncEvents.delete(this);
    const via = condition === 'Success' ? 'on-success' : 'on-failure';
    const targets = destinations.filter(({ path }) => path.via === via);
    for (const { path, carries } of targets) {
      const message =
        carries === 'event'
          ? { body: JSON.stringify(this.payload), attributes: this.errorAttributes() }
          : { body: this.record(condition) };
      deliver(world, path, { ...message, origin: source.origin, hops: (source.hops ?? 0) + 1 });
    }
    if (via === 'on-failure' && targets.length === 0) {
      const cause = outcome && outcome.kind !== 'returned' ? outcome : ({ kind: 'throttled' } as const);
      world.emit({ type: 'discarded', at: world.clock.now, label: definition.label, content: source, cause });
    }
  }

  private errorAttributes(): MessageAttributes {
    return {
      RequestID: { DataType: 'String', StringValue: this.fn.world.ids.uuid(this.requestSerial) },
      ErrorCode: { DataType: 'Number', StringValue: this.outcome ? '200' : '429' },
      ErrorMessage: { DataType: 'String', StringValue: this.errorMessage().slice(0, ERROR_MESSAGE_LENGTH) },
    };
  }

  private record(condition: Condition): string {
    const { outcome } = this;
    const { world, definition } = this.fn;
    const functionArn = `${definition.arn}:$LATEST`;
    const functionError = outcome?.kind === 'returned' ? undefined : 'Unhandled';
    const requestId = world.ids.uuid(this.requestSerial);
    return JSON.stringify({
      version: '1.0',
      timestamp: new Date(world.clock.timestamp).toISOString(),
      requestContext: { requestId, functionArn, condition, approximateInvokeCount: this.attempts },
      requestPayload: this.payload,
      responseContext: outcome && { statusCode: 200, executedVersion: '$LATEST', functionError },
      responsePayload: outcome && this.responsePayload(outcome),
    });
  }

  private responsePayload(outcome: InvocationOutcome): unknown {
    return outcome.kind === 'returned' ? (outcome.response ?? null) : { errorMessage: this.errorMessage() };
  }

  private errorMessage(): string {
    const { outcome, fn } = this;
    if (!outcome) return 'Rate Exceeded.';
    return outcome.kind === 'threw'
      ? errorText(outcome.error)
      : `Task timed out after ${fn.definition.timeout.toFixed(2)} seconds`;
  }
}
