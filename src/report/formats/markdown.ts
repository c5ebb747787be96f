import { formatCount, printable } from '../../common/text';

/** What starts markup, HTML or an entity inside a line. An underscore inside a word starts nothing. */
const MARKUP = /[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi;
/** Where GitHub would see a mention, an issue's number, a link or an emoji, whatever the backslashes say. */
const AUTOLINK = /[@#](?=\w)|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi;
const WORD_JOINER = '&#8288;';

/** Someone else's text as part of one line of Markdown, a table's cell included. It must not start the line. */
export function escapeMarkdown(text: string): string {
  return printable(text).replace(MARKUP, '\\$&').replace(AUTOLINK, `$&${WORD_JOINER}`);
}

/** As `escapeMarkdown`, but what stands between two backticks is shown as code, in which nothing is markup. */
export function markdownWithCode(text: string): string {
  const pieces = printable(text).split(/((?<!`)`[^`]+`(?!`))/);
  return pieces.map((piece, index) => (index % 2 === 1 ? piece : escapeMarkdown(piece))).join('');
}

/** A list item whose text cannot open a heading, a quote or another list. */
export function markdownItem(text: string): string {
  return `- ${escapeMarkdown(text.trim()).replace(/^(\d*)([-+#=.)])/, '$1\\$2')}`;
}

/** Cells are Markdown already. The last `numeric` columns are aligned right. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[], numeric = 0): string {
  const rule = head.map((_, column) => (column >= head.length - numeric ? '--:' : '---'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A section that starts folded. The summary is our own text. */
export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

/** Joins the blocks that are not empty. */
export function markdownDocument(blocks: readonly (string | false | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/**
 * As many of the blocks as fit in `budget` characters, then a line that counts the rest.
 * GitHub refuses a comment of more than 65,536 characters.
 */
export function withinBudget(blocks: readonly string[], budget: number, separator = '\n'): string {
  const shown: string[] = [];
  let used = 0;
  for (const block of blocks) {
    used += block.length + separator.length;
    if (used > budget) break;
    shown.push(block);
  }
  const hidden = blocks.length - shown.length;
  if (hidden === 0) return shown.join(separator);
  return `${shown.join(separator)}\n\n… and ${formatCount(hidden)} more; \`--format json\` lists them all.`;
}
