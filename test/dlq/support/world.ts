import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { run } from '../../../src/cli/run';
import { cli } from '../../support/cli';

const BIN = join(__dirname, '../../../bundle/cli.js');

/** What the user types at a question. A function is called when the question appears, and may take its time. */
type Answer = string | (() => Promise<string>);

/** Ways to run `dlq` commands through the proxy, and to see the calls that they made. */
export function commandsAgainst(proxy) {
  const line = (args: string[]) => ['dlq', ...args, '--endpoint-url', proxy.url];
  return {
    proxy,
    calls: (wanted: string) => proxy.calls.filter(({ action }) => action === wanted),
    run: (...args: string[]) => cli(...line(args)),
    answer: (answers: Answer[], ...args: string[]) => runAtTerminal(line(args), answers),
    spawn: (...args: string[]) => spawnCli(line(args)),
    /** Runs a shell script in which `"$@"` is the command. */
    shell: (script: string, args: string[], options = {}) =>
      follow(spawn('sh', ['-c', script, 'sh', process.execPath, BIN, ...line(args)], { env: process.env, ...options }))
        .result,
  };
}

/** Runs the built command as a process, which can be signalled. */
export function spawnCli(args: string[], options = {}) {
  return follow(spawn(process.execPath, [BIN, ...args], { env: process.env, ...options }));
}

function follow(child) {
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (output[stream] += chunk));
  const result = once(child, 'close').then(([exitCode, signal]) => ({ exitCode, signal, ...output }));
  /** Resolves once the command has taken note. */
  const interrupt = async () => {
    child.kill('SIGINT');
    while (!output.stderr.includes('Stopping')) await once(child.stderr, 'data');
  };
  return { child, result, interrupt };
}

async function runAtTerminal(args: string[], answers: Answer[]) {
  const io = {
    stdin: Object.assign(new PassThrough(), { isTTY: true }),
    stdout: new PassThrough(),
    stderr: new PassThrough(),
    exitCode: 0,
  };
  let screen = '';
  const show = async (chunk) => {
    screen += chunk;
    if (!/\[y\/n\] $/i.test(screen)) return;
    const answer = answers.shift();
    io.stdin.write(`${typeof answer === 'function' ? await answer() : answer}\n`);
  };
  io.stdout.on('data', show);
  io.stderr.on('data', show);
  await run(args, io);
  return { exitCode: io.exitCode, screen };
}

export function records(path: string) {
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export const bodiesIn = (path: string) => records(path).map(({ body }) => body);
