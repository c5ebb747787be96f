/** `dlq list` as a whole process, against a mock account that answers at once. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI, ENVIRONMENT } from './support/cli';
import { printTable } from './support/measure';
import { queueArn, REGION, startAccount } from '../test/deployed/support/account';

async function measure(count: number): Promise<number[]> {
  const queues: Record<string, Record<string, string>> = {};
  for (let index = 0; index < count / 2; index++) {
    queues[`work${index}`] = { RedrivePolicy: JSON.stringify({ deadLetterTargetArn: queueArn(`dead${index}`) }) };
    queues[`dead${index}`] = { ApproximateNumberOfMessages: String(index) };
  }
  const account = await startAccount({ queues }, 1000);
  try {
    const start = performance.now();
    const args = [CLI, 'dlq', 'list', '--region', REGION, '--endpoint-url', account.url];
    await promisify(execFile)(process.execPath, args, { env: ENVIRONMENT });
    return [count, account.calls.length, performance.now() - start];
  } finally {
    account.close();
  }
}

async function main(): Promise<void> {
  printTable(['Queues', 'Calls', 'dlq list, ms'], [await measure(500), await measure(5000)]);
}

void main();
