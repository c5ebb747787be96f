import { TrafficStatus } from './answers';
import { AwsError } from '../aws/errors';
import { MINUTE } from '../common/duration';
import { Emulator, millis, Timer } from '../emulator';

/** A stream ends by itself at either limit, so that a long advance cannot use up the memory. */
const MOST_MESSAGES = 1_000_000;
const MOST_CHARACTERS = 256 * 1024 * 1024;

export interface StreamPlan {
  /** Of the queue or topic. */
  readonly arn: string;
  readonly perMinute: number;
  /** About how many characters a message has. */
  readonly size: number;
  /** Sends the message with this number, counted from 1. Throws `AwsError`. */
  send(number: number, emulator: Emulator): void;
}

interface Stream extends StreamPlan {
  sent: number;
  next?: Timer;
}

/** Steady streams of messages, at most one to each queue or topic. They follow the clock, and outlast a reload. */
export class Traffic {
  private readonly streams = new Map<string, Stream>();

  public get status(): TrafficStatus[] {
    return [...this.streams.values()].map(({ arn, perMinute, sent }) => ({ arn, perMinute, sent }));
  }

  /** The first message goes at once, so a message that AWS refuses throws here, and then nothing changes. */
  public start(plan: StreamPlan, emulator: Emulator): void {
    plan.send(1, emulator);
    this.stop(plan.arn);
    const stream = { ...plan, sent: 1 };
    this.streams.set(plan.arn, stream);
    this.schedule(stream, emulator);
  }

  public stop(arn: string): void {
    this.streams.get(arn)?.next?.cancel();
    this.streams.delete(arn);
  }

  public stopAll(): void {
    for (const arn of this.streams.keys()) this.stop(arn);
  }

  public moveTo(next: Emulator): void {
    for (const stream of this.streams.values()) {
      stream.next!.cancel();
      this.schedule(stream, next, stream.next!.at);
    }
  }

  private schedule(stream: Stream, emulator: Emulator, at?: number): void {
    const { clock } = emulator;
    stream.next = clock.at(at ?? clock.now + millis(MINUTE / stream.perMinute), () => this.sendNext(stream, emulator));
  }

  private sendNext(stream: Stream, emulator: Emulator): void {
    if (stream.sent >= Math.min(MOST_MESSAGES, MOST_CHARACTERS / stream.size)) return this.stop(stream.arn);
    try {
      stream.send(stream.sent + 1, emulator);
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      // The queue or topic has been deleted, or no longer takes such a message.
      return this.stop(stream.arn);
    }
    stream.sent++;
    this.schedule(stream, emulator);
  }
}
