import { Readable } from 'node:stream';

/** Splits a stream into lines. Unlike `node:readline`, it bounds a line, and can hand over an unfinished one. */
export class Lines {
  private unfinished = '';

  /** @param longest In characters. A longer line is handed over in pieces. */
  constructor(
    stream: Readable,
    private readonly onLine: (line: string) => void,
    private readonly longest = Infinity,
  ) {
    stream.setEncoding('utf8').on('data', (text: string) => this.add(text));
  }

  public flush(): void {
    const { unfinished } = this;
    this.unfinished = '';
    if (unfinished !== '') this.onLine(unfinished);
  }

  private add(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.unfinished + lines[0];
    this.unfinished = lines.pop()!;
    for (const line of lines) this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
    if (this.unfinished.length > this.longest) this.flush();
  }
}
