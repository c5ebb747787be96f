import { performance } from 'node:perf_hooks';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { currentExecution, runInExecution } from './current-execution';
import { Execution, ExecutionDefinition, ExecutionHost } from './execution';
import { patchGlobals } from './patches';
import { RealIo } from './real-io';
import { checkRealIoOnNewerNode } from './real-io-check';
import { UnseenWork } from './unseen-work';
import { ApiRequest, ApiResponse } from '../aws/http';
import { millis, World } from '../emulator';

/** In real seconds. */
const DEFAULT_IO_LIMIT = 4;
/** The same while a module is imported, which a test runner may have to compile first. */
const DEFAULT_LOADING_LIMIT = 60;
/** In real milliseconds. A longer gap between two checks on I/O was spent computing, so it counts as this much. */
const LONGEST_COUNTED_WAIT = 20;
/** While it waits for real I/O, the driver sleeps after this many checks, so that it does not keep a core busy. */
const CHECKS_PER_SLEEP = 8;

/** Answers the requests of the SDK clients that a user's code made for itself. */
export type Transport = (request: ApiRequest, execution: Execution, signal?: AbortSignal) => Promise<ApiResponse>;

export interface DriverOptions {
  /** Real seconds for which the clock stands still at one instant while code waits on real I/O. @default 4 */
  readonly ioLimit?: number;
  /** @default every call is refused */
  readonly transport?: Transport;
}

/** Moves an emulator's clock around users' asynchronous code: time passes only once that code can do no more. */
export class Driver implements ExecutionHost {
  /** The executions whose real I/O holds the clock. */
  private readonly running = new Set<Execution>();
  private readonly io = new RealIo(() => currentExecution()?.host === this);
  private readonly unseenWork = new UnseenWork();
  /** The executions that are importing a handler's module. */
  private readonly loading = new Set<Execution>();
  private watchingIo = false;
  /** A user's code was woken, and has not yet run as far as it can. */
  private codeIsAwake = false;
  /** Work in other processes that the clock waits for. */
  private readonly holds = new Set<Promise<void>>();
  private failure?: { readonly error: unknown };
  private unfinishedAdvances = 0;
  private lastAdvance: Promise<unknown> = Promise.resolve();

  constructor(
    readonly world: World,
    private readonly options: DriverOptions = {},
  ) {}

  /** How many calls of `advance` have not finished. */
  public get advancing(): number {
    return this.unfinishedAdvances;
  }

  /** Lets so many seconds pass, or stops as soon as `done` holds, and says whether it did. Calls take turns. */
  public async advance(seconds: number, done?: () => boolean): Promise<boolean> {
    const caller = currentExecution();
    if (caller) {
      throw new Error(`${caller.definition.label} cannot advance the clock that it runs on. Await a timer instead.`);
    }
    this.unfinishedAdvances++;
    const advance = this.lastAdvance
      .then(() => this.runUntil(this.world.clock.now + millis(seconds), done))
      .finally(() => this.unfinishedAdvances--);
    this.lastAdvance = advance.catch(() => {});
    return advance;
  }

  /**
   * Runs `work` in a new execution, which lasts until someone ends it. It starts from a timer of its own, so that code
   * that never waits on the clock does not overlap with other code.
   */
  public start(definition: ExecutionDefinition, work: (execution: Execution) => void): Execution {
    const execution = new Execution(this, definition);
    execution.after(0, () => {
      this.running.add(execution);
      work(execution);
    });
    return execution;
  }

  public run(execution: Execution, code: () => void): void {
    this.yieldToCode();
    this.prepareForRealCode();
    try {
      runInExecution(execution, code);
    } catch (error) {
      execution.definition.crash(error);
    }
  }

  public yieldToCode(): void {
    this.codeIsAwake = true;
  }

  /** Keeps the clock where it is, for work in another process, until the returned function is called. */
  public holdClock(): () => void {
    let release: () => void;
    const hold = new Promise<void>((resolve) => (release = resolve));
    this.holds.add(hold);
    this.yieldToCode();
    return () => {
      this.holds.delete(hold);
      release();
    };
  }

  public stopWaitingFor(execution: Execution): void {
    this.running.delete(execution);
  }

  /** Holds the clock until the import is over, however the test runner does it, unless it waits on the clock itself. */
  public waitForLoader<T>(execution: Execution, loaded: Promise<T>): Promise<T> {
    this.loading.add(execution);
    return loaded.finally(() => this.loading.delete(execution));
  }

  public async callAws(execution: Execution, request: ApiRequest, signal?: AbortSignal): Promise<ApiResponse> {
    if (!this.options.transport) {
      throw new Error(`${execution.definition.label} calls AWS, but no emulated API is connected.`);
    }
    return this.options.transport(request, execution, signal);
  }

  /** Makes `advance` reject. This is for a mistake in the test, rather than a failure to emulate. */
  public fail(error: unknown): void {
    this.failure ??= { error };
    this.yieldToCode();
  }

  private async runUntil(time: number, done?: () => boolean): Promise<boolean> {
    const { clock } = this.world;
    const mustPause = (): boolean => this.codeIsAwake || Boolean(done?.());
    try {
      if (this.running.size > 0) this.prepareForRealCode();
      // SDK calls that the test made and has not awaited come first.
      await nextTurn();
      for (;;) {
        if (this.codeIsAwake) await this.letCodeRun();
        if (done?.()) return true;
        const paused = clock.runUntil(time, mustPause);
        if (!paused) return false;
      }
    } finally {
      this.watchingIo = false;
      this.io.stop();
    }
  }

  /** This waits until there is real code to run, so that a test with only modelled handlers pays for none of it. */
  private prepareForRealCode(): void {
    if (this.watchingIo) return;
    this.watchingIo = true;
    checkRealIoOnNewerNode();
    patchGlobals();
    this.io.start();
  }

  /** Waits until users' code has finished or waits on the clock. */
  private async letCodeRun(): Promise<void> {
    await nextTurn();
    while (this.running.size > 0 || this.holds.size > 0) {
      await this.waitForRealIo();
      const mayHaveWoken = await (this.holds.size > 0
        ? Promise.all(this.holds)
        : this.unseenWork.wait(() => this.waitingForUnseenWork()));
      if (!mayHaveWoken && this.holds.size === 0) break;
      await nextTurn();
    }
    this.codeIsAwake = false;
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure.error;
  }

  private async waitForRealIo(): Promise<void> {
    let waited = 0;
    for (let checks = 1; this.waitsForRealIo(); checks++) {
      const before = performance.now();
      await (checks % CHECKS_PER_SLEEP === 0 ? sleep(1) : nextTurn());
      waited += Math.min(performance.now() - before, LONGEST_COUNTED_WAIT);
      const limit = this.options.ioLimit ?? (this.loading.size > 0 ? DEFAULT_LOADING_LIMIT : DEFAULT_IO_LIMIT);
      if (waited >= millis(limit)) this.giveUpOnRealIo(limit);
    }
  }

  /** The labels of the executions that have not finished, and wait neither for the clock nor for any I/O in sight. */
  private waitingForUnseenWork(): string[] {
    if (this.waitsForRealIo()) return [];
    return [...this.running].filter((each) => each.waitsOutsideEmulator).map(({ definition }) => definition.label);
  }

  private waitsForRealIo(): boolean {
    const { running, io } = this;
    if (this.world.pendingIo > 0) return true;
    if (running.size === 0) return false;
    if (io.busy) return true;
    if (this.loading.size > 0 && [...this.loading].every((execution) => execution.waitsOutsideEmulator)) return true;
    // The code may be waiting on something that the test started, such as a connection from `beforeAll`.
    return io.processIsBusy && [...running].some((execution) => execution.waitsOutsideEmulator);
  }

  private giveUpOnRealIo(limit: number): void {
    this.loading.clear();
    for (const execution of this.running) {
      this.stopWaitingFor(execution);
      this.world.addCaveat(execution.definition.label, { kind: 'io-still-open', seconds: limit });
    }
  }
}
