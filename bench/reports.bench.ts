/** Times `cost`, `diff` and the HTML report as whole processes, on a large stack and on one ten times that size. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from './support/cli';
import { SHAPES, templateOf } from './support/drill-templates';
import { printTable, time } from './support/measure';

const SIZES = [500, 5000];
const directory = mkdtempSync(join(tmpdir(), 'reports-bench-'));

const COMMANDS: Readonly<Record<string, (file: string, changed: string) => string[]>> = {
  cost: (file) => ['cost', file, '--messages', '1M'],
  'diff --no-drills': (file, changed) => ['diff', file, changed, '--no-drills'],
  'diff of one queue': (file, changed) => ['diff', file, changed],
  'drill --format html': (file) => ['drill', file, '--format', 'html'],
};

/** Milliseconds, and kilobytes of output. */
function measure(args: readonly string[]): number[] {
  let bytes = 0;
  const milliseconds = time(() => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { maxBuffer: Infinity });
    if (status === 2 || stdout.length === 0) throw new Error(`${args[0]} failed: ${stderr}`);
    bytes = stdout.length;
  });
  return [milliseconds, bytes / 1024];
}

try {
  const inputs = SIZES.map((resources) => {
    const { template, queues } = templateOf(SHAPES.guarded, resources);
    const file = join(directory, `${resources}.json`);
    const changed = join(directory, `${resources}-changed.json`);
    const text = JSON.stringify(template, undefined, 1);
    writeFileSync(file, text);
    writeFileSync(changed, text.replace('"VisibilityTimeout": 30,', '"VisibilityTimeout": 300,'));
    return { file, changed, queues };
  });
  printTable(
    ['command', ...inputs.flatMap(({ queues }) => [`${queues} work queues, ms`, 'output, KB'])],
    Object.entries(COMMANDS).map(([name, args]) => [
      name,
      ...inputs.flatMap(({ file, changed }) => measure(args(file, changed))),
    ]),
  );
} finally {
  rmSync(directory, { recursive: true });
}
