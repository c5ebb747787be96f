/** Control characters, line and paragraph separators, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/**
 * Someone else's text as one line that is safe to write to a terminal: whatever could move the cursor,
 * start an escape sequence or forge a line is spelled out as in JSON, such as `\n` or `\u001b`.
 */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** GitHub Actions obeys a line of a log that starts with `::`, and a name in our output can start a line. */
export function withoutLogCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, '$1\\u003a:');
}

/** The first few names, and a count of the others: `A, B and 7 more`. */
export function firstFew(names: readonly string[], most: number): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${formatCount(names.length - most)} more` : shown;
}

/** A number with thousands separators: `1,200`. */
export function formatCount(count: number): string {
  // The first `toLocaleString` loads locale data, which takes as long as a small check, so avoid it where we can.
  return Number.isSafeInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en-US');
}

/** A count with its noun: `1 message`, `1,200 messages`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}

/** The start of a long text, with an ellipsis in place of the rest. */
export function truncated(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
