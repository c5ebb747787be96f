import { emulatorOptionsOf } from './options';
import { OutsideTargets } from './outside-targets';
import type { OwnHandlers } from './own-handlers';
import { InputError } from '../../aws/errors';
import { Driver } from '../../driver';
import { Emulator, EmulatorEvent } from '../../emulator';
import { formatStory, storyOf } from '../../emulator/narration';
import { notCheckedIn } from '../../emulator/narration/not-checked';
import { describeReason, dialectOf } from '../../fixes';
import { Settings } from '../../settings';
import { Stores, useStores } from '../../stores';
import { Topology } from '../../topology';
import { explainFault } from '../../topology/advice';
import { deployErrors } from '../../topology/deploy-errors';
import { unjudgedIn } from '../../topology/handovers';
import { EmulateOptions, NotChecked } from '../api/emulation';
import { optionalSeconds } from '../inputs/time';
import { driverFor } from '../sdk/transport';

/** What the handles of one emulation share. */
export class Session {
  public readonly emulator: Emulator;
  public readonly driver: Driver;
  public readonly outsideTargets: OutsideTargets;
  public readonly events: EmulatorEvent[] = [];
  /** Calls of `advance` that the test has made and that have not finished. */
  public unfinishedAdvances = 0;
  /** Undefined until a function is to run its own code. */
  public ownHandlers?: OwnHandlers;

  constructor(
    readonly topology: Topology,
    readonly options: EmulateOptions,
    private readonly settings?: Settings,
  ) {
    this.emulator = new Emulator(topology, emulatorOptionsOf(options));
    useStores(this.emulator, new Stores(options));
    this.emulator.metrics.custom.readLogs();
    this.driver = driverFor(this.emulator, optionalSeconds(options.ioLimit, 'ioLimit'));
    this.outsideTargets = new OutsideTargets(this.emulator);
    this.emulator.listen((event) => {
      this.events.push(event);
      if (event.type === 'delivered') this.outsideTargets.notice(event);
    });
    for (const { part, cause } of unjudgedIn(topology)) this.emulator.addCaveat(part.id, cause);
    this.checkDeployment();
    if (options.handlers === 'auto') this.loadOwnHandlers().useForAll();
  }

  public loadOwnHandlers(): OwnHandlers {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- few tests need it, and all would pay for it
    const loaded = require('./own-handlers') as typeof import('./own-handlers');
    const { ioLimit, allowNotChecked } = this.options;
    const options = { settings: this.settings, patience: optionalSeconds(ioLimit, 'ioLimit') };
    return (this.ownHandlers ??= new loaded.OwnHandlers(
      this.emulator,
      this.driver,
      this.events,
      options,
      allowNotChecked,
    ));
  }

  /** Lets so many seconds pass, or stops as soon as `done` holds, and says whether it did. */
  public async advance(seconds: number, done?: () => boolean): Promise<boolean> {
    this.unfinishedAdvances++;
    try {
      return await this.driver.advance(seconds, done);
    } finally {
      this.unfinishedAdvances--;
    }
  }

  /** With `subjects`, only what concerns those ARNs, ids and labels. */
  public notChecked(subjects?: readonly string[]): NotChecked[] {
    return [...(this.ownHandlers?.notChecked(subjects) ?? []), ...notCheckedIn(this.emulator, subjects)];
  }

  public story(origin: number): string {
    return formatStory(storyOf(this.events, origin, this.emulator)).join('\n');
  }

  private checkDeployment(): void {
    const errors = deployErrors(this.topology);
    for (const { part, reason } of errors) {
      this.emulator.addCaveat(part.id, { kind: 'deploy-refused', finding: describeReason(reason, dialectOf(part)) });
    }
    if (errors.length === 0 || this.options.allowNotChecked) return;
    const lines = errors.map((error) => `- ${error.part.label}: ${explainFault(error, this.topology)}`);
    const fix = 'To run it all the same, pass { allowNotChecked: true }.';
    throw new InputError(['AWS would refuse to deploy this:', ...lines, fix].join('\n'));
  }
}

/** The key under which a handle keeps what matchers need and users do not. */
export const SESSION = Symbol('session');
