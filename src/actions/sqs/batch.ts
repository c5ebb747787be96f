import { AwsError } from '../../aws/errors';
import { SQS } from '../../aws/limits';
import { batchEntries, BatchEntry, BatchRules, MAX_ID_LENGTH } from '../batch';

const RULES: Omit<BatchRules, 'empty'> = {
  maxEntries: SQS.batchEntries,
  tooMany: (count) => `Maximum number of entries per request are ${SQS.batchEntries}. You have sent ${count}.`,
  invalidId: () =>
    'A batch entry id can only contain alphanumeric characters, hyphens and underscores. ' +
    `It can be at most ${MAX_ID_LENGTH} letters long.`,
  repeatedId: (id) => `Id ${id} repeated.`,
};

/** Makes the function that reads the entries of one action's batches. */
export function entriesReader(action: string): (value: unknown) => readonly BatchEntry[] {
  const rules = { ...RULES, empty: `There should be at least one ${action}RequestEntry in the request.` };
  return (value) => batchEntries(value, rules);
}

/**
 * Performs each entry of a batch. One that throws is listed as failed, and the call still succeeds.
 * `perform` gives the entry's result, with its `Id`.
 */
export function performEach(
  entries: readonly BatchEntry[],
  perform: (entry: BatchEntry, index: number) => object,
): object {
  const successful: object[] = [];
  const failed: object[] = [];
  entries.forEach((entry, index) => {
    try {
      successful.push(perform(entry, index));
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      failed.push({ Id: entry.Id, SenderFault: true, Code: error.code, Message: error.message });
    }
  });
  return failed.length > 0 ? { Successful: successful, Failed: failed } : { Successful: successful };
}
