/**
 * Keeps V8's compiled code between runs, since compiling is about half of a short run.
 *
 * Node's own compile cache starts at version 22, and holds only the functions that are compiled on loading. This one is
 * taken after a run, so it holds every function that the run called.
 */
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

export interface CachedBundle {
  /** Runs the bundle with all the names that Node gives a CommonJS module. */
  run(load: NodeJS.Require): void;
  /** Stores what has been compiled so far, unless it came from the cache. */
  save(): void;
}

export function compileWithCache(file: string, cacheFile: string): CachedBundle {
  const stamp = stampOf(file);
  const isEnabled = !process.env.NODE_DISABLE_COMPILE_CACHE;
  const cachedData = isEnabled ? readCache(cacheFile, stamp) : undefined;
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  return {
    run(load) {
      const ownModule = { exports: {} };
      script.runInThisContext()(ownModule.exports, load, ownModule, file, dirname(file));
    },
    save() {
      const isStored = cachedData !== undefined && !script.cachedDataRejected;
      if (isEnabled && !isStored) writeCache(cacheFile, stamp, script);
    },
  };
}

/** V8 refuses the code of another version of itself, but of the source it compares only the length. */
function stampOf(file: string): Buffer {
  const { size, mtimeMs, ctimeMs } = statSync(file);
  return Buffer.from(`${process.version} ${process.arch} ${size} ${mtimeMs} ${ctimeMs}\n`);
}

function readCache(cacheFile: string, stamp: Buffer): Buffer | undefined {
  try {
    const content = readFileSync(cacheFile);
    return content.subarray(0, stamp.length).equals(stamp) ? content.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(cacheFile: string, stamp: Buffer, script: Script): void {
  const draft = `${cacheFile}.${process.pid}`;
  try {
    mkdirSync(dirname(cacheFile), { recursive: true });
    writeFileSync(draft, Buffer.concat([stamp, script.createCachedData()]), { flush: true });
    renameSync(draft, cacheFile);
  } catch {
    // A read-only installation works without the cache.
  }
}
