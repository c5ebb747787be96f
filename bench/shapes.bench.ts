/** `check` and `drill` on templates of awkward shapes, each against an ordinary one with as many queues. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AWKWARD_SHAPES, awkwardTemplate } from './support/awkward-templates';
import { CLI } from './support/cli';
import { printTable, time } from './support/measure';

/** Sixty work queues fill a template. Fewer are drilled, so that the benchmark takes under a minute. */
const QUEUES = { check: 60, drill: 10 };
const directory = mkdtempSync(join(tmpdir(), 'shapes-bench-'));

function run(command: keyof typeof QUEUES, shape: string): number {
  const file = join(directory, 'template.json');
  writeFileSync(file, JSON.stringify(awkwardTemplate(AWKWARD_SHAPES[shape], QUEUES[command]), undefined, 1));
  return time(() => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, command, file], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    if (status !== 0 && status !== 1) throw new Error(`${command} failed on "${shape}": ${stderr}`);
  });
}

try {
  // This first run only brings the bundles into the disk cache.
  run('drill', 'ordinary');
  const times = Object.keys(AWKWARD_SHAPES).map((shape) => ({
    shape,
    check: run('check', shape),
    drill: run('drill', shape),
  }));
  const ordinary = times.find(({ shape }) => shape === 'ordinary')!;
  printTable(
    ['Shape', `check of ${QUEUES.check} queues, ms`, 'Relative', `drill of ${QUEUES.drill} queues, ms`, 'Relative'],
    times.map(({ shape, check, drill }) => [shape, check, check / ordinary.check, drill, drill / ordinary.drill]),
  );
} finally {
  rmSync(directory, { recursive: true });
}
