import { Clock } from '../emulator/clock';

/** Node's timers take no longer delay, in milliseconds. */
const LONGEST_DELAY = 2 ** 31 - 1;

export const MAX_SPEED = 100_000;

/** Moves the virtual clock along with the wall clock. Between requests it sleeps until the next virtual timer. */
export class WallClockSync {
  /** A real time and a virtual time that belong together, both in milliseconds. */
  private realStart = performance.now();
  private virtualStart: number;
  private timer?: NodeJS.Timeout;
  /** The virtual time for which the real timer is set. */
  private wakeAt = Infinity;
  private isCodeAtWork = false;
  private isHeld = false;

  /** @param speed Virtual seconds in a real one. */
  constructor(
    private clock: Clock,
    public speed: number,
  ) {
    this.virtualStart = clock.now;
    this.scheduleNext();
  }

  /** The wall clock does not move the virtual one at present. */
  public get standsStill(): boolean {
    return this.isHeld || this.speed === 0;
  }

  /** Runs every virtual timer that is due by the wall clock. */
  public catchUp(): void {
    const { clock } = this;
    if (this.isHeld) return;
    // If someone else has moved the virtual clock ahead, time goes on from there.
    if (clock.now > this.dueTime) {
      this.virtualStart = clock.now;
      this.realStart = performance.now();
    }
    // Once it is slowed down, what was due at the old speed is due no longer.
    const wasSlowedDown = this.isSlowedDown;
    clock.runUntil(this.dueTime, () => this.isSlowedDown && !wasSlowedDown);
  }

  /** Runs the virtual timers that a request has made due at once, and sets a real timer for the next one. */
  public scheduleNext(): void {
    const { clock } = this;
    clock.runUntil(clock.now);
    const { nextAt } = clock;
    if (nextAt >= this.wakeAt || this.standsStill) return;
    clearTimeout(this.timer);
    this.wakeAt = nextAt;
    const realDelay = Math.ceil((nextAt - this.dueTime) / this.currentSpeed);
    this.timer = setTimeout(() => this.wake(), Math.min(LONGEST_DELAY, Math.max(1, realDelay)));
  }

  /** Real code cannot be sped up, so while it works, a fast clock runs at the speed of the wall clock. */
  public slowDown(isSlowedDown: boolean): void {
    this.isCodeAtWork = isSlowedDown;
    if (this.speed <= 1 || this.wakeAt === -Infinity) return;
    this.virtualStart = this.clock.now;
    this.realStart = performance.now();
    clearTimeout(this.timer);
    this.wakeAt = this.clock.now;
    this.timer = setTimeout(() => this.wake());
  }

  /** Time goes on at this speed from where it stands. */
  public setSpeed(speed: number): void {
    this.speed = speed;
    this.follow(this.clock);
  }

  /** The wall clock moves nothing until `work` ends. Time then goes on from wherever `work` left it. */
  public async whileHeld<T>(work: () => Promise<T>): Promise<T> {
    this.catchUp();
    this.isHeld = true;
    try {
      return await work();
    } finally {
      this.isHeld = false;
      this.follow(this.clock);
    }
  }

  /** Moves this clock from now on, starting from where it stands. */
  public follow(clock: Clock): void {
    if (this.wakeAt === -Infinity) return;
    clearTimeout(this.timer);
    this.clock = clock;
    this.wakeAt = Infinity;
    this.virtualStart = clock.now;
    this.realStart = performance.now();
    this.scheduleNext();
  }

  public stop(): void {
    clearTimeout(this.timer);
    this.wakeAt = -Infinity;
  }

  private get isSlowedDown(): boolean {
    return this.isCodeAtWork && this.speed > 1;
  }

  private get currentSpeed(): number {
    return this.isSlowedDown ? 1 : this.speed;
  }

  /** What the virtual clock should read now. */
  private get dueTime(): number {
    return this.virtualStart + Math.floor((performance.now() - this.realStart) * this.currentSpeed);
  }

  private wake(): void {
    this.wakeAt = Infinity;
    this.catchUp();
    this.scheduleNext();
  }
}
