import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Driver } from '../../src/driver';
import { Emulator, EmulatorEvent, InvocationOutcome } from '../../src/emulator';
import { onDriver, Runner, RunnerOptions } from '../../src/runtimes';
import { loadSettings } from '../../src/settings';
import { readTopology } from '../../src/template';

export type Files = Record<string, string | Uint8Array | object>;

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** A folder with these files, for the length of the test. An object is written as JSON. */
export function project(files: Files): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'handlers-')));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  write(folder, files);
  return folder;
}

export function write(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || ArrayBuffer.isView(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? (content as string) : JSON.stringify(content), { mode: 0o755 });
  }
}

/** A SAM function whose code is in `src`. Its timeout is long enough for the slowest machine. */
export function samFunction(properties: object = {}, Metadata?: object) {
  const defaults = { Runtime: 'nodejs22.x', CodeUri: 'src', Handler: 'index.handler', Timeout: 60 };
  return { Type: 'AWS::Serverless::Function', Metadata, Properties: { ...defaults, ...properties } };
}

export function samTemplate(Resources: object, rest: object = {}) {
  return { Transform: 'AWS::Serverless-2016-10-31', Resources, ...rest };
}

/** The events of a function that polls the queue `Jobs`. */
export const POLLS_JOBS = {
  Events: { Jobs: { Type: 'SQS', Properties: { Queue: { 'Fn::GetAtt': ['Jobs', 'Arn'] }, BatchSize: 1 } } },
};
export const QUEUE = { Type: 'AWS::SQS::Queue', Properties: { VisibilityTimeout: 360 } };

export interface AppOptions extends Partial<RunnerOptions> {
  readonly template?: string;
  readonly patience?: number;
  readonly settingsFile?: string;
}

/** A project's functions, in child processes, on a virtual clock. */
export class App {
  public readonly emulator: Emulator;
  public readonly driver: Driver;
  public readonly runner: Runner;
  public readonly events: EmulatorEvent[] = [];

  constructor(
    readonly folder: string,
    { template = 'template.json', patience, settingsFile, ...options }: AppOptions = {},
  ) {
    const settings = settingsFile === undefined ? undefined : loadSettings(join(folder, settingsFile));
    this.emulator = new Emulator(readTopology([join(folder, template)]));
    this.emulator.listen((event) => this.events.push(event));
    this.driver = new Driver(this.emulator);
    this.runner = new Runner(this.emulator, { timekeeper: onDriver(this.driver, { patience }), settings, ...options });
    this.runner.install();
    cleanUps.push(() => this.runner.close());
  }

  public get logs(): string[] {
    return this.events.flatMap((event) => (event.type === 'logged' ? [event.text] : []));
  }

  public queue(label: string) {
    return [...this.emulator.queues.values()].find((queue) => queue.label === label)!;
  }

  /** Invokes the function with each event at once, and waits for them all. */
  public async invokeAll(events: readonly unknown[], label = 'Fn'): Promise<InvocationOutcome[]> {
    const fn = [...this.emulator.functions.values()].find((each) => each.label === label)!;
    const outcomes: InvocationOutcome[] = [];
    let unfinished = events.length;
    events.forEach((event, index) =>
      fn.invoke({ event: () => event }, (outcome) => {
        outcomes[index] = outcome;
        unfinished--;
      }),
    );
    await this.driver.advance(3600, () => unfinished === 0);
    return outcomes;
  }

  /** The function's response. Rejects with its error. */
  public async invoke(event: unknown = {}, label = 'Fn'): Promise<any> {
    const [outcome] = await this.invokeAll([event], label);
    if (outcome.kind === 'returned') return outcome.response;
    throw outcome.kind === 'threw' ? outcome.error : new Error('timed out');
  }
}

/** An app of one function, `Fn`. */
export function appOf(files: Files, properties: object = {}, options?: AppOptions): App {
  return new App(project({ 'template.json': samTemplate({ Fn: samFunction(properties) }), ...files }), options);
}
