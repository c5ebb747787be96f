import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';

/** A real timer that can be paused. While it runs, it keeps this process alive. */
export class Countdown {
  private timer?: NodeJS.Timeout;
  private resumedAt = 0;

  constructor(
    private millisecondsLeft: number,
    private readonly onEnd: () => void,
  ) {
    this.resume();
  }

  public pause(): void {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.millisecondsLeft -= performance.now() - this.resumedAt;
  }

  public resume(): void {
    if (this.timer) return;
    this.resumedAt = performance.now();
    // If we were busy ourselves, an answer that came in time may still be unread, so that is read first.
    const endUnlessPaused = (): unknown => this.timer === timer && this.onEnd();
    const timer: NodeJS.Timeout = setTimeout(() => setImmediate(endUnlessPaused), Math.max(0, this.millisecondsLeft));
    this.timer = timer;
  }
}
