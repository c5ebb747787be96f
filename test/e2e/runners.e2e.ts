/** The packed helpers under each test runner, in a SAM project without the CDK. Run `npm run compile` first. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { JEST, LONG, outcomeOf, packInto, shell, useApp } from './user';
import { devDependencies } from '../../package.json';

/** `.ci/install-tools` provides the second. */
const NODES = ['node', 'node-current'];
const RUNNERS = {
  Jest: `${JEST} --detectOpenHandles jest.test.js`,
  Vitest: 'node_modules/vitest/vitest.mjs run --testTimeout 300000 vitest.test.mjs',
  'node:test': '--test node.test.mjs',
};

const folder = useApp('runners');
const pidFile = join(folder, 'pids');

beforeAll(async () => {
  const packages = `"vitest@${devDependencies.vitest}" "${await packInto(folder)}"`;
  await shell(folder, `npm init --yes && npm install --no-audit --no-fund --legacy-peer-deps ${packages}`);
}, LONG);

/** A process that has ended, but that nothing has reaped yet, does not count. */
async function isRunning(pid: string) {
  return /^[^Z]/.test((await outcomeOf(folder, `ps -o stat= -p ${pid}`)).stdout.trim());
}

describe.each(NODES)('on %s', (node) => {
  test.each(Object.keys(RUNNERS))(
    '%s runs both kinds of module, exits by itself and leaves no process',
    async (runner) => {
      rmSync(pidFile, { force: true });
      const { exitCode, output } = await outcomeOf(folder, `${node} ${RUNNERS[runner]}`);
      expect({ exitCode, output }).toEqual({
        exitCode: 0,
        output: expect.not.stringMatching(/did not exit|open handle/),
      });

      const pids = readFileSync(pidFile, 'utf8').trim().split('\n');
      expect(pids.length).toBeGreaterThanOrEqual(2);
      for (const pid of pids) while (await isRunning(pid)) await sleep(50);
    },
    LONG,
  );
});
