/** The npm package in a new user's folder. Run `npm run compile` first; the git install takes what is committed. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, expectSoundShop, JEST, LONG, NEWEST_CDK, OLDEST_CDK, packInto, ROOT, shell, TSC, useApp } from './user';

/** `.ci/install-tools` provides the second. */
const NODES = ['node', 'node-current'];

const oldest = useApp('node');
const newest = useApp('node');

describe.each([
  { source: 'the tarball', cdk: OLDEST_CDK, folder: oldest, spec: () => packInto(oldest) },
  { source: 'a git URL', cdk: NEWEST_CDK, folder: newest, spec: async () => `git+file://${ROOT}` },
])('from $source, with aws-cdk-lib $cdk', ({ cdk, folder, spec }) => {
  beforeAll(
    async () =>
      shell(folder, `npm init --yes && npm install --no-audit --no-fund aws-cdk-lib@${cdk} "${await spec()}"`),
    LONG,
  );

  describe.each(NODES)('on %s', (node) => {
    test(
      'it synthesizes a stack that passes check and drill',
      async () => {
        await shell(folder, `${node} shop.js`, { CDK_OUTDIR: 'cdk.out' });
        await expectSoundShop(folder, `${node} ${CLI}`);
      },
      LONG,
    );

    test(
      'every entry point loads by require and by import',
      async () => {
        expect(await shell(folder, `${node} entries.mjs`)).toBe('ok\n');
      },
      LONG,
    );

    // The first run writes the snapshot, and the second must match it.
    test('the Jest helpers work', () => shell(folder, `${node} ${JEST} --ci=false`), LONG);
  });

  test(
    'the HTML report finds its assets',
    async () => {
      expect(await shell(folder, `${CLI} drill --format html`)).toContain('@dagrejs/dagre');
    },
    LONG,
  );

  test('TypeScript finds the types of every entry point', () => shell(folder, `${TSC} types.ts`), LONG);
});

test('a timeline snapshot is the same with both versions of the CDK', () => {
  const [before, after] = [oldest, newest].map((folder) =>
    readFileSync(join(folder, '__snapshots__/shop.test.js.snap'), 'utf8'),
  );
  expect(before).toContain('Orders/DeadLetterQueue');
  expect(after).toBe(before);
});
