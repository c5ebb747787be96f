import { CBOR_PROTOCOL, CborExchange } from './cbor-protocol';
import { header } from './http';
import { INVOKE_PATH, InvokeExchange } from './invoke-protocol';
import { JsonExchange } from './json-protocol';
import { otherProtocolError } from './other-protocols';
import { Exchange } from './protocol';
import { QueryExchange, serviceOfUnsigned } from './query-protocol';
import { SqsQueryExchange } from './sqs-query/exchange';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';

/** In bytes. */
const MAX_UNZIPPED = 16 * 1024 * 1024;

/** Undefined for a REST service, whose operation only its method and path tell. */
export function exchangeFor(request: ApiRequest, service: string): Exchange | undefined {
  if (service === 's3') return undefined;
  const target = header(request, 'x-amz-target');
  if (target) return new JsonExchange(target, service);
  if (header(request, 'smithy-protocol') === CBOR_PROTOCOL) return new CborExchange(request, service);
  if (service === 'lambda') return INVOKE_PATH.test(request.url) ? new InvokeExchange(request) : undefined;
  const isForm = header(request, 'content-type').startsWith('application/x-www-form-urlencoded');
  const query = /\?(.*)/s.exec(request.url)?.[1] ?? '';
  const parameters = new URLSearchParams(isForm ? `${query}&${request.body}` : query);
  if (!isForm && !parameters.has('Action') && service !== 'sqs') return undefined;
  const called = service || serviceOfUnsigned(parameters, request.url);
  return called === 'sqs' ? new SqsQueryExchange(parameters) : new QueryExchange(parameters, called);
}

/** An error in the protocol that the request speaks. */
export function errorIn(request: ApiRequest, service: string, error: AwsError): ApiResponse {
  return exchangeFor(request, service)?.errorResponse(error) ?? otherProtocolError(request, service, error);
}

/** The SDKs compress a large `PutMetricData`. A body that cannot be unzipped is left, for its protocol to refuse. */
export function unzipped(request: ApiRequest): ApiRequest {
  if (header(request, 'content-encoding') !== 'gzip') return request;
  const { gunzipSync } = process.getBuiltinModule('node:zlib');
  try {
    return { ...request, body: gunzipSync(request.body, { maxOutputLength: MAX_UNZIPPED }) };
  } catch {
    return request;
  }
}
