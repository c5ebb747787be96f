// What Lambda's Node.js runtime gives a handler, and how it calls one.
import { EnvironmentVariables } from './execution';
import { processEnvironment, regionOf } from './variables';
import { LambdaContext } from '../aws/lambda/context';
import { knownOr } from '../aws/unknown';
import { Invocation } from '../emulator';
import { LambdaFunction } from '../topology';

/** In megabytes. */
const DEFAULT_MEMORY = 128;

type Callback = (error?: unknown, response?: unknown) => void;

/** A handler with the arguments that the runtime passes it. */
export type RuntimeHandler = (event: unknown, context: LambdaContext, callback: Callback) => unknown;

/** The variables that Lambda sets, and those of the template. */
export function functionEnvironment(fn: LambdaFunction): EnvironmentVariables {
  return { ...processEnvironment(regionOf(fn.arn)), ...lambdaVariables(fn), ...fn.environment };
}

/** The variables by which Lambda tells a function about itself. */
export function lambdaVariables(fn: LambdaFunction): Record<string, string> {
  return {
    AWS_LAMBDA_FUNCTION_NAME: fn.name,
    AWS_LAMBDA_FUNCTION_VERSION: '$LATEST',
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(knownOr(fn.memorySize, DEFAULT_MEMORY)),
    AWS_LAMBDA_LOG_GROUP_NAME: `/aws/lambda/${fn.name}`,
    AWS_LAMBDA_LOG_STREAM_NAME: 'emulated',
    AWS_LAMBDA_INITIALIZATION_TYPE: 'on-demand',
  };
}

export function lambdaContext({ fn, serial, deadline }: Invocation, env: EnvironmentVariables): LambdaContext {
  const { ids, clock } = fn;
  return {
    awsRequestId: ids.uuid(serial),
    functionName: env.AWS_LAMBDA_FUNCTION_NAME!,
    functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION!,
    invokedFunctionArn: fn.arn,
    memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE!,
    logGroupName: env.AWS_LAMBDA_LOG_GROUP_NAME!,
    logStreamName: env.AWS_LAMBDA_LOG_STREAM_NAME!,
    callbackWaitsForEmptyEventLoop: true,
    getRemainingTimeInMillis: () => Math.max(0, deadline - clock.now),
  };
}

/** A handler that takes a callback and returns no promise ends when it calls back. Any other ends with its result. */
export function callHandler(handler: RuntimeHandler, event: unknown, context: LambdaContext): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const result = handler(event, context, (error, response) => (error ? reject(error) : resolve(response)));
    const takesCallback = handler.length >= 3;
    const isPromise = typeof (result as PromiseLike<unknown> | undefined)?.then === 'function';
    if (isPromise || !takesCallback) resolve(result);
  });
}

/** Events and responses cross the runtime's boundary as JSON. */
export function throughJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value) ?? 'null');
}
