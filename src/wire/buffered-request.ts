import { IncomingMessage } from 'node:http';

/** In bytes: room for the largest message with every byte escaped. */
const MAX_BODY = 8 * 1024 * 1024;
/** In bytes: the most that a PUT may upload. It is held in memory on its way to the forward target. */
const MAX_UPLOAD = 256 * 1024 * 1024;

/**
 * A request that takes its body straight from Node's parser. Reading it as a stream would cost a fifth of the time
 * that a small request takes.
 */
export class BufferedRequest extends IncomingMessage {
  /** Called once the body is complete. It gets undefined for a body that is too large. */
  public onBody: ((body: Buffer | undefined) => void) | undefined = undefined;
  private chunks: Buffer[] = [];
  private size = 0;

  public get maxBody(): number {
    return this.method === 'PUT' ? MAX_UPLOAD : MAX_BODY;
  }

  public push(chunk: Buffer | null): boolean {
    if (chunk === null) this.finish();
    else this.collect(chunk);
    return true;
  }

  private collect(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > this.maxBody) this.chunks = [];
    else this.chunks.push(chunk);
  }

  private finish(): void {
    const { chunks } = this;
    this.chunks = [];
    const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    this.onBody?.(this.size > this.maxBody ? undefined : body);
  }
}
