/** The built launcher, in front of a small bundle of the test's own. `npm test` compiles first. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder;
const cache = () => join(folder, 'node_modules/.cache/cdk-safe-queues/cli-check');
const writeBundle = (code) => fs.writeFileSync(join(folder, 'bundle/cli-check.js'), code);

function launch(args = ['check'], env = {}) {
  const { stdout, stderr, status } = spawnSync(process.execPath, [join(folder, 'bundle/cli.js'), ...args], {
    encoding: 'utf8',
    env,
  });
  return { output: stdout + stderr, status };
}

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'code-cache-'));
  fs.mkdirSync(join(folder, 'bundle'));
  fs.copyFileSync(join(__dirname, '../../bundle/cli.js'), join(folder, 'bundle/cli.js'));
  writeBundle('console.log("first"); process.exitCode = 1;');
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

test('the first run writes the cache, and the second gives the same result without writing it again', () => {
  expect(launch()).toEqual({ output: 'first\n', status: 1 });
  const written = fs.statSync(cache()).ino;
  expect(launch()).toEqual({ output: 'first\n', status: 1 });
  expect(fs.statSync(cache()).ino).toBe(written);
});

test('the bundle knows its own file and folder, as the library that writes repairs needs', () => {
  writeBundle('console.log(__filename); console.log(__dirname);');
  const bundles = join(fs.realpathSync(folder), 'bundle');
  expect(launch().output).toBe(`${join(bundles, 'cli-check.js')}\n${bundles}\n`);
});

test('the bundle can export, as any CommonJS module can', () => {
  writeBundle('exports.answer = 42; console.log(String(module.exports.answer));');
  expect(launch().output).toBe('42\n');
});

test('an edit that keeps the length of the bundle does not run the old code', () => {
  launch();
  writeBundle('console.log("other"); process.exitCode = 1;');
  expect(launch().output).toBe('other\n');
});

test('a cache that is cut short is replaced', () => {
  launch();
  const half = Math.floor(fs.statSync(cache()).size / 2);
  fs.truncateSync(cache(), half);
  expect(launch()).toEqual({ output: 'first\n', status: 1 });
  expect(fs.statSync(cache()).size).toBeGreaterThan(half);
});

test('a cache that cannot be written changes nothing', () => {
  fs.writeFileSync(join(folder, 'node_modules'), '');
  expect(launch()).toEqual({ output: 'first\n', status: 1 });
});

test('help, bad usage and NODE_DISABLE_COMPILE_CACHE write no cache', () => {
  launch(['check', '--help']);
  launch(['check'], { NODE_DISABLE_COMPILE_CACHE: '1' });
  writeBundle('process.exitCode = 2;');
  launch();
  expect(fs.existsSync(cache())).toBe(false);
});
