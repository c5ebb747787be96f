import { Agenda } from './agenda';

/** A callback that the clock runs at a time. Timers for the same time run in their `order`. */
export class Timer {
  constructor(
    readonly at: number,
    readonly order: number,
    public run: (() => void) | undefined,
  ) {}

  public cancel(): void {
    this.run = undefined;
  }
}

/** Converts seconds, the unit of every setting, to whole milliseconds, the unit of the clock. */
export function millis(seconds: number): number {
  return Math.round(seconds * 1000);
}

/** Virtual time. It stands still until it is told to move, and then jumps from timer to timer. */
export class Clock {
  /** Whole milliseconds since the start. */
  public now = 0;
  private readonly timers = new Agenda<Timer>(
    (a, b) => a.at - b.at || a.order - b.order,
    (timer) => timer.run !== undefined,
  );
  private scheduled = 0;

  /** @param epoch The Unix time of the start, in milliseconds. */
  constructor(readonly epoch: number) {}

  /** When the next timer is due; Infinity when there is none. */
  public get nextAt(): number {
    return this.timers.peek()?.at ?? Infinity;
  }

  /** The Unix time, in milliseconds. */
  public get timestamp(): number {
    return this.epoch + this.now;
  }

  /** Timers that are due together run in the order in which they were set. */
  public at(time: number, run: () => void): Timer {
    const timer = new Timer(Math.max(time, this.now), this.scheduled++, run);
    this.timers.push(timer);
    return timer;
  }

  /** As `at`, but the timer runs before those that `at` has set for the same time. */
  public firstAt(time: number, run: () => void): Timer {
    const timer = new Timer(Math.max(time, this.now), Number.MIN_SAFE_INTEGER + this.scheduled++, run);
    this.timers.push(timer);
    return timer;
  }

  public after(seconds: number, run: () => void): Timer {
    return this.at(this.now + millis(seconds), run);
  }

  /** Runs the next timer if it is due by `limit`, and says whether there was one. */
  public step(limit: number): boolean {
    const timer = this.timers.peek();
    if (!timer || timer.at > limit) return false;
    this.timers.pop();
    this.now = timer.at;
    timer.run!();
    return true;
  }

  /** Runs everything that is due by `time`, or stops as soon as `done` holds. Returns whether it stopped early. */
  public runUntil(time: number, done?: () => boolean): boolean {
    do {
      if (done?.()) return true;
    } while (this.step(time));
    this.now = Math.max(this.now, time);
    return false;
  }

  public advance(seconds: number, done?: () => boolean): boolean {
    return this.runUntil(this.now + millis(seconds), done);
  }
}

/** One timer that stands for many deadlines. It fires at the earliest, and its owner then sets it for the next. */
export class Reminder {
  private timer?: Timer;

  constructor(
    private readonly clock: Clock,
    private readonly onDue: () => void,
  ) {}

  public noLaterThan(time: number): void {
    if (time >= (this.timer?.at ?? Infinity)) return;
    this.timer?.cancel();
    this.timer = this.clock.at(time, () => {
      this.timer = undefined;
      this.onDue();
    });
  }

  public cancel(): void {
    this.timer?.cancel();
    this.timer = undefined;
  }
}
