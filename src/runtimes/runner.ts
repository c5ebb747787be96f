import { AsyncResource } from 'node:async_hooks';
import { Activity } from './activity';
import { AwsEndpoint, AwsEndpointOptions } from './aws-endpoint';
import { describeCannotRun } from './code/cannot-run';
import { ContainerWorker } from './container-worker';
import { ProcessHost } from './host';
import { RunnableFunction } from './lambda/environment';
import { Pool } from './lambda/pool';
import { notesOn } from './notes';
import { FunctionPlan, planPrograms, WorkerPlan } from './plan';
import { Programs } from './programs';
import { Timekeeper } from './timekeeper';
import { InputError } from '../aws/errors';
import { chunks } from '../common/chunks';
import { Emulator, Handler } from '../emulator';
import type { Settings } from '../settings';
import { LambdaFunction } from '../topology';

export interface RunnerOptions extends AwsEndpointOptions {
  readonly timekeeper: Timekeeper;
  readonly settings?: Pick<Settings, 'handlers'>;
  /** Runs copies of the code's folders, so that a later edit does not reach a cold start. @default false */
  readonly snapshot?: boolean;
  /** @default four a core, and at least eight */
  readonly maxProcesses?: number;
}

/** A function whose code does not load. */
export interface FailedStart {
  readonly fn: LambdaFunction;
  readonly error: Error;
}

/** Runs the code of an emulator's functions in child processes. It starts nothing until that is needed. */
export class Runner {
  /** Every function but CDK's helpers, and those whose code the emulator brings itself. */
  public readonly functions: readonly FunctionPlan[];
  public readonly workers: readonly WorkerPlan[];
  private readonly host: ProcessHost;
  private readonly pool: Pool;
  private readonly programs: Programs;
  private readonly plans: ReadonlyMap<string, FunctionPlan>;
  private readonly runnables = new Map<FunctionPlan, RunnableFunction>();
  /** What `close` must undo. */
  private readonly cleanUps: (() => unknown)[] = [];
  /**
   * A handler in this process may invoke one of ours, and its patched timers and sockets must not become ours.
   * It is marked as destroyed, which leaves it usable, so that Jest does not report it as an open handle.
   */
  private readonly ownContext = new AsyncResource('Runner').emitDestroy();

  constructor(
    private readonly emulator: Emulator,
    options: RunnerOptions,
  ) {
    const { timekeeper, settings, snapshot, maxProcesses } = options;
    const { functions, workers } = planPrograms(emulator.topology, settings?.handlers ?? []);
    const activity = new Activity(timekeeper);
    this.functions = functions;
    this.workers = workers;
    this.plans = new Map(functions.map((plan) => [plan.fn.arn, plan]));
    this.host = { emulator, timekeeper, activity, endpoint: new AwsEndpoint(emulator, timekeeper, activity, options) };
    this.pool = new Pool(this.host, maxProcesses);
    this.programs = new Programs(emulator, { snapshot });
    const stopListening = emulator.listen((event) => {
      if (event.type !== 'completed' || event.outcome.kind !== 'timed-out') return;
      emulator.clock.after(0, () => this.pool.abandon(event.invocation));
    });
    this.cleanUps.push(stopListening);
  }

  /** How this run differs from Lambda, in sentences. */
  public get notes(): string[] {
    return notesOn(this.functions, (plan) => this.programs.standInsOf(plan));
  }

  /** The files and folders that the code comes from. */
  public get watchPaths(): string[] {
    return [...new Set([...this.functions, ...this.workers].flatMap(({ watchPaths }) => watchPaths))];
  }

  /** A function's process is at work. One that waits on the clock, as in a long poll, is not. */
  public get busy(): boolean {
    return this.host.activity.busy;
  }

  public idle(): Promise<void> {
    return this.host.activity.idle();
  }

  /** Undefined when the function cannot run. `environment` wins over the template and the settings. */
  public handlerFor(
    { arn }: LambdaFunction,
    { environment }: { readonly environment?: Readonly<Record<string, string>> } = {},
  ): Handler | undefined {
    const plan = this.plans.get(arn);
    if (!plan?.launcher) return undefined;
    const runnable = environment ? this.newRunnable(plan, environment) : this.runnableOf(plan);
    const handler: Handler = (invocation) =>
      this.ownContext.runInAsyncScope(() => this.pool.submit(runnable, invocation));
    handler.admits = (retry) => this.pool.admits(retry);
    this.cleanUps.push(() => this.emulator.functions.get(arn)!.release(handler));
    return handler;
  }

  /** Gives each function that can run its handler, unless it has one, and starts the container workers. */
  public install(): void {
    this.host.timekeeper.change(() => {
      for (const { fn } of this.functions) {
        const emulated = this.emulator.functions.get(fn.arn)!;
        if (!emulated.hasHandler) emulated.handle(this.handlerFor(fn));
      }
    });
    for (const plan of this.workers.filter(({ launcher }) => launcher)) {
      const worker = new ContainerWorker(this.host, plan.worker, this.programs.ofWorker(plan));
      this.cleanUps.push(() => worker.stop());
      void worker.start();
    }
  }

  /** The functions whose code cannot run at all, with the reason and the remedy. */
  public get cannotRun(): FailedStart[] {
    return this.functions.flatMap(({ fn, cannotRun }) =>
      cannotRun ? [{ fn, error: new InputError(describeCannotRun(cannotRun)) }] : [],
    );
  }

  /**
   * Loads each function's code once, without invoking it, and lists those that do not start. The code of a function
   * that `starts` turns down is only laid out, which is when a snapshot is taken.
   */
  public async trial(starts: (plan: FunctionPlan) => boolean = () => true): Promise<FailedStart[]> {
    const failures: FailedStart[] = [];
    const tryOut = async (plan: FunctionPlan): Promise<void> => {
      const error = await (starts(plan) ? this.pool.tryOut(this.runnableOf(plan)) : this.layOut(plan));
      if (error) failures.push({ fn: plan.fn, error });
    };
    const runnable = this.functions.filter(({ launcher }) => launcher);
    for (const group of chunks(runnable, this.pool.cap)) await Promise.all(group.map(tryOut));
    return failures;
  }

  /** Takes its handlers off their functions and kills its processes. Their invocations fail. */
  public async close(): Promise<void> {
    const { timekeeper, endpoint } = this.host;
    const ends = timekeeper.change(() => [...this.cleanUps.splice(0).map((cleanUp) => cleanUp()), this.pool.close()]);
    await Promise.all(ends);
    await endpoint.close();
    this.programs.removeFiles();
  }

  private async layOut(plan: FunctionPlan): Promise<Error | undefined> {
    try {
      await this.runnableOf(plan).program(await this.host.endpoint.open());
      return undefined;
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  private runnableOf(plan: FunctionPlan): RunnableFunction {
    if (!this.runnables.has(plan)) this.runnables.set(plan, this.newRunnable(plan));
    return this.runnables.get(plan)!;
  }

  private newRunnable(plan: FunctionPlan, environment?: Readonly<Record<string, string>>): RunnableFunction {
    const fn = this.emulator.functions.get(plan.fn.arn)!;
    const sourceFolder = plan.code?.source.kind === 'folder' ? plan.code.source.path : undefined;
    return { fn, sourceFolder, launcher: plan.launcher!, program: this.programs.ofFunction(plan, environment) };
  }
}
