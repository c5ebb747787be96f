import { Timekeeper } from './timekeeper';

/** Knows whether any child is at work, and tells the timekeeper. */
export class Activity {
  private readonly working = new Set<unknown>();
  private readonly idleWaiters: (() => void)[] = [];
  private isReportedBusy = false;

  constructor(private readonly timekeeper: Timekeeper) {}

  public get busy(): boolean {
    return this.isReportedBusy;
  }

  public idle(): Promise<void> {
    return this.busy ? new Promise((resolve) => this.idleWaiters.push(resolve)) : Promise.resolve();
  }

  public set(worker: unknown, isWorking: boolean): void {
    if (isWorking) {
      this.working.add(worker);
      this.report();
    } else if (this.working.delete(worker) && this.working.size === 0) {
      // One piece of work often hands over to the next, and the clock must not run on in between.
      // Jest's fake timers would hold back `queueMicrotask`.
      void Promise.resolve().then(() => this.report());
    }
  }

  private report(): void {
    const isBusy = this.working.size > 0;
    if (isBusy === this.isReportedBusy) return;
    this.isReportedBusy = isBusy;
    this.timekeeper.setBusy(isBusy);
    if (!isBusy) for (const resolve of this.idleWaiters.splice(0)) resolve();
  }
}
