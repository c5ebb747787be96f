import { once } from 'node:events';
import { createServer, IncomingMessage, Server, ServerResponse } from 'node:http';
import { BufferedRequest } from '../wire/buffered-request';
import { claimPort } from '../wire/own-ports';

export interface LoopbackServer {
  /** Such as `127.0.0.1:50123`. */
  readonly host: string;
  close(): void;
}

/** `body` is undefined when it is too large. */
export type LoopbackListener = (request: IncomingMessage, body: Buffer | undefined, response: ServerResponse) => void;

/** A server for our own children, which gets each request with its whole body. */
export function listenOnLoopback(listener: LoopbackListener): Promise<LoopbackServer> {
  // An idle connection is never closed, as its process may be frozen.
  const server = createServer({ IncomingMessage: BufferedRequest, keepAliveTimeout: 0 }, (request, response) => {
    request.onBody = (body) => listener(request, body, response);
  });
  return openOnLoopback(server);
}

/** Listens on any free port. Neither the server nor its connections keep this process alive. */
export async function openOnLoopback(server: Server): Promise<LoopbackServer> {
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return {
    host: `127.0.0.1:${claimPort(server).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
