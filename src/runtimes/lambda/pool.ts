import { availableParallelism } from 'node:os';
import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { ExecutionEnvironment, RunnableFunction } from './environment';
import { Invocation, InvocationOutcome } from '../../emulator';
import { AwsClient } from '../aws-endpoint';
import { ProcessHost } from '../host';

const PROCESSES_PER_CORE = 4;
/** Even on one core, a mapping's first five batches run side by side. */
const LEAST_CAP = 8;
/** In real milliseconds. A start costs more than most invocations, so one waits this long for a busy process. */
const GRACE = 50;
/** In real milliseconds. A process that is in demand keeps its place this long before another function gets it. */
const TURN = 1000;

interface Job {
  readonly invocation: Invocation;
  readonly since: number;
  /** The process that invoked it and waits for it. */
  readonly invoker?: AwsClient;
}

/** The processes of one function, and its invocations that wait for one. */
class Lane {
  public readonly waiting: Job[] = [];
  public readonly idle: ExecutionEnvironment[] = [];
  /** The functions that have invoked it. */
  public readonly callers = new Set<Lane>();
  public size = 0;
  /** When its first process was ready. Until then no second one is started, unless that takes a whole turn. */
  public warmSince = Infinity;

  constructor(readonly runnable: RunnableFunction) {}

  /** A function that calls it is at work, so an idle process is about to be needed again. */
  public get isOnCall(): boolean {
    for (const caller of this.callers) if (caller !== this && caller.size > caller.idle.length) return true;
    return false;
  }

  /** When the job may have a process of its own. */
  public startTimeOf({ since }: Job): number {
    return this.size === 0 ? since : Math.min(since + TURN, Math.max(since, this.warmSince) + GRACE);
  }
}

/**
 * Gives invocations their processes. Their number is capped, and an invocation that finds none free waits, with its
 * timeout stopped. A process that invokes a function lends it its own place, so a chain of them cannot deadlock.
 */
export class Pool {
  /** The lane that has gone longest without a new process comes first. */
  private readonly lanes = new Map<RunnableFunction, Lane>();
  private readonly environments = new Set<ExecutionEnvironment>();
  /** By invoker, the invocation that has its place. */
  private readonly loans = new WeakMap<AwsClient, Invocation>();
  /** The mappings that were told to wait, in the order in which they asked. */
  private readonly refused = new Set<() => void>();
  /** Settles when every process that has been killed is gone. */
  private lastExit = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private wakeAt = Infinity;
  private isClosed = false;
  private isDispatching = false;

  constructor(
    private readonly host: ProcessHost,
    readonly cap = Math.max(LEAST_CAP, PROCESSES_PER_CORE * availableParallelism()),
  ) {}

  public submit(runnable: RunnableFunction, invocation: Invocation): void {
    if (this.isClosed) return invocation.complete(stopped());
    const invoker = this.host.endpoint.invoker ?? this.indirectInvokerOf(invocation);
    const job = { invocation, invoker, since: performance.now() };
    invocation.setDeadline(Infinity);
    const { waiting, callers } = this.laneOf(runnable);
    if (invoker instanceof ExecutionEnvironment) callers.add(this.laneOf(invoker.runnable));
    if (invoker) waiting.unshift(job);
    else waiting.push(job);
    this.dispatch();
  }

  /** See `Handler.admits`. A virtual clock stands still while invocations wait, so there they all may. */
  public admits(retry: () => void): boolean {
    if (this.host.timekeeper.isVirtual || this.hasRoom) return true;
    this.refused.add(retry);
    return false;
  }

  /** Starts a process without an invocation. Gives the error, if it does not start. */
  public tryOut(runnable: RunnableFunction): Promise<Error | undefined> {
    if (this.taken >= this.cap) void this.spare()?.end();
    return new Promise((resolve) => this.start(this.laneOf(runnable), undefined, resolve));
  }

  /** Kills the process of an invocation that has ended without it, as at a virtual deadline. */
  public abandon(invocation: Invocation): void {
    for (const environment of this.environments) {
      if (environment.invocation === invocation) void environment.end();
    }
  }

  public async close(): Promise<void> {
    this.isClosed = true;
    this.wakeAfter(Infinity);
    const unstarted = [...this.lanes.values()].flatMap(({ waiting }) => waiting.splice(0));
    for (const { invocation } of unstarted) invocation.complete(stopped());
    this.host.activity.set(this, false);
    await Promise.all([...this.environments].map((environment) => environment.end(stopped())));
    await this.lastExit;
  }

  private get hasRoom(): boolean {
    let load = this.environments.size;
    for (const { waiting, idle } of this.lanes.values()) load += waiting.length - idle.length;
    return load < this.cap;
  }

  /** In a test, a process can invoke a handler of the test's own, which then invokes one of ours. */
  private indirectInvokerOf(invocation: Invocation): AwsClient | undefined {
    if (!this.host.timekeeper.isVirtual) return undefined;
    return [...this.environments].reverse().find((environment) => environment.mayAwait(invocation));
  }

  private laneOf(runnable: RunnableFunction): Lane {
    if (!this.lanes.has(runnable)) this.lanes.set(runnable, new Lane(runnable));
    return this.lanes.get(runnable)!;
  }

  private dispatch(): void {
    if (this.isClosed || this.isDispatching) return;
    this.isDispatching = true;
    const now = performance.now();
    const lanes = [...this.lanes.values()].filter(({ waiting }) => waiting.length > 0);
    // A function without any process goes first, or a busy one could keep them all for ever.
    for (const lane of lanes.filter(({ size }) => size === 0)) this.startFirstJob(lane);
    for (const { waiting, idle } of lanes) {
      while (waiting.length > 0 && idle.length > 0) idle.pop()!.run(this.take(waiting, 0));
    }
    const nextStart = Math.min(...lanes.map((lane) => this.grow(lane, now)));
    while (this.taken > this.cap && this.spare()) void this.spare()!.end();
    this.isDispatching = false;
    this.host.activity.set(this, nextStart < Infinity);
    this.wakeAfter(Math.min(nextStart, this.refused.size > 0 && this.hasRoom ? now + GRACE : Infinity));
  }

  /** Starts processes for the jobs that have waited long enough. Gives the time at which the next one will have. */
  private grow(lane: Lane, now: number): number {
    while (lane.waiting.length > 0) {
      const index = this.isFull ? this.indexOfBorrower(lane) : 0;
      if (index < 0) break;
      const startTime = lane.startTimeOf(lane.waiting[index]);
      // The wait of a job that was invoked counts against its invoker's timeout.
      if (startTime > now && !lane.waiting[index].invoker) return startTime;
      if (this.taken >= this.cap) void this.spare()?.end();
      this.start(lane, this.take(lane.waiting, index));
    }
    return Infinity;
  }

  private startFirstJob(lane: Lane): void {
    while (this.taken >= this.cap && this.spare()) void this.spare()!.end();
    if (this.taken < this.cap) this.start(lane, this.take(lane.waiting, 0));
  }

  private get isFull(): boolean {
    return this.taken >= this.cap && !this.spare();
  }

  private indexOfBorrower({ waiting }: Lane): number {
    const mayBorrow = ({ invoker }: Job): boolean => {
      const loan = invoker && this.loans.get(invoker);
      return invoker !== undefined && (loan === undefined || loan.outcome !== undefined);
    };
    return waiting[0].invoker ? waiting.findIndex(mayBorrow) : -1;
  }

  private take(waiting: Job[], index: number): Invocation {
    const [{ invocation, invoker }] = waiting.splice(index, 1);
    if (invoker) this.loans.set(invoker, invocation);
    return invocation;
  }

  /** An idle process that is on call keeps the place that its caller lent, or each call would be a cold start. */
  private keepsLoans(lane: Lane): boolean {
    return lane.isOnCall && this.environments.size <= 2 * this.cap;
  }

  /** The places in use, of which there are `cap`. */
  private get taken(): number {
    let taken = this.environments.size;
    for (const lane of this.lanes.values()) if (this.keepsLoans(lane)) taken -= lane.idle.length;
    return taken;
  }

  /** An idle process that may make way: its function has no work for it, or it has had its turn. */
  private spare(): ExecutionEnvironment | undefined {
    const lanes = [...this.lanes.values()].filter((lane) => !this.keepsLoans(lane));
    const unwanted = lanes.find(({ waiting, idle }) => idle.length > 0 && waiting.length === 0);
    return unwanted?.idle[0] ?? lanes.flatMap(({ idle }) => idle).find(hasHadItsTurn);
  }

  private start(lane: Lane, invocation: Invocation | undefined, onStarted?: (error?: Error) => void): void {
    const environment: ExecutionEnvironment = new ExecutionEnvironment(
      this.host,
      lane.runnable,
      {
        room: this.lastExit,
        onReady: () => {
          lane.warmSince = Math.min(lane.warmSince, performance.now());
          onStarted?.();
          this.dispatch();
        },
        onIdle: () => {
          lane.idle.push(environment);
          this.dispatch();
          if (hasHadItsTurn(environment)) this.callRefused();
        },
        onEnd: (error) => {
          this.environments.delete(environment);
          this.lastExit = this.lastExit.then(() => environment.end());
          if (lane.idle.includes(environment)) lane.idle.splice(lane.idle.indexOf(environment), 1);
          if (--lane.size === 0) lane.warmSince = Infinity;
          onStarted?.(error);
          this.dispatch();
        },
      },
      invocation,
    );
    this.environments.add(environment);
    lane.size++;
    this.lanes.delete(lane.runnable);
    this.lanes.set(lane.runnable, lane);
  }

  private callRefused(): void {
    for (const retry of [...this.refused]) {
      if (!this.hasRoom) return;
      this.refused.delete(retry);
      retry();
    }
  }

  /** Keeps an earlier timer, so that a busy pool does not set one for each invocation. */
  private wakeAfter(time: number): void {
    if (time >= this.wakeAt && !this.isClosed) return;
    clearTimeout(this.timer);
    this.wakeAt = time;
    if (time === Infinity) return;
    const wake = (): void => {
      this.wakeAt = Infinity;
      this.callRefused();
      this.dispatch();
    };
    this.timer = setTimeout(() => this.host.timekeeper.change(wake), Math.ceil(time - performance.now()));
  }
}

function hasHadItsTurn({ createdAt }: ExecutionEnvironment): boolean {
  return performance.now() - createdAt >= TURN;
}

function stopped(): InvocationOutcome {
  return { kind: 'threw', error: new Error('Its process was stopped.') };
}
