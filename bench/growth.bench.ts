/** The features that have no peer and no benchmark of their own, each at a usual size and at ten times that. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { COMMAND_JOBS } from './growth/commands';
import { Job } from './growth/job';
import { SERVE_JOBS } from './growth/serve';
import { printTable, sideBySide } from './support/measure';

const ROUNDS = 3;

async function inNewFolder(job: Job, size: number): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'growth-bench-'));
  try {
    return await job.measure(size, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function main(): Promise<void> {
  const rows = [];
  for (const job of [...COMMAND_JOBS, ...SERVE_JOBS]) {
    const { usual, tenTimes } = await sideBySide(ROUNDS, {
      usual: () => inNewFolder(job, job.size),
      tenTimes: () => inNewFolder(job, 10 * job.size),
    });
    rows.push([job.name, `${job.size.toLocaleString('en-US')} ${job.unit}`, usual, tenTimes, tenTimes / usual]);
  }
  printTable(['Job', 'Usual size', 'Wall time, ms', 'At ten times', 'Ratio'], rows);
}

void main();
