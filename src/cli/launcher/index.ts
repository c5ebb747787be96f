#!/usr/bin/env node
/** The package's executable. It is built into `bundle/`, beside the files that it runs. */
import { join } from 'node:path';
import { bundleFor } from './bundles';
import { compileWithCache } from './code-cache';

const args = process.argv.slice(2);
const name = bundleFor(args);

// Inside the package, the cache goes when the package does, and only those who could edit the code can edit it.
const cacheFile = join(__dirname, '..', 'node_modules', '.cache', 'cdk-safe-queues', name);
const bundle = compileWithCache(join(__dirname, `${name}.js`), cacheFile);

// Help and bad usage call too little of the code to make a useful cache.
const isHelp = args.some((word) => ['help', '--help', '-h', '--version', '-V'].includes(word));
process.once('exit', (code) => {
  if (!isHelp && code !== 2) bundle.save();
});

bundle.run(require);
