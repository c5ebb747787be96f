import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, LONG, packInto, ROOT, shell, useFolder } from './user';

const folder = useFolder();

test(
  'the Python example passes its own test, and check, from the packed tarball',
  async () => {
    cpSync(join(ROOT, 'examples/python-orders'), folder, { recursive: true });
    await shell(folder, `npm install --prefix . --no-audit --no-fund "${await packInto(folder)}"`);
    expect(await shell(folder, 'pytest -q')).toMatch(/1 passed/);
    expect(await shell(folder, `${CLI} check template.yaml --fail-on warning`)).toMatch(/2 queues/);
  },
  LONG,
);
