/** For the pages that show `serve`: their commands as arguments, and their shortened output as a pattern. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export function servePage(path: string) {
  const text = readFileSync(join(__dirname, '../../docs', path), 'utf8');
  const commands = [...text.matchAll(/npx cdk-safe-queues serve (.*)$/gm)].map(([, args]) => args.split(' '));
  const outputs = [...text.matchAll(/```text\n(.*?)```/gs)].map(([, block]) => block);
  return { text, commands, outputs };
}

/** A line of three dots stands for any lines. */
export function patternOf(excerpt: string) {
  const parts = excerpt.split('...\n').map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(parts.join('[^]*'));
}
