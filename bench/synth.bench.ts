/** Building and synthesizing queues with consumers: our constructs beside the same resources in plain CDK. */
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { printTable, sideBySide } from './support/measure';

interface Run {
  readonly cpuMs: number;
  readonly resources: number;
  readonly digest: string;
}

const SUPPORT = join(__dirname, 'support');
/** The app runs as plain JavaScript. A TypeScript loader would also compile `bundle/`, which users never pay for. */
const [app] = buildSync({ entryPoints: [join(SUPPORT, 'synth-app.ts')], format: 'cjs', write: false }).outputFiles;

/** Each run has a process of its own, as `cdk synth` has. */
function run(variant: string, queues: number): Run {
  return JSON.parse(
    execFileSync(process.execPath, ['-', variant, String(queues)], { cwd: SUPPORT, input: app.text, encoding: 'utf8' }),
  );
}

/** Keeps each variant's latest run in `last`. */
function cpuOf(variant: string, queues: number, last: Record<string, Run>): () => number {
  return () => (last[variant] = run(variant, queues)).cpuMs;
}

async function row(queues: number, rounds: number): Promise<(string | number)[]> {
  const last: Record<string, Run> = {};
  const measure = (variant: string): (() => number) => cpuOf(variant, queues, last);
  const { plain, safe, adopted } = await sideBySide(rounds, {
    plain: measure('plain'),
    safe: measure('safe'),
    adopted: measure('adopted'),
  });
  deepStrictEqual(
    [last.safe.digest, last.adopted.digest],
    [last.plain.digest, last.plain.digest],
    'The apps must synthesize the same resources.',
  );
  return [queues, String(last.safe.resources), plain, safe, safe / plain, adopted, adopted / plain];
}

async function patternsRow(count: number, rounds: number): Promise<(string | number)[]> {
  const last: Record<string, Run> = {};
  const { plain, ours } = await sideBySide(rounds, {
    plain: cpuOf('plainPatterns', count, last),
    ours: cpuOf('patterns', count, last),
  });
  deepStrictEqual(last.patterns.digest, last.plainPatterns.digest, 'The apps must synthesize the same resources.');
  return [count, String(last.patterns.resources), plain, ours, ours / plain];
}

async function main(): Promise<void> {
  const rows = [await row(20, 9), await row(200, 5)];
  printTable(['Queues', 'Resources', 'Plain CDK, CPU ms', 'SafeQueue', 'Ratio', 'SafeQueueAdoption', 'Ratio'], rows);
  printTable(
    ['PriorityQueues, each with a BackoffRedrive', 'Resources', 'Plain CDK, CPU ms', 'Ours', 'Ratio'],
    [await patternsRow(30, 5)],
  );
}

void main();
