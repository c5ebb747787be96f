import { countWhile } from './bisection';

/** A value that the periods had, from this last minute on. */
interface Turn {
  readonly from: number;
  readonly value: number | undefined;
}

/**
 * The values of a metric's finished periods, one of which ends at every minute. Only the changes are kept, so it can
 * tell for how long an evaluation would read the same values again.
 */
export class PeriodHistory {
  /** The last minute of the newest period. */
  public end = 0;
  /** Up to this minute, the coming periods are known to have the newest one's value, and need not be read. */
  public alikeUntil = 0;
  /** Oldest first. */
  private readonly turns: Turn[] = [{ from: -Infinity, value: undefined }];

  /** @param span How many minutes one evaluation reads. */
  constructor(
    private readonly span: number,
    private readonly read: (end: number) => number | undefined,
  ) {}

  /** Takes in the periods up to this minute, which must be over. */
  public moveTo(end: number): void {
    const { turns, span } = this;
    // Whatever brought this evaluation forward happened in its own minute, so that one is always read.
    const alikeUntil = Math.min(this.alikeUntil, end - 1);
    for (let from = Math.max(this.end, alikeUntil, end - span) + 1; from <= end; from++) {
      const value = this.read(from);
      if (value !== turns[turns.length - 1].value) turns.push({ from, value });
    }
    while (turns.length > 1 && turns[1].from <= end - span) turns.shift();
    this.end = this.alikeUntil = end;
  }

  public valueAt(end: number): number | undefined {
    return this.turns[this.turnAt(end)].value;
  }

  /** For how many more minutes the periods keep the value of the one that ends at this minute. */
  public minutesAlikeAfter(end: number): number {
    const next = this.turns.at(this.turnAt(end) + 1);
    return (next ? next.from - 1 : this.alikeUntil) - end;
  }

  private turnAt(minute: number): number {
    return Math.max(0, countWhile(this.turns, ({ from }) => from <= minute) - 1);
  }
}
