import { MINUTE } from '../../common/duration';
import { truncated } from '../../common/text';
import { SampleMessage } from '../../drills/harness/drilled-queue';
import { DrillRun } from '../../drills/harness/run';
import { Steps } from '../../drills/harness/steps';
import { ConsumerFailure, EmulatorEvent, FailedCallEvent, Invocation, LogEvent } from '../../emulator';

/** On top of the queue's delay and the batching window. It is longer than any timeout. */
const TIME_ALLOWED = 100 * MINUTE;
const LONGEST_QUOTE = 200;
/** The codes with which AWS's services say that a policy does not allow a call. */
const DENIAL = /AccessDenied|AuthorizationError/;
/** Node prints these itself, through `console.error`. */
const NODE_WARNING = /^\(node:\d+\) /;
/** How users' code, in any language, tends to log a failure that it has caught. */
const TELLS_OF_FAILURE = /error|exception|traceback|fail|invalid|malformed|could not|cannot|unable/i;
/** What JSON parsers say of text that is cut off, for code that logs only an error's message. */
const PARSER_COMPLAINT = /unterminated|unexpected (end|token)|expecting|end-of-input/i;

/** What a function's own code did with one message, on its first try. */
export class Attempt {
  /** Undefined if the message never reached the code, which is then the stack's fault. */
  public readonly invocation: Invocation | undefined;

  constructor(
    readonly message: SampleMessage,
    readonly origin: number,
    /** Undefined if the message was processed. */
    readonly failure: ConsumerFailure | undefined,
    private readonly events: readonly EmulatorEvent[],
    private readonly run: DrillRun,
  ) {
    const invocations = events.flatMap((event) => (event.type === 'completed' ? [event.invocation] : []));
    this.invocation = invocations.find(({ deliveries }) => deliveries[0]?.message.origin === origin);
  }

  /** The first call that a role did not allow, by this code or by a function that it invoked. */
  public get deniedCall(): FailedCallEvent | undefined {
    return this.events.filter((event) => event.type === 'call-failed').find(({ code }) => DENIAL.test(code));
  }

  public get logs(): string[] {
    return this.logEvents.map(({ text }) => text);
  }

  public get loggedFailures(): string[] {
    const isFailure = ({ level, text }: LogEvent): boolean =>
      level === 'error' || TELLS_OF_FAILURE.test(text) || PARSER_COMPLAINT.test(text);
    return this.logEvents.filter(isFailure).map(({ text }) => text);
  }

  /** The bodies that it sent or published. Only a message from an invocation has `hops`. */
  public get sent(): string[] {
    return this.events.flatMap((event) => {
      if (event.type === 'published' && event.content.hops) return [event.content.body];
      return event.type === 'sent' && event.message.details.hops ? [event.message.body] : [];
    });
  }

  /** The code listed failed records, whether or not its mapping reads that list. */
  public get listsFailures(): boolean {
    const outcome = this.invocation?.outcome;
    const response = outcome?.kind === 'returned' ? (outcome.response as { batchItemFailures?: unknown[] }) : undefined;
    return Boolean(response?.batchItemFailures?.length);
  }

  private get logEvents(): LogEvent[] {
    return this.events.filter((event) => event.type === 'logged').filter(({ text }) => !NODE_WARNING.test(text));
  }

  /** The code's text as part of a sentence: one short line, with no secret, stack trace or full stop. */
  public quote(text: string): string {
    const withoutStack = this.run.emulator.conceal(text).replace(/\n\s+at [^]*/, '');
    const oneLine = withoutStack.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
    return truncated(oneLine, LONGEST_QUOTE);
  }
}

/** Sends the message alone, waits for its first outcome, and takes it away so that it is not tried again. */
export function* attempt(run: DrillRun, sample: SampleMessage): Steps<Attempt> {
  const eventsBefore = run.events.length;
  const tracked = run.send(sample);
  const timeAllowed = run.queue.settings.delay + run.batchingWindow + TIME_ALLOWED;
  yield* run.wait(timeAllowed, () => !tracked.isPending || tracked.lastFailure !== undefined);
  const events = run.events.slice(eventsBefore);
  run.queue.purge();
  // The purge is the trial's own doing, and no part of the message's story.
  run.events.length = eventsBefore + events.length;
  return new Attempt(sample, tracked.origin, tracked.lastFailure, events, run);
}
