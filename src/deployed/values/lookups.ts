import { inParallel } from '../../dlq/sqs/concurrency';
import { GENTLE_CONCURRENCY } from '../account';

/**
 * Lets the template reader, which never waits, ask an account. A question gets no answer at first. `settle` fetches
 * the answers and reads again, until no question is new: one value can be the name of the next.
 */
export class Lookups {
  private readonly answers = new Map<string, unknown>();
  private readonly questions = new Map<string, () => Promise<unknown>>();

  public ask<T>(key: string, fetch: () => Promise<T>): T | undefined {
    if (!this.answers.has(key)) this.questions.set(key, fetch);
    return this.answers.get(key) as T | undefined;
  }

  public async settle<R>(read: () => R): Promise<R> {
    for (;;) {
      const result = read();
      if (this.questions.size === 0) return result;
      const questions = [...this.questions];
      this.questions.clear();
      await inParallel(
        questions,
        async ([key, fetch]) => void this.answers.set(key, await fetch()),
        GENTLE_CONCURRENCY,
      );
    }
  }
}
