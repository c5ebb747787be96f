import { randomUUID } from 'node:crypto';
import { ApiRequest, ApiResponse, CredentialScope, credentialScope } from '../aws/http';

/** Empty when the request has no such header. */
export function header(request: Pick<ApiRequest, 'headers'>, name: string): string {
  return String(request.headers[name] ?? '');
}

/** What the request was signed for, in its header or, for a presigned URL of S3, in its query. */
export function scopeOf(request: ApiRequest): CredentialScope | undefined {
  const inHeader = credentialScope(header(request, 'authorization'));
  if (inHeader || request.method === 'POST') return inHeader;
  const presigned = credentialScope(request.url.replace(/%2F/gi, '/'));
  return presigned?.service === 's3' ? presigned : undefined;
}

/** Whether an SDK made a request that is not a POST. A web page can send a GET, but none that reaches a queue. */
export function isRestCall(request: ApiRequest): boolean {
  return scopeOf(request) !== undefined;
}

const REQUEST_ID_PREFIX = randomUUID().slice(0, -12);
let requestCount = 0;

/** An id in the form of AWS's. Counting is much cheaper than making a random UUID for each request. */
export function nextRequestId(): string {
  return REQUEST_ID_PREFIX + String(++requestCount).padStart(12, '0');
}

/** A response with the headers that every one has. */
export function response(
  status: number,
  contentType: string,
  body: string | Buffer,
  requestId = nextRequestId(),
): ApiResponse {
  return {
    status,
    headers: {
      'content-type': contentType,
      'content-length': String(Buffer.byteLength(body)),
      'x-amzn-requestid': requestId,
    },
    body,
  };
}

export function withHeader(plain: ApiResponse, name: string, value: string): ApiResponse {
  return { ...plain, headers: { ...plain.headers, [name]: value } };
}
