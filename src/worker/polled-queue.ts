import { setTimeout as sleep } from 'node:timers/promises';
import { Heartbeat, StopHeartbeat } from './heartbeat';
import { Priority, PriorityWorkerOptions, WorkerMessage } from './options';
import { SQS } from '../aws/limits';

const PAUSE_AFTER_ERROR_MS = 5000;

/** A message that was received, and stays hidden until it is processed or released. */
export interface HeldMessage {
  readonly message: WorkerMessage;
  readonly stopHeartbeat: StopHeartbeat;
}

/** One of the worker's two queues. A call or job that fails is reported, and no method rejects for it. */
export class PolledQueue {
  /** When the poll that is under way began. */
  public pollingSince: number | undefined;
  private readonly heartbeat: Heartbeat;

  constructor(
    readonly priority: Priority,
    private readonly url: string,
    private readonly options: PriorityWorkerOptions,
  ) {
    this.heartbeat = new Heartbeat(options.sqs, url, (error, message) => this.report(error, message));
  }

  /** Always a long poll, since a short one can come back empty from a queue that is not. */
  public async poll(max: number, abortSignal: AbortSignal): Promise<HeldMessage[]> {
    try {
      const { Messages = [] } = await this.options.sqs.receiveMessage(
        {
          QueueUrl: this.url,
          MaxNumberOfMessages: Math.min(max, SQS.batchEntries),
          WaitTimeSeconds: SQS.receiveWaitTime.max,
          MessageAttributeNames: ['All'],
          MessageSystemAttributeNames: ['All'],
        },
        { abortSignal },
      );
      return Messages.map((message) => ({ message, stopHeartbeat: this.heartbeat.start(message) }));
    } catch (error) {
      if (abortSignal.aborted) return [];
      this.report(error);
      return sleep(PAUSE_AFTER_ERROR_MS, [], { signal: abortSignal }).catch(() => []);
    }
  }

  public process({ message, stopHeartbeat }: HeldMessage): Promise<void> {
    return this.attempt(message, async () => {
      try {
        await this.options.handle(message, this.priority);
      } finally {
        await stopHeartbeat();
      }
      await this.options.sqs.deleteMessage({ QueueUrl: this.url, ReceiptHandle: message.ReceiptHandle });
    });
  }

  /** Lets another worker have the message at once. */
  public async release({ message, stopHeartbeat }: HeldMessage): Promise<void> {
    await stopHeartbeat();
    const input = { QueueUrl: this.url, ReceiptHandle: message.ReceiptHandle, VisibilityTimeout: 0 };
    return this.attempt(message, () => this.options.sqs.changeMessageVisibility(input));
  }

  private async attempt(message: WorkerMessage, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.report(error, message);
    }
  }

  private report(error: unknown, message?: WorkerMessage): void {
    if (this.options.onError) return this.options.onError(error, this.priority, message);
    const what = message ? `Message ${message.MessageId} of ${this.url}` : `Receiving from ${this.url}`;
    console.error(`${what} failed.`, error);
  }
}
