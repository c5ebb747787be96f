import { reportAssumption } from './call-reports';
import { Actions, Context } from './context';
import { arnForCaller, requireGrant } from './grants';
import { requiredText, text } from './input';
import { AwsError } from '../aws/errors';
import { parseJson } from '../common/json';
import { EmulatedFunction } from '../emulator/lambda/function';
import { errorText, InvocationOutcome } from '../emulator/lambda/invocation';

/** In bytes, by the type of invocation. */
const LARGEST_PAYLOAD = new Map([
  ['RequestResponse', 6 * 1024 * 1024],
  ['DryRun', 6 * 1024 * 1024],
  ['Event', 1024 * 1024],
]);
/** A name, a partial ARN or a whole one, and then perhaps an alias or a version. */
const FUNCTION_NAME = /^(?:(arn:.*?:function:)|.*?:function:)?([^:]*)(?::(.*))?$/s;

export interface InvokeResult {
  readonly StatusCode: number;
  readonly FunctionError?: 'Unhandled';
  /** JSON. */
  readonly Payload?: string;
}

export const lambdaActions: Actions = {
  /** An alias or a version runs the function's one copy of code. */
  Invoke(input, context): InvokeResult | Promise<InvokeResult> {
    const fn = functionToInvoke(requiredText(input.FunctionName, 'FunctionName'), input.Qualifier, context);
    const type = text(input.InvocationType, 'InvocationType') ?? 'RequestResponse';
    const payload = text(input.Payload, 'Payload') || '{}';
    const event = readEvent(payload, type);
    if (type === 'DryRun') return { StatusCode: 204 };

    const { world, options } = context;
    const { invocation, lineage } = options;
    const origin = invocation?.origin ?? invocation?.deliveries[0]?.message.origin;
    if (type === 'RequestResponse') return invokeAndWait(fn, event, origin, lineage?.hops);
    if (!fn.hasHandler) reportAssumption({ kind: 'function-not-run', name: fn.label }, context);
    fn.invokeAsync(event, { body: payload, origin: origin ?? world.ids.nextSerial(), hops: lineage?.hops });
    return { StatusCode: 202 };
  },
};

function functionToInvoke(written: string, givenQualifier: unknown, context: Context): EmulatedFunction {
  const { world, topology } = context;
  const [, prefix, name, qualifier = text(givenQualifier, 'Qualifier')] = FUNCTION_NAME.exec(written)!;
  const declared = topology.all('function').find((fn) => fn.name === name);
  const arn = prefix ? prefix + name : (declared?.arn ?? arnForCaller('lambda', `function:${name}`, context));
  const qualifiedArn = qualifier ? `${arn}:${qualifier}` : arn;
  const policy = topology.storage().functionPolicies.get(qualifiedArn) ?? [];
  requireGrant({ action: 'lambda:InvokeFunction', arn: qualifiedArn, declared: { policy } }, context);
  const fn = world.functions.get(arn) ?? world.functions.get(declared?.arn ?? '');
  if (fn) return fn;
  throw new AwsError('ResourceNotFoundException', `Function not found: ${qualifiedArn}. It is not in these templates.`);
}

function readEvent(payload: string, type: string): unknown {
  const limit = LARGEST_PAYLOAD.get(type);
  if (limit === undefined) {
    throw new AwsError('ValidationException', 'InvocationType must be Event, RequestResponse or DryRun.');
  }
  if (Buffer.byteLength(payload) > limit) {
    throw new AwsError('RequestTooLargeException', `Request must be smaller than ${limit} bytes for this invocation.`);
  }
  const event = parseJson(payload);
  if (event !== undefined) return event;
  throw new AwsError('InvalidRequestContentException', 'Could not parse request body into json.');
}

function invokeAndWait(fn: EmulatedFunction, event: unknown, origin?: number, hops?: number): Promise<InvokeResult> {
  if (!fn.hasHandler) {
    const remedy =
      "Give it one with handle() or handlers: 'auto' in a test, or with --handlers, which lists what cannot run.";
    throw new AwsError('NotEmulated', `${fn.label} has no handler here, so it cannot answer. ${remedy}`);
  }
  let answer: (result: InvokeResult) => void;
  const started = fn.invoke({ event: () => event, origin, hops }, (outcome) => answer(resultOf(outcome, fn)));
  if (!started) throw new AwsError('TooManyRequestsException', 'Rate Exceeded.');
  return new Promise((resolve) => (answer = resolve));
}

/** The call succeeds even if the function fails. */
function resultOf(outcome: InvocationOutcome, { timeout }: EmulatedFunction): InvokeResult {
  if (outcome.kind === 'returned') return { StatusCode: 200, Payload: JSON.stringify(outcome.response ?? null) };
  const failure =
    outcome.kind === 'threw'
      ? { errorType: (outcome.error as Error | undefined)?.name ?? 'Error', errorMessage: errorText(outcome.error) }
      : { errorType: 'Sandbox.Timedout', errorMessage: `Task timed out after ${timeout.toFixed(2)} seconds` };
  return { StatusCode: 200, FunctionError: 'Unhandled', Payload: JSON.stringify(failure) };
}
