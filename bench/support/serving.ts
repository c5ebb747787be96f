import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { CLI, ENVIRONMENT } from './cli';

interface Served {
  /** One call of the control API. With a body it is a POST. */
  control(path: string, body?: object): Promise<any>;
  /** Sends to the first queue in batches of ten, in SQS's query protocol. */
  send(messages: number): Promise<void>;
  untilReloaded(): Promise<void>;
}

async function answerOf(url: string, init?: RequestInit): Promise<string> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** Serves the folder's `template.json` with its clock stopped, for as long as the job takes. */
export async function serving(
  folder: string,
  flags: string[],
  job: (served: Served) => Promise<number>,
): Promise<number> {
  const args = [CLI, 'serve', 'template.json', '--format', 'json', '--port', '0', '--speed', '0', ...flags];
  const child = spawn(process.execPath, args, { cwd: folder, env: ENVIRONMENT, stdio: ['ignore', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout });
  const { endpoint, queues } = JSON.parse((await once(lines, 'line'))[0]);
  const batch = new URLSearchParams({ Action: 'SendMessageBatch', Version: '2012-11-05', QueueUrl: queues[0].url });
  for (let entry = 1; entry <= 10; entry++) {
    batch.set(`SendMessageBatchRequestEntry.${entry}.Id`, `${entry}`);
    batch.set(`SendMessageBatchRequestEntry.${entry}.MessageBody`, '{"order":1}');
  }
  try {
    return await job({
      async control(path, body) {
        const init = body && { method: 'POST', body: JSON.stringify(body) };
        return JSON.parse(await answerOf(`${endpoint}/_control/${path}`, init));
      },
      async send(messages) {
        for (let sent = 0; sent < messages; sent += 10) await answerOf(endpoint, { method: 'POST', body: batch });
      },
      untilReloaded: () =>
        new Promise((resolve) => lines.on('line', (line) => JSON.parse(line).type === 'reloaded' && resolve())),
    });
  } finally {
    child.kill('SIGINT');
    await once(child, 'exit');
  }
}
