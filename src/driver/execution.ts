import { ApiRequest, ApiResponse } from '../aws/http';
import { Caller } from '../aws/iam/access';
import { Clock, Invocation, LogLevel, Timer, World } from '../emulator';

export type EnvironmentVariables = Record<string, string | undefined>;

/** Code that reads the time this often while the clock stands still is in a loop that waits for it to move. */
const BUSY_WAIT_READS = 2_000_000;

export interface ExecutionDefinition {
  /** What people call the function or worker. */
  readonly label: string;
  readonly env: EnvironmentVariables;
  /** The caller of its SDK calls. */
  readonly caller: Caller;
  /** How many Lambda invocations led to it. */
  readonly hops?: number;
  /** The invocation that it runs, if it runs one. */
  readonly invocation?: Invocation;
  /** Called with an error that would crash a real process, such as one thrown in a timer's callback. */
  readonly crash: (error: unknown) => void;
  /** Records what its code prints. */
  readonly log?: (text: string, level: LogLevel | undefined) => void;
  /** Called when its code exits the process with status 0. @default that is a crash too */
  readonly exitCleanly?: () => void;
}

/** What an execution needs from whoever moves the clock around it. */
export interface ExecutionHost {
  readonly world: World;
  /** Runs a user's code as part of the execution. */
  run(execution: Execution, code: () => void): void;
  /** Keeps the clock where it is until code that was just woken has had its turn. */
  yieldToCode(): void;
  /** Lets the clock move on without waiting for the execution's real I/O. */
  stopWaitingFor(execution: Execution): void;
  /** Answers a request that the execution's code made through an SDK. `signal` is aborted if the client hangs up. */
  callAws(execution: Execution, request: ApiRequest, signal?: AbortSignal): Promise<ApiResponse>;
}

/**
 * One run of a user's code: a Lambda invocation, a worker's job or a program. It has its own environment variables,
 * timers and AWS identity. Once it has ended, its timers never fire and its SDK calls are never answered.
 */
export class Execution {
  public readonly clock: Clock;
  /** What libraries keep for the length of one invocation. */
  public readonly values = new Map<unknown, unknown>();
  public ended = false;
  /** A program's main function has returned, and only what it started goes on. */
  public returned = false;
  /** For each timer or long poll that it waits for, the function that cancels the wait. */
  private readonly clockWaits = new Set<() => void>();
  private timeout?: Timer;
  private clockReads = { at: -1, count: 0 };

  constructor(
    readonly host: ExecutionHost,
    readonly definition: ExecutionDefinition,
  ) {
    this.clock = host.world.clock;
  }

  /** It has not finished, and has no timer or long poll, so it must be waiting for something outside the emulator. */
  public get waitsOutsideEmulator(): boolean {
    return !this.returned && this.clockWaits.size === 0;
  }

  /** Milliseconds since the start of the emulation, for the user's code to read. */
  public elapsed(): number {
    const { now } = this.clock;
    if (this.clockReads.at !== now) this.clockReads = { at: now, count: 0 };
    if (++this.clockReads.count === BUSY_WAIT_READS) {
      throw new Error(
        `${this.definition.label} spins on the clock, which stands still while code runs. Await a timer instead.`,
      );
    }
    return now;
  }

  /**
   * Records that the code waits for the clock. `cancel` is called if the execution ends first.
   * Returns a function to call when the wait is over.
   */
  public beginWait(cancel: () => void): () => void {
    if (this.ended) cancel();
    else this.clockWaits.add(cancel);
    return () => {
      this.clockWaits.delete(cancel);
      this.host.yieldToCode();
    };
  }

  /** Runs the callback in this execution after so many virtual milliseconds. Returns a function that cancels it. */
  public after(milliseconds: number, callback: () => void): () => void {
    const timer: Timer = this.clock.at(this.clock.now + milliseconds, () => {
      endWait();
      this.host.run(this, callback);
    });
    const endWait = this.beginWait(() => timer.cancel());
    return () => {
      timer.cancel();
      endWait();
    };
  }

  /** Ends it at this time, unless it has ended by then. */
  public endAt(time: number): void {
    this.timeout = this.clock.at(time, () => this.end());
  }

  public end(): void {
    this.ended = true;
    this.timeout?.cancel();
    for (const cancel of this.clockWaits) cancel();
    this.clockWaits.clear();
    this.host.stopWaitingFor(this);
  }
}
