import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../repair/project';
import { cli } from '../support/cli';

const read = (path) => readFileSync(join(__dirname, path), 'utf8');

test('the first command prints what the page shows, and the check then passes', async () => {
  const page = read('../../docs/guides/fixing.md');
  const [, flags] = /^npx cdk-safe-queues check template.yaml (.*)/m.exec(page)!;
  const [, shown] = /```text\n([^]*?)```/.exec(page)!;
  const mine = project({ 'template.yaml': read('fixing/template.yaml') });

  const { stdout, exitCode } = await cli('check', mine.path(), ...flags.split(' '));

  expect(stdout.replace(mine.path(), 'template.yaml')).toContain(shown);
  expect(exitCode).toBe(0);
  expect(mine.text()).toContain('VisibilityTimeout: 180 # orders are quick');
});
