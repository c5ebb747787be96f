import { stringify } from 'node:querystring';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ApiRequest, ApiResponse } from '../aws/http';

/** The parts of the SDK's `HttpRequest` that we read, so that no SDK is a dependency. */
export interface SdkRequest {
  readonly method: string;
  readonly path: string;
  readonly query?: Readonly<Record<string, string | string[] | null>>;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: unknown;
}

export interface SdkResponse {
  readonly statusCode: number;
  readonly headers: Record<string, string>;
  readonly body: Uint8Array | Readable;
}

/** What an AWS SDK v3 client takes as its `requestHandler`. */
export interface SdkRequestHandler {
  handle(request: SdkRequest, options?: { readonly abortSignal?: unknown }): Promise<{ response: SdkResponse }>;
  updateHttpClientConfig(): void;
  httpHandlerConfigs(): Record<string, never>;
}

export type Responder = (request: ApiRequest, signal: AbortSignal | undefined) => ApiResponse | Promise<ApiResponse>;

/** A `requestHandler` that passes each of a client's requests to a function, with no network between them. */
export function requestHandler(respond: Responder): SdkRequestHandler {
  return {
    async handle(request, { abortSignal } = {}) {
      const signal = abortSignal as AbortSignal | undefined;
      try {
        signal?.throwIfAborted();
        const sent = request.body instanceof Readable ? await buffer(request.body) : bodyAtHand(request.body);
        const { status, headers, body } = await respond(fromSdk(request, sent), signal);
        // The SDK hands a download to its caller as the stream that it is given.
        const received = request.method === 'GET' ? Readable.from([Buffer.from(body)]) : Buffer.from(body);
        return { response: { statusCode: status, headers: { ...headers }, body: received } };
      } catch (error) {
        if (!signal?.aborted) throw error;
        throw Object.assign(new Error('Request aborted', { cause: error }), { name: 'AbortError' });
      }
    },
    updateHttpClientConfig() {},
    httpHandlerConfigs: () => ({}),
  };
}

function fromSdk({ method, path, query, headers }: SdkRequest, body: ApiRequest['body']): ApiRequest {
  const lowerCase: Record<string, string> = {};
  for (const name in headers) lowerCase[name.toLowerCase()] = headers[name];
  const search = stringify(query);
  return { method, url: search === '' ? path : `${path}?${search}`, headers: lowerCase, body };
}

function bodyAtHand(body: unknown): ApiRequest['body'] {
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  return typeof body === 'string' ? body : '';
}
