import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseText } from '../../src/template/files/read';
import { cli } from '../support/cli';

export const EMAIL = ['--alerts-to', 'on-call@example.com'];

const root = mkdtempSync(join(tmpdir(), 'repair-'));
afterAll(() => rmSync(root, { recursive: true }));

/** A folder with these files. A value that is not text is written as JSON. */
export function project(files: Record<string, unknown>) {
  const folder = mkdtempSync(join(root, 'project-'));
  const path = (name = Object.keys(files)[0]) => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(path(name), isText ? content : `${JSON.stringify(content, undefined, 2)}\n`);
  }
  const text = (name?: string) => readFileSync(path(name), 'utf8');
  return {
    folder,
    path,
    text,
    resources: (name?: string) => (parseText(path(name), text(name).replace('\uFEFF', '')).body as any).Resources,
    /** Runs `check --fix` on the first file, and gives the JSON report. */
    async fix(...flags: string[]) {
      const { stdout, exitCode } = await cli('check', path(), '--fix', '--format', 'json', ...flags);
      const { fix, findings } = JSON.parse(stdout);
      const left = fix.left.map(({ rule, resource, cause }) => `${rule} ${resource}: ${cause}`);
      return { ...fix, left, findings, exitCode };
    },
  };
}

/** Whether the new text is the old one with more in it. */
export function onlyGains(before: string, after: string): boolean {
  let kept = 0;
  for (let index = 0; index < after.length; index++) if (after[index] === before[kept]) kept++;
  return kept === before.length;
}
