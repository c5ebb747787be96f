import { clearTimeout, setTimeout } from 'node:timers';
import { AwsClient } from './aws-endpoint';
import { ProcessHost } from './host';
import { Child } from './processes/child';
import { ProgramFactory } from './programs';
import { isJavaNotice, OutboundProxy } from './proxy';
import { CallOptions } from '../actions';
import { LogLevel } from '../emulator';
import { Worker } from '../topology';

/** In real seconds. The wait before a restart doubles from the first to the longest. */
const FIRST_RESTART_WAIT = 1;
const LONGEST_RESTART_WAIT = 30;

/** Keeps one copy of a container's command running, under its role, as an ECS service would. No clock waits for it. */
export class ContainerWorker implements AwsClient {
  private child?: Child;
  private restart?: NodeJS.Timeout;
  private restartWait = FIRST_RESTART_WAIT;
  private isStopped = false;

  constructor(
    private readonly host: ProcessHost,
    private readonly worker: Worker,
    private readonly programFor: ProgramFactory,
  ) {}

  public identity(): CallOptions {
    const { label, roleArn } = this.worker;
    return { label, caller: this.host.emulator.topology.caller({ roleArn }) };
  }

  public async start(): Promise<void> {
    const { endpoint } = this.host;
    const program = await this.programFor(await endpoint.open());
    const proxy = new OutboundProxy(this.host, this, program);
    const proxied = await proxy.open();
    if (this.isStopped) return proxy.close();
    const accessKey = endpoint.admit(this);
    const variables = { PYTHONUNBUFFERED: '1', ...proxied, AWS_ACCESS_KEY_ID: accessKey };
    const onExit = (how: string): void => {
      endpoint.dismiss(accessKey);
      proxy.close();
      if (!this.isStopped) this.restartLater(how);
    };
    this.child = new Child(
      { ...program, variables },
      { onOutput: (line) => isJavaNotice(line) || this.log(line), onExit },
    );
  }

  public async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.restart);
    await this.child?.kill();
  }

  private restartLater(how: string): void {
    this.log(`Its command ended (${how}). It starts again in ${this.restartWait} s.`, 'error');
    this.restart = setTimeout(() => void this.start(), this.restartWait * 1000).unref();
    this.restartWait = Math.min(2 * this.restartWait, LONGEST_RESTART_WAIT);
  }

  private log(text: string, level?: LogLevel): void {
    const { emulator, timekeeper } = this.host;
    timekeeper.change(() =>
      emulator.emit({ type: 'logged', at: emulator.clock.now, label: this.worker.label, level, text }),
    );
  }
}
