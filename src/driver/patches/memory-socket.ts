import { ClientRequest, STATUS_CODES } from 'node:http';
import { Duplex } from 'node:stream';
import { ApiRequest, ApiResponse } from '../../aws/http';

const END_OF_LINE = '\r\n';
const END_OF_HEADERS = '\r\n\r\n';

/** Stands in for the connection of one HTTP request, and gets its answer from a function. Destroying it hangs up. */
export class MemorySocket extends Duplex {
  private readonly written: Buffer[] = [];
  private readonly hangUp = new AbortController();

  constructor(request: ClientRequest, answer: (request: ApiRequest, signal: AbortSignal) => Promise<ApiResponse>) {
    super();
    if (request.hasHeader('expect')) this.push(`HTTP/1.1 100 Continue${END_OF_HEADERS}`);
    request.once('finish', () => {
      answer(this.readRequest(request), this.hangUp.signal).then(
        (response) => this.respond(response),
        (error) => this.destroy(error),
      );
    });
  }

  // HTTP clients call these three on a socket. They mean nothing without a network.

  public setTimeout(): this {
    return this;
  }

  public setKeepAlive(): this {
    return this;
  }

  public setNoDelay(): this {
    return this;
  }

  public _read(): void {}

  public _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.written.push(chunk);
    done();
  }

  public _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.hangUp.abort();
    done(error);
  }

  private readRequest(request: ClientRequest): ApiRequest {
    const bytes = Buffer.concat(this.written);
    const bodyStart = bytes.indexOf(END_OF_HEADERS) + END_OF_HEADERS.length;
    const body = bytes.subarray(bodyStart);
    return {
      method: request.method,
      url: request.path,
      headers: request.getHeaders() as ApiRequest['headers'],
      body: request.chunkedEncoding ? withoutChunking(body) : body,
    };
  }

  private respond({ status, headers, body }: ApiResponse): void {
    const statusLine = `HTTP/1.1 ${status} ${STATUS_CODES[status]}`;
    const allHeaders = { 'content-length': Buffer.byteLength(body), ...headers, connection: 'close' };
    const headerLines = Object.entries(allHeaders).map(([name, value]) => `${name}: ${value}`);
    this.push([statusLine, ...headerLines].join('\r\n') + END_OF_HEADERS);
    if (body.length > 0) this.push(body);
    this.push(null);
  }
}

/** Each chunk follows a line with its length in hexadecimal, and an empty one ends the body. */
function withoutChunking(body: Buffer): Buffer {
  const chunks: Buffer[] = [];
  for (let at = 0; ;) {
    const start = body.indexOf(END_OF_LINE, at) + END_OF_LINE.length;
    const length = Number.parseInt(body.toString('latin1', at, start), 16);
    if (!length) return Buffer.concat(chunks);
    chunks.push(body.subarray(start, start + length));
    at = start + length + END_OF_LINE.length;
  }
}
