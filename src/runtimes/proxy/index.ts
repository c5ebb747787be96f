import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { Duplex } from 'node:stream';
import { refuseTunnel, relayRequest, relayTunnel } from './relay';
import { isExempt, ownProxy, variablesThrough } from './variables';
import { isLoopback } from '../../aws/hosts';
import { hostOfUrl } from '../../common/sockets';
import { AwsClient } from '../aws-endpoint';
import { describeRefusal, isRefused } from '../bootstrap/refused-hosts';
import { ProcessHost } from '../host';
import { LoopbackServer, openOnLoopback } from '../loopback';
import { Program } from '../processes/child';

export { isJavaNotice } from './variables';

/**
 * The HTTP proxy of one process. It refuses AWS's hosts, which is what stops a call that nothing could redirect to
 * the emulator, and passes on all else.
 */
export class OutboundProxy {
  private server?: LoopbackServer;

  constructor(
    private readonly host: ProcessHost,
    private readonly client: AwsClient,
    private readonly program: Program,
  ) {}

  /** Starts to listen, and gives the variables to start the program with. */
  public async open(): Promise<Program['variables']> {
    const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 })
      .on('request', (incoming, outgoing) => this.answerRequest(incoming, outgoing))
      .on('connect', ({ url }, socket, early) => this.answerConnect(url!, socket, early));
    this.server = await openOnLoopback(server);
    return variablesThrough(new URL(`http://${this.server.host}`), this.program);
  }

  public close(): void {
    this.server?.close();
  }

  private answerRequest(incoming: IncomingMessage, outgoing: ServerResponse): void {
    if (!/^https?:/.test(incoming.url!) || !URL.canParse(incoming.url!)) return void outgoing.writeHead(400).end();
    const target = new URL(incoming.url!);
    const refusal = this.refuse(target);
    if (refusal) outgoing.writeHead(403, { 'content-type': 'text/plain' }).end(refusal);
    else relayRequest(incoming, outgoing, target, this.ownProxyFor(target));
  }

  private answerConnect(authority: string, socket: Duplex, early: Buffer): void {
    socket.on('error', () => {}).unshift(early);
    if (!URL.canParse(`https://${authority}`)) return refuseTunnel(socket, 400, 'Bad Request');
    const target = new URL(`https://${authority}`);
    const refusal = this.refuse(target);
    if (refusal) refuseTunnel(socket, 403, refusal);
    else relayTunnel(socket, authority, target, this.ownProxyFor(target));
  }

  /** Gives the reason, if the target is refused. That is also logged and a caveat, since code may swallow the error. */
  private refuse(target: URL): string | undefined {
    const host = hostOfUrl(target);
    if (!isRefused(host, this.program.variables)) return undefined;
    const { emulator, timekeeper } = this.host;
    const { label = '', invocation } = this.client.identity();
    const text = describeRefusal(host);
    timekeeper.change(() => {
      emulator.addCaveat(label, { kind: 'host-not-emulated', host });
      emulator.emit({ type: 'logged', at: emulator.clock.now, label, invocation, level: 'error', text });
    });
    return text;
  }

  private ownProxyFor(target: URL): URL | undefined {
    const host = hostOfUrl(target);
    const { variables } = this.program;
    return isLoopback(host) || isExempt(host, variables)
      ? undefined
      : ownProxy(target.protocol.slice(0, -1), variables);
  }
}
