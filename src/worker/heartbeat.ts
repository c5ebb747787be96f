import { setTimeout as sleep } from 'node:timers/promises';
import { WorkerClient, WorkerMessage } from './options';

/** With three extensions in each visibility timeout, one of them may fail. */
const BEATS_PER_TIMEOUT = 3;
const MS_PER_SECOND = 1000;

/** Ends a message's heartbeat. Resolves once no extension is under way that could undo what the caller does next. */
export type StopHeartbeat = () => Promise<void>;

/** Keeps the messages of one queue hidden from other workers for as long as this worker has them. */
export class Heartbeat {
  private visibilityTimeout: Promise<number | undefined> | undefined;

  constructor(
    private readonly sqs: WorkerClient,
    private readonly queueUrl: string,
    private readonly report: (error: unknown, message: WorkerMessage) => void,
  ) {}

  public start(message: WorkerMessage): StopHeartbeat {
    const stopping = new AbortController();
    const beating = this.beat(message, stopping.signal);
    return () => {
      stopping.abort();
      return beating;
    };
  }

  private async beat(message: WorkerMessage, signal: AbortSignal): Promise<void> {
    this.visibilityTimeout ??= this.readVisibilityTimeout().catch((error) => {
      // The next message asks again.
      this.visibilityTimeout = undefined;
      this.report(error, message);
      return undefined;
    });
    const seconds = await this.visibilityTimeout;
    if (!seconds) return;

    const interval = (seconds * MS_PER_SECOND) / BEATS_PER_TIMEOUT;
    const extension = { QueueUrl: this.queueUrl, ReceiptHandle: message.ReceiptHandle, VisibilityTimeout: seconds };
    while (await sleep(interval, true, { signal }).catch(() => false)) {
      await this.sqs.changeMessageVisibility(extension).catch((error) => this.report(error, message));
    }
  }

  private async readVisibilityTimeout(): Promise<number> {
    const { Attributes } = await this.sqs.getQueueAttributes({
      QueueUrl: this.queueUrl,
      AttributeNames: ['VisibilityTimeout'],
    });
    return Number(Attributes?.VisibilityTimeout);
  }
}
