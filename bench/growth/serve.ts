/** Jobs for a running `serve`, timed once it is ready. */
import { strictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ENVIRONMENT, Job, timeOf } from './job';
import { linkLibraries, STORING_HANDLER, writeSamApp } from './sam-app';
import { CLI } from '../support/cli';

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

async function serving(folder: string, flags: string[], job: (served: Served) => Promise<number>): Promise<number> {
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

function sendInQueryProtocol(messages: number, folder: string): Promise<number> {
  writeSamApp(folder);
  return serving(folder, [], ({ send }) => timeOf(() => send(messages)));
}

function storeEachMessage(messages: number, folder: string): Promise<number> {
  writeSamApp(folder, { handler: STORING_HANDLER });
  linkLibraries(folder);
  return serving(folder, ['--handlers'], async ({ control, send }) => {
    await control('consumer', { queue: 'Jobs0', mode: 'stopped' });
    await send(messages);
    const time = await timeOf(async () => {
      await control('consumer', { queue: 'Jobs0', mode: 'normal' });
      await control('advance', { by: '1h' });
    });
    strictEqual((await control('messages?queue=Jobs0')).total, 0, 'The handler must store every message.');
    return time;
  });
}

function reload(messages: number, folder: string): Promise<number> {
  writeSamApp(folder);
  return serving(folder, ['--watch'], async ({ control, send, untilReloaded }) => {
    await send(messages);
    const time = await timeOf(() => {
      writeSamApp(folder, { visibility: 180 });
      return untilReloaded();
    });
    strictEqual((await control('messages?queue=Jobs0')).total, messages, 'A reload must keep every message.');
    return time;
  });
}

function advanceUnderTraffic(hours: number, folder: string): Promise<number> {
  writeSamApp(folder);
  return serving(folder, [], async ({ control }) => {
    await control('consumer', { queue: 'Jobs0', mode: 'stand-in' });
    await control('traffic', { queue: 'Jobs0', perMinute: 100 });
    return timeOf(() => control('advance', { by: `${hours}h` }));
  });
}

export const SERVE_JOBS: readonly Job[] = [
  { name: 'Sending in the query protocol', size: 2000, unit: 'messages', measure: sendInQueryProtocol },
  { name: 'A handler that writes to DynamoDB', size: 500, unit: 'messages', measure: storeEachMessage },
  { name: 'A reload under --watch', size: 10_000, unit: 'messages', measure: reload },
  { name: 'advance, at 100 messages a minute', size: 6, unit: 'hours', measure: advanceUnderTraffic },
];
