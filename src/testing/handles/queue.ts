import { receivedMessage, sentMessage, storedMessage } from './messages';
import { explainRejection } from './rejections';
import { startWorker } from './worker';
import { InputError } from '../../aws/errors';
import { SQS } from '../../aws/limits';
import { bodyOf, messageAttributesOf } from '../../aws/plain-message';
import { validateSqsContent, validateSqsMessage } from '../../aws/sqs/message';
import { ANY_VALUE, OptionRules, wholeNumberIn } from '../../common/option-rules';
import { Content, EmulatedQueue, MoveTask } from '../../emulator';
import { Queue } from '../../topology';
import { WorkerHandle, WorkerJob, WorkerOptions } from '../api/consumers';
import { QueueHandle, ReceiveOptions, SendOptions } from '../api/handles';
import { MessageCounts, QueuedMessage, ReceivedMessage, SentMessage } from '../api/messages';
import { SESSION, Session } from '../emulation/session';
import { checkOptions, MESSAGE_OPTIONS } from '../inputs/options';
import { optionalSeconds, visibilitySeconds } from '../inputs/time';

const SEND_OPTIONS: OptionRules<SendOptions> = { ...MESSAGE_OPTIONS, delay: ANY_VALUE };
const RECEIVE_OPTIONS: OptionRules<ReceiveOptions> = {
  max: wholeNumberIn(1, SQS.batchEntries),
  visibilityTimeout: ANY_VALUE,
};

export class TestQueue implements QueueHandle {
  public readonly [SESSION]: Session;
  public readonly label: string;
  public readonly arn: string;
  public readonly url: string;
  readonly #part: Queue;
  readonly #queue: EmulatedQueue;

  constructor(session: Session, part: Queue) {
    const queue = session.emulator.queues.get(part.arn);
    if (!queue) throw new InputError(`${part.label} was deleted earlier in this test.`);
    this[SESSION] = session;
    ({ label: this.label, arn: this.arn, url: this.url } = part);
    this.#part = part;
    this.#queue = queue;
  }

  public get messages(): QueuedMessage[] {
    return this.#queue.store.list().map(storedMessage);
  }

  public get depth(): number {
    return this.#queue.size;
  }

  public get ledger(): MessageCounts {
    return this[SESSION].emulator.ledger.of(this.#queue);
  }

  public get deadLetterQueue(): TestQueue {
    const part = this[SESSION].topology.deadLetterQueueOf(this.#part);
    if (!part) throw new InputError(`${this.label} has no dead-letter queue in these templates.`);
    return new TestQueue(this[SESSION], part);
  }

  public send(body: unknown, options: SendOptions = {}): SentMessage {
    checkOptions('send', options, SEND_OPTIONS);
    const { groupId, deduplicationId } = options;
    const delay = optionalSeconds(options.delay, 'delay');
    const content = {
      body: bodyOf(body),
      attributes: messageAttributesOf(options),
      groupId,
      deduplicationId,
      delay,
    };
    try {
      validateSqsContent(content.body, content.attributes);
      return sentMessage(this[SESSION], this.#queue.send(content));
    } catch (error) {
      throw explainRejection(error, this.label);
    }
  }

  public sendExport(path: string): SentMessage[] {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- few tests need it, and all would pay for it
    const { readExport } = require('../../dlq/files/export-format') as typeof import('../../dlq/files/export-format');
    const contents = [...readExport(path)].map(({ line, message }): Content => {
      const { body, attributes, groupId, traceHeader } = message;
      const deduplicationId = this.#queue.fifo ? this[SESSION].emulator.ids.uuid() : undefined;
      const content = { body, attributes, groupId, traceHeader, deduplicationId };
      this.#validate(content, `${path}:${line}: `);
      return content;
    });
    return contents.map((content) => sentMessage(this[SESSION], this.#queue.send(content)));
  }

  public receive(options: ReceiveOptions = {}): ReceivedMessage[] {
    checkOptions('receive', options, RECEIVE_OPTIONS);
    const { max, visibilityTimeout: time } = options;
    const visibilityTimeout = time === undefined ? undefined : visibilitySeconds(time, 'visibilityTimeout');
    return this.#queue.receive({ max, visibilityTimeout }).map(receivedMessage);
  }

  public consume(job: WorkerJob = {}, options: WorkerOptions = {}): WorkerHandle {
    return startWorker(this[SESSION], this.#part, job, options);
  }

  public redrive(): void {
    new MoveTask(this[SESSION].emulator.queues.get(this.deadLetterQueue.arn)!);
  }

  #validate(content: Content, place: string): void {
    const {
      fifo,
      settings: { contentBasedDeduplication, maximumMessageSize },
    } = this.#queue;
    try {
      validateSqsMessage(content, { fifo, contentBasedDeduplication, maximumMessageSize });
    } catch (error) {
      throw explainRejection(error, `${place}${this.label}`);
    }
  }
}
