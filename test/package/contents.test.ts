/** What `npm pack` would put in the package. `npm test` compiles first. */
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { publicTypes } from '../../scripts/support/public-types';

const ROOT = join(__dirname, '../..');
const PERMISSIVE = ['0BSD', 'Apache-2.0', 'BSD-2-Clause', 'BSD-3-Clause', 'ISC', 'MIT', 'MIT-0'];
/** The matchers add themselves to the types of this module, which need not be installed. */
const AUGMENTED = 'expect';
const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
const manifest = JSON.parse(read('package.json'));
const isPeer = (name: string) => Object.keys(manifest.peerDependencies).includes(name.split('/')[0]);

let packed: string[];
beforeAll(() => {
  const [{ files }] = JSON.parse(
    execSync('npm pack --dry-run --json --ignore-scripts', { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' }),
  );
  packed = files.map(({ path }) => path);
}, 180_000);

test('beside the types it holds the bundles, their licences and the assets', () => {
  expect(packed.filter((file) => !file.endsWith('.d.ts')).sort()).toEqual([
    '.jsii',
    'LICENSE',
    'README.md',
    'assets/backoff/index.js',
    'assets/console.css',
    'assets/console.js',
    'assets/report.css',
    'assets/report.js',
    'assets/runtimes/RedirectSdk1.java',
    'assets/runtimes/RedirectSdk2.java',
    'assets/runtimes/node-guard.js',
    'assets/runtimes/node-imports.mjs',
    'assets/runtimes/node.js',
    'assets/runtimes/python.py',
    'assets/runtimes/redirect.go',
    'bundle/LICENSES.txt',
    'bundle/cbor.js',
    'bundle/chokidar.js',
    'bundle/cli-check-full.js',
    'bundle/cli-check.js',
    'bundle/cli-cost.js',
    'bundle/cli-diff-full.js',
    'bundle/cli-diff.js',
    'bundle/cli-dlq.js',
    'bundle/cli-drill-full.js',
    'bundle/cli-drill.js',
    'bundle/cli-serve.js',
    'bundle/cli.js',
    'bundle/constructs.js',
    'bundle/core.js',
    'bundle/dynalite.js',
    'bundle/fast-xml-parser.js',
    'bundle/fflate.js',
    'bundle/index.js',
    'bundle/json-schema.js',
    'bundle/smol-toml.js',
    'bundle/testing.js',
    'bundle/tinyglobby.js',
    'bundle/worker.js',
    'lib/dlq/sdk.LICENSES.txt',
    'lib/dlq/sdk.js',
    'package.json',
    'schema.json',
  ]);
});

test('it has no dependency to install, and no source map', () => {
  expect(manifest.dependencies).toBeUndefined();
  expect(packed.filter((file) => read(file).includes('sourceMappingURL='))).toEqual([]);
});

test('it holds the types that its entry points reach and no others, and they need only the peers and Node', () => {
  const { files, outside } = publicTypes(ROOT);
  expect(packed.filter((file) => file.endsWith('.d.ts')).sort()).toEqual([...files].sort());
  expect([...outside].filter((name) => !isPeer(name) && !isBuiltin(name) && name !== AUGMENTED)).toEqual([]);
});

test.each(['bundle/LICENSES.txt', 'lib/dlq/sdk.LICENSES.txt'])(
  'every library in %s has a permissive licence',
  (file) => {
    const libraries = [...read(file).matchAll(/^(\S+) \d+\.\d+\.\d+\S* \((.*)\)$/gm)].map(([, name, licence]) => ({
      name,
      licence,
    }));
    expect(libraries.length).toBeGreaterThan(1);
    expect(libraries.filter(({ licence }) => !PERMISSIVE.includes(licence))).toEqual([]);
  },
);

test('the lockfile names no registry', () => {
  expect(read('package-lock.json')).not.toContain('"resolved"');
});
