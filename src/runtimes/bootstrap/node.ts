/** Stands in for Lambda's Node.js runtime, in a process of its own. It is built into `assets/runtimes/node.js`. */
import { format } from 'node:util';
import { InvokeMessage, NodeStart, ReportedError } from './messages';
import './node-guard';
import { loadHandler, NodeHandler } from './node-loader';
import { receive, send } from './node-pipe';
import { keepSdkCallsLocal } from './node-redirect';

const LEVELS = { trace: 'debug', debug: 'debug', log: 'info', info: 'info', warn: 'warn', error: 'error' } as const;
const NEVER_SETTLED = 'Node.js has nothing left to do, and the handler has not ended: a promise was never settled.';
const NO_CALLBACKS = 'From Node.js 24, Lambda runs no handler that takes a callback. Make it async.';

const start: NodeStart = JSON.parse(process.argv.splice(2)[0]);
const { env } = process;
const crashAsUnsettled = (): never => crash({ errorType: 'Runtime.NodeJsExit', errorMessage: NEVER_SETTLED });
/** What it means, at this moment, if the event loop runs out of work. */
let onEmptyEventLoop: () => void = crashAsUnsettled;

function reportOf(error: unknown): ReportedError {
  if (!(error instanceof Error)) return { errorType: typeof error, errorMessage: format('%s', error) };
  const frames = String(error.stack).split('\n');
  const isOfUser = (frame: string): boolean => !frame.includes(__filename) && !/[( ]node:internal\//.test(frame);
  return { errorType: error.name, errorMessage: error.message, stackTrace: frames.filter(isOfUser) };
}

function crash(error: ReportedError): never {
  send({ type: 'error', error, fatal: true });
  process.exit(128);
}

function contextOf({ requestId, functionArn, deadline }: InvokeMessage): Record<string, unknown> {
  return {
    awsRequestId: requestId,
    invokedFunctionArn: functionArn,
    functionName: env.AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION,
    memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    logGroupName: env.AWS_LAMBDA_LOG_GROUP_NAME,
    logStreamName: env.AWS_LAMBDA_LOG_STREAM_NAME,
    callbackWaitsForEmptyEventLoop: true,
    getRemainingTimeInMillis: () => Math.max(0, deadline - Date.now()),
  };
}

function invoke(handler: NodeHandler, message: InvokeMessage): Promise<unknown> {
  env._X_AMZN_TRACE_ID = message.traceId;
  return new Promise((resolve, reject) => {
    const done = (error?: unknown, response?: unknown): void => (error == null ? resolve(response) : reject(error));
    const context = Object.assign(contextOf(message), { done, succeed: resolve, fail: reject });
    const callback = (error?: unknown, response?: unknown): void => {
      if (error == null && context.callbackWaitsForEmptyEventLoop) onEmptyEventLoop = () => resolve(response);
      else done(error, response);
    };
    onEmptyEventLoop = () => resolve(null);
    const result = handler(message.event, context, callback) as PromiseLike<unknown> | undefined;
    if (typeof result?.then === 'function') {
      onEmptyEventLoop = crashAsUnsettled;
      result.then(resolve, reject);
    } else if (!start.hasCallbacks && handler.length >= 3) {
      crash({ errorType: 'Runtime.CallbackHandlerDeprecated', errorMessage: NO_CALLBACKS });
    } else if (!start.hasCallbacks) {
      resolve(result);
    }
  });
}

async function serve(handler: NodeHandler): Promise<never> {
  send({ type: 'ready' });
  for (;;) {
    const reply = await invoke(handler, receive())
      .then((response) => ({ type: 'response', json: JSON.stringify(response) ?? 'null' }) as const)
      .catch((error) => ({ type: 'error', error: reportOf(error) }) as const);
    // A rejection that the handler left unhandled comes to light in this turn, and fails the invocation.
    await new Promise((resolve) => setImmediate(resolve));
    send(reply);
  }
}

for (const [method, level] of Object.entries(LEVELS)) {
  console[method as keyof typeof LEVELS] = (...values) => send({ type: 'log', level, text: format(...values) });
}
process.on('beforeExit', () => onEmptyEventLoop());
process.on('uncaughtException', (error) => crash(reportOf(error)));
process.on('unhandledRejection', (reason) =>
  crash({ ...reportOf(reason), errorType: 'Runtime.UnhandledPromiseRejection', errorMessage: String(reason) }),
);
keepSdkCallsLocal(start);
loadHandler(start).then(serve, (error) => crash(reportOf(error)));
