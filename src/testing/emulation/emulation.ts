import { programStarter } from './programs';
import { SESSION, Session } from './session';
import { formatDuration, HOUR } from '../../common/duration';
import { timelineOf } from '../../emulator/narration';
import { ProgramOptions } from '../api/consumers';
import { Emulation, NotChecked, RecordedMetric, SdkClient } from '../api/emulation';
import { Reference, Time } from '../api/inputs';
import { MessageCounts } from '../api/messages';
import { TestAlarm } from '../handles/alarm';
import { TestBucket } from '../handles/bucket';
import { TestBus } from '../handles/bus';
import { TestFunction } from '../handles/function';
import { TestQueue } from '../handles/queue';
import { TestTarget } from '../handles/target';
import { TestTopic } from '../handles/topic';
import { findAmong, findPart } from '../inputs/lookup';
import { toSeconds } from '../inputs/time';
import type { AttachedClients } from '../sdk/attached-clients';

export class TestEmulation implements Emulation {
  public readonly [SESSION]: Session;
  #clients?: AttachedClients;

  constructor(session: Session) {
    this[SESSION] = session;
  }

  public get elapsed(): number {
    return this[SESSION].emulator.clock.now / 1000;
  }

  public get ledger(): MessageCounts {
    return this[SESSION].emulator.ledger.total();
  }

  public get notChecked(): NotChecked[] {
    return this[SESSION].notChecked();
  }

  public get metrics(): RecordedMetric[] {
    return this[SESSION].emulator.metrics.custom.recorded.map((datum) => ({ ...datum, at: datum.at / 1000 }));
  }

  public queue(queue: Reference): TestQueue {
    return new TestQueue(this[SESSION], findPart(this[SESSION].topology, 'queue', queue));
  }

  public topic(topic: Reference): TestTopic {
    return new TestTopic(this[SESSION], findPart(this[SESSION].topology, 'topic', topic));
  }

  public function(fn: Reference): TestFunction {
    return new TestFunction(this[SESSION], findPart(this[SESSION].topology, 'function', fn));
  }

  public alarm(alarm: Reference | undefined): TestAlarm {
    const { topology } = this[SESSION];
    const alarms = [...topology.all('alarm'), ...topology.all('composite-alarm')];
    return new TestAlarm(this[SESSION], findAmong(alarms, 'alarm', alarm!));
  }

  public bus(bus: Reference = 'default'): TestBus {
    return new TestBus(this[SESSION], bus);
  }

  public bucket(bucket: Reference): TestBucket {
    return new TestBucket(this[SESSION], bucket);
  }

  public target(target: Reference): TestTarget {
    return new TestTarget(this[SESSION], target);
  }

  public async advance(time: Time): Promise<void> {
    await this[SESSION].advance(toSeconds(time, 'The time to advance'));
  }

  public async advanceUntil(condition: () => boolean, limit: Time = HOUR): Promise<number> {
    const { clock } = this[SESSION].emulator;
    const start = clock.now;
    const seconds = toSeconds(limit, 'The limit');
    const holds = (): boolean => {
      const result: unknown = condition();
      if (typeof (result as Promise<unknown> | undefined)?.then === 'function') {
        throw new TypeError('The condition of advanceUntil must not be async.');
      }
      return Boolean(result);
    };
    if (await this[SESSION].advance(seconds, holds)) return (clock.now - start) / 1000;
    const problem = `The condition did not hold within ${formatDuration(seconds)}.`;
    throw new Error(`${problem} If it needs longer, pass a limit after it.\n\n${this.timeline()}`);
  }

  public attach<Client extends SdkClient>(client: Client): Client {
    this.#clients ??= attachedClientsOf(this[SESSION]);
    this.#clients.attach(client);
    return client;
  }

  public run(program: () => unknown, options: ProgramOptions = {}): { stop(): void } {
    return { stop: programStarter(this[SESSION], 'run', 'program', options)(program) };
  }

  public async close(): Promise<void> {
    await this[SESSION].ownHandlers?.close();
  }

  public timeline(): string {
    return timelineOf(this[SESSION].events, this[SESSION].emulator).join('\n');
  }
}

/** The AWS protocols load only for a test that uses the SDK. */
function attachedClientsOf({ emulator, driver }: Session): AttachedClients {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const clients = require('../sdk/attached-clients') as typeof import('../sdk/attached-clients');
  return new clients.AttachedClients(emulator, driver);
}
