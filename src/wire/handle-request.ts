import { header } from './http';
import { JsonExchange } from './json-protocol';
import { otherProtocolError } from './other-protocols';
import { Exchange } from './protocol';
import { QueryExchange } from './query-protocol';
import { CallOptions, notEmulated, perform } from '../actions';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse, credentialScope } from '../aws/http';
import { Emulator } from '../emulator/emulator';

/**
 * Answers one request as AWS would. Signatures are not checked. Only a long poll that has to wait gives a promise: it
 * settles as the emulator's clock is moved, or rejects when the signal is aborted.
 */
export function handleRequest(
  emulator: Emulator,
  request: ApiRequest,
  options?: CallOptions,
): ApiResponse | Promise<ApiResponse> {
  const scope = credentialScope(header(request, 'authorization'));
  const signedService = scope?.service ?? '';
  const exchange = exchangeFor(request, signedService);
  if (!exchange) {
    const [path] = request.url.split('?');
    const error = notEmulated(`${signedService} ${request.method} ${path}`.trimStart());
    return otherProtocolError(request, signedService, error);
  }
  try {
    const { service, action } = exchange;
    const traceHeader = header(request, 'x-amzn-trace-id') || undefined;
    const call = { service, action, input: exchange.input(request), region: scope?.region, traceHeader };
    const output = perform(emulator, call, options);
    if (output instanceof Promise) return output.then((later) => exchange.successResponse(later));
    return exchange.successResponse(output);
  } catch (error) {
    if (error instanceof AwsError) return exchange.errorResponse(error);
    throw error;
  }
}

/** An error in the protocol that the request speaks. */
export function errorResponse(request: ApiRequest, error: AwsError): ApiResponse {
  const signedService = credentialScope(header(request, 'authorization'))?.service ?? '';
  const exchange = exchangeFor(request, signedService);
  return exchange ? exchange.errorResponse(error) : otherProtocolError(request, signedService, error);
}

/** Undefined when the request speaks neither the JSON protocol nor the query protocol. */
function exchangeFor(request: ApiRequest, signedService: string): Exchange | undefined {
  const target = header(request, 'x-amz-target');
  if (target) return new JsonExchange(target, signedService);
  const isForm = header(request, 'content-type').startsWith('application/x-www-form-urlencoded');
  const query = /\?(.*)/s.exec(request.url)?.[1] ?? '';
  const parameters = new URLSearchParams(isForm ? `${query}&${request.body}` : query);
  return isForm || parameters.has('Action') ? new QueryExchange(parameters, signedService) : undefined;
}

/** Whether a reply comes only as the clock moves. Any other promise is a store's real I/O, and settles by itself. */
export function waitsForClock(reply: ApiResponse | Promise<ApiResponse>): reply is Promise<ApiResponse> {
  return reply instanceof Promise;
}
