import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { AddressInfo, Socket } from 'node:net';
import { BufferedRequest } from './buffered-request';
import { certificateError, followsUnsubscribeUrl } from './envelope-links';
import { handleRequest, errorResponse } from './handle-request';
import { header, isRestCall, response, withHeader } from './http';
import { servedUrls } from './served-urls';
import { WallClockSync } from './wall-clock-sync';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { Emulator } from '../emulator/emulator';

const HOST = '127.0.0.1';
/** No AWS API has such a path, since no account or bucket starts with an underscore. */
export const CONTROL_PATH = '/_control';
/** The console's page. It holds no data, and so lies outside `CONTROL_PATH`. */
export const CONSOLE_PATH = '/_console';
const LOCAL_HOST = /^(127\.0\.0\.1|([\w.-]+\.)?localhost|host\.docker\.internal)(:\d+)?$/i;

export interface ServerOptions {
  /** @default 0, any free port */
  readonly port?: number;
  /** Virtual seconds in a real one. At 0 the clock moves only when its owner moves it. @default 1 */
  readonly speed?: number;
  /** Holds FIFO queues to AWS's calls a second. @default false */
  readonly throttle?: boolean;
  /** Told of a fault of ours. The request gets a 500, and the server goes on. */
  readonly onFault?: (error: unknown) => void;
  /** Answers the requests whose path starts with `CONTROL_PATH`. It must not reject. @default there is no such API */
  readonly control?: (request: ApiRequest) => Promise<ApiResponse>;
  /** What a GET of `CONSOLE_PATH` gives. A browser that asks for `/` is sent there. @default there is no console */
  readonly consolePage?: () => ApiResponse;
}

export interface RunningServer {
  /** Such as `http://127.0.0.1:4566`. */
  readonly endpoint: string;
  /** Whoever changes the emulator from outside a request must tell this. */
  readonly clockSync: WallClockSync;
  /** Serves another emulator from now on. */
  switchTo(emulator: Emulator): void;
  close(): Promise<void>;
}

/**
 * Serves the emulator on loopback, and moves its clock with the wall clock. Callers act as the account's administrator.
 */
export async function startServer(
  emulator: Emulator,
  { port = 0, speed = 1, throttle, onFault, control, consolePage }: ServerOptions = {},
): Promise<RunningServer> {
  const hangUps = new WeakMap<Socket, AbortSignal>();
  // An idle connection is never closed, as a client may be about to use it.
  const server = createServer({ IncomingMessage: BufferedRequest, keepAliveTimeout: 0 }, (incoming, outgoing) => {
    incoming.onBody = (body) => {
      const request = { method: incoming.method!, url: incoming.url!, headers: incoming.headers, body: body ?? '' };
      const isForControl = control !== undefined && request.url.startsWith(CONTROL_PATH);
      const exceededLimit = body ? undefined : incoming.maxBody;
      const rejection = reasonToReject(request, exceededLimit);
      const page = request.method === 'GET' && !rejection && consolePage && pageFor(request, consolePage);
      if (page) return send(outgoing, page);
      const error = rejection ?? (isForControl ? undefined : notForAws(request));
      if (error) return send(outgoing, errorResponse(request, error));
      const reply = isForControl ? answerControl(request) : answer(request, incoming);
      sendWhenReady(outgoing, reply);
      // An upload, or a call of the control API, sets its timers later.
      if (reply instanceof Promise) outgoing.once('close', () => clockSync.scheduleNext());
      clockSync.scheduleNext();
    };
  });
  server.on('connection', (socket) => hangUps.set(socket, hangUpSignal(socket)));
  await once(server.listen(port, HOST), 'listening');
  const endpoint = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  emulator.urls = servedUrls(endpoint, emulator.topology);
  const clockSync = new WallClockSync(emulator.clock, speed);

  function answer(request: ApiRequest, { socket, headers }: IncomingMessage): ApiResponse | Promise<ApiResponse> {
    const signal = hangUps.get(socket);
    try {
      clockSync.catchUp();
      // Queue URLs name the host that the client called, which from a container is not 127.0.0.1.
      return handleRequest(emulator, request, { endpoint: `http://${headers.host}`, signal, throttle });
    } catch (error) {
      if (!signal?.aborted) onFault?.(error);
      return errorResponse(request, new AwsError('InternalFailure', `The emulator failed: ${error}`));
    }
  }

  function answerControl(request: ApiRequest): Promise<ApiResponse> {
    clockSync.catchUp();
    return control!(request);
  }

  return {
    endpoint,
    clockSync,
    switchTo(next) {
      emulator = next;
      next.urls = servedUrls(endpoint, next.topology);
      clockSync.follow(next.clock);
    },
    async close() {
      clockSync.stop();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Undefined for a request that the server may answer. */
function reasonToReject(request: ApiRequest, exceededLimit: number | undefined): AwsError | undefined {
  const { headers } = request;
  // A web page can reach us by pointing its own host name at 127.0.0.1.
  if (!LOCAL_HOST.test(header(request, 'host'))) {
    return new AwsError('AccessDenied', `The emulator answers only at ${HOST} or localhost, not at ${headers.host}.`);
  }
  if (exceededLimit) return new AwsError('RequestEntityTooLarge', `A request may have at most ${exceededLimit} bytes.`);
  return undefined;
}

/** The console, or the way to it. Undefined for a GET of anything else. */
function pageFor(request: ApiRequest, consolePage: () => ApiResponse): ApiResponse | undefined {
  const [path] = request.url.split('?');
  if (path === CONSOLE_PATH || path === `${CONSOLE_PATH}/`) return consolePage();
  // The links in SNS's messages lead to the root too, and name an action.
  const isBrowserAtRoot = /^\/(\?token=[^&]*)?$/.test(request.url) && header(request, 'accept').includes('text/html');
  const location = CONSOLE_PATH + request.url.slice(1);
  return isBrowserAtRoot ? withHeader(response(302, 'text/plain', ''), 'location', location) : undefined;
}

/** Undefined for a request that may go on to the emulator. */
function notForAws(request: ApiRequest): AwsError | undefined {
  const { method, headers } = request;
  // A browser names the origin of the page in every POST.
  if (headers.origin !== undefined) {
    return new AwsError('AccessDenied', 'The emulator does not answer web pages: this request has an Origin header.');
  }
  if (method === 'POST' || isRestCall(request) || followsUnsubscribeUrl(request)) return undefined;
  const message = `${method} requests are not emulated, unless an AWS SDK has signed them.`;
  return certificateError(request) ?? new AwsError('NotEmulated', message);
}

/** Aborted when the client hangs up. `end` tells of that a moment before `close` does. */
function hangUpSignal(socket: Socket): AbortSignal {
  const controller = new AbortController();
  for (const event of ['end', 'close']) socket.once(event, () => controller.abort());
  return controller.signal;
}

function sendWhenReady(outgoing: ServerResponse, reply: ApiResponse | Promise<ApiResponse>): void {
  if (!(reply instanceof Promise)) return send(outgoing, reply);
  // A long poll rejects only when its client has hung up.
  reply.then(
    (later) => send(outgoing, later),
    () => outgoing.destroy(),
  );
}

function send(outgoing: ServerResponse, { status, headers, body }: ApiResponse): void {
  outgoing.sendDate = false;
  outgoing.writeHead(status, headers).end(body);
}
