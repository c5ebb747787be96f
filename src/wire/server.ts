import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { awsRefusal, Exposure, hostRefusal, tokenRefusal } from './admission';
import { BufferedRequest } from './buffered-request';
import { handleRequest, errorResponse } from './handle-request';
import { endpointAt, LOOPBACK } from './hosts';
import { ownPage } from './own-pages';
import { claimPort } from './own-ports';
import { servedUrls } from './served-urls';
import { WallClockSync } from './wall-clock-sync';
import { AwsError } from '../aws/errors';
import { ApiRequest, ApiResponse } from '../aws/http';
import { LABELS_PATH } from '../common/served-labels';
import { Emulator } from '../emulator/emulator';

/** No AWS API has such a path, since no account or bucket starts with an underscore. */
export const CONTROL_PATH = '/_control';

export interface ServerOptions {
  /** @default 0, any free port */
  readonly port?: number;
  /** @default the server listens on 127.0.0.1, and answers only to the names of this machine */
  readonly exposure?: Exposure;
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
  readonly isExposed: boolean;
  /** Whoever changes the emulator from outside a request must tell this. */
  readonly clockSync: WallClockSync;
  /** Serves another emulator from now on. */
  switchTo(emulator: Emulator): void;
  close(): Promise<void>;
}

/**
 * Serves the emulator, and moves its clock with the wall clock. Callers act as the account's administrator.
 */
export async function startServer(
  emulator: Emulator,
  { port = 0, exposure, speed = 1, throttle, onFault, control, consolePage }: ServerOptions = {},
): Promise<RunningServer> {
  const hangUps = new WeakMap<Socket, AbortSignal>();
  // An idle connection is never closed, as a client may be about to use it.
  const server = createServer({ IncomingMessage: BufferedRequest, keepAliveTimeout: 0 }, (incoming, outgoing) => {
    incoming.onBody = (body) => {
      const request = { method: incoming.method!, url: incoming.url!, headers: incoming.headers, body: body ?? '' };
      const reply = body ? route(request, incoming) : tooLarge(request, incoming.maxBody);
      sendWhenReady(outgoing, reply);
      // An upload, or a call of the control API, sets its timers later.
      if (reply instanceof Promise) outgoing.once('close', () => clockSync.scheduleNext());
      clockSync.scheduleNext();
    };
  });
  server.on('connection', (socket) => hangUps.set(socket, hangUpSignal(socket)));
  await once(server.listen(port, exposure?.host ?? LOOPBACK), 'listening');
  const endpoint = endpointAt(claimPort(server));
  /** Where the URLs inside messages point. Callers from elsewhere need the name by which they last reached us. */
  let linkedEndpoint = endpoint;
  emulator.urls = servedUrls(() => linkedEndpoint, emulator.topology);
  const clockSync = new WallClockSync(emulator.clock, speed);

  function route(request: ApiRequest, incoming: IncomingMessage): ApiResponse | Promise<ApiResponse> {
    const wrongHost = hostRefusal(request, exposure);
    if (wrongHost) return errorResponse(request, wrongHost);
    if (control && request.url.startsWith(CONTROL_PATH)) {
      return tokenRefusal(request, exposure) ?? answerControl(request);
    }
    const page = ownPage(request, emulator, consolePage);
    if (page) return request.url === LABELS_PATH ? (tokenRefusal(request, exposure) ?? page) : page;
    const refusal = awsRefusal(request, exposure);
    return refusal ? errorResponse(request, refusal) : answer(request, incoming);
  }

  function answer(request: ApiRequest, { socket, headers }: IncomingMessage): ApiResponse | Promise<ApiResponse> {
    const signal = hangUps.get(socket);
    try {
      clockSync.catchUp();
      // Queue URLs name the host that the client called, which from a container is not 127.0.0.1.
      const called = `http://${headers.host}`;
      if (exposure) linkedEndpoint = called;
      return handleRequest(emulator, request, { endpoint: called, signal, throttle });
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
    isExposed: exposure !== undefined,
    clockSync,
    switchTo(next) {
      emulator = next;
      next.urls = servedUrls(() => linkedEndpoint, next.topology);
      clockSync.follow(next.clock);
    },
    async close() {
      clockSync.stop();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function tooLarge(request: ApiRequest, limit: number): ApiResponse {
  return errorResponse(request, new AwsError('RequestEntityTooLarge', `A request may have at most ${limit} bytes.`));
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
