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

/** The text, and what it becomes when JSON, Go, Python or Node quotes it, perhaps within a log line of JSON. */
export function spellingsOf(text: string): string[] {
  const inJson = (plain: string): string => JSON.stringify(plain).slice(1, -1);
  const asCodePoint = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const withBackslashes = text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  const quoted = [text, inJson(text), withBackslashes, withBackslashes.replaceAll("'", "\\'")];
  return quoted.flatMap((each) => [each, inJson(each), inJson(each).replace(/[<>&]/g, asCodePoint)]);
}
