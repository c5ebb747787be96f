import { addressedQueue, requiredText } from './address';
import { entriesReader, performEach } from './batch';
import { readVisibilityTimeout } from './receive';
import { countCall } from './throughput';
import { missingParameter } from '../../aws/sqs/message';
import { JsonObject } from '../../common/json';
import { EmulatedQueue } from '../../emulator/sqs/queue';
import { Actions, ApiAction } from '../context';

type ReceiptOperation = (queue: EmulatedQueue, input: JsonObject) => void;

/** What a consumer does with a receipt handle. */
export const receiptActions: Actions = {
  DeleteMessage: single('sqs:DeleteMessage', deleteMessage),
  DeleteMessageBatch: batched('DeleteMessage', deleteMessage),
  ChangeMessageVisibility: single('sqs:ChangeMessageVisibility', changeVisibility),
  ChangeMessageVisibilityBatch: batched('ChangeMessageVisibility', changeVisibility),
};

function deleteMessage(queue: EmulatedQueue, input: JsonObject): void {
  queue.delete(requiredText(input.ReceiptHandle, 'ReceiptHandle'));
}

function changeVisibility(queue: EmulatedQueue, input: JsonObject): void {
  const seconds = readVisibilityTimeout(input);
  if (seconds === undefined) throw missingParameter('VisibilityTimeout');
  queue.changeVisibility(requiredText(input.ReceiptHandle, 'ReceiptHandle'), seconds);
}

function single(permission: string, operate: ReceiptOperation): ApiAction {
  return (input, context) => {
    const queue = addressedQueue(input, permission, context);
    countCall(queue, permission, context);
    operate(queue, input);
    return {};
  };
}

function batched(action: string, operate: ReceiptOperation): ApiAction {
  const permission = `sqs:${action}`;
  const readEntries = entriesReader(`${action}Batch`);
  return (input, context) => {
    const queue = addressedQueue(input, permission, context);
    const entries = readEntries(input.Entries);
    countCall(queue, permission, context);
    return performEach(entries, (entry) => {
      operate(queue, entry);
      return { Id: entry.Id };
    });
  };
}
