import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { guardian } from './guardian';

/** Temporary folders. They go when this is removed, or else when the process ends. */
export class Scratch {
  private readonly folders: string[] = [];
  private readonly filled = new Map<string, string>();

  public newFolder(): string {
    const folder = mkdtempSync(join(guardian().folder, 'code-'));
    this.folders.push(folder);
    return folder;
  }

  /** The one folder for this key. `fill` is called when it is new. */
  public folderFor(key: string, fill: (folder: string) => void = () => {}): string {
    if (!this.filled.has(key)) {
      const folder = this.newFolder();
      fill(folder);
      this.filled.set(key, folder);
    }
    return this.filled.get(key)!;
  }

  public remove(): void {
    for (const folder of this.folders.splice(0)) rmSync(folder, { recursive: true, force: true });
    this.filled.clear();
  }
}
