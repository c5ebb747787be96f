import { isFailedAssertion } from './assertions';
import { Driver } from './driver';
import { EnvironmentVariables, Execution } from './execution';
import { callHandler, functionEnvironment, lambdaContext, RuntimeHandler, throughJson } from './lambda-runtime';
import { REQUEST_ID, withInvokeStoreEnabled } from './patches/invoke-store';
import { copyOnWrite } from './variables';
import { Caller } from '../aws/iam/access';
import { hasPlaceholder, showPlaceholders } from '../aws/unknown';
import { Emulator, errorText, Handler, Invocation, LogLevel } from '../emulator';
import { resolvedVariables } from '../stores';
import { LambdaFunction } from '../topology';

/** A Lambda handler, whatever its types of event and context. */
export type LambdaHandler = (event: never, context: never, callback: never) => unknown;

/** Imports a handler's module, in the function's environment. Gives the handler, or a module that exports `handler`. */
export type HandlerLoader = () => unknown;

export type HandlerSource = LambdaHandler | { readonly load: HandlerLoader };

export interface RealHandlerOptions {
  /** Variables over and above the template's. */
  readonly environment?: Readonly<Record<string, string>>;
}

/** A user's handler as the emulator runs one. Move the clock through the driver, not directly. */
export function realHandler(
  driver: Driver,
  fn: LambdaFunction,
  source: HandlerSource,
  options: RealHandlerOptions = {},
): Handler {
  const realFunction = new RealFunction(driver, fn, source, options);
  return (invocation) => realFunction.invoke(invocation);
}

/** Runs each invocation of one function as an execution of its own. */
class RealFunction {
  /** The handlers of the execution environments that are idle. As on Lambda, a cold start loads another. */
  private readonly warmHandlers: RuntimeHandler[] = [];
  private sharedEnv?: EnvironmentVariables;

  constructor(
    private readonly driver: Driver,
    private readonly fn: LambdaFunction,
    private readonly source: HandlerSource,
    private readonly options: RealHandlerOptions,
  ) {}

  /** An invocation copies these when it changes one. A loader gets the original, so all see what it changes. */
  private get env(): EnvironmentVariables {
    return (this.sharedEnv ??= this.buildEnvironment());
  }

  public invoke(invocation: Invocation): void {
    const { driver } = this;
    const fail = (error: unknown): void => {
      if (isFailedAssertion(error)) driver.fail(error);
      execution.end();
      invocation.complete({ kind: 'threw', error });
    };
    const succeed = (response: unknown): void => {
      if (execution.ended) return;
      const outcome = { kind: 'returned', response: throughJson(response) } as const;
      execution.end();
      // Node reports a rejection that the handler left floating only after this, and that fails the invocation.
      execution.clock.after(0, () => invocation.complete(outcome));
    };
    const definition = {
      label: this.fn.label,
      env: withInvokeStoreEnabled(copyOnWrite(this.env)),
      caller: invocation.fn.caller,
      hops: invocation.hops,
      invocation,
      crash: fail,
      log: (text: string, level?: LogLevel) => this.log(invocation, text, level),
    };
    const execution = driver.start(definition, () => void this.respond(execution, invocation, succeed));
    execution.endAt(invocation.deadline);
  }

  private async respond(
    execution: Execution,
    invocation: Invocation,
    succeed: (response: unknown) => void,
  ): Promise<void> {
    let handler = typeof this.source === 'function' ? (this.source as RuntimeHandler) : this.warmHandlers.pop();
    try {
      handler ??= await this.coldStart((this.source as { load: HandlerLoader }).load, invocation.fn.caller);
      const context = lambdaContext(invocation, this.env);
      execution.values.set(REQUEST_ID, context.awsRequestId);
      // A mapping's event is plain JSON already.
      const event = invocation.deliveries.length > 0 ? invocation.event() : throughJson(invocation.event());
      succeed(await callHandler(handler, event, context));
    } catch (error) {
      execution.definition.crash(error);
    }
    if (handler && handler !== this.source) this.warmHandlers.push(handler);
  }

  private log(invocation: Invocation, text: string, level: LogLevel | undefined): void {
    const { world } = this.driver;
    world.emit({ type: 'logged', at: world.clock.now, label: this.fn.label, invocation, level, text });
  }

  private async coldStart(loader: HandlerLoader, caller: Caller): Promise<RuntimeHandler> {
    try {
      return handlerIn(await this.load(loader, caller));
    } catch (cause) {
      const reason = errorText(cause);
      this.driver.fail(new Error(`The handler of ${this.fn.label} could not be loaded: ${reason}`, { cause }));
      throw cause;
    }
  }

  /** What a module starts as it is imported outlives the first invocation, so it gets an execution of its own. */
  private load(loader: HandlerLoader, caller: Caller): Promise<unknown> {
    const { driver } = this;
    const crash = (error: unknown): void => driver.fail(error);
    const execution = new Execution(driver, { label: this.fn.label, caller, env: this.env, crash });
    const loading = new Promise((resolve) => driver.run(execution, () => resolve(Promise.resolve().then(loader))));
    return driver.waitForLoader(execution, loading);
  }

  private buildEnvironment(): EnvironmentVariables {
    const { fn } = this;
    const { world } = this.driver;
    const resolved = world instanceof Emulator ? resolvedVariables(world, fn) : {};
    const given = this.options.environment ?? {};
    for (const [name, value] of Object.entries(fn.environment)) {
      if (!hasPlaceholder(resolved[name] ?? value) || name in given) continue;
      world.addCaveat(`${fn.label} variable ${name}`, {
        kind: 'variable-stand-in',
        value: showPlaceholders(value),
      });
    }
    return { ...functionEnvironment(fn), ...resolved, ...given };
  }
}

function handlerIn(loaded: unknown): RuntimeHandler {
  const handler = typeof loaded === 'function' ? loaded : (loaded as { handler?: unknown } | undefined)?.handler;
  if (typeof handler === 'function') return handler as RuntimeHandler;
  throw new Error(
    'load must give the handler or a module that exports `handler`, ' +
      "as in { load: () => require('./orders').process }.",
  );
}
