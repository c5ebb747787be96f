import { Driver } from '../driver';
import { processWide } from '../driver/process-wide';
import { Emulator, errorText, Handler, Invocation } from '../emulator';
import { FunctionPlan, onDriver, Runner } from '../runtimes';
import { Settings } from '../settings';
import { LambdaFunction } from '../topology';

type Variables = Readonly<Record<string, string>>;

export interface OwnCodeOptions {
  readonly settings?: Settings;
  /** The most real seconds to wait for one invocation. @default its timeout */
  readonly patience?: number;
}

/** What one test file's copy of this module needs of another's. */
interface ProcessOwner {
  readonly isIdle: boolean;
  close(): Promise<void>;
}

const LINES_OF_LAST_WORDS = 20;

const processOwners = processWide('own-code', () => new Set<ProcessOwner>());

/**
 * The code that an emulator's functions would have on Lambda, in child processes that a virtual clock waits for.
 * It can be closed at any time: the next invocation is then a cold start.
 */
export class OwnCode implements ProcessOwner {
  private openRunner?: Runner;
  private readonly handlers = new Map<object, Handler>();

  constructor(
    private readonly emulator: Emulator,
    private readonly driver: Driver,
    private readonly options: OwnCodeOptions,
  ) {}

  /** Every function of the user's, with its code or the reason why it cannot run. */
  public get plans(): readonly FunctionPlan[] {
    return this.runner.functions;
  }

  public get isIdle(): boolean {
    const isRunning = [...this.emulator.functions.values()].some(({ running }) => running > 0);
    return this.driver.advancing === 0 && !isRunning;
  }

  private get runner(): Runner {
    const { settings, patience } = this.options;
    return (this.openRunner ??= new Runner(this.emulator, {
      timekeeper: onDriver(this.driver, { patience }),
      settings,
    }));
  }

  public planOf({ arn }: Pick<LambdaFunction, 'arn'>): FunctionPlan | undefined {
    return this.plans.find(({ fn }) => fn.arn === arn);
  }

  /** For a function that can run. */
  public handlerFor(fn: LambdaFunction, environment?: Variables): Handler {
    const start: Handler = (invocation) => {
      if (!processOwners.has(this)) this.takeOverFromOthers();
      if (!this.handlers.has(start)) this.handlers.set(start, this.runner.handlerFor(fn, { environment })!);
      this.handlers.get(start)!(invocation);
    };
    // The clock waits after each timer, so a mapping's batches take turns, and no result depends on a race.
    return (invocation) => {
      if (invocation.deliveries.length > 0) this.emulator.clock.after(0, () => start(invocation));
      else start(invocation);
    };
  }

  public async close(): Promise<void> {
    if (!processOwners.delete(this)) return;
    const { runner } = this;
    this.handlers.clear();
    this.openRunner = undefined;
    await runner.close();
  }

  /** Tests need not close an emulation, so a suite would otherwise gather processes until it ends. */
  private takeOverFromOthers(): void {
    for (const other of processOwners) if (other.isIdle) void other.close();
    processOwners.add(this);
  }
}

/** Why an invocation never reached its handler, if its code did not load. `logs` is what the process printed. */
export function loadErrorOf({ outcome, deadline }: Invocation, logs: () => readonly string[]): string | undefined {
  // An invocation gets its deadline only once a process is ready for it.
  if (outcome?.kind !== 'threw' || deadline !== Infinity) return undefined;
  const onlyExited = (outcome.error as Error).name === 'Runtime.ExitError';
  const lastWords = onlyExited ? logs().slice(-LINES_OF_LAST_WORDS) : [];
  return [errorText(outcome.error), ...lastWords].join('\n');
}
