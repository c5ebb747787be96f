import type { Driver } from '../driver';
import type { RunningServer } from '../wire/server';

/** Whoever moves the emulator's clock, as child processes need to deal with it. */
export interface Timekeeper {
  /** The clock stands still while a child works. A server's does so only at times. */
  readonly isVirtual: boolean;
  /** The most real seconds to wait for one invocation, if that is less than its timeout. */
  readonly patience?: number;
  /** Where the emulator is served, if it is. */
  readonly endpoint?: string;
  /** Makes a change to the emulator from outside a run of its clock. */
  change<T>(change: () => T): T;
  /** Told when the first child starts to work, and when the last has stopped. */
  setBusy(isBusy: boolean): void;
}

export function onWallClock({ clockSync, endpoint }: Pick<RunningServer, 'clockSync' | 'endpoint'>): Timekeeper {
  return {
    get isVirtual() {
      return clockSync.standsStill;
    },
    endpoint,
    change(change) {
      clockSync.catchUp();
      const result = change();
      clockSync.scheduleNext();
      return result;
    },
    setBusy: (isBusy) => clockSync.slowDown(isBusy),
  };
}

export function onDriver(driver: Driver, { patience }: Pick<Timekeeper, 'patience'> = {}): Timekeeper {
  let release: (() => void) | undefined;
  return {
    isVirtual: true,
    patience,
    change: (change) => change(),
    setBusy(isBusy) {
      release?.();
      release = isBusy ? driver.holdClock() : undefined;
    },
  };
}
