/** `check` as a whole process, beside cfn-lint when that is on PATH. */
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { CLI } from './support/cli';
import { printTable, sideBySide, time } from './support/measure';
import { queueTemplate } from './support/queue-template';

const ROUNDS = 5;
const CODE_CACHE = join(__dirname, '../node_modules/.cache/cdk-safe-queues');
const folder = mkdtempSync(join(tmpdir(), 'check-bench-'));

function timed(program: string, args: string[], goodExits: number[]): number {
  return time(() => {
    const { status, stderr } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
    if (!goodExits.includes(status ?? -1)) throw new Error(`${program} exited with ${status}: ${stderr}`);
  });
}

const check = (path: string) => (): number => timed(process.execPath, [CLI, 'check', path], [0]);
/** As in a pipeline that has just installed the package. It writes the cache for the run after it. */
const firstCheck = (path: string) => (): number => {
  rmSync(CODE_CACHE, { recursive: true, force: true });
  return check(path)();
};
// cfn-lint exits with 4 on warnings.
const lint = (path: string) => (): number => timed('cfn-lint', [path], [0, 4]);

function template(resources: number, format: string): string {
  const body = queueTemplate(resources);
  const path = join(folder, `${resources}.${format}`);
  writeFileSync(
    path,
    format === 'json' ? JSON.stringify(body, undefined, 1) : stringify(body, { aliasDuplicateObjects: false }),
  );
  return path;
}

function assembly(stacks: number): string {
  const path = join(folder, `assembly-${stacks}`);
  const names = Array.from({ length: stacks }, (_, index) => `Stack${index}`);
  const artifacts = names.map((name) => [
    name,
    { type: 'aws:cloudformation:stack', properties: { templateFile: `${name}.template.json` } },
  ]);
  mkdirSync(path);
  writeFileSync(join(path, 'cdk.out'), '{}');
  writeFileSync(join(path, 'manifest.json'), JSON.stringify({ artifacts: Object.fromEntries(artifacts) }));
  for (const name of names) {
    writeFileSync(join(path, `${name}.template.json`), JSON.stringify(queueTemplate(500), undefined, 1));
  }
  return path;
}

/** Repairs a fresh copy of a template whose queues have no dead-letter queue and no alarm. */
function fix(queues: number): () => number {
  const entries = Array.from({ length: queues }, (_, index) => [`Queue${index}`, { Type: 'AWS::SQS::Queue' }]);
  const [original, copy] = [join(folder, `bare-${queues}.yaml`), join(folder, `fixed-${queues}.yaml`)];
  writeFileSync(original, stringify({ Resources: Object.fromEntries(entries) }));
  return () => {
    copyFileSync(original, copy);
    return timed(process.execPath, [CLI, 'check', copy, '--fix', '--alerts-to', 'on-call@example.com'], [0]);
  };
}

async function main(): Promise<void> {
  const hasLint = spawnSync('cfn-lint', ['--version']).status === 0;
  if (!hasLint) console.log('cfn-lint is not on PATH, so there is nothing to compare with.\n');
  const rows = [];
  for (const [resources, format] of [
    [10, 'json'],
    [10, 'yaml'],
    [500, 'json'],
    [500, 'yaml'],
  ] as const) {
    const path = template(resources, format);
    const { first, later, theirs } = await sideBySide(ROUNDS, {
      first: firstCheck(path),
      later: check(path),
      theirs: hasLint ? lint(path) : () => NaN,
    });
    const comparison = hasLint ? [theirs, theirs / later, theirs / first] : ['-', '-', '-'];
    rows.push([`${resources} resources, ${format}`, later, first, ...comparison]);
  }
  printTable(['Template', 'check, ms', 'First run', 'cfn-lint, ms', 'Times as fast', 'First run'], rows);
  const { one, ten } = await sideBySide(ROUNDS, { one: check(assembly(1)), ten: check(assembly(10)) });
  printTable(
    ['Assembly', 'check, ms', 'Relative'],
    [
      ['500 resources', one, 1],
      ['5,000 resources', ten, ten / one],
    ],
  );
  // Each queue gains four resources, and a template holds at most 500.
  const { few, many } = await sideBySide(ROUNDS, { few: fix(9), many: fix(90) });
  printTable(
    ['Bare queues', 'check --fix, ms', 'Relative'],
    [
      ['9', few, 1],
      ['90', many, many / few],
    ],
  );
}

void main().finally(() => rmSync(folder, { recursive: true }));
