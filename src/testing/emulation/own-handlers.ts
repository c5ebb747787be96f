import { InputError } from '../../aws/errors';
import { printable } from '../../common/text';
import { Driver } from '../../driver';
import { Emulator, EmulatorEvent, Handler, Invocation } from '../../emulator';
import { loadErrorOf, OwnCode, OwnCodeOptions } from '../../own-code/own-code';
import { describeCannotRun, FunctionPlan } from '../../runtimes';
import { LambdaFunction } from '../../topology';
import { NotChecked } from '../api/emulation';

const OR_STAND_IN = 'A test can also give it other code with handle(…).';

/** The functions of one emulation that run their own code. Code that cannot run fails the test, not the message. */
export class OwnHandlers {
  private readonly code: OwnCode;
  /** By ARN, the plans of the functions that are meant to run their own code now. */
  private readonly inUse = new Map<string, FunctionPlan>();

  /** @param allowsNotChecked A function whose code cannot run is left without a handler. */
  constructor(
    private readonly emulator: Emulator,
    private readonly driver: Driver,
    private readonly events: readonly EmulatorEvent[],
    options: OwnCodeOptions,
    private readonly allowsNotChecked = false,
  ) {
    this.code = new OwnCode(emulator, driver, options);
    emulator.listen((event) => {
      if (event.type === 'completed') this.failUnlessLoaded(event.invocation);
    });
  }

  public useForAll(): void {
    for (const { fn } of this.code.plans) this.use(fn);
  }

  public use(fn: LambdaFunction, environment?: Readonly<Record<string, string>>): void {
    const plan = this.code.planOf(fn);
    if (!plan) throw new InputError(`${fn.label} belongs to CDK or to this library, and its code is not run.`);
    this.inUse.set(fn.arn, plan);
    this.emulator.functions
      .get(fn.arn)!
      .handle(plan.cannotRun ? this.refusal(plan) : this.code.handlerFor(fn, environment));
  }

  /** The test has given the function other code, or none. */
  public forget({ arn }: LambdaFunction): void {
    this.inUse.delete(arn);
  }

  /** With `subjects`, only the functions with those ARNs. */
  public notChecked(subjects?: readonly string[]): NotChecked[] {
    return [...this.inUse.values()].flatMap(({ fn, cannotRun }) => {
      if (!cannotRun || subjects?.includes(fn.arn) === false) return [];
      return { resource: fn.label, reason: `its code cannot run. ${describeCannotRun(cannotRun)}` };
    });
  }

  public close(): Promise<void> {
    return this.code.close();
  }

  private failUnlessLoaded(invocation: Invocation): void {
    const logs = (): string[] =>
      this.events.flatMap((event) => (event.type === 'logged' && event.invocation === invocation ? [event.text] : []));
    const reason = loadErrorOf(invocation, logs);
    if (reason === undefined) return;
    const message = `The code of ${invocation.fn.label} could not be loaded: ${this.emulator.conceal(reason)}`;
    this.driver.fail(new Error(message, { cause: (invocation.outcome as { error: unknown }).error }));
  }

  private refusal({ fn, cannotRun }: FunctionPlan): Handler | undefined {
    if (this.allowsNotChecked) return undefined;
    return (invocation) => {
      const error = new InputError(
        printable(`The code of ${fn.label} cannot run. ${describeCannotRun(cannotRun!)} ${OR_STAND_IN}`),
      );
      this.driver.fail(error);
      invocation.complete({ kind: 'threw', error });
    };
  }
}
