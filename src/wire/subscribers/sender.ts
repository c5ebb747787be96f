import type { Agent, ClientRequest } from 'node:http';
import type { LookupFunction } from 'node:net';

/** In real milliseconds: how long SNS waits for an answer. */
const TIMEOUT = 15_000;
/** To one subscriber. Further posts wait their turn. */
const MOST_CONNECTIONS = 50;
const LOOPBACK_ADDRESSES = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

export interface Post {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export interface Sender {
  /** Gives the status of the answer, and rejects if none comes. */
  send(url: URL, post: Post): Promise<number>;
  close(): void;
}

/** Whatever the name is, it means this machine. */
const lookup: LookupFunction = (_name, _options, done) => process.nextTick(done, null, LOOPBACK_ADDRESSES);

/** Posts over HTTP or HTTPS. It asks no resolver, uses no proxy and follows no redirect. */
export class LoopbackSender implements Sender {
  private readonly agents = new Map<string, Agent>();
  private readonly underWay = new Set<ClientRequest>();

  public send(url: URL, { headers, body }: Post): Promise<number> {
    const client = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
    const { Agent: AgentOfProtocol, request: startRequest } = client as typeof import('node:http');
    const agentOptions = { maxSockets: MOST_CONNECTIONS, lookup, autoSelectFamily: true };
    const agent = this.agents.get(url.protocol) ?? new AgentOfProtocol(agentOptions);
    this.agents.set(url.protocol, agent);

    return new Promise((resolve, reject) => {
      const request = startRequest(url, { method: 'POST', headers, agent });
      const giveUp = (): void => void request.destroy(Object.assign(new Error('no answer'), { code: 'ETIMEDOUT' }));
      let timer: NodeJS.Timeout | undefined;
      this.underWay.add(request);
      request.once('socket', () => (timer = setTimeout(giveUp, TIMEOUT)));
      request.once('response', (response) => resolve(response.resume().statusCode!));
      request.on('error', reject);
      request.once('close', () => {
        clearTimeout(timer);
        this.underWay.delete(request);
        reject(new Error('closed without an answer'));
      });
      request.end(body);
    });
  }

  public close(): void {
    for (const request of this.underWay) request.destroy();
    for (const agent of this.agents.values()) agent.destroy();
  }
}
