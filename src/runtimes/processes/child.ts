import { ChildProcess, spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { setImmediate } from 'node:timers';
import { guardian, HAS_PROCESS_GROUPS } from './guardian';
import { Lines } from './lines';

/** CloudWatch Logs splits an event at about this many characters. */
const LONGEST_LINE = 256 * 1024;

export interface Program {
  /** An executable and its arguments, or one line for the shell. */
  readonly command: readonly string[] | string;
  readonly directory: string;
  readonly variables: Readonly<Record<string, string>>;
  /** It gets a socket to us as file descriptor 3. */
  readonly hasPipe?: boolean;
  /** It refuses connections to AWS by itself, and so its others need not pass through our proxy. */
  readonly guardsItself?: boolean;
}

export interface ChildListener {
  onOutput(line: string): void;
  /** `how` is in the words that Lambda uses, such as "exit status 1" or "signal: SIGKILL". */
  onExit(how: string, code: number | null): void;
}

/** A process and all that it starts. It does not keep us alive, and does not outlive us. */
export class Child {
  public readonly pipe?: Socket;
  /** Settles after `onExit`. */
  public readonly exited: Promise<void>;
  private readonly process: ChildProcess;
  private readonly outputs: Lines[];
  private isKilled = false;

  constructor({ command, directory, variables, hasPipe }: Program, listener: ChildListener) {
    const watcher = guardian();
    const [file, ...args] = [command].flat();
    const child = (this.process = spawn(file, args, {
      cwd: directory,
      env: variables,
      shell: typeof command === 'string',
      detached: HAS_PROCESS_GROUPS,
      stdio: ['ignore', 'pipe', 'pipe', hasPipe ? 'pipe' : 'ignore'],
    }));
    if (child.pid !== undefined) watcher.watch(child.pid);
    child.unref();
    const sockets = (child.stdio ?? []).filter((stream) => stream !== null) as Socket[];
    // A write to a process that has died fails, and its exit says why.
    for (const socket of sockets) socket.unref().on('error', () => {});
    this.outputs = sockets.slice(0, 2).map((socket) => new Lines(socket, listener.onOutput, LONGEST_LINE));
    this.pipe = sockets[2];

    this.exited = new Promise<string>((resolve) => {
      child.once('error', (error) => resolve(error.message));
      child.once('exit', (code, signal) => {
        this.killGroup();
        // Its last output is read in this same turn of the event loop.
        setImmediate(resolve, signal ? `signal: ${signal}` : `exit status ${code}`);
      });
    }).then((how) => {
      this.flushOutput();
      for (const socket of sockets) socket.destroy();
      listener.onExit(how, child.exitCode);
    });
  }

  public flushOutput(): void {
    for (const lines of this.outputs) lines.flush();
  }

  /** Keeps us alive until it has ended. */
  public wait(): Promise<void> {
    this.process.ref();
    return this.exited;
  }

  public kill(): Promise<void> {
    this.killGroup();
    return this.wait();
  }

  private killGroup(): void {
    const { pid } = this.process;
    if (pid === undefined || this.isKilled) return;
    this.isKilled = true;
    try {
      process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL');
    } catch {
      // The group has ended by itself.
    }
    guardian().forget(pid);
  }
}
