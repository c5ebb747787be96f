/** Builds the bootstraps that start a user's handler. They are left readable, since they can be in a stack trace. */
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const SOURCES = join(__dirname, '..', '..', 'src', 'runtimes', 'bootstrap');
const OUTPUT = join(__dirname, '..', '..', 'assets', 'runtimes');

export default function bundleBootstraps(): void {
  const options = { absWorkingDir: SOURCES, bundle: true, platform: 'node', target: 'node20' } as const;
  buildSync({ ...options, entryPoints: ['node.ts', 'node-guard.ts'], outdir: OUTPUT });
  buildSync({ ...options, entryPoints: ['node-imports.ts'], outfile: join(OUTPUT, 'node-imports.mjs'), format: 'esm' });
  for (const name of ['python.py', 'redirect.go', 'RedirectSdk1.java', 'RedirectSdk2.java']) {
    copyFileSync(join(SOURCES, name), join(OUTPUT, name));
  }
}
