import { errorIn, exchangeFor, unzipped } from './exchanges';
import { header, scopeOf } from './http';
import { CallOptions, contextOf, notEmulated, perform, reportFailedCall } from '../actions';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { Emulator } from '../emulator/emulator';
import { isEmulated, serviceSignedAs } from '../emulator/services';
import { storesOf } from '../stores/stores';

/** The replies that wait for a store's real I/O. */
const storeReplies = new WeakSet<Promise<ApiResponse>>();

/**
 * Answers one request as AWS would. Signatures are not checked. A long poll and a synchronous invocation give a promise
 * that settles as the emulator's clock is moved; a long poll's rejects when the signal is aborted. DynamoDB and
 * forwarded calls give one that settles by itself.
 */
export function handleRequest(
  emulator: Emulator,
  request: ApiRequest,
  options?: CallOptions,
): ApiResponse | Promise<ApiResponse> {
  const scope = scopeOf(request);
  const service = serviceSignedAs(scope?.service ?? '');
  if (isForwarded(emulator, request, service)) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when a call is forwarded
    const { forwardRequest } = require('./forwarding') as typeof import('./forwarding');
    const reply = forwardRequest(request, scope!.service, contextOf(emulator, scope!.region, options));
    // A test's own server may never answer, and the driver watches the handler's sockets with a limit of its own.
    return asStoreReply(reply, request.ownEndpoint ? undefined : emulator);
  }
  return answer(emulator, service === 'cloudwatch' ? unzipped(request) : request, service, scope?.region, options);
}

/** Whether a reply comes only as the clock moves. Any other promise is a store's real I/O, and settles by itself. */
export function waitsForClock(reply: ApiResponse | Promise<ApiResponse>): boolean {
  return reply instanceof Promise && !storeReplies.has(reply);
}

/** An error in the protocol that the request speaks. */
export function errorResponse(request: ApiRequest, error: AwsError): ApiResponse {
  return errorIn(request, serviceSignedAs(scopeOf(request)?.service ?? ''), error);
}

function isForwarded(emulator: Emulator, request: ApiRequest, service: string): boolean {
  if (request.ownEndpoint) return true;
  if (service === 'dynamodb') return storesOf(emulator).forwardsDynamoDb;
  return service !== '' && !isEmulated(service) && storesOf(emulator).forward !== undefined;
}

function answer(
  emulator: Emulator,
  request: ApiRequest,
  signedService: string,
  region: string | undefined,
  options: CallOptions | undefined,
): ApiResponse | Promise<ApiResponse> {
  const exchange = exchangeFor(request, signedService);
  const service = exchange?.service ?? signedService;
  const fail = (error: unknown): ApiResponse => {
    if (!(error instanceof AwsError)) throw error;
    reportFailedCall(`${service}:${exchange?.action ?? request.method}`, error, contextOf(emulator, region, options));
    return exchange?.errorResponse(error) ?? errorIn(request, service, error);
  };
  if (!exchange) return fail(notEmulated(`${service} ${request.method} ${request.url.split('?')[0]}`.trim(), service));
  try {
    const traceHeader = header(request, 'x-amzn-trace-id') || undefined;
    const call = { service, action: exchange.action, input: exchange.input(request), region, traceHeader };
    const output = perform(emulator, call, options);
    if (!(output instanceof Promise)) return exchange.successResponse(output);
    const reply = output.then((later) => exchange.successResponse(later), fail);
    return service === 'dynamodb' ? asStoreReply(reply, emulator) : reply;
  } catch (error) {
    return fail(error);
  }
}

/** @param holder The emulator whose clock must stand still until the reply has come. */
function asStoreReply(work: Promise<ApiResponse>, holder: Emulator | undefined): Promise<ApiResponse> {
  if (holder) holder.pendingIo++;
  const reply = work.finally(() => holder && holder.pendingIo--);
  storeReplies.add(reply);
  return reply;
}
