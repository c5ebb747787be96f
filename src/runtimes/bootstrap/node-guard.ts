/**
 * Keeps a Node.js process from connecting to AWS, since Node.js ignores the proxy variables. It is part of our
 * bootstrap, and other programs load it through `NODE_OPTIONS`, as `assets/runtimes/node-guard.js`.
 */
import { connect, Socket } from 'node:net';
import { describeRefusal, isRefused, PROXY_VARIABLE } from './refused-hosts';
import { hostOfConnectCall } from '../../common/sockets';

const variables = { ...process.env };
const plainConnect = Socket.prototype.connect;

Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
  const host = hostOfConnectCall(args);
  if (!isRefused(host, variables)) return Reflect.apply(plainConnect, this, args);
  report(host, () => this.destroy(new Error(describeRefusal(host))));
  return Object.assign(this, { connecting: true });
};

/** The proxy records the refusal when it is asked for the host. The code hears of it later, so it cannot end first. */
function report(host: string, done: () => void): void {
  const { hostname, port } = new URL(variables[PROXY_VARIABLE]!);
  const authority = `${host.includes(':') ? `[${host}]` : host}:443`;
  connect(Number(port), hostname)
    .on('error', () => {})
    .on('close', done)
    .resume()
    .write(`CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n\r\n`);
}
