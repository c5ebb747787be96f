import { MINUTE } from '../../../common/duration';
import { plural } from '../../../common/text';
import { Message } from '../../../emulator';
import { DrillRun } from '../../harness/run';
import { Steps } from '../../harness/steps';

/** In messages a second. */
const DEFAULT_RATE = 1 / MINUTE;
const MAX_MESSAGES = 100_000;
const FIFO_GROUPS = 10;
/** With growing intervals, each is this share of the time so far. An outage of 14 days then takes about fifty. */
const INTERVAL_SHARE = 0.2;

/**
 * How often the messages that have fallen due are sent. Growing intervals make a long outage quick to run, and give
 * the same backlog, but some alarms would notice the minutes in which nothing arrives.
 */
type Spacing = 'every-minute' | 'growing-intervals';

/** The healthy messages that keep arriving during an outage, at the rate of `--rate`. */
export class OutageTraffic {
  private readonly rate: number;
  private messagesEach = 1;
  private arrived = 0;
  /** In seconds since the scenario began. */
  private startedAfter = 0;

  constructor(
    private readonly run: DrillRun,
    private readonly spacing: Spacing,
  ) {
    this.rate = run.drilled.options.rate ?? DEFAULT_RATE;
  }

  /** The traffic so far, as a sentence for the result's assumptions. */
  public get assumption(): string {
    const pace =
      this.rate === DEFAULT_RATE
        ? 'One message arrives each minute'
        : `${plural(this.rate, 'message arrives', 'messages arrive')} each second`;
    const limit = this.arrived === MAX_MESSAGES ? `, up to ${plural(MAX_MESSAGES, 'message')}` : '';
    return `${pace}${limit} (--rate).`;
  }

  /** How many messages the queue's visible ones stand for, besides themselves. They must be received in order. */
  public get unsent(): number {
    const { visible } = this.run.queue.store;
    const gone = (this.sentOf(this.arrived) - visible) * this.messagesEach;
    return this.messagesEach > 1 && visible > 0 ? this.arrived - gone - visible : 0;
  }

  /** Whether as many messages arrive in each minute as in the next. */
  public get isEven(): boolean {
    return this.spacing === 'every-minute' && Number.isInteger(this.rate * MINUTE);
  }

  /** Of so many messages that arrive, only the first will be sent. The queue's depth metric still counts them all. */
  public sendOneIn(messages: number): void {
    this.messagesEach = messages;
    this.run.emulator.metrics.ofQueue(this.run.queue).unsent = () => this.unsent;
  }

  /** How many of the messages that have arrived this one stands for, with itself. */
  public representedBy(message: Message): number {
    const { messages } = this.run;
    const isLast = messages.find(message) === messages.all.at(-1);
    return isLast ? 1 + ((this.arrived - 1) % this.messagesEach) : this.messagesEach;
  }

  /** From now on, the messages arrive as they did when the outage began. */
  public startAgain(): void {
    this.startedAfter = this.run.elapsed;
    this.arrived = 0;
  }

  /** How long it takes for this many messages to arrive. */
  public secondsToSend(messages: number): number {
    return messages / this.rate;
  }

  /** Lets this many seconds pass while messages arrive, or fewer if `done` becomes true. */
  public *sendFor(seconds: number, done: () => boolean): Steps<void> {
    const { run } = this;
    const end = run.elapsed + seconds;
    while (!done()) {
      this.sendWhatIsDue();
      const remaining = end - run.elapsed;
      if (remaining < 1) return;
      yield* run.wait(Math.min(this.nextInterval(), remaining), done);
    }
  }

  /** The first message is due as the outage begins. */
  private sendWhatIsDue(): void {
    const due = Math.min(1 + Math.round((this.run.elapsed - this.startedAfter) * this.rate), MAX_MESSAGES);
    this.run.sendMany(this.sentOf(due) - this.sentOf(this.arrived), FIFO_GROUPS);
    this.arrived = due;
    if (this.messagesEach > 1) this.countUnsent();
  }

  private countUnsent(): void {
    const { emulator, queue, messages } = this.run;
    emulator.metrics.ofQueue(queue).touch();
    messages.peakDepth = Math.max(messages.peakDepth, queue.size + this.unsent);
  }

  private sentOf(arrived: number): number {
    return Math.ceil(arrived / this.messagesEach);
  }

  private nextInterval(): number {
    if (this.spacing === 'every-minute') return MINUTE;
    const { elapsed, drilled } = this.run;
    const interval = Math.round(elapsed * INTERVAL_SHARE);
    // A lump that came just after the objective's end would make a backlog alarm look late, so they shrink towards it.
    const untilObjective = drilled.objectives.pageWithin.seconds - elapsed;
    return Math.max(MINUTE, untilObjective > 0 ? Math.min(interval, Math.round(untilObjective / 4)) : interval);
  }
}
