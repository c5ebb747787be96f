import { setMaxListeners } from 'node:events';
import { createInterface } from 'node:readline';
import { InputError } from '../../../../aws/errors';
import { plural, printable } from '../../../../common/text';
import { RunContext } from '../../../../dlq/run-context';
import type { ConnectionOptions } from '../../../../dlq/sdk';
import { RetryReason } from '../../../../dlq/sqs/call-error';
import { SqsConnection } from '../../../../dlq/sqs/connection';
import { SqsQueue } from '../../../../dlq/sqs/queue';
import { Io } from '../../../io';
import { Progress } from '../../../progress';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const EXIT_INTERRUPTED = 130;
/** Under npx one Ctrl-C arrives twice: from the terminal, and passed on. Signals this close together count as one. */
const SAME_KEYPRESS_MS = 500;

const RETRY_NOUNS: Readonly<Record<RetryReason, string>> = {
  throttled: 'throttled call',
  'failed-call': 'failed call',
  'failed-entry': 'failed batch item',
};

interface SessionFlags extends ConnectionOptions {
  readonly yes?: boolean;
  readonly visibility: number;
}

/** What every `dlq` command needs while it runs: the connection to SQS, output, questions, and Ctrl-C. */
export class DlqSession {
  public static async run(io: Io, flags: SessionFlags, command: (session: DlqSession) => Promise<void>): Promise<void> {
    const session = new DlqSession(io, flags);
    try {
      await command(session);
    } finally {
      await session.close();
    }
  }

  public readonly sqs: SqsConnection;
  private readonly interruption = new AbortController();
  private interruptedAt?: number;
  private progress?: Progress;

  private constructor(
    private readonly io: Io,
    private readonly flags: SessionFlags,
  ) {
    this.sqs = new SqsConnection(flags);
    // Each batch that waits for the rate limit listens for an interruption, and Node warns above ten listeners.
    setMaxListeners(0, this.interruption.signal);
  }

  /** Writes a line of the result to stdout. */
  public say(line = ''): void {
    this.io.stdout.write(`${printable(line)}\n`);
  }

  /** Writes a line to stderr. */
  public readonly warn = (line: string): void => {
    this.progress?.clear();
    this.io.stderr.write(`${printable(line)}\n`);
  };

  /** Says what is left undone, and makes the command exit with 1. */
  public fail(line: string): void {
    this.warn(line);
    this.io.exitCode = 1;
  }

  public showPlan(lines: readonly string[]): void {
    for (const line of lines) this.warn(line);
  }

  /** Asks whether to go ahead, unless `--yes` was given. */
  public async confirm(question: string): Promise<boolean> {
    if (this.flags.yes || (await this.ask(question, { byDefault: false }))) return true;
    this.fail('Nothing was changed.');
    return false;
  }

  /** Asks only if the queue has a DLQ of its own, since reading can then move messages on to that. */
  public async confirmReading(queue: SqsQueue): Promise<boolean> {
    return !queue.deadLetterTarget || this.confirm(`Read ${queue.name} all the same?`);
  }

  /** Asks for yes or no. Throws if nobody can answer. */
  public async ask(question: string, { byDefault }: { byDefault: boolean }): Promise<boolean> {
    if (!this.io.stdin.isTTY) {
      throw new InputError('Nothing was changed: there is no terminal to ask on. Add --yes to go ahead.');
    }
    this.io.stderr.write(`${printable(question)} ${byDefault ? '[Y/n]' : '[y/N]'} `);
    const lines = createInterface({ input: this.io.stdin });
    const { value: answer, done } = await lines[Symbol.asyncIterator]().next();
    lines.close();
    if (done) throw new InputError('Nothing was changed: no answer was given.');
    return byDefault ? !/^no?$/i.test(answer.trim()) : /^y(es)?$/i.test(answer.trim());
  }

  /** Runs the work with a progress bar. Meanwhile Ctrl-C asks it to stop, and only a second one ends the process. */
  public async withProgress<T>(label: string, total: number, work: (context: RunContext) => Promise<T>): Promise<T> {
    const progress = new Progress(this.io.stderr, label, total);
    this.progress = progress;
    for (const name of STOP_SIGNALS) process.on(name, this.interrupt);
    try {
      return await work({
        visibility: this.flags.visibility,
        signal: this.interruption.signal,
        warn: this.warn,
        progress: (done, note) => progress.update(done, note),
      });
    } finally {
      for (const name of STOP_SIGNALS) process.off(name, this.interrupt);
      progress.clear();
    }
  }

  private readonly interrupt = (): void => {
    if (this.interruptedAt === undefined) {
      this.interruptedAt = Date.now();
      this.interruption.abort();
      this.warn(
        'Stopping: finishing the calls under way and releasing the rest. ' +
          'Ctrl-C again quits at once, and loses nothing.',
      );
    } else if (Date.now() - this.interruptedAt > SAME_KEYPRESS_MS) {
      process.exit(EXIT_INTERRUPTED);
    }
  };

  private async close(): Promise<void> {
    const retried = [...this.sqs.retries].map(([reason, count]) => plural(count, RETRY_NOUNS[reason]));
    if (retried.length > 0) this.warn(`Retried ${retried.join(', ')}.`);
    if (this.interruption.signal.aborted) this.io.exitCode = EXIT_INTERRUPTED;
    await this.sqs.close();
  }
}
