/**
 * Writes `bundle/`, which is the code that users get: Node and Jest load one file far sooner than hundreds.
 *
 * `constructs.js` is jsii's output without the rules, so that a CDK app parses little. The rules and the emulator are
 * in `core.js`, for the cdk-nag pack and the test helpers. Each command has a file of its own, which `cli.js` runs.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { build, BuildOptions, Metafile, Plugin } from 'esbuild';
import { COMMANDS, HEAVY_FLAGS } from '../../src/cli/launcher/bundles';
import { licences } from '../support/licences';

const ROOT = join(__dirname, '..', '..');
const SRC = join(ROOT, 'src');
const LIB = join(ROOT, 'lib');
const BUNDLE = join(ROOT, 'bundle');
const LICENCES = 'LICENSES.txt';

/** Each part runs only when it is asked for. */
const CORE = `
  module.exports = {
    get Pack() { return require('./nag/pack.js').Pack; },
    get testing() { return require('./testing'); },
  };`;

/**
 * Files that are shipped as they are. Only `dlq` loads the SDK, and a release sets the version after this
 * has run.
 */
const LEFT_OUT = [join(LIB, 'dlq', 'sdk'), join(ROOT, 'package.json')];

/** Libraries that few runs need. Each gets a file of its own, so that no other run has to parse it. */
const LOADED_APART = [
  '@cfworker/json-schema',
  'smol-toml',
  'tinyglobby',
  'fast-xml-parser',
  '@smithy/core/cbor',
  'fflate',
  'chokidar',
];

const fromBundle = (path: string): string => relative(BUNDLE, path).replaceAll(sep, '/');

/** Where jsii puts what a source path holds. Any other path stays as it is. */
const inLib = (path: string): string => (path.startsWith(SRC + sep) ? join(LIB, relative(SRC, path)) : path);
const isOurs = (path: string): boolean => inLib(path).startsWith(LIB + sep);

const keepPaths: Plugin = {
  name: 'keep-paths',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ resolveDir, path }) => {
      const file = inLib(join(resolveDir, path));
      if (file === join(LIB, 'stores', 'dynalite')) return { path: './dynalite.js', external: true };
      if (file === join(LIB, 'nag', 'pack')) return { path: './core.js', external: true };
      return LEFT_OUT.includes(file) ? { path: fromBundle(file), external: true } : undefined;
    });
    bundler.onResolve({ filter: /^[^.]/ }, ({ importer, path }) => {
      const isApart = LOADED_APART.includes(path) && isOurs(importer);
      return isApart ? { path: `./${basename(path)}.js`, external: true } : undefined;
    });
    // Modules find `assets/` from their own folder.
    bundler.onLoad({ filter: /\.[jt]s$/ }, ({ path }) => {
      if (!isOurs(path)) return undefined;
      const folder = `require('node:path').join(__dirname, '${fromBundle(dirname(inLib(path)))}')`;
      return { contents: readFileSync(path, 'utf8').replaceAll(/\b__dirname\b/g, folder), loader: 'default' };
    });
  },
};

/** Names are kept and lines are short, so that a stack trace can be read. */
async function bundle(name: string, input: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({
    ...input,
    absWorkingDir: ROOT,
    outfile: join(BUNDLE, `${name}.js`),
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['aws-cdk-lib', 'constructs', '@jest/globals', ...(input.external ?? [])],
    plugins: [keepPaths],
    minifyWhitespace: true,
    lineLimit: 200,
    banner: { js: `/*! For the libraries included here, see ${LICENCES}. */` },
    metafile: true,
  });
  return metafile;
}

/** The whole CLI but for the other commands, which it loads only when they are asked for. */
async function bundleCommand(command: string): Promise<Metafile[]> {
  // The launcher runs these files as scripts, which cannot use `import()`.
  const input = { entryPoints: ['src/cli/main.ts'], supported: { 'dynamic-import': false } };
  const others = COMMANDS.filter((name) => name !== command).map((name) => `./commands/${name}`);
  const heavy = Object.values(HEAVY_FLAGS[command]);
  if (heavy.length === 0) return [await bundle(`cli-${command}`, { ...input, external: others })];
  return Promise.all([
    bundle(`cli-${command}`, { ...input, external: [...others, ...heavy] }),
    bundle(`cli-${command}-full`, { ...input, external: others }),
  ]);
}

async function bundleLauncher(): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints: ['src/cli/launcher/index.ts'],
    outfile: join(BUNDLE, 'cli.js'),
    bundle: true,
    platform: 'node',
    target: 'node20',
  });
}

/** Each name is spelled out, because that is how Node finds what an `import` may ask for. */
async function writeEntry(name: string, source: string, api: string): Promise<void> {
  const { metafile } = await build({
    entryPoints: [join(ROOT, source)],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
    metafile: true,
  });
  const names = Object.values(metafile.outputs).flatMap((output) => output.exports);
  const lines = [
    '"use strict";',
    'Object.defineProperty(exports, "__esModule", { value: true });',
    `const api = ${api};`,
    ...names.map((exported) => `exports.${exported} = api.${exported};`),
  ];
  writeFileSync(join(BUNDLE, `${name}.js`), `${lines.join('\n')}\n`);
}

export default async function bundlePackage(): Promise<void> {
  const constructs = await bundle('constructs', { entryPoints: [join(LIB, 'index.js')] });
  const core = await bundle('core', { stdin: { contents: CORE, resolveDir: LIB } });
  // The worker has its own file, since users bundle it, and `constructs.js` would bring the CDK along.
  const worker = await bundle('worker', { entryPoints: ['src/worker/index.ts'] });
  const commands = (await Promise.all(COMMANDS.map(bundleCommand))).flat();
  const libraries = await Promise.all(
    LOADED_APART.map((name) =>
      bundle(basename(name), { stdin: { contents: `module.exports = require('${name}');`, resolveDir: ROOT } }),
    ),
  );
  // `level` is native code, which dynalite needs only to keep its tables on disk.
  const dynalite = await bundle('dynalite', {
    entryPoints: ['./src/stores/dynalite.ts'],
    alias: { level: 'memory-level' },
  });
  await writeEntry('index', 'src/index.ts', 'require("./constructs")');
  await writeEntry('testing', 'src/testing/index.ts', 'require("./core").testing');
  await bundleLauncher();
  writeFileSync(join(BUNDLE, LICENCES), licences(constructs, core, worker, dynalite, ...commands, ...libraries));
}
