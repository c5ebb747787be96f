import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
// eslint-disable-next-line import/no-extraneous-dependencies -- bundled
import { FSWatcher, watch } from 'chokidar';

/** Folders of dependencies and of output. Nobody edits them, and a build that writes there must not start another. */
const NOT_SOURCE_FOLDER = /^(\..+|node_modules|cdk\.out|target|dist|coverage|venv|__pycache__)$/;
/** Other files are left alone, so that a log in the project's folder cannot start one reload after another. */
const SOURCE_FILE =
  /^bootstrap$|\.([cm]?[jt]sx?|json|ya?ml|toml|xml|template|py|go|mod|java|kts?|gradle|cs|csproj|rs|rb|sh|jar|zip)$/;
/** In milliseconds. An editor or a checkout writes several times, and those count as one edit. */
const QUIET_TIME = 80;

/** Watches source files, and reports each batch of edits once the last has been dealt with. */
export class Edits {
  private readonly watcher: FSWatcher;
  /** What was asked for by name, and so is watched whatever it is called. */
  private readonly roots = new Set<string>();
  private readonly pending = new Set<string>();
  private readonly digests = new Map<string, string | undefined>();
  private timer?: NodeJS.Timeout;
  private handling: Promise<void> = Promise.resolve();

  /** @param onEdit It must not reject. */
  constructor(
    private readonly onEdit: (files: string[]) => Promise<void>,
    onError: (error: Error) => void,
  ) {
    this.watcher = watch([], { ignoreInitial: true, ignored: (path, stats) => this.isIgnored(path, stats) });
    for (const event of ['add', 'change', 'unlink'] as const) this.watcher.on(event, (path) => this.note(path));
    this.watcher.on('error', (error) => onError(error as Error));
  }

  /** Call it once, first. It ends when edits begin to be seen. */
  public async start(paths: readonly string[]): Promise<void> {
    this.add(paths);
    await once(this.watcher, 'ready');
  }

  public add(paths: readonly string[]): void {
    const added = [...new Set(paths.map((path) => resolve(path)))].filter((path) => !this.roots.has(path));
    for (const path of added) this.roots.add(path);
    if (added.length > 0) this.watcher.add(added);
  }

  public async close(): Promise<void> {
    clearTimeout(this.timer);
    this.pending.clear();
    await this.watcher.close();
    await this.handling;
  }

  private isIgnored(path: string, stats: Stats | undefined): boolean {
    if (!stats || this.roots.has(path)) return false;
    const name = basename(path);
    return stats.isFile() ? !SOURCE_FILE.test(name) : NOT_SOURCE_FOLDER.test(name);
  }

  private note(path: string): void {
    this.pending.add(path);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.handling = this.handling.then(() => this.report())), QUIET_TIME);
  }

  /** A file that is written again with the same content, as by a compiler, is no edit. */
  private async report(): Promise<void> {
    const written = [...this.pending];
    this.pending.clear();
    const changed: string[] = [];
    for (const path of written) {
      const digest = await digestOf(path);
      if (!this.digests.has(path) || this.digests.get(path) !== digest) changed.push(path);
      this.digests.set(path, digest);
    }
    if (changed.length > 0) await this.onEdit(changed);
  }
}

/** Undefined for a file that is gone. */
function digestOf(path: string): Promise<string | undefined> {
  return readFile(path).then(
    (content) => createHash('sha256').update(content).digest('hex'),
    () => undefined,
  );
}
