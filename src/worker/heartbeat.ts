import { setTimeout as sleep } from 'node:timers/promises';
import { WorkerClient, WorkerMessage } from './options';

/** With three extensions in each visibility timeout, one of them may fail. */
const BEATS_PER_TIMEOUT = 3;
const MS_PER_SECOND = 1000;
/** A deployment may shorten a queue's visibility timeout while the worker runs. */
const READ_AGAIN_AFTER_MS = 60_000;

/** Ends a message's heartbeat. Resolves once no extension is under way that could undo what the caller does next. */
export type StopHeartbeat = () => Promise<void>;

/** Keeps the messages of one queue hidden from other workers for as long as this worker has them. */
export class Heartbeat {
  private reading: { readonly seconds: Promise<number | undefined>; readonly validUntil: number } | undefined;
  private lastRead: number | undefined;

  constructor(
    private readonly sqs: WorkerClient,
    private readonly queueUrl: string,
    private readonly report: (error: unknown, message: WorkerMessage) => void,
  ) {}

  public start(message: WorkerMessage): StopHeartbeat {
    const stopping = new AbortController();
    let extending: Promise<unknown> | undefined;
    const beat = async (seconds: number | undefined): Promise<void> => {
      if (!seconds) return;
      const interval = (seconds * MS_PER_SECOND) / BEATS_PER_TIMEOUT;
      const extension = { QueueUrl: this.queueUrl, ReceiptHandle: message.ReceiptHandle, VisibilityTimeout: seconds };
      while (await sleep(interval, true, { signal: stopping.signal }).catch(() => false)) {
        extending = this.sqs.changeMessageVisibility(extension).catch((error) => this.report(error, message));
        await extending;
      }
    };
    void this.visibilityTimeout(message).then(beat);
    return async () => {
      stopping.abort();
      await extending;
    };
  }

  /** In seconds. If it cannot be read, it is the last one that could. */
  private visibilityTimeout(message: WorkerMessage): Promise<number | undefined> {
    if (this.reading && Date.now() < this.reading.validUntil) return this.reading.seconds;
    const seconds = this.readVisibilityTimeout().then(
      (read) => (this.lastRead = read),
      (error) => {
        // The next message asks again.
        this.reading = undefined;
        this.report(error, message);
        return this.lastRead;
      },
    );
    this.reading = { seconds, validUntil: Date.now() + READ_AGAIN_AFTER_MS };
    return seconds;
  }

  private async readVisibilityTimeout(): Promise<number> {
    const { Attributes } = await this.sqs.getQueueAttributes({
      QueueUrl: this.queueUrl,
      AttributeNames: ['VisibilityTimeout'],
    });
    return Number(Attributes?.VisibilityTimeout);
  }
}
