import { Steps } from '../../drills/harness/steps';
import { Driver } from '../../driver';
import { EmulatedFunction, Emulator, Handler, Invocation } from '../../emulator';
import { prepareForward, StoreOptions, Stores, useStores } from '../../stores';
import { Topology } from '../../topology';
import { OwnCode, OwnCodeOptions } from '../own-code';

export interface RunningCodeOptions extends OwnCodeOptions, StoreOptions {
  /** Variables over and above the template's, for every function. */
  readonly environment?: Readonly<Record<string, string>>;
}

interface Run {
  readonly driver: Driver;
  readonly code: OwnCode;
  /** By function ARN. A consumer that a drill stops and starts again keeps its processes. */
  readonly handlers: Map<string, Handler>;
}

/** Each run of a drill has an emulator of its own, and so its own processes and its own empty tables. */
export class RunningCode {
  private readonly runs = new Map<Emulator, Run>();

  constructor(private readonly options: RunningCodeOptions) {}

  /** Throws `InputError` if calls cannot be forwarded as the options ask. */
  public async checkForward(topology: Topology): Promise<void> {
    const stores = new Stores(this.options);
    if (!stores.forward) return;
    const emulator = new Emulator(topology);
    useStores(emulator, stores);
    await prepareForward(emulator);
  }

  public handlerFor(emulator: Emulator, fn: EmulatedFunction): Handler {
    const isNew = !this.runs.has(emulator);
    if (isNew) this.start(emulator, fn);
    return this.ownHandler(emulator, fn);
  }

  /** Moves the clocks as the steps ask, and ends every process afterwards. */
  public async take<T>(steps: Steps<T>): Promise<T> {
    try {
      let step = steps.next();
      for (; !step.done; step = steps.next()) {
        const { emulator, until, done } = step.value;
        await this.closeAllBut(emulator);
        const driver = this.runs.get(emulator)?.driver;
        if (driver) await driver.advance((until - emulator.clock.now) / 1000, done);
        else emulator.clock.runUntil(until, done);
      }
      return step.value;
    } finally {
      await this.closeAllBut(undefined);
      this.runs.clear();
    }
  }

  /** An invocation that is under way has its outcome already, since the clock does not stop before that. */
  private async closeAllBut(current: Emulator | undefined): Promise<void> {
    for (const [emulator, { code }] of this.runs) if (emulator !== current) await code.close();
  }

  private start(emulator: Emulator, consumer: EmulatedFunction): void {
    const driver = new Driver(emulator);
    useStores(emulator, new Stores(this.options));
    const code = new OwnCode(emulator, driver, this.options);
    this.runs.set(emulator, { driver, code, handlers: new Map() });
    for (const { fn, cannotRun } of code.plans) {
      const other = emulator.functions.get(fn.arn)!;
      if (other === consumer || other.hasHandler || cannotRun) continue;
      // A drill's alarms and events must not set off code, such as one that posts to a chat.
      other.handle((invocation) =>
        isCalledByCode(invocation)
          ? this.ownHandler(emulator, other)(invocation)
          : invocation.complete({ kind: 'returned' }),
      );
    }
  }

  private ownHandler(emulator: Emulator, { arn }: EmulatedFunction): Handler {
    const { code, handlers } = this.runs.get(emulator)!;
    if (!handlers.has(arn)) handlers.set(arn, code.handlerFor(code.planOf({ arn })!.fn, this.options.environment));
    return handlers.get(arn)!;
  }
}

function isCalledByCode({ hops, deliveries }: Invocation): boolean {
  return hops > 1 && deliveries.length === 0;
}
