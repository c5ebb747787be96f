import { createColors } from 'picocolors';
import { printable, withoutLogCommands } from '../../common/text';

/** Stands for a space at which no line may break. A printable text has none. */
const GLUE = '\0';

/** Functions that colour a text, or that leave it as it is when colour is off. */
export type Colours = ReturnType<typeof createColors>;

/** A whole text report: the blocks that are not empty, with a blank line between them. */
export function textDocument(blocks: readonly string[]): string {
  return withoutLogCommands(`${blocks.filter(Boolean).join('\n\n')}\n`);
}

/**
 * Makes a text printable and breaks it into lines between words, but never between a number and its unit of time, or
 * inside a string of code that is meant to be pasted.
 */
export function wrapText(text: string, width: number): string[] {
  const breakPoint = String.raw`(?= (?!(?:s|min|h|d)\b)|$)`;
  const lineOrLongWord = new RegExp(String.raw`\S.{0,${width - 1}}${breakPoint}|\S+`, 'g');
  const glue = (string: string): string => string.replaceAll(' ', GLUE);
  const glued = printable(text).replace(/`[^`]+`/g, (code) => code.replace(/'[^']*'/g, glue));
  return (glued.match(lineOrLongWord) ?? ['']).map((line) => line.replaceAll(GLUE, ' '));
}

/** As `wrapText`, with a prefix before the first line and as much space before the others. */
export function wrapAfter(prefix: string, text: string, width: number): string[] {
  const indent = ' '.repeat(prefix.length);
  return wrapText(text, width - prefix.length).map((line, index) => (index === 0 ? prefix : indent) + line);
}
