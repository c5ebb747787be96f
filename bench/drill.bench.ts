/** The whole `drill` process against cfn-lint on the same template, and its growth with the number of queues. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from './support/cli';
import { SHAPES, templateOf } from './support/drill-templates';
import { printTable, sideBySide, time } from './support/measure';

const ROUNDS = 2;
const RESOURCES = 500;
const directory = mkdtempSync(join(tmpdir(), 'drill-bench-'));

function write(shape: string, resources: number): { file: string; queues: number } {
  const { template, queues } = templateOf(SHAPES[shape], resources);
  const file = join(directory, `${shape.replace(/\W+/g, '-')}-${resources}.json`);
  writeFileSync(file, JSON.stringify(template, undefined, 1));
  return { file, queues };
}

function drill(file: string): number {
  return time(() => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'drill', file], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    if (status !== 0 && status !== 1) throw new Error(`drill failed: ${stderr}`);
  });
}

async function againstCfnLint(): Promise<void> {
  const hasPeer = spawnSync('cfn-lint', ['--version']).status === 0;
  if (!hasPeer) console.log('cfn-lint is not on PATH, so there is nothing to compare with.\n');
  const rows = [];
  for (const shape of Object.keys(SHAPES)) {
    const { file, queues } = write(shape, RESOURCES);
    const { ours, peer } = await sideBySide(ROUNDS, {
      ours: () => drill(file),
      peer: () => (hasPeer ? time(() => spawnSync('cfn-lint', [file], { stdio: 'ignore' })) : NaN),
    });
    rows.push([shape, queues, ours, peer, peer / ours]);
  }
  printTable([`${RESOURCES} resources`, 'work queues', 'drill, ms', 'cfn-lint, ms', 'times as fast'], rows);
}

function growth(): void {
  const rows = [];
  for (const resources of [RESOURCES, 10 * RESOURCES]) {
    const { file, queues } = write('guarded', resources);
    const ours = drill(file);
    rows.push([resources, queues, ours, ours / queues]);
  }
  printTable(['guarded resources', 'work queues', 'drill, ms', 'ms a queue'], rows);
}

void againstCfnLint()
  .then(growth)
  .finally(() => rmSync(directory, { recursive: true }));
