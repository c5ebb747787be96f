/** Passes on what a client asked of our proxy: straight to the target, or through the client's own proxy. */
import { ClientRequest, request as httpRequest, IncomingMessage, RequestOptions, ServerResponse } from 'node:http';
import { connect, Socket } from 'node:net';
import { Duplex, pipeline } from 'node:stream';
import { hostOfUrl } from '../../common/sockets';

/** For a request whose path is a whole URL. */
export function relayRequest(incoming: IncomingMessage, outgoing: ServerResponse, target: URL, via?: URL): void {
  const { 'proxy-connection': _hop, ...headers } = incoming.headers;
  const { method } = incoming;
  const onward = via
    ? requestTo(via, { method, path: incoming.url, headers: { ...headers, ...credentialsFor(via) } })
    : requestTo(target, { method, path: target.pathname + target.search, headers });
  onward.on('response', (answer) => {
    outgoing.writeHead(answer.statusCode!, answer.rawHeaders);
    pipeline(answer, outgoing, () => {});
  });
  // The client's connection fails as its own to the target would have. A 502 could pass for the target's answer.
  onward.on('error', () => outgoing.destroy());
  outgoing.on('close', () => onward.destroy());
  incoming.pipe(onward);
}

/** For a `CONNECT` to `authority`, which is a host and a port. */
export function relayTunnel(client: Duplex, authority: string, target: URL, via?: URL): void {
  const fail = ({ message }: Error): void => refuseTunnel(client, 502, message);
  const join = (onward: Socket): void => {
    onward.off('error', fail);
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    pipeline(client, onward, () => {});
    pipeline(onward, client, () => {});
  };
  if (!via) {
    const onward = connect({ host: hostOfUrl(target), port: Number(target.port || 443), allowHalfOpen: true });
    onward.unref().on('error', fail);
    onward.on('connect', () => join(onward));
    return;
  }
  requestTo(via, { method: 'CONNECT', path: authority, headers: { host: authority, ...credentialsFor(via) } })
    .on('error', fail)
    .on('connect', ({ statusCode, statusMessage }, onward, early) => {
      onward.unshift(early);
      if (statusCode === 200) return join(onward);
      onward.destroy();
      refuseTunnel(client, statusCode!, statusMessage!);
    })
    .end();
}

/** Clients show the reason in their errors, and seldom a body. */
export function refuseTunnel(client: Duplex, status: number, reason: string): void {
  client.end(`HTTP/1.1 ${status} ${reason}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n`).resume();
}

function requestTo(server: URL, options: RequestOptions): ClientRequest {
  // Loading `https` is slow, and few clients ask a proxy to speak it.
  const request = server.protocol === 'https:' ? process.getBuiltinModule('node:https').request : httpRequest;
  const address = { host: hostOfUrl(server), port: server.port, agent: false };
  return request({ ...options, ...address }).on('socket', (socket) => socket.unref());
}

function credentialsFor({ username, password }: URL): Record<string, string> {
  const pair = process.getBuiltinModule('node:querystring').unescape(`${username}:${password}`);
  return username ? { 'proxy-authorization': `Basic ${Buffer.from(pair).toString('base64')}` } : {};
}
