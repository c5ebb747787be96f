/** A text that must reach no output. Printing, serializing or inspecting it shows nothing of it. */
export class Secret {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  /** The text itself, for a comparison. Never put it in a message. */
  public reveal(): string {
    return this.#text;
  }
}

/** A value such as `1` or `on` is no secret, and hiding it would take every such count or word from the logs. */
export const SHORTEST_HIDDEN = 3;
/** A text with fewer characters turns up inside ordinary words. */
export const SHORTEST_DISTINCT = 6;

/** The text with `****` in place of each secret. A short one is hidden only where it stands as a word of its own. */
export function withoutSecrets(text: string, secrets: Iterable<string>): string {
  const longestFirst = [...secrets].filter((each) => text.includes(each)).sort((a, b) => b.length - a.length);
  return longestFirst.reduce(
    (shown, secret) => shown.replaceAll(secret.length < SHORTEST_DISTINCT ? asWord(secret) : secret, '****'),
    text,
  );
}

function asWord(text: string): RegExp {
  return new RegExp(`(?<![a-zA-Z\\d])${text.replace(/\W/g, '\\$&')}(?![a-zA-Z\\d])`, 'g');
}

/**
 * The text, and what it becomes in base64, in a URL, or when JSON, Go, Python or Node quotes it, perhaps within a log
 * line of JSON.
 */
export function spellingsOf(text: string): string[] {
  const inJson = (plain: string): string => JSON.stringify(plain).slice(1, -1);
  const asCodePoint = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const withBackslashes = text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  const quoted = [text, inJson(text), withBackslashes, withBackslashes.replaceAll("'", "\\'")];
  const bytes = Buffer.from(text);
  return [
    ...quoted.flatMap((each) => [each, inJson(each), inJson(each).replace(/[<>&]/g, asCodePoint)]),
    bytes.toString('base64'),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ '': text }).toString().slice(1),
  ];
}
