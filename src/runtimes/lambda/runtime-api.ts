import { IncomingMessage, ServerResponse } from 'node:http';
import { isJsonObject, parseJson } from '../../common/json';
import { InvokeMessage, ReportedError, RuntimeMessage } from '../bootstrap/messages';
import { listenOnLoopback, LoopbackServer } from '../loopback';

const ROUTE = /^\/2018-06-01\/runtime\/(?:invocation\/(next)|init\/(error)|invocation\/([^/]+)\/(response|error))$/;

/** Lambda's Runtime API, for one process. It turns the calls into the messages that our own bootstraps send. */
export class RuntimeApi {
  private server?: LoopbackServer;
  /** The runtime's request for the next invocation, which is held until there is one. */
  private next?: ServerResponse;
  private unfetched?: InvokeMessage;
  private requestId?: string;

  constructor(private readonly onMessage: (message: RuntimeMessage) => void) {}

  /** Gives the value of `AWS_LAMBDA_RUNTIME_API`. */
  public async open(): Promise<string> {
    this.server = await listenOnLoopback((request, body, response) => this.route(request, body, response));
    return this.server.host;
  }

  public invoke(message: InvokeMessage): void {
    this.unfetched = message;
    this.handOver();
  }

  public close(): void {
    this.server?.close();
  }

  private route({ url, headers }: IncomingMessage, body: Buffer | undefined, response: ServerResponse): void {
    const [, next, initError, requestId, result] = ROUTE.exec(url!) ?? [];
    if (headers.origin !== undefined || !(next ?? initError ?? result)) return reply(response, 404, 'NotFound');
    if (next) return this.awaitInvocation(response);
    if (result && requestId !== this.requestId) return reply(response, 400, 'InvalidRequestID');

    this.requestId = undefined;
    reply(response, body ? 202 : 413, body ? undefined : 'RequestEntityTooLarge');
    const text = body?.toString() ?? '';
    if (!body) this.onMessage({ type: 'error', error: RESPONSE_TOO_LARGE });
    else if (result === 'response') this.onMessage({ type: 'response', json: text });
    else this.onMessage({ type: 'error', error: reportedIn(text), fatal: initError !== undefined });
  }

  private awaitInvocation(response: ServerResponse): void {
    this.next = response;
    response.once('close', () => this.next === response && (this.next = undefined));
    this.onMessage({ type: 'ready' });
    this.handOver();
  }

  private handOver(): void {
    const { next, unfetched } = this;
    if (!next || !unfetched) return;
    this.next = this.unfetched = undefined;
    this.requestId = unfetched.requestId;
    const body = JSON.stringify(unfetched.event) ?? 'null';
    next.writeHead(200, {
      'Content-Type': 'application/json',
      'Content-Length': Buffer.byteLength(body),
      'Lambda-Runtime-Aws-Request-Id': unfetched.requestId,
      'Lambda-Runtime-Deadline-Ms': unfetched.deadline,
      'Lambda-Runtime-Invoked-Function-Arn': unfetched.functionArn,
      'Lambda-Runtime-Trace-Id': unfetched.traceId,
    });
    next.end(body);
  }
}

/** In bytes, as Lambda's own message gives it. */
export const MAX_RESPONSE = 6_291_556;

export const RESPONSE_TOO_LARGE: ReportedError = {
  errorType: 'Function.ResponseSizeTooLarge',
  errorMessage: `Response payload size exceeded maximum allowed payload size (${MAX_RESPONSE} bytes).`,
};

function reportedIn(text: string): ReportedError {
  const parsed = parseJson(text);
  return isJsonObject(parsed) ? parsed : { errorMessage: text };
}

function reply(response: ServerResponse, status: number, errorType?: string): void {
  const body = JSON.stringify(errorType === undefined ? { status: 'OK' } : { errorType, errorMessage: errorType });
  response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': body.length }).end(body);
}
