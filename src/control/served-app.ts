import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { CodeTrial } from './code-trial';
import { History } from './history';
import { passSettingsOn } from '../actions/state-for';
import { SQS } from '../aws/limits';
import { Emulator } from '../emulator/emulator';
import { millis } from '../emulator/clock';
import { EmulatorEvent } from '../emulator/events';
import { CHAOS } from '../emulator/options';
import { EmulatedQueue } from '../emulator/sqs/queue';
import { takeOver } from '../emulator/take-over';
import type { FailedStart, Runner, RunnerOptions } from '../runtimes';
import { prepareForward, StoreOptions, Stores, storesOf, useStores } from '../stores';
import { Topology } from '../topology';
import { RunningServer, ServerOptions, startServer } from '../wire/server';

/** A long advance lets the server answer other requests after this many timers. */
const TIMERS_PER_TURN = 20_000;
/** In real milliseconds: how long a reload waits for the invocations that are running. */
const GRACE = 500;

export type CodeOptions = Pick<RunnerOptions, 'settings' | 'snapshot'>;

export interface ServedAppOptions extends Omit<ServerOptions, 'control'>, StoreOptions, CodeOptions {
  /** The seed of the faults. @default no faults */
  readonly chaos?: number;
  /** @default no code runs */
  readonly runnerFor?: (emulator: Emulator, server: RunningServer, options: CodeOptions) => Runner;
  /** Told of every event, also after a reset or a reload. */
  readonly onEvent?: (event: EmulatorEvent, emulator: Emulator) => void;
}

export interface ReloadResult {
  /** The functions that the new version broke. If there are any, the old version is still live. */
  readonly broken: readonly FailedStart[];
  /** The queues that left the templates, and stay because they hold messages. */
  readonly leftOver: readonly EmulatedQueue[];
}

/** The app that `serve` runs. A reset or a reload replaces its emulator and its code, behind the same endpoint. */
export class ServedApp {
  public emulator: Emulator;
  public server!: RunningServer;
  public runner?: Runner;
  private readonly codeTrial = new CodeTrial();
  private recent?: History;
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    topology: Topology | undefined,
    private options: ServedAppOptions = {},
  ) {
    this.emulator = this.freshEmulator(topology);
    this.listenTo(this.emulator);
  }

  /** Recording costs time on every message, so it starts only when this is first asked for. */
  public get history(): History {
    return this.keepHistory();
  }

  public keepHistory(): History {
    return (this.recent ??= new History(this.emulator));
  }

  public async start(control?: ServerOptions['control']): Promise<void> {
    await prepareForward(this.emulator);
    this.server = await startServer(this.emulator, { ...this.options, control });
    this.runner = this.options.runnerFor?.(this.emulator, this.server, this.options);
    this.runner?.install();
    this.server.clockSync.scheduleNext();
  }

  /** Lets so many seconds pass at once. The clock stands still for as long as a handler works. */
  public advance(seconds: number): Promise<void> {
    return this.withClockHeld(async () => {
      const { emulator, runner } = this;
      const { clock } = emulator;
      const end = clock.now + millis(seconds);
      let timers = 0;
      const mustPause = (): boolean =>
        Boolean(runner?.busy) || emulator.pendingIo > 0 || ++timers % TIMERS_PER_TURN === 0;
      while (clock.runUntil(end, mustPause)) await (runner?.busy ? runner.idle() : nextTurn());
    });
  }

  /** Goes back to the start: empty queues, new processes, and nothing that the API made. */
  public reset(): Promise<void> {
    return this.withClockHeld(async () => {
      const next = this.freshEmulator(this.emulator.topology);
      await this.runner?.close();
      this.switchTo(next);
      this.recent = new History(next);
      this.runner = this.options.runnerFor?.(next, this.server, this.options);
      this.runner?.install();
    });
  }

  /** Starts each function once, and gives those that do not start. A later reload is judged against this. */
  public async tryCode(): Promise<FailedStart[]> {
    return this.runner ? this.codeTrial.first(this.runner) : [];
  }

  /** Goes on with new templates and code, and with every message. Throws `InputError`, and then changes nothing. */
  public reload(topology: Topology, settings: CodeOptions['settings'], changedFiles: string[]): Promise<ReloadResult> {
    return this.withClockHeld(async () => {
      const { emulator: previous, runner: liveRunner } = this;
      const options = { ...this.options, settings };
      const next = new Emulator(topology, { continues: previous, seed: options.chaos, faults: previous.faults });
      useStores(next, storesOf(previous));
      await prepareForward(next);
      const runner = options.runnerFor?.(next, this.server, options);
      const broken = runner ? await this.codeTrial.brokenBy(runner, liveRunner!, changedFiles) : [];
      if (broken.length > 0) {
        await runner!.close();
        return { broken, leftOver: [] };
      }

      await Promise.race([liveRunner?.idle(), sleep(GRACE, undefined, { ref: false })]);
      settleFinishedInvocations(previous);
      runner?.install();
      const kept = takeOver(next, previous);
      for (const each of kept) passSettingsOn(each.previous, each.next);
      this.options = options;
      this.runner = runner;
      this.switchTo(next);
      await liveRunner?.close();
      const leftOver = kept.flatMap((each) => (each.kind === 'queue' && each.previous.declared ? [each.next] : []));
      return { broken, leftOver };
    });
  }

  public async close(): Promise<void> {
    await this.runner?.close();
    await this.server.close();
  }

  private freshEmulator(topology: Topology | undefined): Emulator {
    const { chaos } = this.options;
    const epoch = Date.now();
    // A fresh seed gives fresh message ids, so that a consumer which remembers an earlier run sees no false repeats.
    const randomness = chaos === undefined ? { seed: epoch % 2 ** 31 } : { seed: chaos, faults: CHAOS };
    const emulator = new Emulator(topology, { epoch, ...randomness });
    useStores(emulator, new Stores(this.options));
    return emulator;
  }

  private listenTo(emulator: Emulator): void {
    emulator.listen((event) => {
      if (emulator !== this.emulator) return;
      this.recent?.record(event);
      this.options.onEvent?.(event, emulator);
    });
  }

  private switchTo(next: Emulator): void {
    const previous = this.emulator;
    this.emulator = next;
    this.listenTo(next);
    this.server.switchTo(next);
    endLongPolls(previous);
  }

  /** Changes take turns, and the wall clock does not move the emulator's meanwhile. */
  private withClockHeld<T>(change: () => Promise<T>): Promise<T> {
    const result = this.lastChange.then(() => this.server.clockSync.whileHeld(change));
    this.lastChange = result.catch(() => {});
    return result;
  }
}

/** An invocation takes at least a millisecond, so one that has returned deletes its messages only then. */
function settleFinishedInvocations({ functions, clock }: Emulator): void {
  for (const fn of functions.values()) fn.handle(undefined);
  clock.runUntil(clock.now + 1);
}

/** Answers the long polls that wait on an emulator that is no longer served. They get nothing, and so ask again. */
function endLongPolls(retired: Emulator): void {
  for (const fn of retired.functions.values()) fn.handle(undefined);
  retired.topics.clear();
  for (const queue of [...retired.queues.values()]) queue.destroy();
  retired.clock.advance(SQS.receiveWaitTime.max);
}
