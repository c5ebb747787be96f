/**
 * `serve --handlers` beside MiniStack, as the CPU and memory of each whole process tree. It needs Linux and Python.
 * For the peer, activate a virtual environment, and run `pip install ministack==1.5.33` in it.
 */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Language, miniStackStarter, RunningApp, Starter, startOurs } from './handlers/apps';
import { cpuOfTree, memoryOfTree, treeOf } from './handlers/process-tree';
import { median, printTable } from './support/measure';
import { onPath } from '../src/runtimes/code/folders';

const ROUNDS = 5;
const MESSAGES = 2000;
const LANGUAGES: Readonly<Record<string, Language>> = {
  Node: { runtime: 'nodejs20.x', file: 'index.js', code: 'exports.handler = async () => {};' },
  Python: { runtime: 'python3.11', file: 'index.py', code: 'def handler(event, context):\n    pass\n' },
};
const FIGURES = {
  start: 'start to first message, CPU ms',
  drain: '2,000 messages sent and handled, CPU ms',
  memory: 'memory afterwards, MB',
};

type Figures = Record<keyof typeof FIGURES, number>;

/** A mapping deletes a message only once the handler has returned, so an empty queue means that all were handled. */
async function sendAndWait({ sqs, queueUrl: QueueUrl }: RunningApp, count: number): Promise<void> {
  const Entries = Array.from({ length: Math.min(count, 10) }, (_, id) => ({ Id: `${id}`, MessageBody: '{"order":1}' }));
  for (let sent = 0; sent < count; sent += Entries.length) await sqs.sendMessageBatch({ QueueUrl, Entries });
  for (let held = count; held > 0;) {
    await sleep(200);
    const { Attributes } = await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ['All'] });
    held = Number(Attributes!.ApproximateNumberOfMessages) + Number(Attributes!.ApproximateNumberOfMessagesNotVisible);
  }
}

async function measure(starter: Starter, language: Language): Promise<Figures> {
  const folder = mkdtempSync(join(tmpdir(), 'handlers-bench-'));
  const app = await starter(language, folder);
  const pid = app.process.pid!;
  try {
    await sendAndWait(app, 1);
    const start = cpuOfTree(pid);
    await sendAndWait(app, MESSAGES);
    return { start, drain: cpuOfTree(pid) - start, memory: memoryOfTree(pid) };
  } finally {
    // Ours ends its own children, and keeps its compiled code as it does for a user.
    if (starter === startOurs) process.kill(pid, 'SIGINT');
    else for (const each of treeOf(pid)) process.kill(each, 'SIGKILL');
    await once(app.process, 'exit');
    app.sqs.destroy();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const miniStack = onPath('ministack');
  if (!miniStack) console.log('MiniStack is not on the PATH, so it is left out.\n');
  const rows: (string | number)[][] = [];
  for (const [name, language] of Object.entries(LANGUAGES)) {
    const [ours, peer]: Figures[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await measure(startOurs, language));
      if (miniStack) peer.push(await measure(miniStackStarter(miniStack), language));
    }
    for (const figure of Object.keys(FIGURES) as (keyof Figures)[]) {
      const [ofOurs, ofPeer] = [ours, peer].map((runs) => median(runs.map((run) => run[figure])));
      rows.push([`${name}: ${FIGURES[figure]}`, ofOurs, ...(miniStack ? [ofPeer, ofPeer / ofOurs] : ['', ''])]);
    }
  }
  printTable(['Whole process tree', 'serve --handlers', 'MiniStack', 'MiniStack ÷ serve'], rows);
}

void main();
