import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { ConsumerMode } from './answers';
import { CodeTrial } from './code-trial';
import { Consumers, Switchable } from './consumers';
import { Feed } from './feed';
import { History } from './history';
import { Recorder } from './recorder';
import { Traffic } from './traffic';
import { passSettingsOn } from '../actions/state-for';
import { SQS } from '../aws/limits';
import { millis } from '../emulator/clock';
import { Emulator } from '../emulator/emulator';
import { EmulatorEvent } from '../emulator/events';
import { CHAOS } from '../emulator/options';
import { EmulatedQueue } from '../emulator/sqs/queue';
import { takeOver } from '../emulator/take-over';
import type { FailedStart, Runner, RunnerOptions } from '../runtimes';
import { prepareForward, StoreOptions, Stores, storesOf, useStores } from '../stores';
import { Topology } from '../topology';
import { RunningServer, ServerOptions, startServer } from '../wire/server';
import { LocalSubscribers } from '../wire/subscribers/local-subscribers';
import { LoopbackSender } from '../wire/subscribers/sender';

/** A long advance lets the server answer other requests after this many real milliseconds. */
const LONGEST_TURN = 50;
/** It reads the real clock once in so many timers. */
const TIMERS_PER_LOOK = 100;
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
  /** Told when a consumer is switched, since a process that polls sees only that it gets nothing. */
  readonly onSwitch?: (label: string, change: string, emulator: Emulator) => void;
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
  public consumers = new Consumers();
  public readonly traffic = new Traffic();
  public readonly recorder: Recorder = new Recorder(this);
  /** How many reloads have gone live. */
  public reloads = 0;
  private readonly codeTrial = new CodeTrial();
  private subscribers?: LocalSubscribers;
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    topology: Topology | undefined,
    private options: ServedAppOptions = {},
  ) {
    this.emulator = this.freshEmulator(topology);
    this.listenTo(this.emulator);
  }

  /** Only for someone who holds the recorder, as each call of the control API does. */
  public get history(): History {
    return this.recorder.recording!.history;
  }

  /** Only for someone who holds the recorder. */
  public get feed(): Feed {
    return this.recorder.recording!.feed;
  }

  public async start(control?: ServerOptions['control']): Promise<void> {
    await prepareForward(this.emulator);
    this.server = await startServer(this.emulator, { ...this.options, control });
    this.runner = this.options.runnerFor?.(this.emulator, this.server, this.options);
    this.runner?.install();
    this.server.clockSync.scheduleNext();
  }

  /** @param change The same in words. */
  public switchConsumer(target: Switchable, mode: ConsumerMode, change: string): void {
    if (mode === this.consumers.modeOf(target)) return;
    this.feed.noteChange(target.label, change, this.emulator);
    this.options.onSwitch?.(target.label, change, this.emulator);
    this.consumers.set(target, mode, this.emulator);
  }

  /** From now on, HTTP subscribers on this machine are posted to. Those of the templates are asked to confirm. */
  public postToSubscribers(): void {
    this.subscribers?.close();
    this.subscribers = new LocalSubscribers(this.emulator, this.server, new LoopbackSender());
  }

  /**
   * Lets so many seconds pass at once, or fewer if an event comes that `endsAt` accepts.
   * The clock stands still for as long as a handler works.
   */
  public advance(seconds: number, endsAt?: (event: EmulatorEvent) => boolean): Promise<void> {
    return this.withClockHeld(async () => {
      const { emulator, runner } = this;
      const { clock } = emulator;
      let end = clock.now + millis(seconds);
      const stopListening = emulator.listen((event) => {
        if (endsAt?.(event)) end = clock.now;
      });
      const runUntilPause = (limit: number): boolean => {
        const pauseAt = performance.now() + LONGEST_TURN;
        let timers = 0;
        const isTurnOver = (): boolean => ++timers % TIMERS_PER_LOOK === 0 && performance.now() > pauseAt;
        return clock.runUntil(
          limit,
          () => end < limit || Boolean(runner?.busy) || emulator.pendingIo > 0 || isTurnOver(),
        );
      };
      while (runUntilPause(end)) await (runner?.busy ? runner.idle() : nextTurn());
      stopListening();
    });
  }

  /** Goes back to the start: empty queues, new processes, and nothing that the API made. */
  public reset(): Promise<void> {
    return this.withClockHeld(async () => {
      const next = this.freshEmulator(this.emulator.topology);
      await this.runner?.close();
      this.traffic.stopAll();
      this.subscribers?.close();
      this.consumers = new Consumers();
      this.switchTo(next);
      this.recorder.startAfresh();
      if (this.subscribers) this.postToSubscribers();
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
      this.consumers.forgetDeletedQueues(previous);
      // The events that wait for a function move only to one that has a handler.
      this.consumers.moveTo(next, previous, 'functions');
      const kept = takeOver(next, previous);
      this.consumers.moveTo(next, previous, 'queues');
      this.traffic.moveTo(next);
      this.subscribers?.moveTo(next);
      this.reloads++;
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
    this.subscribers?.close();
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
      this.recorder.record(event);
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
