/**
 * Follows a page of docs/tutorials as its reader does. Each fenced block is a step:
 *
 * - `sh` holds commands, one a line. Each must succeed, unless it ends with `# exits with 1`.
 * - `text` is part of what the last command printed. A line of `...` stands for anything, and spacing does not count.
 * - `diff` edits a file, and `...` separates its hunks.
 * - Any other block is the whole of a file.
 *
 * A file's path is the code span that ends the sentence before its block.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { outcomeOf, ROOT } from './user';

const BLOCK = /(?:`(?<path>[^`\n]+)`:\n\n)?^```(?<language>\w*)\n(?<body>.*?)^```/gms;
const ELLIPSIS = /^\.\.\.\n/m;

export class Reader {
  private lastOutput = '';

  /** @param clone The folder that holds the tarball, which the pages call `CLONE`. */
  constructor(
    public folder: string,
    private readonly clone: string,
    private readonly environment: NodeJS.ProcessEnv,
  ) {}

  async follow(page: string) {
    const blocks = [...readFileSync(join(ROOT, 'docs/tutorials', page), 'utf8').matchAll(BLOCK)];
    expect(blocks).not.toEqual([]);

    for (const { path, language, body } of blocks.map((block) => block.groups!)) {
      if (language === 'sh') await this.type(body.trim().split('\n'));
      else if (language === 'text') this.expectToHaveSeen(body);
      else if (!path) throw new Error(`${page} does not say which file this block is for:\n${body}`);
      else if (language === 'diff') this.edit(path, body);
      else writeFileSync(join(this.folder, path), body);
    }
  }

  async type(lines: string[]) {
    for (const line of lines) {
      const [command, expectedExitCode = '0'] = line.split(/ +# exits with /);
      if (command.startsWith('cd ')) this.folder = join(this.folder, command.slice('cd '.length));
      else await this.run(command, Number(expectedExitCode));
    }
  }

  private async run(command: string, expectedExitCode: number) {
    // The CDK would fetch its notices from AWS.
    const local = command.replaceAll('CLONE', `"${this.clone}"`).replace(/^cdk .*/, '$& --no-notices');
    const { exitCode, output } = await outcomeOf(this.folder, local, this.environment);
    if (exitCode !== expectedExitCode) {
      throw new Error(`${command} exited with ${exitCode}, not ${expectedExitCode}:\n${output}`);
    }
    this.lastOutput = stripVTControlCharacters(output);
  }

  private expectToHaveSeen(excerpts: string) {
    let unread = onOneLine(this.lastOutput);
    for (const excerpt of excerpts.split(ELLIPSIS).map(onOneLine)) {
      expect(unread).toContain(excerpt);
      unread = unread.slice(unread.indexOf(excerpt) + excerpt.length);
    }
  }

  private edit(path: string, diff: string) {
    const file = join(this.folder, path);
    for (const hunk of diff.split(ELLIPSIS)) {
      const before = hunk.replace(/^\+.*\n/gm, '').replace(/^./gm, '');
      const after = hunk.replace(/^-.*\n/gm, '').replace(/^./gm, '');
      const around = readFileSync(file, 'utf8').split(before);
      if (around.length !== 2) throw new Error(`${path} should hold this exactly once:\n${before}`);
      writeFileSync(file, around.join(after));
    }
  }
}

const onOneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
