import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cli } from '../support/cli';

const home = process.cwd();
const folders: string[] = [];

afterEach(() => {
  process.chdir(home);
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true });
});

/** Writes the files to a new folder, which is the working folder until the test ends. Objects are saved as JSON. */
export function inProject(files: Record<string, unknown>) {
  // The brackets would spoil a glob that took the folder's name as it is.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'settings (1) [a]-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isWritten = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isWritten ? content : JSON.stringify(content, undefined, 2));
  }
  process.chdir(folder);
}

export const withSettings = (settings: unknown, template: object) =>
  inProject({ 'cdk-safe-queues.yaml': settings, 'app.json': template });

export async function json(...args: string[]) {
  const { stdout, stderr, exitCode } = await cli(...args, '--format', 'json');
  if (!stdout) throw new Error(stderr);
  return { ...JSON.parse(stdout), stderr, exitCode };
}

export const gradesIn = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);

export const verdictsIn = ({ drills }) => Object.fromEntries(drills.map(({ drill, verdict }) => [drill, verdict]));
