import { localUrl } from './local-url';
import { Post, Sender } from './sender';
import { isRetriedStatus } from '../../aws/sns/retry-policy';
import { Secret } from '../../common/secret';
import { millis, Timer } from '../../emulator/clock';
import { Emulator } from '../../emulator/emulator';
import { HttpFailure } from '../../emulator/failures';
import { WallClockSync } from '../wall-clock-sync';

/** One post, with its retries. */
export interface Parcel extends Post {
  readonly url: Secret;
  /** The seconds before each retry. */
  readonly delays: readonly number[];
  /** Asked before each attempt. @default always */
  isWanted?(): boolean;
  onRetry(cause: HttpFailure, seconds: number): void;
  /** `cause` is undefined if the subscriber took it. */
  onEnd(cause: HttpFailure | undefined): void;
}

interface Retry {
  readonly at: number;
  readonly timer: Timer;
  readonly run: () => void;
}

/** Posts each parcel until it is taken or its retries are used up. It waits on the emulator's clock. */
export class Courier {
  private readonly retries = new Set<Retry>();
  private postsUnderWay = 0;
  private isClosed = false;

  constructor(
    private emulator: Emulator,
    private readonly sender: Sender,
    private readonly clockSync: WallClockSync,
  ) {}

  public carry(parcel: Parcel, retriesMade = 0): void {
    if (this.isClosed || parcel.isWanted?.() === false) return;
    this.postsUnderWay++;
    this.emulator.pendingIo++;
    void this.attempt(parcel).then((cause) => {
      if (this.isClosed) return;
      this.clockSync.catchUp();
      this.postsUnderWay--;
      this.emulator.pendingIo--;
      this.afterAttempt(parcel, retriesMade, cause);
      this.clockSync.scheduleNext();
    });
  }

  /** Goes on in the emulator that a reload made. */
  public moveTo(next: Emulator): void {
    this.emulator = next;
    next.pendingIo += this.postsUnderWay;
    for (const { at, run } of this.cancelRetries()) this.retryAt(at, run);
  }

  /** Forgets every parcel. */
  public close(): void {
    this.isClosed = true;
    this.cancelRetries();
    this.sender.close();
  }

  private async attempt({ url, headers, body }: Parcel): Promise<HttpFailure | undefined> {
    // One of our own servers may have taken the port since the last attempt.
    const target = localUrl(url.reveal());
    if (!target) return { kind: 'no-answer' };
    try {
      const status = await this.sender.send(target, { headers, body });
      return status >= 200 && status < 300 ? undefined : { kind: 'http-status', status };
    } catch (error) {
      // The error's message may quote the URL, so only its code is kept.
      return { kind: 'no-answer', code: (error as NodeJS.ErrnoException).code };
    }
  }

  private afterAttempt(parcel: Parcel, retriesMade: number, cause: HttpFailure | undefined): void {
    const mayRetry = cause !== undefined && (cause.kind === 'no-answer' || isRetriedStatus(cause.status));
    if (!mayRetry || retriesMade === parcel.delays.length) return parcel.onEnd(cause);
    const seconds = parcel.delays[retriesMade];
    parcel.onRetry(cause, seconds);
    this.retryAt(this.emulator.clock.now + millis(seconds), () => this.carry(parcel, retriesMade + 1));
  }

  private retryAt(at: number, run: () => void): void {
    const timer = this.emulator.clock.at(at, () => {
      this.retries.delete(retry);
      run();
    });
    const retry = { at, timer, run };
    this.retries.add(retry);
  }

  private cancelRetries(): Retry[] {
    const cancelled = [...this.retries];
    this.retries.clear();
    for (const { timer } of cancelled) timer.cancel();
    return cancelled;
  }
}
