import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers';
import { Countdown } from './countdown';
import { FunctionError } from './errors';
import { MAX_RESPONSE, RESPONSE_TOO_LARGE, RuntimeApi } from './runtime-api';
import { CallOptions } from '../../actions';
import { parseJson } from '../../common/json';
import { Invocation, InvocationOutcome, InvokedFunction, LogLevel, millis } from '../../emulator';
import { AwsClient } from '../aws-endpoint';
import { InvokeMessage, ReportedError, RuntimeMessage } from '../bootstrap/messages';
import { ProcessHost } from '../host';
import { Launcher } from '../launch/launcher';
import { Child } from '../processes/child';
import { Lines } from '../processes/lines';
import { ProgramFactory } from '../programs';
import { isJavaNotice, OutboundProxy } from '../proxy';

/** In seconds. Lambda gives a start this long, and then tries once more within the function's timeout. */
const INIT_LIMIT = 10;

/** A function that can be started in a process. */
export interface RunnableFunction {
  readonly fn: InvokedFunction;
  readonly launcher: Launcher;
  readonly program: ProgramFactory;
  /** Where the user keeps the code, of which the program may run a copy. */
  readonly sourceFolder?: string;
}

export interface EnvironmentOwner {
  /** Settles when the processes that were killed to make room for this one are gone. */
  readonly room: Promise<void>;
  /** It has loaded the function's code. */
  onReady(): void;
  /** It can take an invocation. */
  onIdle(): void;
  /** Its process is being killed. `error` is why, if it never started. */
  onEnd(error: Error | undefined): void;
}

/** One of Lambda's execution environments: a process that runs one function's invocations, one at a time. */
export class ExecutionEnvironment implements AwsClient {
  public readonly createdAt = performance.now();
  public state: 'starting' | 'idle' | 'running' | 'ended' = 'starting';
  /** The one that it runs, or that it was started for. */
  public invocation?: Invocation;
  private readonly accessKey: string;
  private child?: Child;
  private directory?: string;
  private api?: RuntimeApi;
  private proxy?: OutboundProxy;
  private countdown?: Countdown;
  private clockWaits = 0;

  constructor(
    private readonly host: ProcessHost,
    readonly runnable: RunnableFunction,
    private readonly owner: EnvironmentOwner,
    invocation?: Invocation,
  ) {
    this.invocation = invocation;
    this.accessKey = host.endpoint.admit(this);
    this.awaitReady();
    this.spawn().catch((error) => this.crash({ errorType: 'Runtime.InvalidEntrypoint', errorMessage: error.message }));
  }

  /** Only now does the invocation's time start to count. */
  public run(invocation: Invocation): void {
    const { isVirtual, patience = Infinity } = this.host.timekeeper;
    const { fn, serial } = invocation;
    this.invocation = invocation;
    this.state = 'running';
    if (isVirtual) invocation.setDeadline(fn.clock.now + millis(fn.timeout));
    this.countdown = new Countdown(millis(Math.min(fn.timeout, patience)), () => this.timeOut());
    this.reportActivity();

    const requestId = fn.ids.uuid(serial);
    const deadline = Date.now() + millis(fn.timeout);
    const message = {
      requestId,
      functionArn: fn.arn,
      deadline,
      traceId: traceIdOf(requestId),
      event: invocation.event(),
    };
    this.send(message);
  }

  /** Kills the process. An invocation that it has ends with the outcome, if one is given. */
  public end(outcome?: InvocationOutcome): Promise<void> {
    if (this.state !== 'ended') {
      const neverStarted = this.state === 'starting' && outcome?.kind === 'threw';
      this.state = 'ended';
      this.countdown?.pause();
      this.host.endpoint.dismiss(this.accessKey);
      void this.child?.kill();
      this.closeServers();
      if (outcome) this.invocation?.complete(outcome);
      this.owner.onEnd(neverStarted ? (outcome.error as Error) : undefined);
      this.reportActivity();
    }
    return this.child?.exited ?? Promise.resolve();
  }

  public identity(): CallOptions {
    const { invocation } = this;
    const { caller, label } = this.runnable.fn;
    return { caller, label, invocation, lineage: { hops: invocation?.hops } };
  }

  /** Whether the other invocation may have been caused by a call of ours that is still unanswered. */
  public mayAwait({ hops, deliveries }: Invocation): boolean {
    return this.clockWaits > 0 && deliveries.length === 0 && hops > (this.invocation?.hops ?? 0);
  }

  public waitsForClock(isWaiting: boolean): void {
    this.clockWaits += isWaiting ? 1 : -1;
    this.reportActivity();
  }

  private get hasEnded(): boolean {
    return this.state === 'ended';
  }

  private async spawn(): Promise<void> {
    await this.owner.room;
    if (this.hasEnded) return;
    const program = await this.runnable.program(await this.host.endpoint.open());
    this.directory = program.directory;
    this.proxy = new OutboundProxy(this.host, this, program);
    const variables: Record<string, string> = { ...(await this.proxy.open()), AWS_ACCESS_KEY_ID: this.accessKey };
    if (!program.hasPipe) {
      this.api = new RuntimeApi((message) => this.receive(message));
      variables.AWS_LAMBDA_RUNTIME_API = await this.api.open();
    }
    if (this.hasEnded) return this.closeServers();
    this.child = new Child(
      { ...program, variables },
      {
        onOutput: (line) => isJavaNotice(line) || this.log(line),
        onExit: (how) =>
          this.crash({ errorType: 'Runtime.ExitError', errorMessage: `Runtime exited with error: ${how}` }),
      },
    );
    if (this.child.pipe) new Lines(this.child.pipe, (line) => this.receive(parseJson(line) as RuntimeMessage));
  }

  private closeServers(): void {
    this.api?.close();
    this.proxy?.close();
  }

  private send(message: InvokeMessage): void {
    if (this.api) this.api.invoke(message);
    else this.child!.pipe!.write(`${JSON.stringify(message)}\n`);
  }

  private receive(message: RuntimeMessage | undefined): void {
    if (message?.type === 'log') return this.log(message.text, message.level);
    // What it printed before this is read in the same turn of the event loop, and belongs to the same invocation.
    if (message) setImmediate(() => this.host.timekeeper.change(() => this.act(message)));
  }

  private act(message: RuntimeMessage): void {
    this.child?.flushOutput();
    if (message.type === 'ready' && this.state === 'starting') this.becomeReady();
    else if (message.type === 'error' && message.fatal) void this.end(this.failure(message.error));
    else if (message.type === 'error') this.finish(this.failure(message.error));
    else if (message.type === 'response') this.finish(this.outcomeOf(message.json));
  }

  private awaitReady(): void {
    const { fn, launcher } = this.runnable;
    this.state = 'starting';
    const limit = (launcher.initLimit ?? INIT_LIMIT) + Math.min(fn.timeout, INIT_LIMIT);
    const errorMessage = `The function did not start within ${limit} seconds.`;
    this.countdown = new Countdown(millis(limit), () => this.crash({ errorType: 'Sandbox.Timedout', errorMessage }));
    this.reportActivity();
  }

  private becomeReady(): void {
    this.countdown?.pause();
    if (this.invocation) this.run(this.invocation);
    else this.becomeIdle();
    this.owner.onReady();
  }

  private finish(outcome: InvocationOutcome): void {
    if (this.state !== 'running') return;
    this.countdown?.pause();
    this.invocation!.complete(outcome);
    this.invocation = undefined;
    // Some runtimes exit once they have reported an error, as Go's does after a panic. Any other asks for more work.
    if (this.api) this.awaitReady();
    else this.becomeIdle();
  }

  private becomeIdle(): void {
    this.state = 'idle';
    this.reportActivity();
    this.owner.onIdle();
  }

  private crash(error: ReportedError): void {
    if (this.state !== 'ended') this.host.timekeeper.change(() => void this.end(this.failure(error)));
  }

  private get hasVirtualDeadline(): boolean {
    return this.invocation !== undefined && this.invocation.deadline < Infinity;
  }

  /** On a virtual clock, the invocation then waits for its deadline, as it would have on Lambda. */
  private timeOut(): void {
    const { emulator, timekeeper } = this.host;
    const { patience = Infinity } = timekeeper;
    const { label, timeout } = this.runnable.fn;
    if (patience < timeout) emulator.addCaveat(label, { kind: 'io-still-open', seconds: patience });
    timekeeper.change(() => {
      this.child?.flushOutput();
      void this.end(this.hasVirtualDeadline ? undefined : { kind: 'timed-out' });
    });
  }

  private outcomeOf(json: string): InvocationOutcome {
    if (Buffer.byteLength(json) > MAX_RESPONSE) return this.failure(RESPONSE_TOO_LARGE);
    // A custom runtime may answer with nothing, or with text that is no JSON.
    const response = json === '' ? null : parseJson(json);
    return { kind: 'returned', response: response === undefined ? json : response };
  }

  private failure(reported: ReportedError): InvocationOutcome {
    const { launcher, sourceFolder } = this.runnable;
    const remedy = reported.errorType === 'Runtime.ImportModuleError' && launcher.importRemedy;
    const errorMessage = remedy ? `${reported.errorMessage}. ${remedy}` : reported.errorMessage;
    const error = new FunctionError({ ...reported, errorMessage });
    if (this.directory && sourceFolder) error.stack = error.stack!.replaceAll(this.directory, () => sourceFolder);
    return { kind: 'threw', error };
  }

  private log(text: string, level?: LogLevel): void {
    const { emulator, timekeeper } = this.host;
    const { invocation } = this;
    const { label } = this.runnable.fn;
    timekeeper.change(() => emulator.emit({ type: 'logged', at: emulator.clock.now, label, invocation, level, text }));
  }

  /** While it waits on a virtual clock, that clock alone measures its timeout. */
  private reportActivity(): void {
    const hasWork = this.state === 'starting' || this.state === 'running';
    const isWorking = hasWork && this.clockWaits === 0;
    this.host.activity.set(this, isWorking);
    if (isWorking) this.countdown?.resume();
    else if (this.state === 'running' && this.hasVirtualDeadline) this.countdown?.pause();
  }
}

/** X-Ray's header for a trace that is not sampled. */
function traceIdOf(requestId: string): string {
  const digits = requestId.replaceAll('-', '');
  return `Root=1-${digits.slice(0, 8)}-${digits.slice(8)};Parent=${digits.slice(16)};Sampled=0`;
}
