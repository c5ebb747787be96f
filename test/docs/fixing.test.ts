import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../repair/project';
import { cli, cliIn } from '../support/cli';

const read = (path) => readFileSync(join(__dirname, path), 'utf8');
const page = read('../../docs/guides/fixing.md');

test('the first command prints what the page shows, and the check then passes', async () => {
  const [, flags] = /^npx cdk-safe-queues check template.yaml (.*)/m.exec(page)!;
  const [, shown] = /```text\n([^]*?)```/.exec(page)!;
  const mine = project({ 'template.yaml': read('fixing/template.yaml') });

  const { stdout, exitCode } = await cli('check', mine.path(), ...flags.split(' '));

  expect(stdout.replace(mine.path(), 'template.yaml')).toContain(shown);
  expect(exitCode).toBe(0);
  expect(mine.text()).toContain('VisibilityTimeout: 180 # orders are quick');
});

test('git applies the patch of the dry run, and the check then passes', async () => {
  const [, flags] = /^npx cdk-safe-queues check template.yaml (.*) > queues.patch\ngit apply queues.patch$/m.exec(
    page,
  )!;
  const mine = project({ 'template.yaml': read('fixing/template.yaml') });

  const { stdout: patch } = await cliIn(mine.folder, 'check', 'template.yaml', ...flags.split(' '));
  expect((await cli('check', mine.path())).exitCode).toBe(1);
  execFileSync('git', ['apply'], { cwd: mine.folder, input: patch });

  expect((await cli('check', mine.path())).exitCode).toBe(0);
});
