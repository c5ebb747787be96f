/** `check`, `drill` and `serve` on templates of awkward shapes, each against an ordinary one with as many queues. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AWKWARD_SHAPES, awkwardTemplate } from './support/awkward-templates';
import { CLI } from './support/cli';
import { printTable, time, timeOf } from './support/measure';
import { serving } from './support/serving';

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

/**
 * The time that `serve` takes for a day in which each queue gets a message a minute. A fast clock runs the same timers,
 * so `--speed` keeps up for as long as its day lasts longer than this.
 */
function serveOneDay(shape: string): Promise<number> {
  write(shape, QUEUES.serve);
  return serving(directory, [], async ({ control }) => {
    for (let n = 0; n < QUEUES.serve; n++) {
      await control('consumer', { queue: `Work${n}`, mode: 'stand-in' });
      await control('traffic', { queue: `Work${n}`, perMinute: 1 });
    }
    return timeOf(() => control('advance', { by: '1d' }));
  });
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
