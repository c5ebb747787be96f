import { readSync, writeSync } from 'node:fs';
import { InvokeMessage, RuntimeMessage } from './messages';

const PIPE = 3;
const NEWLINE = 0x0a;
const buffer = Buffer.allocUnsafe(64 * 1024);

export function send(message: RuntimeMessage): void {
  const bytes = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length;) sent += writeSync(PIPE, bytes, sent);
}

/** Blocks until the next invocation. Timers and sockets stand still meanwhile, as when Lambda freezes a process. */
export function receive(): InvokeMessage {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== NEWLINE) {
    const size = readSync(PIPE, buffer);
    if (size === 0) process.exit();
    chunks.push(Buffer.from(buffer.subarray(0, size)));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}
