import { deliveredMessage } from './messages';
import { JOB_MODEL } from './worker';
import { AwsError, InputError } from '../../aws/errors';
import { DAY, formatDuration } from '../../common/duration';
import { ANY_VALUE, oneOf, OptionRules } from '../../common/option-rules';
import { HandlerSource, realHandler, throughJson } from '../../driver';
import { EmulatedFunction, Handler, InvocationOutcome, modelledHandler } from '../../emulator';
import { LambdaFunction } from '../../topology';
import { FunctionHandler, HandlerModel, HandlerOptions, LoadedHandler } from '../api/consumers';
import { FunctionHandle } from '../api/handles';
import { Session } from '../emulation/session';
import { checkOptions } from '../inputs/options';
import { optionalSeconds } from '../inputs/time';

const HANDLER_OPTIONS: OptionRules<HandlerOptions> = { environment: ANY_VALUE };
const LOADED_HANDLER: OptionRules<LoadedHandler> = { load: ANY_VALUE };
/** `load` is listed so that the error for a misspelling of it names it. */
const HANDLER_MODEL: OptionRules<HandlerModel & LoadedHandler> = {
  ...LOADED_HANDLER,
  ...JOB_MODEL,
  onFailure: oneOf(['report', 'throw']),
};

export class TestFunction implements FunctionHandle {
  public readonly label: string;
  public readonly arn: string;
  public readonly environment: Readonly<Record<string, string>>;
  readonly #session: Session;
  readonly #part: LambdaFunction;
  readonly #function: EmulatedFunction;

  constructor(session: Session, part: LambdaFunction) {
    ({ label: this.label, arn: this.arn, environment: this.environment } = part);
    this.#session = session;
    this.#part = part;
    this.#function = session.emulator.functions.get(part.arn)!;
  }

  public get invocations(): number {
    return this.#function.invocations;
  }

  public get logs(): string[] {
    const { events, emulator } = this.#session;
    return events.flatMap((event) =>
      event.type === 'logged' && event.label === this.label ? [emulator.conceal(event.text)] : [],
    );
  }

  public handle<Event, Context>(
    code: FunctionHandler<Event, Context> | LoadedHandler | HandlerModel | 'auto' = {},
    options: HandlerOptions = {},
  ): void {
    checkOptions('handle', options, HANDLER_OPTIONS);
    // A handler imported under the wrong name is undefined, and must not be taken for the default model.
    if (arguments.length > 0 && arguments[0] === undefined) {
      throw new InputError(`The handler for ${this.label} is undefined. Check the name of its import.`);
    }
    if (code === 'auto') return this.#session.loadOwnHandlers().use(this.#part, options.environment);
    const isLoaded = typeof code === 'object' && code !== null && 'load' in code;
    if (isLoaded) checkOptions('A loaded handler', code, LOADED_HANDLER);
    const handler =
      isLoaded || typeof code === 'function'
        ? realHandler(this.#session.driver, this.#part, code as HandlerSource, options)
        : handlerOfModel(code);
    this.#session.ownHandlers?.forget(this.#part);
    this.#function.handle(handler);
  }

  public async invoke<Response>(event: unknown = {}): Promise<Response> {
    const fn = this.#function;
    if (!fn.hasHandler) throw new InputError(`${this.label} has no handler. Call handle(…) before invoke.`);
    const payload = throughJson(event);
    const call: { outcome?: InvocationOutcome } = {};
    const started = fn.invoke({ event: () => payload }, (outcome) => (call.outcome = outcome));
    if (!started) throw new AwsError('TooManyRequestsException', `${this.label} is throttled.`);
    await this.#session.advance(fn.timeout + DAY, () => call.outcome !== undefined);
    if (call.outcome?.kind === 'returned') return (call.outcome.response ?? null) as Response;
    if (call.outcome?.kind === 'threw') throw call.outcome.error;
    throw new Error(`${this.label} timed out after ${formatDuration(fn.timeout)}.`);
  }

  public stop(): void {
    this.#session.ownHandlers?.forget(this.#part);
    this.#function.handle(undefined);
  }
}

function handlerOfModel(model: HandlerModel): Handler {
  checkOptions('handle', model, HANDLER_MODEL);
  const { takes, fails, onFailure = 'report' } = model;
  return modelledHandler({
    duration: optionalSeconds(takes, 'takes'),
    fails: fails && ((delivery) => fails(deliveredMessage(delivery))),
    onFailure,
  });
}
