/** `check`, `drill` and `serve` on templates of awkward shapes, each against an ordinary one with as many queues. */
import { spawn, spawnSync } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { ENVIRONMENT, timeOf } from './growth/job';
import { AWKWARD_SHAPES, awkwardTemplate } from './support/awkward-templates';
import { CLI } from './support/cli';
import { printTable, time } from './support/measure';

/** Sixty work queues fill a template. */
const QUEUES = { check: 60, drill: 60, serve: 10 };
const directory = mkdtempSync(join(tmpdir(), 'shapes-bench-'));

function write(shape: string, queues: number): string {
  const file = join(directory, 'template.json');
  writeFileSync(file, JSON.stringify(awkwardTemplate(AWKWARD_SHAPES[shape], queues), undefined, 1));
  return file;
}

function run(command: 'check' | 'drill', shape: string): number {
  const file = write(shape, QUEUES[command]);
  return time(() => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, command, file], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    if (status !== 0 && status !== 1) throw new Error(`${command} failed on "${shape}": ${stderr}`);
  });
}

/** Reads what `serve` prints until it gives its address, and discards the rest. */
async function endpointIn(output: Readable): Promise<string> {
  for await (const [line] of on(createInterface({ input: output }), 'line', { close: ['close'] })) {
    const { endpoint } = JSON.parse(line);
    if (endpoint) return endpoint;
  }
  throw new Error('serve ended before it was ready.');
}

/**
 * The time that `serve` takes for a day in which each queue gets a message a minute. A fast clock runs the same timers,
 * so `--speed` keeps up for as long as its day lasts longer than this.
 */
async function serveOneDay(shape: string): Promise<number> {
  const args = [CLI, 'serve', write(shape, QUEUES.serve), '--format', 'json', '--port', '0', '--speed', '0'];
  const child = spawn(process.execPath, args, { env: ENVIRONMENT, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  try {
    const endpoint = await endpointIn(child.stdout);
    const control = async (path: string, body: object): Promise<void> => {
      const response = await fetch(`${endpoint}/_control/${path}`, { method: 'POST', body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`serve failed on "${shape}": ${await response.text()}`);
    };
    for (let n = 0; n < QUEUES.serve; n++) {
      await control('consumer', { queue: `Work${n}`, mode: 'stand-in' });
      await control('traffic', { queue: `Work${n}`, perMinute: 1 });
    }
    return await timeOf(() => control('advance', { by: '1d' }));
  } finally {
    child.kill('SIGINT');
    await exited;
  }
}

async function compareShapes(): Promise<void> {
  const shapes = Object.keys(AWKWARD_SHAPES);
  const times = new Map<string, number[]>();
  // The ordinary template is run twice, since the first run also has to compile the bundles.
  for (const shape of ['ordinary', ...shapes]) {
    times.set(shape, [run('check', shape), run('drill', shape), await serveOneDay(shape)]);
  }
  const ordinary = times.get('ordinary')!;
  printTable(
    [
      'Shape',
      ...Object.entries(QUEUES).flatMap(([command, queues]) => [`${command}, ${queues} queues, ms`, 'Relative']),
    ],
    [...times].map(([shape, row]) => [shape, ...row.flatMap((ms, column) => [ms, ms / ordinary[column]])]),
  );
}

void compareShapes().finally(() => rmSync(directory, { recursive: true }));
