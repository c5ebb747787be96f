import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

/** Windows has no process groups. There, the system ends a process's children with it. */
export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** Each line of its input lists the groups that are alive. Its input ends when we do, however that happens. */
const SCRIPT = `
  trap '' HUP INT TERM
  while read -r line; do groups=$line; done
  for group in $groups; do kill -s KILL -- "-$group"; done
  for link in "$1"/elsewhere-*; do [ -L "$link" ] && rm -rf "$(readlink "$link")"; done
  rm -rf "$1"`;

/** A shell that outlasts this process by a moment, even after `kill -9`, to end our children and remove our files. */
class Guardian {
  public readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'cdk-safe-queues-')));
  private readonly groups = new Set<number>();
  private readonly input?: Socket;

  constructor() {
    if (!HAS_PROCESS_GROUPS) {
      process.once('exit', () => rmSync(this.folder, { recursive: true, force: true }));
      return;
    }
    const shell = spawn('/bin/sh', ['-c', SCRIPT, 'cdk-safe-queues-guardian', this.folder], {
      cwd: '/',
      env: { PATH: process.env.PATH },
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    shell.unref();
    this.input = (shell.stdin as Socket).unref().on('error', () => {});
  }

  /** Removes this temporary folder as well, when we end. */
  public adopt(folder: string): void {
    if (HAS_PROCESS_GROUPS) symlinkSync(resolve(folder), join(this.folder, `elsewhere-${basename(folder)}`));
  }

  public watch(group: number): void {
    this.groups.add(group);
    this.report();
  }

  public forget(group: number): void {
    this.groups.delete(group);
    this.report();
  }

  private report(): void {
    this.input?.write(`${[...this.groups].join(' ')}\n`);
  }
}

let started: Guardian | undefined;

export function guardian(): Guardian {
  return (started ??= new Guardian());
}
