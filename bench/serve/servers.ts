import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Connection } from './connection';
import { CLI } from '../support/cli';

/** The arguments for Node. Each server prints its address once it listens, on loopback only. */
const SERVERS = {
  ours: [CLI, 'serve', '--port', '0'],
  fauxqs: [join(__dirname, 'fauxqs.mjs')],
  /** What `node:http` and JSON cost with no queue behind them. */
  floor: [join(__dirname, 'floor.cjs')],
};

export type ServerName = keyof typeof SERVERS;

export interface Usage {
  /** In microseconds, of all threads. */
  readonly cpu: number;
  readonly rss: number;
  readonly heapUsed: number;
}

/** A server in a process of its own, which reports what it uses. */
export class Server {
  public static async start(name: ServerName): Promise<Server> {
    const emptyFolder = mkdtempSync(join(tmpdir(), 'serve-bench-'));
    const args = ['--expose-gc', '--require', join(__dirname, 'usage.cjs'), ...SERVERS[name]];
    const startedAt = performance.now();
    const child = spawn(process.execPath, args, { cwd: emptyFolder, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
    child.once('exit', () => rmSync(emptyFolder, { recursive: true }));
    const [address] = await once(child.stdout!, 'data');
    const port = Number(/127\.0\.0\.1:(\d+)/.exec(String(address))![1]);
    const connection = new Connection(port);
    await connection.call('ListQueues', {});
    connection.close();
    return new Server(child, port, performance.now() - startedAt);
  }

  /** @param startTime From the spawn to the first answer, in milliseconds. */
  private constructor(
    private readonly child: ChildProcess,
    readonly port: number,
    readonly startTime: number,
  ) {}

  public async usage({ collectGarbage = false } = {}): Promise<Usage> {
    this.child.send({ collectGarbage });
    const [usage] = await once(this.child, 'message');
    return usage;
  }

  public async stop(): Promise<void> {
    // It then exits by itself, so `serve` keeps its compiled code as it does for a user.
    this.child.disconnect();
    await once(this.child, 'exit');
  }
}
